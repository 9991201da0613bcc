"""Similarities from 0 to 1 between sparse vectors. Each depends on its own two rows alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from figtool.arrays import Array, row_sums
from figtool.features.block import Block

# Each from what two vectors share, and what each shares with itself.
MEASURES: dict[str, Callable[[Array, Array, Array], Array]] = {
    "cosine": lambda both, a, b: _ratio(both, np.sqrt(a) * np.sqrt(b)),
    "jaccard": lambda both, a, b: _ratio(both, a + b - both),
    "dice": lambda both, a, b: _ratio(2 * both, a + b),
    "tanimoto": lambda both, a, b: _ratio(both, a + b - both),
    "euclidean": lambda both, a, b: 1 / (1 + np.sqrt(np.maximum(a + b - 2 * both, 0))),
    "minmax": lambda both, a, b: _ratio(both, a + b - both),
}


def similarities(left: Block, right: Block, measure: str) -> Array:
    """(left, right) in float32. Values must be positive, and no row may repeat a key."""
    if measure == "jaccard":  # of sets
        left, right = replace(left, values=None), replace(right, values=None)
    share = np.minimum if measure == "minmax" else np.multiply
    own_left, own_right = (row_sums(share(b.amounts, b.amounts), b.offsets) for b in (left, right))

    # An inverted index: the rows and values of `right` that go with each entry of `left`.
    order = np.argsort(right.keys, kind="stable")
    keys, holders, held = right.keys[order], right.rows[order], right.amounts[order]
    firsts, lasts = (keys.searchsorted(left.keys, side).tolist() for side in ("left", "right"))
    runs = list(map(slice, firsts, lasts))
    sizes, amounts, bounds = np.subtract(lasts, firsts), left.amounts, left.offsets.tolist()

    table = np.empty((len(left), len(right)), np.float32)
    for row, (start, end) in enumerate(zip(bounds, bounds[1:], strict=False)):
        both: Array = np.zeros(len(right))
        if mine := runs[start:end]:
            parts = np.concatenate([held[run] for run in mine])
            share(parts, amounts[start:end].repeat(sizes[start:end]), out=parts)
            both = np.bincount(np.concatenate([holders[run] for run in mine]), parts, len(right))
        table[row] = MEASURES[measure](both, own_left[row], own_right)
    return table


def _ratio(above: Array, below: Array) -> Array:
    """An empty vector is like nothing."""
    ratio: Array = above / np.maximum(below, 1e-300)
    return ratio
