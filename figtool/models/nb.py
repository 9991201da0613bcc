"""Naive Bayes: multinomial for counts, Gaussian for measures."""

from collections.abc import Iterator

import numpy as np

from figtool.arrays import Array, row_sums
from figtool.errors import FigtoolError
from figtool.models import emissions
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive
from figtool.models.vocabulary import columns_of, learn_vocabulary, to_matrix

FEATURES = "dialogue"
PARAMS = {
    "alpha": 1.0,  # added to every count
    "smoothing": 0.01,  # the share of a measure's whole variance that is added to each class's
}
GRID = {"alpha": [0.1, 0.3, 1.0, 3.0]}


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    require_positive(params, "alpha", "smoothing")
    members = (y == np.arange(y.max() + 1)[:, None]) * weights  # (classes, rows)
    sizes = members.sum(axis=1)
    bias = np.log(sizes / sizes.sum())
    counted, gaussians = {}, {}
    for name, known in learn_vocabulary(batch).items():
        if batch.groups[name].measures:
            gaussians[name], at_zero = _gaussian(batch, name, known, members, params["smoothing"])
            bias += at_zero
        else:
            counted[name] = known
    counts = members @ to_matrix(batch, counted) if counted else np.zeros((len(sizes), 0))
    if counts.min(initial=0) < 0:
        raise FigtoolError("a count in `features` is negative; run `figtool featurize` again")
    seen = counts.any(axis=0)  # a feature of unlabelled rows alone is no evidence
    likelihoods = np.zeros_like(counts)
    smoothed = counts[:, seen] + params["alpha"]
    likelihoods[:, seen] = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
    return {"vocabulary": counted, "weights": likelihoods.T, "bias": bias, "gaussians": gaussians}


def decide(state: State, batch: Batch) -> Array:
    return _squashed(log_likelihoods(state, batch))


def log_likelihoods(state: State, batch: Batch) -> Array:
    scores = emissions.emission_scores(state, batch)
    for name, parts in _measure_parts(state, batch):
        scores += row_sums(parts, batch.blocks[name].offsets)
    return scores


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    shares = emissions.attribute(state, batch, toward, against) | {
        name: emissions.lead(parts, batch.blocks[name].rows, toward, against)
        for name, parts in _measure_parts(state, batch)
    }
    raw, rows = log_likelihoods(state, batch), np.arange(len(batch))
    before, after = (emissions.lead(s, rows, toward, against) for s in (raw, _squashed(raw)))
    shrink = np.divide(after, before, out=np.ones(len(batch)), where=before != 0)
    return {name: parts * shrink[batch.blocks[name].rows] for name, parts in shares.items()}


def _squashed(scores: Array) -> Array:
    """In the same order, but without the leads of thousands that would flatten calibration."""
    return np.asarray(-np.log1p(scores.max(axis=1, keepdims=True) - scores))


def _gaussian(
    batch: Batch, name: str, known: Array, members: Array, smoothing: float
) -> tuple[State, Array]:
    """The tables (keys + 1, classes) of a group of measures, and the log-density of all zeros."""
    matrix = to_matrix(batch, {name: known})
    whole = emissions.moments(matrix, members.sum(axis=0) / members.sum())[1]
    varying = whole > 0
    by_class = [emissions.moments(matrix, row / row.sum()) for row in members]
    means, variances = np.transpose(by_class, (1, 2, 0))[:, varying]
    variances = variances + smoothing * whole[varying, None]
    at_zero = -(np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=0) / 2
    unknown = (0, 1), (0, 0)
    tables = {"means": np.pad(means, unknown), "precisions": np.pad(1 / variances, unknown)}
    return {"keys": known[varying], **tables}, at_zero


def _measure_parts(state: State, batch: Batch) -> Iterator[tuple[str, Array]]:
    """How far each entry moves each class's log-density from that of a zero."""
    for name, gaussian in state["gaussians"].items():
        block = batch.blocks[name]
        columns = columns_of(block.keys, gaussian["keys"])
        cells = np.unique(block.rows << 32 | block.keys, return_inverse=True)[1]
        values = np.bincount(cells, block.amounts)[cells, None]  # a repeated key adds up
        slopes = (gaussian["means"][columns] - values / 2) * gaussian["precisions"][columns]
        yield name, block.amounts[:, None] * slopes
