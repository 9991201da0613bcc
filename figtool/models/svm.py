"""A linear support vector machine that judges each utterance alone (Joshi et al. 2016)."""

import warnings

import numpy as np

from figtool.arrays import Array
from figtool.models import emissions
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive

FEATURES = "dialogue"
PARAMS = {"c": 1.0}
GRID = {"c": [0.1, 0.3, 1.0, 3.0, 10.0, 30.0]}

decide = emissions.emission_scores
attribute = emissions.attribute


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    require_positive(params, "c")
    design, used = emissions.Design(batch, weights), np.flatnonzero(weights)
    machine = LinearSVC(
        C=params["c"], loss="hinge", tol=0.01, fit_intercept=False, random_state=params["seed"]
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = machine.fit(design.matrix[used], y[used], weights[used]).coef_.T
    return design.state(fitted if y.max() > 1 else fitted * [0, 1])
