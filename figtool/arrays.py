"""Array types, and helpers for ragged rows: row i is `items[offsets[i]:offsets[i + 1]]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def offsets_of(sizes: Array | Sequence[int]) -> Array:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def sizes_of(offsets: Array) -> Array:
    sizes: Array = offsets[1:] - offsets[:-1]
    return sizes


def rows_of(offsets: Array) -> Array:
    """The row of each item."""
    return np.repeat(np.arange(len(offsets) - 1), sizes_of(offsets))


def take_rows(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The offsets of the chosen rows once packed together, and the indices of their items."""
    sizes = offsets[rows + 1] - offsets[rows]
    packed = offsets_of(sizes)
    items = np.repeat(offsets[rows] - packed[:-1], sizes)
    items += np.arange(len(items))
    return packed, items


def row_sums(items: Array, offsets: Array) -> Array:
    """Each row's sum in float64, which depends on that row alone."""
    sizes = sizes_of(offsets)
    narrow = items.dtype in (np.int8, np.int16) and sizes.max(initial=0) < 1 << 16  # as exact
    dtype = np.int32 if narrow else np.float64
    if sizes.all() and len(sizes):
        return np.asarray(np.add.reduceat(items, offsets[:-1], dtype=dtype), np.float64)
    sums = np.zeros((len(sizes), *items.shape[1:]))
    sums[sizes > 0] = np.add.reduceat(items, offsets[:-1][sizes > 0], dtype=dtype)
    return sums


def softmax(scores: Array) -> Array:
    # Classes are few, so reduce over a class-major copy: NumPy is slow along a short last axis.
    by_class = np.ascontiguousarray(scores.T)
    odds = np.exp(by_class - by_class.max(axis=0))
    total = sum(odds[1:], odds[0])
    probabilities: Array = (odds / total).T
    return probabilities
