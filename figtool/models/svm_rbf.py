"""A support vector machine with a Gaussian kernel, approximated on large data."""

import numpy as np

from figtool.arrays import Array
from figtool.models import dense
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive

FEATURES = "affect"
PARAMS = {"c": 1.0, "gamma": 0.1, "exact_rows": 4000, "landmarks": 300}
GRID = {"c": [0.3, 1.0, 3.0], "gamma": [0.03, 0.1, 0.3, 1.0]}

Fitted = tuple[Array, Array, Array]  # centres, their weights (centres, outputs), intercepts


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    require_positive(params, "c", "gamma", "landmarks")
    rows = np.flatnonzero(weights > 0)
    scaling = dense.learn_scaling(batch, y, weights)
    table = dense.training_table(batch, scaling, rows)
    gamma = params["gamma"] / (float(table.var(axis=0).sum()) or 1.0)
    targets, readout = dense.targets(y[rows], bool(params["rank"]))
    solve = _exact if len(rows) <= params["exact_rows"] else _approximate
    centres, coefficients, bias = solve(table, targets, weights[rows], gamma, params)
    return {
        "scaling": scaling,
        "gamma": gamma,
        "centres": centres,
        "coefficients": coefficients,
        "bias": bias,
        "readout": readout,
    }


def decide(state: State, batch: Batch) -> Array:
    kernel = _Kernel(state["centres"], state["gamma"])
    sums = dense.apply(lambda table: kernel(table) @ state["coefficients"], batch, state["scaling"])
    return dense.class_scores(sums + state["bias"], state["readout"])


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    kernel = _Kernel(state["centres"], state["gamma"])

    def gradient(table: Array, leads: Array) -> Array:
        pulls = kernel(table) * (leads @ state["coefficients"].T)
        drawn: Array = pulls @ kernel.centres - pulls.sum(axis=1, keepdims=True) * table
        return 2 * kernel.gamma * drawn

    leads = state["readout"].T[toward] - state["readout"].T[against]
    return dense.attribute(gradient, leads, batch, state["scaling"])


class _Kernel:
    def __init__(self, centres: Array, gamma: float) -> None:
        self.centres, self.gamma = centres.astype(np.float64), gamma
        self.squares = (self.centres**2).sum(axis=1)

    def __call__(self, table: Array) -> Array:
        exponents: Array = table @ self.centres.T
        exponents *= 2
        exponents -= self.squares
        exponents -= (table**2).sum(axis=1, keepdims=True)
        exponents *= self.gamma
        return np.exp(exponents, out=exponents)


def _exact(table: Array, targets: Array, weights: Array, gamma: float, params: Params) -> Fitted:
    from sklearn.svm import SVC

    # One product by BLAS, for all outputs, is several times faster than libsvm's own kernel.
    gram = _Kernel(table, gamma)(table.astype(np.float64))
    coefficients, bias = np.zeros(targets.shape), np.zeros(targets.shape[1])
    for output, target in enumerate(targets.T):
        machine = SVC(C=params["c"], kernel="precomputed").fit(gram, target, weights)
        coefficients[machine.support_, output] = machine.dual_coef_[0]
        bias[output] = machine.intercept_[0]
    used = coefficients.any(axis=1)
    return table[used], coefficients[used], bias


def _approximate(
    table: Array, targets: Array, weights: Array, gamma: float, params: Params
) -> Fitted:
    """Nyström's method with a squared loss: the work grows in step with the rows."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import Ridge

    count = min(params["landmarks"], len(table))
    basis = Nystroem(gamma=gamma, n_components=count, random_state=params["seed"] % 2**32)
    basis.fit(table.astype(np.float64))
    mapped = np.empty((len(table), count), np.float32)
    for start in range(0, len(table), 4096):
        mapped[start : start + 4096] = basis.transform(table[start : start + 4096].astype(float))
    ridge = Ridge(alpha=1 / (2 * params["c"]), copy_X=False)
    ridge.fit(mapped, np.where(targets, 1, -1), weights)
    coefficients = basis.normalization_.T @ ridge.coef_.reshape(-1, count).T
    return basis.components_.astype(np.float32), coefficients, ridge.intercept_.astype(float)
