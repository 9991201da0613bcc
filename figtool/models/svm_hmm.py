"""A structural SVM that labels a whole scene at once (SVM-HMM, Altun et al. 2003)."""

from typing import TYPE_CHECKING

import numpy as np

from figtool.arrays import Array
from figtool.models import emissions
from figtool.models.chain import Chains, max_marginals, opening_turns
from figtool.models.cutting_planes import minimise
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEATURES = "dialogue"
PARAMS = {"c": 1.0, "tolerance": 0.01}
GRID = {"c": [0.1, 0.3, 1.0, 3.0, 10.0]}

attribute = emissions.attribute


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    require_positive(params, "c", "tolerance")
    design = emissions.Design(batch, weights)
    # Halved, so that two classes without transitions give the objective of `svm`.
    costs = params["c"] / 2 * weights
    opens = opening_turns(batch.scenes.offsets)
    hinge = StructuredHinge(design.matrix, opens, y, costs)
    fitted, start, transitions = hinge.unpack(minimise(hinge, hinge.size, params["tolerance"]))
    return design.state(fitted.T) | {"start": start, "transitions": transitions}


def decide(state: State, batch: Batch) -> Array:
    """Max-marginals: the highest of each row is on the Viterbi path."""
    opens = opening_turns(batch.scenes.offsets)
    return max_marginals(emissions.turn_scores(state, batch, opens), state["transitions"], opens).T


class StructuredHinge:
    """How far the best wrong path, given a point for each wrong turn, outscores the right one.

    A wider margin for a rare class would not make its mistakes weigh more, so costs come in
    layers, as oversampling would bring them: each distinct cost adds a copy of the scenes in
    which only the turns that cost at least so much can be wrong. Unlabelled turns break a chain.
    """

    def __init__(self, matrix: "csr_array", opens: Array, y: Array, costs: Array) -> None:
        self.matrix, self.transposed, self.opens = matrix, matrix.T, opens.astype(np.float64)
        self.classes = classes = int(y.max()) + 1
        # Adding the same to every class changes nothing, so one row of weights can be spared.
        self.basis = np.linalg.svd(np.ones((1, classes)))[2][1:].T
        self.size = (classes - 1) * (matrix.shape[1] + 1) + classes**2
        joined = ~opens & (y >= 0) & np.roll(y >= 0, 1)
        levels = np.union1d(costs, 0)
        layers = [_layer(costs >= level, joined) for level in levels[1:]]
        self.rows, free, self.linked = map(np.concatenate, zip(*layers, strict=True))
        self.costs = np.repeat(np.diff(levels), [len(rows) for rows, _, _ in layers])
        self.truth = y[self.rows]
        is_true = self.truth == np.arange(classes)[:, None]
        self.margins = np.where(is_true, 0, np.where(free, 1, -np.inf))
        self.chains = Chains(~self.linked, classes)
        self.true_counts = self._counts(self.truth)

    def unpack(self, vector: Array) -> tuple[Array, Array, Array]:
        """The weights of emissions (classes, columns), of opening a scene, and of transitions."""
        spared, transitions = np.split(vector, [-(self.classes**2)])
        weights = self.basis @ spared.reshape(self.classes - 1, -1)
        return weights[:, :-1], weights[:, -1], transitions.reshape(self.classes, -1)

    def __call__(self, vector: Array) -> tuple[float, Array]:
        """The loss and a subgradient, by loss-augmented Viterbi."""
        spared, transitions = np.split(vector, [-(self.classes**2)])
        spared = spared.reshape(self.classes - 1, -1)
        scores = (self.matrix @ spared[:, :-1].T).T + spared[:, -1:] * self.opens
        augmented = np.dot(self.basis, scores.take(self.rows, axis=1)) + self.margins
        rival = self.chains.viterbi(augmented, transitions.reshape(self.classes, -1))
        turns, pairs = map(np.subtract, self._counts(rival), self.true_counts)
        turns = self.basis.T @ turns.reshape(self.classes, -1)
        by_column = np.column_stack(((self.transposed @ turns.T).T, turns @ self.opens))
        slope = np.append(by_column, pairs)
        return float(self.costs @ (rival != self.truth) + slope @ vector), slope

    def _counts(self, path: Array) -> tuple[Array, Array]:
        """The cost that a path puts on each class of each row, and on each pair of classes."""
        rows, classes = len(self.opens), self.classes
        turns = np.bincount(path * rows + self.rows, self.costs, classes * rows)
        pairs = path[:-1] * classes + path[1:]
        return turns, np.bincount(pairs, (self.costs * self.linked)[1:], classes**2)


def _layer(free: Array, joined: Array) -> tuple[Array, Array, Array]:
    """The free rows and their neighbours; which are free; and which are linked to the last."""
    linked = joined & (free | np.roll(free, 1))
    rows = np.flatnonzero(free | linked | np.roll(linked, -1))
    return rows, free[rows], linked[rows]
