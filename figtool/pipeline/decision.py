"""From a learner's scores to calibrated probabilities and predicted classes."""

from typing import NamedTuple

import numpy as np

from figtool.arrays import Array, softmax

SCALE = 10_000  # scores have four decimals


class Verdicts(NamedTuple):
    classes: Array
    scores: Array  # whole numbers, out of SCALE
    probabilities: Array


class Decision(NamedTuple):
    """Probabilities are softmax(slope * scores + intercepts).

    Of two classes the second is chosen at `threshold` and above. Of more, the likeliest is,
    after multiplying by `boosts`. If `levels` orders the classes, the score is the expected level,
    and the lowest class is chosen below `threshold`.
    """

    slope: float
    intercepts: list[float]
    threshold: float | None
    boosts: list[float]
    levels: list[float] | None = None

    def apply(self, scores: Array) -> Verdicts:
        probabilities = softmax(self.slope * scores + self.intercepts)
        if self.threshold is None:
            rounded = np.rint(probabilities * SCALE).astype(np.int64)
            classes = (rounded * self.boosts).argmax(axis=1)
            return Verdicts(classes, rounded[np.arange(len(classes)), classes], probabilities)
        if self.levels:
            expected = (probabilities * self.levels).sum(axis=1)
            upper = 1 + (probabilities * self.boosts)[:, 1:].argmax(axis=1)
        else:
            expected, upper = probabilities[:, 1], 1
        rounded = np.rint(expected * SCALE).astype(np.int64)
        return Verdicts((rounded / SCALE >= self.threshold) * upper, rounded, probabilities)
