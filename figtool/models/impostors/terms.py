"""Feature blocks as vectors, with term weights and selection learned from the training texts."""

import numpy as np

from figtool.arrays import Array, offsets_of
from figtool.features.block import Block, Group
from figtool.models.vocabulary import columns_of

WEIGHTINGS = ("tf", "idf", "class")
_SMOOTHING = 10  # imagined texts with each term, spread over the classes by their sizes
_BELOW_ZERO = np.uint32(0x9E3779B1)


def vectors(block: Block) -> Block:
    """Each row's keys once and in order. A value below zero counts as a term of its own."""
    cells, places = np.unique(block.rows << 32 | block.keys, return_inverse=True)
    sums = np.bincount(places, block.amounts).astype(np.float64)
    keys = cells.astype(np.uint32) ^ (sums < 0) * _BELOW_ZERO
    offsets = offsets_of(np.bincount(cells >> 32, minlength=len(block)))
    summed = Block(offsets, keys, np.abs(sums)).where(sums != 0)
    return vectors(summed) if (sums < 0).any() else summed


class Terms:
    """The weight of each term of one group."""

    def __init__(self, training: Block, y: Array, group: Group, weighting: str, keep: int) -> None:
        self.known, columns = np.unique(training.keys, return_inverse=True)
        sizes = np.bincount(y)[:, None]
        width = len(self.known) + 1  # the last column is for unknown terms
        cells = y[training.rows] * width + columns
        holders = np.bincount(cells, minlength=len(sizes) * width).reshape(-1, width)
        self.damps = weighting != "tf" and not group.measures
        self.scales = np.ones(width)
        if group.measures:  # in any units, so each is scaled by its greatest value
            greatest = np.append(np.zeros(width - 1), np.inf)
            np.maximum.at(greatest, columns, training.amounts)
            self.scales /= greatest
        if weighting != "tf":
            self.scales *= 1 + np.log((len(y) + 1) / (holders.sum(axis=0) + 1))
        if weighting == "class":
            rates = np.log(holders / sizes + _SMOOTHING / len(y))
            self.scales *= 0.5 + np.ptp(rates, axis=0)
        if keep:
            self.scales *= _selected(holders, sizes / len(y), keep)

    def weigh(self, block: Block) -> Block:
        values = block.amounts
        if self.damps:
            values = np.where(values > 1, 1 + np.log(values), values)
        values = values * self.scales[columns_of(block.keys, self.known)]
        return Block(block.offsets, block.keys, values).where(values > 0)


def _selected(holders: Array, shares: Array, keep: int) -> Array:
    """For each class, the `keep` terms that it has most in excess of chance, by chi-squared."""
    expected = holders.sum(axis=0)[:-1] * shares
    excess = (holders[:, :-1] - expected) / np.sqrt(expected)
    selected = np.zeros(holders.shape[1], bool)
    selected[np.argsort(-excess, axis=1, kind="stable")[:, :keep]] = True
    return selected
