"""Paths of labels through many chains at once. Tables here are (classes, turns)."""

import numpy as np

from figtool.arrays import Array, offsets_of


class Chains:
    """Chains laid end to end; `opens` marks the first turn of each.

    All chains advance together, one turn a step. A long chain is cut into pieces that advance
    together too, once the scores that enter each piece are known.
    """

    def __init__(self, opens: Array, classes: int) -> None:
        self.opens = opens
        self.piece = 32 * classes**2  # cutting multiplies the work by the number of classes
        turns = np.arange(len(opens))
        depths = turns - np.maximum.accumulate(turns * opens)
        places = depths % self.piece
        starts = np.flatnonzero(places == 0)
        self.cuts = starts[depths[starts] > 0]
        sizes = np.diff(starts, append=len(opens))
        # By place, longest piece first: each step's pieces are the first of the step before.
        self.order = np.lexsort((-np.repeat(sizes, sizes), places))
        self.restore = np.empty_like(self.order)
        self.restore[self.order] = turns
        self.bounds = offsets_of(np.bincount(places)).tolist()

    def forward(self, emissions: Array, transitions: Array) -> Array:
        """The score of the best path from the chain's start to each class of each turn."""
        best = emissions.take(self.order, axis=1)
        if len(self.cuts):
            best[:, self.restore[self.cuts]] += self._entering(emissions, transitions)
        for before, start, end in zip(self.bounds, self.bounds[1:], self.bounds[2:], strict=False):
            best[:, start:end] += _carry(best[:, before : before + end - start], transitions)
        return best.take(self.restore, axis=1)

    def viterbi(self, emissions: Array, transitions: Array) -> Array:
        """The class of each turn on its chain's best path."""
        best = self.forward(emissions, transitions)
        linked = ~np.roll(self.opens, -1)
        pointers = np.stack([best_class(best + into[:, None] * linked) for into in transitions.T])
        return follow(pointers[:, ::-1])[::-1]

    def _entering(self, emissions: Array, transitions: Array) -> Array:
        """For each cut, the best scores that the turns before it pass on."""
        starts, classes = self.cuts - self.piece, len(transitions)
        across = np.where(np.eye(classes), 0, -np.inf)[:, :, None]  # (from, to, pieces)
        for place in range(self.piece):
            across = _carry(across + emissions[:, starts + place], transitions)
        entering = np.zeros((classes, len(starts)))
        for cut, is_first in enumerate(self.opens[starts].tolist()):
            before = 0 if is_first else entering[:, cut - 1, None]
            entering[:, cut] = (before + across[:, :, cut]).max(axis=0)
        return entering


def _carry(scores: Array, transitions: Array) -> Array:
    """From the best scores (..., classes, chains) of one turn to those that enter the next."""
    best: Array = scores[..., :1, :] + transitions[0, :, None]
    for source in range(1, len(transitions)):
        np.maximum(best, scores[..., source, None, :] + transitions[source, :, None], out=best)
    return best


def max_marginals(emissions: Array, transitions: Array, opens: Array) -> Array:
    """The score of the best path through each class of each turn, less that of the best of all."""
    classes = len(transitions)
    earlier = Chains(opens, classes).forward(emissions, transitions)
    later = Chains(np.roll(opens, -1)[::-1], classes).forward(emissions[:, ::-1], transitions.T)
    through = earlier + later[:, ::-1] - emissions
    return np.asarray(through - through.max(axis=0))


def opening_turns(offsets: Array) -> Array:
    opens = np.zeros(offsets[-1] + 1, bool)
    opens[offsets] = True
    return opens[:-1]


def best_class(scores: Array) -> Array:
    """`argmax(axis=0)`, which NumPy is slow at when that axis is short."""
    chosen: Array = (scores[1] > scores[0]).astype(np.int64)
    best = np.maximum(scores[0], scores[1])
    for candidate in range(2, len(scores)):
        np.putmask(chosen, scores[candidate] > best, candidate)
        np.maximum(best, scores[candidate], out=best)
    return chosen


def follow(choices: Array) -> Array:
    """The path on which turn t takes `choices[class of turn t - 1, t]`.

    A chain's first turn must choose alike after every class. Any other turn looks twice as far
    back each round, until its choice no longer depends on what it finds there.
    """
    choices, reach = choices.copy(), 1
    unsettled = np.flatnonzero(_varies(choices))
    while len(unsettled):
        further = choices[choices.take(unsettled - reach, axis=1), unsettled]
        choices[:, unsettled] = further
        unsettled, reach = unsettled[_varies(further)], 2 * reach
    return np.asarray(choices[0])


def regrets(choices: Array, losses: Array) -> Array:
    """What each class of each turn loses beyond the best, if later turns follow `choices`.

    Roll-outs double in length each round, and stop where they meet: from there on they lose alike.
    """
    totals, ahead, reach = losses.copy(), np.roll(choices, -1, axis=1), 1
    apart = np.flatnonzero(_varies(ahead))
    while len(apart):
        reached = ahead.take(apart, axis=1), apart + reach
        totals[:, apart] += totals[reached]
        ahead[:, apart] = further = ahead[reached]
        apart, reach = apart[_varies(further)], 2 * reach
    return np.asarray(totals - totals.min(axis=0))


def _varies(table: Array) -> Array:
    return np.asarray((table[1:] != table[0]).any(axis=0))
