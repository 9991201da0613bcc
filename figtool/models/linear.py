"""A linear SVM over scaled counts: the fast path."""

from typing import Any

import numpy as np

from figtool.arrays import Array, row_sums
from figtool.features.block import Block, Group
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive
from figtool.models.vocabulary import columns_of

FEATURES = "ngrams,turns"
PARAMS = {"c": 0.1}
GRID = {"c": [0.02, 0.05, 0.1, 0.2, 0.5, 1.0]}
ADAPTS = True


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    from figtool.models.linear_fit import fit_one_against_rest

    require_positive(params, "c")
    start = params.get("start")
    earlier = _outputs(start, batch) if start else None
    fitted, bias, trust = fit_one_against_rest(batch, y, weights, params["c"], earlier)
    if start:
        bias = bias + trust * start["bias"]
        for name, table in start["tables"].items():
            keys, old = _entries(table)
            fitted[name] = _summed((keys, old * trust[:, None]), fitted.get(name))
    tables = {name: _table(*fitted[name], batch.groups[name]) for name in fitted}
    return {"tables": tables, "bias": bias}


def decide(state: State, batch: Batch) -> Array:
    return _for_each_class(_outputs(state, batch))


def _outputs(state: State, batch: Batch) -> Array:
    scores = np.tile(state["bias"], (len(batch), 1))
    for name, table in state["tables"].items():
        block = batch.blocks[name]
        if len(block.keys):
            scale = table["step"] * row_scales(block, batch.groups[name])
            for output, products in enumerate(_products(table, block)):
                scores[:, output] += row_sums(products, block.offsets) * scale
    return scores


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    parts = {}
    for name, table in state["tables"].items():
        block = batch.blocks[name]
        rows, entries = block.rows, np.arange(len(block.keys))
        products = _for_each_class(np.stack(_products(table, block), axis=1).astype(np.float64))
        scale = table["step"] * row_scales(block, batch.groups[name])[rows]
        parts[name] = (products[entries, toward[rows]] - products[entries, against[rows]]) * scale
    return parts


def row_scales(block: Block, group: Group) -> Array:
    """Counts shrink by the root of their total: as accurate as unit length, and needs no sort."""
    if group.measures:
        return np.ones(len(block))
    scales: Array = 1 / np.sqrt(np.maximum(block.totals(), 1))
    return scales


def _products(table: dict[str, Any], block: Block) -> list[Array]:
    """For each output, every entry's value times its weight."""
    columns = columns_of(block.keys, table["keys"]) if "keys" in table else block.keys
    found = [weights.take(columns) for weights in table["weights"]]
    return found if block.values is None else [weights * block.values for weights in found]


def _for_each_class(scores: Array) -> Array:
    """Two classes have one output, which is the positive class's lead."""
    return np.hstack((np.zeros_like(scores), scores)) if scores.shape[1] == 1 else scores


def _table(keys: Array, weights: Array, group: Group) -> dict[str, Any]:
    if not group.buckets:  # with a last column for unknown keys
        padded = np.pad(weights, ((0, 0), (0, 1))).astype(np.float32)
        return {"keys": keys, "weights": padded, "step": 1.0}
    # 16-bit weights stay in the cache, and their sums are exact.
    step = float(np.abs(weights).max(initial=0)) / 32767 or 1.0
    table = np.zeros((len(weights), group.buckets), np.int16)
    table[:, keys] = np.rint(weights / step)
    return {"weights": table, "step": step}


def _entries(table: dict[str, Any]) -> tuple[Array, Array]:
    """The keys and weights that `_table` was given."""
    if "keys" in table:
        return table["keys"], table["weights"][:, :-1]
    keys = np.flatnonzero(table["weights"].any(axis=0)).astype(np.uint32)
    return keys, table["weights"][:, keys] * table["step"]


def _summed(old: tuple[Array, Array], new: tuple[Array, Array] | None) -> tuple[Array, Array]:
    if new is None:
        return old
    keys, places = np.unique(np.append(old[0], new[0]), return_inverse=True)
    return keys, np.stack([np.bincount(places, row) for row in np.hstack((old[1], new[1]))])
