"""English tokens with spaCy's tags and lemmas, at little more than the cost of the tagger.

Only the tagger needs a token's neighbours, so the slow rules that follow it run once for each
distinct token instead of on every text.
"""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from figtool.arrays import Array, offsets_of
from figtool.language.tagger import analyse, english

if TYPE_CHECKING:
    from spacy.language import Language

_RULES = ("attribute_ruler", "lemmatizer")
_MOST_KNOWN = 200_000

Key = tuple[int, ...]  # spaCy's hashes of a token's text, norm and tag


class Word(NamedTuple):
    text: str
    norm: str  # in lower case, with `n't` as `not` and the like
    tag: str  # of the Penn Treebank
    lemma: str  # in lower case


class Tagged(NamedTuple):
    """Text i has the tokens `words[j] for j in places[offsets[i]:offsets[i + 1]]`."""

    words: list[Word]
    places: Array
    offsets: Array


_known: dict[Key, Word] = {}


def tag(texts: Sequence[str]) -> Tagged:
    pipeline = english()
    rows = [doc.to_array(["ORTH", "NORM", "TAG"]) for doc in analyse(pipeline, texts, _RULES)]
    distinct: dict[Key, int] = {}
    places = [
        distinct.setdefault(key, len(distinct)) for row in rows for key in map(tuple, row.tolist())
    ]
    if len(_known) > _MOST_KNOWN:
        _known.clear()
    if new := [key for key in distinct if key not in _known]:
        _known.update(zip(new, _lemmatised(pipeline, new), strict=True))
    words = [_known[key] for key in distinct]
    return Tagged(words, np.array(places, np.int64), offsets_of(list(map(len, rows))))


def _lemmatised(pipeline: "Language", keys: list[Key]) -> list[Word]:
    from spacy.tokens import Doc

    strings = pipeline.vocab.strings
    # Full stops keep the tokens apart, since a few rules match pairs.
    hashes = np.full((2 * len(keys), 3), strings.add("."), np.uint64)
    hashes[::2] = np.array(keys, np.uint64)
    doc = Doc(pipeline.vocab, [strings[text] for text in hashes[:, 0].tolist()])
    doc.from_array(["NORM", "TAG"], hashes[:, 1:].copy())  # type: ignore[arg-type]
    for name in _RULES:
        doc = pipeline.get_pipe(name)(doc)
    return [
        Word(t.text, t.norm_.lower(), t.tag_, t.lemma_.lower()) for t in islice(doc, 0, None, 2)
    ]
