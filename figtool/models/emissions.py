"""One weight for each feature and class: what `svm`, `svm-hmm` and `searn` have in common."""

from typing import TYPE_CHECKING

import numpy as np

from figtool.arrays import Array
from figtool.models.protocol import Batch, State
from figtool.models.vocabulary import Vocabulary, entry_products, learn_vocabulary, times, to_matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Design:
    """The training rows as a matrix whose last column is the intercept's.

    Counts stay as they are and measures are standardised. Then all shrink alike, to rows of mean
    square 1, so that a cost of 1 is SVM-Light's default whatever the feature set.
    """

    def __init__(self, batch: Batch, weights: Array) -> None:
        from scipy.sparse import csr_array, hstack

        self.vocabulary = learn_vocabulary(batch)
        matrix = to_matrix(batch, self.vocabulary)
        shares = (weights > 0) / np.count_nonzero(weights)
        measures = measure_columns(batch, self.vocabulary)
        self.centres, self.scales = np.zeros(matrix.shape[1]), np.ones(matrix.shape[1])
        if len(measures):
            means, variances = moments(matrix[:, measures], shares)
            spreads = np.sqrt(variances)
            self.scales[measures] = (spreads > 0) / np.where(spreads > 0, spreads, 1)
            # Only a column that is mostly filled can lie this far from 0, so sparse ones stay so.
            self.centres[measures] = means * (np.abs(means) > spreads)
            matrix = matrix - csr_array(np.ones((len(batch), 1))) @ csr_array(self.centres[None])
        matrix.data *= self.scales[matrix.indices]
        length = np.sqrt((shares @ matrix.power(2)).sum()) or 1.0
        matrix.data /= length
        self.scales /= length
        self.matrix = hstack((matrix, csr_array(np.ones((len(batch), 1)))), format="csr")

    def state(self, weights: Array) -> State:
        """From the weights (columns, classes) of the matrix to those of the raw features."""
        raw = weights[:-1] * self.scales[:, None]
        bias = weights[-1] - self.centres @ raw
        return {"vocabulary": self.vocabulary, "weights": raw, "bias": bias}


def measure_columns(batch: Batch, vocabulary: Vocabulary) -> Array:
    kinds = [batch.groups[name].measures for name in vocabulary]
    return np.flatnonzero(np.repeat(kinds, list(map(len, vocabulary.values()))))


def moments(matrix: "csr_array", shares: Array) -> tuple[Array, Array]:
    """Each column's mean and variance, with the rows weighted by shares that sum to 1."""
    means, squares = shares @ matrix, shares @ matrix.power(2)
    variances = squares - means**2
    return means, variances * (variances > 1e-12 * squares)  # anything less is rounding


def emission_scores(state: State, batch: Batch) -> Array:
    return np.asarray(times(batch, state["vocabulary"], state["weights"]) + state["bias"])


def turn_scores(state: State, batch: Batch, opens: Array) -> Array:
    """A table (classes, turns) of the emission scores, with `start` added where a scene opens."""
    scores = np.ascontiguousarray(emission_scores(state, batch).T)
    return np.asarray(scores + state["start"][:, None] * opens)


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    """An utterance's own features' parts. What its neighbours' labels add is left to `rest`."""
    products = entry_products(batch, state["vocabulary"], state["weights"])
    return {
        name: lead(products[name], batch.blocks[name].rows, toward, against) for name in products
    }


def lead(products: Array, rows: Array, toward: Array, against: Array) -> Array:
    """From each entry's part in every class's score to its part in the lead of one over another."""
    entries = np.arange(len(rows))
    return np.asarray(products[entries, toward[rows]] - products[entries, against[rows]])
