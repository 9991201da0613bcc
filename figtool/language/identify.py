"""Tells when a text is plainly not in a given language, by its commonest words and its script."""

import numpy as np

from figtool.arrays import Array, row_sums, take_rows
from figtool.language.tokens import LOWER, UPPER, Tokens
from figtool.language.word_tables import look_up

LANGUAGES = {"en": "English", "es": "Spanish", "ja": "Japanese"}
UNITS = 10  # a language's table has each word's log-odds for it, in tenths
PLAINLY = 5 * UNITS  # what two or three telling words weigh
_OTHER_SCRIPT = -2 * UNITS
_NON_LATIN, _LATIN_EXTRAS = (0x0370, 0xFB00), (0x1D00, 0x1F00)
_THAI, _KANA, _HAN = (0x0E00, 0x0F00), (0x3041, 0x3100), (0x3400, 0xA000)


def foreign_rows(tokens: Tokens, language: str) -> dict[int, str | None]:
    """The texts that are plainly in another language, with that language if it is a known one."""
    quick = row_sums(look_up(language, tokens.hashes), tokens.offsets)
    rows = np.flatnonzero(quick <= 0)
    if len(rows):
        rows = rows[_evidence(tokens, rows, language) <= -PLAINLY]
    found: dict[int, str | None] = dict.fromkeys(rows.tolist())
    for other in (name for name in LANGUAGES if found and name != language):
        found |= dict.fromkeys(rows[_evidence(tokens, rows, other) > 0].tolist(), other)
    return found


def _evidence(tokens: Tokens, rows: Array, language: str) -> Array:
    """Each word counts once, and evidence for the language double: mixed text keeps its verdict."""
    offsets, entries = take_rows(tokens.offsets, rows)
    owners = np.repeat(np.arange(len(rows)), np.diff(offsets))
    first = np.unique(owners << 32 | tokens.hashes[entries], return_index=True)[1]
    owners, entries = owners[first], entries[first]
    weights = look_up(language, tokens.hashes[entries])
    points, kinds = tokens.points[tokens.starts[entries]], tokens.kinds[tokens.starts[entries]]
    # A lone letter is more likely an initial or part of an emoticon, and a @name is no word.
    word = (kinds == LOWER) | (kinds == UPPER)
    word &= tokens.kinds[tokens.starts[entries] + 1] >= LOWER
    word &= tokens.points[tokens.starts[entries] - 1] != ord("@")
    unspaced = _within(points, _KANA) | _within(points, _HAN) | _within(points, _THAI)
    if language == "ja":
        weights[_within(points, _HAN)] = 0  # Chinese has them too
    else:
        other = _within(points, _NON_LATIN) & ~_within(points, _LATIN_EXTRAS)
        weights[other] = _OTHER_SCRIPT
        weights[unspaced] = _OTHER_SCRIPT // 2
    return np.bincount(owners, (word | unspaced) * (weights + np.maximum(weights, 0)), len(rows))


def _within(points: Array, bounds: tuple[int, int]) -> Array:
    return (points >= bounds[0]) & (points < bounds[1])
