"""The phrases of a batch as arrays, and what `contrast` learns about them from labelled text."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from figtool.arrays import Array
from figtool.features.block import Block
from figtool.labels import is_figurative, label_key
from figtool.language.contrast import kind_polarity
from figtool.language.polarity import KINDS
from figtool.models.protocol import Batch, State
from figtool.models.vocabulary import columns_of

_NAMED = {"positive": 1, "pos": 1, "negative": -1, "neg": -1, "neither": 0, "neutral": 0}
_SURE = 2.5  # standard deviations from chance, before a polarity is learned
_LEAST_VOTES = 3


@dataclass
class Phrases:
    """Each array has an item for each entry of the feature set's groups of lemmas."""

    texts: int
    rows: Array
    kinds: Array  # places in KINDS
    keys: Array  # of the kind and lemma together
    flips: Array  # -1 if negated, else 1
    counts: Array
    listed: Array  # the lemma's polarity
    idf: Array
    spans: Array  # like `lemmas`, complete only in a batch that describes its features
    lemmas: list[str]

    @classmethod
    def of(cls, batch: Batch) -> "Phrases":
        def group(name: str) -> Block:
            return batch.blocks.get(f"phrases.{name}", Block.empty(len(batch)))

        cells = list(product(range(len(KINDS)), (1, -1)))
        blocks = [
            group(KINDS[kind] if flip > 0 else f"negated-{KINDS[kind]}") for kind, flip in cells
        ]
        kinds, flips = np.repeat(cells, [len(block.keys) for block in blocks], axis=0).T
        rows = np.concatenate([block.rows for block in blocks])
        keys = np.concatenate([block.keys for block in blocks])
        positive, negative = (
            np.isin(rows << 32 | keys, block.rows << 32 | block.keys)
            for block in map(group, ("positive", "negative"))
        )
        spans = [block.spans for block in blocks if block.spans is not None]
        return cls(
            len(batch),
            rows,
            kinds,
            kinds << 32 | keys,
            flips,
            np.concatenate([block.amounts for block in blocks]),
            positive.astype(np.int64) - negative,
            np.ones(len(rows)),
            np.concatenate([np.zeros((0, 2), np.int64), *spans]),
            [name for block in blocks for name in block.names or ()],
        )

    @property
    def signs(self) -> Array:
        return np.asarray(self.listed * self.flips)

    def sums(self, values: Array) -> Array:
        """(texts, kinds): the total over each text's phrases of a kind."""
        cells = self.rows * len(KINDS) + self.kinds
        return np.bincount(cells, values * self.counts, self.texts * len(KINDS)).reshape(
            -1, len(KINDS)
        )

    def leans(self) -> Array:
        """Like PR - NR, but over the polar phrases alone, and shrunk where they are few."""
        return np.asarray(self.sums(self.signs) / (self.sums(np.abs(self.signs)) + 1))

    def kind_polarities(self) -> Array:
        return kind_polarity(self.sums(self.signs), self.sums(self.signs * self.idf))

    def revised(self, learned: State) -> "Phrases":
        columns = columns_of(self.keys, learned["keys"])
        polarities = np.append(learned["polarities"], 0)[columns]
        frequencies = np.append(learned["frequencies"], 1)[columns]
        return replace(
            self,
            listed=np.where(polarities, polarities, self.listed),
            idf=np.log(learned["texts"] / frequencies),
        )


def learn(phrases: Phrases, batch: Batch, y: Array, used: Array) -> tuple[State, Phrases]:
    """Document frequencies and polarities, and the phrases as they would be revised if unseen.

    For those, each text's own votes are left out, or the weighing would trust them too much.
    """
    keys, columns = np.unique(phrases.keys, return_inverse=True)
    _, first, places = np.unique(
        phrases.rows << 32 | columns, return_index=True, return_inverse=True
    )
    votes = _expected(phrases, batch, y)[phrases.rows, phrases.kinds] * phrases.flips
    votes = np.sign(np.bincount(places, votes * phrases.counts)) * used[phrases.rows[first]]
    ups, downs = (np.bincount(columns[first], votes == side, len(keys)) for side in (1, -1))
    kinds = keys >> 32
    chance = ((np.bincount(kinds, ups) + 1) / (np.bincount(kinds, ups + downs) + 2))[kinds]
    learned = {
        "texts": phrases.texts,
        "keys": keys,
        "frequencies": np.bincount(columns[first]),
        "polarities": _elected(ups, downs, chance).astype(np.int8),
    }
    own = votes[places]
    unseen = _elected(ups[columns] - (own > 0), downs[columns] - (own < 0), chance[columns])
    return learned, replace(
        phrases.revised(learned), listed=np.where(unseen, unseen, phrases.listed)
    )


def _expected(phrases: Phrases, batch: Batch, y: Array) -> Array:
    """(texts, kinds): the polarity that a text's label and the dictionary's phrases imply.

    A sincere text's phrases share its tone. In sarcasm, one kind is the opposite of the other.
    """
    sentiment, situation = phrases.kind_polarities().T
    tones = np.sign(phrases.sums(phrases.signs).sum(axis=1))
    expected = np.column_stack([tones, tones])
    opposed = np.column_stack([-situation * (sentiment == 0), -sentiment])
    for target in range(y.max() + 1):
        rows = y == target
        name = label_key(batch.scenes.utterances[rows.argmax()]["label"]) or ""
        if name in _NAMED:
            expected[rows] = _NAMED[name]
        elif target == 1 if y.max() == 1 else not name.isdecimal() and is_figurative(name):
            expected[rows] = opposed[rows]
    return expected


def _elected(ups: Array, downs: Array, chance: Array) -> Array:
    """The side that has most of the votes, and clearly more than most phrases give it; else 0."""
    total = ups + downs
    surprise = (ups - chance * total) / np.sqrt(np.maximum(total, 1) * chance * (1 - chance))
    odds = np.log((ups + chance) * (1 - chance) / ((downs + 1 - chance) * chance))
    side = np.sign(ups - downs).astype(np.int64)
    return np.asarray(
        side * ((side * surprise >= _SURE) & (side * odds >= 1) & (total >= _LEAST_VOTES))
    )
