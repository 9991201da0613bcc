"""A multilayer perceptron with logistic units."""

import warnings

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.models import dense
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive

FEATURES = "affect"
PARAMS = {"hidden": [32], "rate": 0.05, "epochs": 30, "momentum": 0.9, "decay": 0.002}
GRID = {"decay": [0.0005, 0.002, 0.01], "hidden": [[8], [32]]}

_BATCH = 128
_FEWEST_STEPS = 16  # in an epoch; small data gets smaller batches


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    from sklearn.neural_network import MLPClassifier

    require_positive(params, "hidden", "rate", "epochs")
    if params["momentum"] >= 1:
        raise UsageError("momentum must be below 1")
    rows = np.flatnonzero(weights > 0)
    scaling = dense.learn_scaling(batch, y, weights)
    targets, readout = dense.targets(y[rows], bool(params["rank"]))
    size = min(_BATCH, -(-len(rows) // _FEWEST_STEPS))
    network = MLPClassifier(
        params["hidden"],
        "logistic",
        solver="sgd",
        alpha=params["decay"] * size,  # scikit-learn divides it by the batch's size
        batch_size=size,
        learning_rate_init=params["rate"],
        max_iter=params["epochs"],
        momentum=params["momentum"],
        n_iter_no_change=params["epochs"],
        random_state=params["seed"] % 2**32,
    )
    table = dense.training_table(batch, scaling, rows)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            network.fit(table, targets.squeeze(), weights[rows] / weights[rows].mean())
        except ValueError:
            raise UsageError("the network's weights overflowed; lower rate or decay") from None
    if len(network.loss_curve_) < params["epochs"]:  # scikit-learn swallows Ctrl-C
        raise KeyboardInterrupt
    layers = [[w, b] for w, b in zip(network.coefs_, network.intercepts_, strict=True)]
    return {"scaling": scaling, "layers": layers, "readout": readout}


def decide(state: State, batch: Batch) -> Array:
    outputs = dense.apply(lambda table: _activations(state, table)[-1], batch, state["scaling"])
    return dense.class_scores(outputs, state["readout"])


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    def gradient(table: Array, leads: Array) -> Array:
        hidden = _activations(state, table)[:-1]
        for weights, _ in reversed(state["layers"]):
            leads = leads @ weights.T
            if hidden:
                units = hidden.pop()
                leads *= units * (1 - units)
        return leads

    leads = state["readout"].T[toward] - state["readout"].T[against]
    return dense.attribute(gradient, leads, batch, state["scaling"])


def _activations(state: State, table: Array) -> list[Array]:
    """Of each hidden layer, and last the outputs' log-odds."""
    found = []
    for weights, bias in state["layers"][:-1]:
        table = (1 + np.tanh((table @ weights + bias) / 2)) / 2  # the logistic, without overflow
        found.append(table)
    weights, bias = state["layers"][-1]
    return [*found, table @ weights + bias]
