"""The measures of SemEval-2017 Task 6. Tied scores share their credit, whatever their order."""

from typing import Any

import numpy as np

from figtool.arrays import Array
from figtool.evaluation.intervals import RESAMPLES, interval


def ranking_metrics(levels: Array, scores: Array, groups: Array, seed: int) -> dict[str, Any]:
    """`pairwise_accuracy` and `rank_distance`, with intervals from resampling the groups."""
    order = np.lexsort((scores, groups))
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    tallies = np.array([_tally(levels[rows], scores[rows]) for rows in members])
    random, count = np.random.default_rng(seed), len(tallies)
    drawn = np.array([tallies[random.integers(0, count, count)].sum(0) for _ in range(RESAMPLES)])
    total = tallies.sum(axis=0)
    report: dict[str, Any] = {"pairs": int(total[1]), "interval": {}}
    for name, column in (("pairwise_accuracy", 0), ("rank_distance", 2)):
        report[name] = None
        if total[column + 1]:
            report[name] = total[column] / total[column + 1]
            usable = drawn[drawn[:, column + 1] > 0]
            report["interval"][name] = interval(usable[:, column] / usable[:, column + 1])
    return report


def _tally(levels: Array, scores: Array) -> tuple[float, float, float, float]:
    """For one group in rising order of score: pairs right, pairs, distance times size, size."""
    right = pairs = 0.0
    for level in np.unique(levels)[1:]:
        higher, lower = scores[levels == level], scores[levels < level]
        right += (
            lower.searchsorted(higher, "left") + lower.searchsorted(higher, "right")
        ).sum() / 2
        pairs += len(higher) * len(lower)
    # Rank 1 stands for label 2, ranks 2 to 10 for label 1, and the rest for 0.
    given = np.searchsorted([len(levels) - 10, len(levels) - 1], np.arange(len(levels)), "right")
    ties = np.unique(scores, return_inverse=True)[1]
    chances = [(np.bincount(ties, given == label) / np.bincount(ties))[ties] for label in range(3)]
    distance = sum(float(chances[label] @ np.abs(levels - label)) for label in range(3))
    return right, pairs, distance / 22 * len(levels), len(levels)
