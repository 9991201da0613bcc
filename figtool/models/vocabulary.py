"""Feature keys as column numbers. A vocabulary is a sorted array of keys for each block."""

from typing import TYPE_CHECKING

import numpy as np

from figtool.arrays import Array, row_sums
from figtool.features.block import Block
from figtool.models.protocol import Batch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Vocabulary = dict[str, Array]


def learn_vocabulary(batch: Batch) -> Vocabulary:
    return {
        name: distinct_keys(block, batch.groups[name].buckets)
        for name, block in batch.blocks.items()
    }


def distinct_keys(block: Block, buckets: int) -> Array:
    if not buckets:
        return np.unique(block.keys)
    seen = np.zeros(buckets, bool)
    seen[block.keys] = True
    return np.flatnonzero(seen).astype(np.uint32)


def columns_of(keys: Array, known: Array, buckets: int = 0) -> Array:
    """Each key's place in `known`, or `len(known)` if it is not there."""
    if buckets:
        table = np.full(buckets, len(known), np.int32)
        table[known] = np.arange(len(known))
        return table[keys]
    columns = known.searchsorted(keys)
    if len(known):
        columns[known.take(columns, mode="clip") != keys] = len(known)
    return columns


def to_matrix(batch: Batch, vocabulary: Vocabulary) -> "csr_array":
    """The blocks side by side with their raw values, for fitting. Unknown keys are dropped."""
    from scipy.sparse import csr_array, hstack

    parts = []
    for name, known in vocabulary.items():
        block = batch.blocks[name]
        columns = columns_of(block.keys, known, batch.groups[name].buckets)
        arrays = (block.amounts, columns.astype(np.int32), block.offsets.astype(np.int32))
        parts.append(csr_array(arrays, shape=(len(batch), len(known) + 1))[:, :-1])
    matrix = hstack(parts, format="csr")
    matrix.sum_duplicates()
    return matrix


def entry_products(batch: Batch, vocabulary: Vocabulary, weights: Array) -> dict[str, Array]:
    """For each block, every entry's value times its row of `weights` (columns, outputs)."""
    products, first = {}, 0
    for name, known in vocabulary.items():
        block = batch.blocks[name]
        columns = columns_of(block.keys, known, batch.groups[name].buckets)
        amounts = block.amounts * (columns < len(known))
        rows = weights.take(columns + first, axis=0, mode="clip") if len(weights) else 0.0
        products[name] = np.broadcast_to(amounts[:, None] * rows, (len(columns), weights.shape[1]))
        first += len(known)
    return products


def times(batch: Batch, vocabulary: Vocabulary, weights: Array) -> Array:
    """`to_matrix(batch, vocabulary) @ weights` in NumPy alone, which `label` can import quickly."""
    total = np.zeros((len(batch), weights.shape[1]))
    for name, products in entry_products(batch, vocabulary, weights).items():
        total += row_sums(products, batch.blocks[name].offsets)
    return total
