"""What `svm-rbf` and `mlp` share: features as a scaled table, and evidence from gradients.

A scaling is plain data: for each block, the keys that are kept and their means and scales.
"""

from collections.abc import Callable, Iterator

import numpy as np

from figtool.arrays import Array, offsets_of
from figtool.features.block import Block
from figtool.models.linear import row_scales
from figtool.models.protocol import Batch
from figtool.models.vocabulary import columns_of, distinct_keys

Scaling = dict[str, dict[str, Array]]

MOST_COLUMNS = 500  # of one block
_CHUNK = 64  # BLAS rounds by the shape of a product, so every product has this many rows
_SLICE = 64 * _CHUNK  # rows that are made dense at once
_FARTHEST = 6.0  # standard deviations; a freak value must not outweigh all the others
_PATH = (np.arange(8) + 0.5) / 8


def targets(y: Array, ordered: bool) -> tuple[Array, Array]:
    """The yes-or-no questions to learn (rows, outputs), and the readout (outputs, classes).

    Ordered classes ask whether a row reaches each level; others set each class against the rest.
    """
    classes = np.arange(y.max() + 1)
    if ordered or len(classes) == 2:
        answers = classes[1:, None] <= classes
    else:
        answers = classes[:, None] == classes
    return answers.T[y], answers.astype(np.float64)


def learn_scaling(batch: Batch, y: Array, weights: Array) -> Scaling:
    """Measures are standardised one by one. A block of counts keeps its proportions."""
    scaling = {}
    for name, block in batch.blocks.items():
        group = batch.groups[name]
        keys = _telling_keys(block, group.buckets, y, weights)
        sums = np.zeros((2, len(keys)))
        for rows in _slices(len(batch)):
            values = _values(block.take(rows), batch, name, keys)
            sums += weights[rows] @ values, weights[rows] @ values**2
        means, squares = sums / weights.sum()
        variances = squares - means**2
        varies = variances > 1e-12 * squares
        if not group.measures and varies.any():  # as much say as four measures
            variances[:] = variances.sum() / 4
        scales = 1 / np.sqrt(variances[varies])
        scaling[name] = {"keys": keys[varies], "means": means[varies], "scales": scales}
    return scaling


def training_table(batch: Batch, scaling: Scaling, rows: Array) -> Array:
    """In single precision, which halves the memory of a fit."""
    return np.vstack(
        [_table(batch, scaling, rows[s]).astype(np.float32) for s in _slices(len(rows))]
    )


def apply(function: Callable[[Array], Array], batch: Batch, scaling: Scaling) -> Array:
    """`function` of the scaled table, such that no row's result depends on the others."""
    results = []
    for rows in _slices(len(batch)):
        table = np.pad(_table(batch, scaling, rows), ((0, -len(rows) % _CHUNK), (0, 0)))
        chunks = np.split(table, len(table) // _CHUNK) if len(rows) else [table]
        results.append(np.vstack(list(map(function, chunks)))[: len(rows)])
    return np.vstack(results)


def class_scores(outputs: Array, readout: Array) -> Array:
    """`outputs @ readout`, without BLAS."""
    scores: Array = (outputs[:, :, None] * readout).sum(axis=1)
    return scores


def attribute(
    gradient: Callable[[Array, Array], Array], leads: Array, batch: Batch, scaling: Scaling
) -> dict[str, Array]:
    """Integrated gradients, on the straight path from the average training text to each row.

    `gradient(table, leads)` is that of each row's outputs, weighted by its row of `leads`.
    """
    parts: dict[str, list[Array]] = {name: [] for name in scaling}
    bounds = offsets_of([len(kept["keys"]) for kept in scaling.values()])
    for rows in _slices(len(batch), 8 * _CHUNK):
        table = _table(batch, scaling, rows)
        effects = table * sum(gradient(table * step, leads[rows]) for step in _PATH) / len(_PATH)
        for (name, kept), own in zip(scaling.items(), np.hsplit(effects, bounds[1:]), strict=False):
            block = batch.blocks[name].take(rows)
            cells = _cells(block, batch.groups[name].buckets, kept["keys"])
            shares = np.pad(own, ((0, 0), (0, 1))).ravel()[cells] / np.bincount(cells)[cells]
            parts[name].append(shares)
    return {name: np.concatenate(found) for name, found in parts.items()}


def _slices(count: int, size: int = _SLICE) -> Iterator[Array]:
    return (np.arange(start, min(start + size, count)) for start in range(0, count or 1, size))


def _telling_keys(block: Block, buckets: int, y: Array, weights: Array) -> Array:
    """The keys of the training rows; of too many, those most tied to a class by chi-squared."""
    block = block.where(weights[block.rows] > 0)
    keys = distinct_keys(block, buckets)
    if len(keys) <= MOST_COLUMNS:
        return keys
    classes, rows = y.max() + 1, block.rows
    cells = columns_of(block.keys, keys, buckets) * classes + y[rows]
    seen = np.bincount(cells, weights[rows], len(keys) * classes).reshape(-1, classes)
    expected = seen.sum(axis=1, keepdims=True) * seen.sum(axis=0) / seen.sum()
    merits = ((seen - expected) ** 2 / (expected + 1)).sum(axis=1)
    return np.sort(keys[np.argsort(-merits, kind="stable")[:MOST_COLUMNS]])


def _cells(block: Block, buckets: int, keys: Array) -> Array:
    """Each entry's place in a flat table, which has a last column for unknown keys."""
    cells: Array = block.rows * (len(keys) + 1) + columns_of(block.keys, keys, buckets)
    return cells


def _values(block: Block, batch: Batch, name: str, keys: Array) -> Array:
    group, shape = batch.groups[name], (len(block), len(keys) + 1)
    sums = np.bincount(_cells(block, group.buckets, keys), block.amounts, shape[0] * shape[1])
    values = sums.reshape(shape)[:, :-1] * row_scales(block, group)[:, None]
    return np.asarray(np.arcsinh(values))  # like a logarithm, it tames the long tails of counts


def _table(batch: Batch, scaling: Scaling, rows: Array) -> Array:
    columns = [
        (_values(batch.blocks[name].take(rows), batch, name, kept["keys"]) - kept["means"])
        * kept["scales"]
        for name, kept in scaling.items()
    ]
    # scikit-learn refuses a table with no columns, so the last is always there.
    return np.hstack([*columns, np.zeros((len(rows), 1))]).clip(-_FARTHEST, _FARTHEST)
