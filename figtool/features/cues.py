"""Words and surface cues that `dialogue`, `gonzalez` and `buschmeier` share."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from figtool.arrays import Array, offsets_of, rows_of
from figtool.features.block import Block
from figtool.language.lexicons import polarities
from figtool.language.tokens import Tokens, hash_names, tokens_of
from figtool.records import Scenes

SIGNS = ("positive", "negative")
ELLIPSIS = r"(?:\.(?: ?\.){2,}|…)"
_MARKS = hash_names(list("!?.,;:-–—()\"'…¡¿«»"))
_INTERJECTIONS = hash_names(
    "ah aha ahem ahh alas argh aw aww bah blah boo bravo dang darn duh eh er ew eww gee geez gosh "
    "hah hey hm hmm hooray huh hurray jeez meh mm mmm nah nope oh ohh ooh oops ouch ow phew pff "
    "psst shh ugh uh uhh um umm whew whoa whoops woah woo wow yay yeah yep yikes yippee yuck "
    "yup".split()
)


class Cues:
    """Finds features in a batch of texts, with names and spans if `describe`."""

    def __init__(self, tokens: Tokens, describe: bool) -> None:
        self.tokens, self.describe = tokens, describe
        self.rows = rows_of(tokens.offsets)
        self.is_mark = np.isin(tokens.hashes, _MARKS)
        self.is_token = np.ones(len(self.rows), bool)
        self.is_token[tokens.offsets[:-1]] = False  # each text opens with a boundary

    @classmethod
    def of(cls, scenes: Scenes, describe: bool) -> "Cues":
        return cls(scenes.shared(tokens_of), describe)

    @cached_property
    def signs(self) -> Array:
        """Each token's polarity: 1, -1 or 0."""
        keys, signs = _polar_words()
        places = keys.searchsorted(self.tokens.hashes)
        found = keys.take(places, mode="clip") == self.tokens.hashes
        return np.asarray(signs.take(places, mode="clip") * found)

    def unigrams(self, counts: bool, keep: Array | None = None) -> Block:
        """The tokens marked in `keep`, or all; each only once a text unless `counts`."""
        keep = self.is_token if keep is None else keep
        if not counts:
            firsts = np.zeros(len(keep), bool)
            firsts[np.unique(self.rows << 32 | self.tokens.hashes, return_index=True)[1]] = True
            keep = keep & firsts
        return self._all_tokens.where(keep)

    def interjections(self) -> Block:
        return self.unigrams(True, np.isin(self.tokens.hashes, _INTERJECTIONS))

    def punctuation(self) -> Block:
        return self.unigrams(True, self.is_mark)

    def sentiment(self) -> Block:
        polar = np.flatnonzero(self.signs)
        return self.at_tokens(SIGNS, self.signs[polar] < 0, polar, polar)

    def at_tokens(self, names: Sequence[str], chosen: Array, first: Array, last: Array) -> Block:
        """An entry named `names[chosen[i]]` for each run of tokens."""
        return self.at(names, chosen, self.tokens.starts[first], self.tokens.ends[last])

    def at(self, names: Sequence[str], chosen: Array, starts: Array, ends: Array) -> Block:
        """An entry for each span of the batch's characters; they must be in order of text."""
        offsets = offsets_of(
            np.bincount(self.row_at(starts), minlength=len(self.tokens.offsets) - 1)
        )
        block = Block(offsets, hash_names(names).take(chosen))
        if self.describe:
            block.names = [names[i] for i in chosen.tolist()]
            block.spans = self.tokens.spans(starts, ends, offsets)
        return block

    def spellings(self, tokens: Array) -> list[str]:
        starts, ends = self.tokens.starts[tokens].tolist(), self.tokens.ends[tokens].tolist()
        return [self._text[start:end] for start, end in zip(starts, ends, strict=True)]

    def row_at(self, characters: Array) -> Array:
        return self.tokens.character_offsets.searchsorted(characters, "right") - 1

    def matches(self, patterns: Mapping[str, str]) -> Block:
        """An entry for each match, under the name of its pattern."""
        return self.at(list(patterns), *self.find(list(patterns.values())))

    def find(self, patterns: Sequence[str]) -> tuple[Array, Array, Array]:
        """The pattern, start and end of each match in the lower-case texts, one text a line."""
        found = [
            (*match.span(), number)
            for number, pattern in enumerate(patterns)
            for match in re.finditer(pattern, self._text)
        ]
        starts, ends, numbers = np.array(sorted(found), np.int64).reshape(-1, 3).T
        return numbers, starts, ends

    @cached_property
    def _text(self) -> str:
        return self.tokens.points.tobytes().decode("utf-32-le").replace("\0", " ")

    @cached_property
    def _all_tokens(self) -> Block:
        tokens = self.tokens
        block = Block(tokens.offsets, tokens.hashes)
        if self.describe:
            block.names = tokens.spellings()
            block.spans = tokens.spans(tokens.starts[:-1], tokens.ends, tokens.offsets)
        return block


def action_words(scenes: Scenes, counts: bool, describe: bool) -> Block:
    cues = Cues(Tokens([" ".join(filter(None, actions)) for actions in scenes.actions]), describe)
    block = cues.unigrams(counts)
    block.spans = None  # they are not in the text
    return block


@cache
def _polar_words() -> tuple[Array, Array]:
    # Entries of several tokens could never match, and "won" is mostly half of "won't".
    words = {w: sign for w, sign in polarities().items() if w.isalpha() and w != "won"}
    keys, first = np.unique(hash_names(list(words)), return_index=True)
    return keys, np.array(list(words.values()), np.int8)[first]
