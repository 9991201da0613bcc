"""SEARN: a perceptron labels turn by turn, and learns from its own path (Daumé et al. 2009)."""

from typing import TYPE_CHECKING

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.models import emissions
from figtool.models.chain import best_class, follow, opening_turns, regrets
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEATURES = "dialogue"
PARAMS = {"iterations": 5, "beta": 0.3, "epochs": 2, "rate": 0.03}
GRID = {"beta": [0.1, 0.3, 0.6], "epochs": [1, 2, 5]}

attribute = emissions.attribute

_LEAST_UPDATES, _MOST_ROWS = 32, 256  # of an epoch, and of an update


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    require_positive(params, *PARAMS)
    if (beta := params["beta"]) > 1:
        raise UsageError(f"beta cannot be {beta}; it is the newest policy's share, at most 1")
    random = np.random.default_rng(params["seed"])
    design, opens = emissions.Design(batch, weights), opening_turns(batch.scenes.offsets)
    matrix, classes = design.matrix[:, :-1], y.max() + 1  # the history serves as intercept
    losses = (y != np.arange(classes)[:, None]) * weights
    perceptron = Perceptron(matrix, np.flatnonzero(weights), classes, random)
    # Each turn's choice after each class, under the policy that it has drawn from the mixture.
    # At first that is the reference, which can only guess at an unlabelled turn.
    mixed = np.tile(np.where(y >= 0, y, random.integers(classes, size=len(y))), (classes, 1))
    guessed = y < 0
    average = np.zeros((classes, matrix.shape[1] + classes + 1))
    for _ in range(params["iterations"]):
        previous = np.where(opens, classes, np.roll(follow(mixed), 1))
        policy = perceptron.fit(previous, regrets(mixed, losses), params["epochs"], params["rate"])
        own, transitions, start = _split(policy)
        scores = (matrix @ own).T + start[:, None] * opens
        drawn = guessed | (random.random(len(y)) < beta)
        mixed = np.where(drawn, choices_of(scores, transitions, opens), mixed)
        guessed[:] = False
        average += beta * (policy - average)
    # The reference is not there when labelling, so the learned policies share out its part.
    own, transitions, start = _split(average / (1 - (1 - beta) ** params["iterations"]))
    return design.state(np.pad(own, ((0, 1), (0, 0)))) | {
        "start": start,
        "transitions": transitions,
    }


def decide(state: State, batch: Batch) -> Array:
    """Each turn's scores after the class that was chosen for the turn before."""
    opens, transitions = opening_turns(batch.scenes.offsets), state["transitions"]
    scores = emissions.turn_scores(state, batch, opens)
    previous = np.roll(follow(choices_of(scores, transitions, opens)), 1)
    return np.asarray(scores.T + transitions[previous] * ~opens[:, None])


def choices_of(scores: Array, transitions: Array, opens: Array) -> Array:
    """A table (class of the turn before, turns) of the class that scores highest."""
    return np.stack([best_class(scores + after[:, None] * ~opens) for after in transitions])


def _split(policy: Array) -> tuple[Array, Array, Array]:
    """The weights of the design's columns, of each previous class, and of opening a scene."""
    return policy.T[: -len(policy) - 1], policy.T[-len(policy) - 1 : -1], policy.T[-1]


class Perceptron:
    """A cost-sensitive averaged perceptron with a margin, updated a few rows at a time."""

    def __init__(
        self, matrix: "csr_array", rows: Array, classes: int, random: np.random.Generator
    ) -> None:
        self.classes, self.columns, self.random = classes, matrix.shape[1], random
        count = max(min(len(rows), _LEAST_UPDATES), len(rows) // _MOST_ROWS)
        self.lots = [
            (lot, part, part.T)
            for lot in np.array_split(random.permutation(rows), count)
            for part in [matrix[lot]]
        ]

    def fit(self, previous: Array, costs: Array, epochs: int, rate: float) -> Array:
        """Weights (classes, columns and then values of `previous`), from costs (classes, rows)."""
        classes = np.arange(self.classes)[:, None]
        weights = np.zeros((self.classes, self.columns + self.classes + 1))
        own, history = weights[:, : self.columns], weights[:, self.columns :]
        total, cheapest = np.zeros_like(weights), best_class(-costs)
        shared = np.eye(self.classes + 1) + 1  # the previous class's feature, and an intercept
        order = np.concatenate([self.random.permutation(len(self.lots)) for _ in range(epochs)])
        for rows, part, transposed in map(self.lots.__getitem__, order):
            before, cost, right = previous[rows], costs[:, rows], cheapest[rows] == classes
            scores = np.stack([part @ row for row in own]) + history[:, before]
            wrong = best_class(scores + (cost > 0)) == classes
            steps = (right * rate - wrong * rate) * (cost * wrong).sum(axis=0)
            for row, step in zip(own, steps, strict=True):
                row += transposed @ step
            # Whole lots share these features, so at the full rate they would swing to and fro.
            history += steps @ shared[before] / np.sqrt(len(rows))
            total += weights
        return total / len(order)
