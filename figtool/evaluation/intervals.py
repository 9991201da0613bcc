"""Seeded bootstraps over scenes."""

import numpy as np

from figtool.arrays import Array

RESAMPLES = 1000


def resample_counts(cells: Array, size: int, scenes: Array, seed: int) -> Array:
    """(RESAMPLES, size): how often each cell number occurs when scenes are drawn with replacement.

    Scenes with equal counts are interchangeable, so the cost follows the kinds of scene.
    """
    from scipy.sparse import coo_array

    scenes = np.cumsum(np.diff(scenes, prepend=scenes[0]) > 0)
    # A sum of random marks names a scene's multiset of cells.
    marks = np.random.default_rng(0).integers(0, 1 << 63, size, dtype=np.uint64)
    starts = np.flatnonzero(np.diff(scenes, prepend=-1))
    _, examples, frequency = np.unique(
        np.add.reduceat(marks[cells], starts), return_index=True, return_counts=True
    )
    kind = np.full(len(starts), -1, np.int32)
    kind[examples] = np.arange(len(examples))
    rows = np.flatnonzero(kind[scenes] >= 0)
    counts = coo_array(
        (np.ones(len(rows)), (cells[rows], kind[scenes[rows]])), (size, len(examples))
    )
    random, shares = np.random.default_rng(seed), frequency / len(starts)
    by_cell = counts.tocsr()
    draws = (random.multinomial(len(starts), shares, 50) for _ in range(RESAMPLES // 50))
    return np.concatenate([(by_cell @ draw.T).T for draw in draws])


def interval(samples: Array) -> list[float]:
    """The middle 95%."""
    return list(np.percentile(samples, [2.5, 97.5]).tolist())


def p_value(differences: Array) -> float:
    """Two-sided: how often resampling ties or reverses a difference."""
    rarer = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    return min(1.0, 2 * (int(rarer) + 1) / (len(differences) + 1))
