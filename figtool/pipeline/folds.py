"""Folds that keep scenes and groups whole, and the weights that balance classes."""

import numpy as np

from figtool import jsonl
from figtool.arrays import Array, rows_of
from figtool.errors import UsageError
from figtool.records import Scenes


def group_scenes(scenes: Scenes, field: str | None) -> Array:
    """A group number for each scene. Scenes that share a value of `field` share a group."""
    count = len(scenes.records)
    if field is None:
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    numbers: dict[bytes, int] = {}
    links = [
        (scene, count + numbers.setdefault(jsonl.value_key(value), len(numbers)))
        for scene, value in zip(rows_of(scenes.offsets).tolist(), scenes.column(field), strict=True)
        if value is not None and value != "" and value == value
    ]
    if not links:
        raise UsageError(f"no record has a field {field!r} to group by")
    graph = coo_array((np.ones(len(links)), np.transpose(links)), (count + len(numbers),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][:count])


def class_counts(groups: Array, offsets: Array, y: Array) -> Array:
    """(groups, classes): how many labelled utterances each group has."""
    classes, labelled = y.max() + 1, y >= 0
    cells = groups[rows_of(offsets)][labelled] * classes + y[labelled]
    return np.bincount(cells, minlength=(groups.max() + 1) * classes).reshape(-1, classes)


def assign_folds(counts: Array, folds: int, seed: int) -> Array:
    """A fold for each group, spreading every class as evenly as the groups allow."""
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    sizes = counts.sum(axis=1)
    order = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    loads = np.zeros((folds, counts.shape[1]))
    assigned = np.zeros(len(counts), np.int64)
    for group in order[sizes[order] > 1].tolist():
        assigned[group] = (loads @ shares[group] + 1e-12 * loads.sum(axis=1)).argmin()
        loads[assigned[group]] += shares[group]
    # Single labels are simply dealt out, class by class, starting with the lightest fold.
    singles = order[sizes[order] == 1]
    singles = singles[np.argsort(counts[singles].argmax(axis=1), kind="stable")]
    lightest = np.argsort(loads.sum(axis=1), kind="stable")
    assigned[singles] = lightest[np.arange(len(singles)) % folds]
    return assigned


def balance_weights(y: Array, balance: str, seed: int) -> Array:
    """Over- and undersampling are whole-number weights, so that no scene is broken up."""
    counts = np.bincount(y[y >= 0])
    weights = (y >= 0).astype(np.float64)
    if balance == "weight":
        return np.asarray(weights * counts.mean() / counts[y])
    if balance != "none":
        size = counts.max() if balance == "over" else counts.min()
        random = np.random.default_rng(seed)
        for target, count in enumerate(counts):
            weights[y == target] = size // count + (random.permutation(count) < size % count)
    return weights
