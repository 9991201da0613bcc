"""Tokens of any script as hashes, found for a whole batch at once without building strings.

A token is a run of letters and digits, or any other single character. Scripts written without
spaces give one token a character. Saved models depend on every constant here.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from figtool.arrays import Array, offsets_of, rows_of
from figtool.records import Scenes, code_points

# Wide enough that no window of four characters sees two texts. Its line feed is a token, which
# opens each text and closes the one before.
BOUNDARY = " \n "
_BASE = 0x9E3779B1
_POINT = (1 << 21) - 1
_KIND_SHIFT = 21
SPACE, SINGLE, LOWER, DIGIT, UPPER = range(1, 6)
_LOOKALIKES = dict(zip("‘’“”", "''\"\"", strict=True))
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "IDEOGRAPHIC", "THAI", "LAO", "KHMER")

# Each code point's kind and lower-case form, filled in as characters are met.
_characters = np.zeros(0x110000, np.uint32)


def _describe(point: int) -> int:
    character = _LOOKALIKES.get(chr(point), chr(point))
    name = unicodedata.name(character, "")
    if character == " ":
        return SPACE << _KIND_SHIFT  # adds nothing to a hash, so tokens need no ends
    if character.isdigit():
        kind = DIGIT
    elif name.startswith((*_UNSPACED, "VARIATION")):
        kind = SINGLE
    elif character == "_" or unicodedata.category(character)[0] in "LM":
        kind = UPPER if character.isupper() else LOWER
    else:
        kind = SINGLE
    return kind << _KIND_SHIFT | ord(character.lower()[0])


def _look_up(points: Array) -> Array:
    described = _characters.take(points)
    if not described.min():
        new = list(set(points[described == 0].tolist()))
        _characters[new] = list(map(_describe, new))
        described = _characters.take(points)
    return described


@lru_cache(maxsize=4)
def _powers(bits: int) -> tuple[Array, Array]:
    """Powers of the base and of its inverse, modulo 2**32."""
    rising, falling = (
        np.cumprod(np.full(1 << bits, base, np.uint32), dtype=np.uint32)
        for base in (_BASE, pow(_BASE, -1, 1 << 32))
    )
    return rising, falling


def _hash_runs(points: Array, bounds: Array) -> Array:
    """A polynomial hash of each run between two bounds, as a difference of prefix sums."""
    rising, falling = _powers(len(points).bit_length())
    sums = np.zeros(len(points) + 1, np.uint32)
    np.multiply(points, rising[: len(points)], out=sums[1:])
    np.cumsum(sums, out=sums)
    at_bounds = sums.take(bounds)
    hashes: Array = (at_bounds[1:] - at_bounds[:-1]) * falling.take(bounds[:-1])
    return hashes


def hash_names(names: Sequence[str]) -> Array:
    """The 32-bit key of each name. A token has the key of its lower-case spelling."""
    return _hash_runs(code_points("".join(names)), offsets_of(list(map(len, names))))


class Tokens:
    """The characters and tokens of normalised texts, laid end to end between boundaries.

    Text i owns `hashes[offsets[i]:offsets[i + 1]]`, of which the first is its boundary.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        points = code_points(BOUNDARY.join(["", *texts, ""]))
        described = _look_up(points)
        self.points = described & _POINT
        self.kinds = (described >> _KIND_SHIFT).astype(np.uint8)
        in_word = self.kinds >= LOWER
        opens = self.kinds != SPACE
        opens[1:] &= ~(in_word[1:] & in_word[:-1])
        self.starts = np.flatnonzero(opens)  # with the closing boundary's
        self.hashes = _hash_runs(self.points, self.starts)
        self.offsets = np.flatnonzero(points.take(self.starts) == 10)
        self.character_offsets = self.starts.take(self.offsets) - 1

    @cached_property
    def ends(self) -> Array:
        """Where each token ends: at the last character before the next that is not a space."""
        following = self.starts[1:]
        ends: Array = following - (self.kinds[following - 1] == SPACE)
        ends -= self.kinds[ends - 1] == SPACE
        return ends

    def spans(self, starts: Array, ends: Array, offsets: Array) -> Array:
        """Positions in the batch, in rows by `offsets`, as positions within each text."""
        rows = rows_of(offsets)
        first = self.character_offsets[rows] + len(BOUNDARY)
        length = self.character_offsets[rows + 1] - first
        spans: Array = np.clip([starts - first, ends - first], 0, length).T
        return spans

    def spellings(self) -> list[str]:
        """Each token in lower case."""
        text = self.points.tobytes().decode("utf-32-le")
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=False)
        return [text[start:end] for start, end in bounds]


def tokens_of(scenes: Scenes) -> Tokens:
    """For `scenes.shared`."""
    return Tokens(scenes.texts)
