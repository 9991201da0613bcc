"""Hashed n-grams of characters, words and word shapes, in any script."""

import numpy as np

from figtool.arrays import Array
from figtool.features.block import Block, Group
from figtool.features.protocol import Spec
from figtool.language.tokens import SINGLE, UPPER, Tokens, tokens_of
from figtool.records import Scenes

GROUPS = {
    "char4": Group(emphasis=0.85, buckets=1 << 18),
    "word": Group(emphasis=0.8, buckets=1 << 17),
    "word2": Group(emphasis=0.9, buckets=1 << 18),
    "shape2": Group(emphasis=0.35, buckets=1 << 12),
    "ends": Group(emphasis=0.3, buckets=1 << 15),  # the first token and the last
}
_MIXERS = np.array([0x85EBCA6B, 0xC2B2AE35], np.uint32)


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    tokens = scenes.shared(tokens_of)
    char2 = pair_hashes(tokens.points[:-1], tokens.points[1:])
    # The last text's closing boundary has the same hash as the first text's opening one.
    words = np.concatenate((tokens.hashes, tokens.hashes[:1]))
    shapes = shapes_of(tokens)
    ends = np.stack((tokens.offsets[:-1] + 1, tokens.offsets[1:] - 1), axis=1)
    found = {
        "char4": (tokens.character_offsets, pair_hashes(char2[:-2], char2[2:] >> 5)),
        "word": (tokens.offsets, tokens.hashes * _MIXERS[1]),
        "word2": (tokens.offsets, pair_hashes(words[:-1], words[1:])),
        "shape2": (tokens.offsets, pair_hashes(shapes[:-1], shapes[1:])),
        "ends": (np.arange(0, ends.size + 1, 2), (words.take(ends) * _MIXERS).ravel()),
    }
    blocks = {}
    for group in spec.groups:
        offsets, hashes = found[group]
        blocks[group] = Block(offsets, to_buckets(hashes, GROUPS[group]))
        if describe:
            blocks[group].spans = tokens.spans(*_extents(tokens, group, ends.ravel()), offsets)
    return blocks


def pair_hashes(first: Array, second: Array) -> Array:
    hashes: Array = first * _MIXERS[0]
    hashes += second
    hashes *= _MIXERS[1]
    return hashes


def to_buckets(hashes: Array, group: Group) -> Array:
    """The top bits, which multiplication mixes best."""
    buckets: Array = hashes >> (33 - group.buckets.bit_length())
    return buckets


def shapes_of(tokens: Tokens) -> Array:
    """A mark stands for itself; a word is lower case, Capitalised, UPPER CASE or a number."""
    kinds = tokens.kinds.take(tokens.starts)
    shouted = (tokens.kinds.take(tokens.starts + 1) == UPPER) & (kinds == UPPER)
    shapes: Array = tokens.points.take(tokens.starts) * (kinds == SINGLE) << 3 | kinds + shouted
    return shapes


def _extents(tokens: Tokens, group: str, ends: Array) -> tuple[Array, Array]:
    if group == "char4":
        starts = np.arange(tokens.character_offsets[-1])
        return starts, starts + 4
    token_ends = np.append(tokens.ends, len(tokens.points))
    if group == "ends":
        return tokens.starts[ends], token_ends[ends]
    return tokens.starts[:-1], tokens.ends if group == "word" else token_ends[1:]
