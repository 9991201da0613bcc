"""Fits `linear`: scales the features, then minimises the squared hinge loss by Newton's method.

The scaled matrix is never built. Products go through the blocks' own keys, which takes a quarter
of the memory that liblinear would and spares the second that importing scikit-learn costs.
"""

import numpy as np
from scipy.sparse import csr_array

from figtool.arrays import Array, offsets_of
from figtool.features.block import Block, Group
from figtool.models.linear import row_scales
from figtool.models.protocol import Batch
from figtool.models.vocabulary import columns_of, distinct_keys

TOLERANCE = 0.01  # of the first gradient; cross-validation shows no gain from less
TRUST = 0.4
_NEWTON_STEPS, _CG_STEPS = 30, 50


class Part:
    """One block as a matrix, with the scale of each row."""

    def __init__(self, block: Block, group: Group, ones: Array) -> None:
        self.group = group
        self.keys = distinct_keys(block, group.buckets)
        columns = columns_of(block.keys, self.keys, group.buckets).astype(np.int32, copy=False)
        self.matrix = csr_array((len(block), len(self.keys)), dtype=np.float32)
        # Assigned, since the constructor would copy a short view of the shared ones.
        self.matrix.indptr, self.matrix.indices = block.offsets.astype(np.int32), columns
        if block.values is None:
            self.matrix.data, self.squares = ones[: len(columns)], self.matrix
        else:
            self.matrix.data = block.values.copy()  # SciPy sorts it in place
            self.squares = self.matrix.power(2)
        self.transposed = self.matrix.T
        self.transposed.data = self.matrix.data
        self.row_scales = row_scales(block, group).astype(self.matrix.dtype)

    def column_scales(self, inside: Array, outside: Array) -> Array:
        """Larger for counts that are rare and lean to one side; measures are standardised."""
        used = inside + outside
        if self.group.measures:
            mean, square = self.transposed @ used / used.sum(), self.squares.T @ used / used.sum()
            spread = np.sqrt(np.maximum(square - mean**2, 0))
            varies = spread > 1e-6 * np.abs(mean)
            scales = varies / np.where(varies, spread, 1) / np.sqrt(max(varies.sum(), 1))
            return np.asarray(scales * self.group.emphasis)
        ours, theirs = np.abs(self.transposed @ inside), np.abs(self.transposed @ outside)
        counts = ours + theirs
        share = (ours.sum(dtype=np.float64) + 1) / (counts.sum(dtype=np.float64) + 2)
        rarer = min(share, 1 - share)
        ratio = (ours / share + 1 / rarer) / (theirs / (1 - share) + 1 / rarer)
        # Naive Bayes' log-ratio helps n-grams, but overfits small groups and a rare class.
        lean = np.abs(np.log(ratio)) * (2 * rarer if self.group.buckets else 0)
        rarity = np.log1p(used.sum() / (1 + counts)) + 1
        scales = (rarity * (0.5 + lean) * (counts > 0)).astype(np.float32)
        lengths = (self.squares @ scales**2) * self.row_scales**2 * used
        typical = np.sqrt(lengths[lengths > 0].mean()) if lengths.any() else 1.0
        return np.asarray(scales * (self.group.emphasis / typical))


class Earlier(Part):
    """An earlier model's scores. They keep their scale: if they barely vary, they say little."""

    def __init__(self, scores: Array) -> None:
        column = Block(np.arange(len(scores) + 1), np.zeros(len(scores), np.uint32), scores)
        super().__init__(column, Group(measures=True, emphasis=0.5), scores)

    def column_scales(self, inside: Array, outside: Array) -> Array:
        return np.array([self.group.emphasis])


class Design:
    """The scaled and centred features of all parts, and a last column for the intercept."""

    def __init__(self, parts: list[Part], inside: Array, outside: Array, costs: Array) -> None:
        self.parts = parts
        self.rows = len(costs)
        self.bounds = offsets_of([len(part.keys) for part in parts])
        scales = [part.column_scales(inside, outside) for part in parts]
        self.scales = np.concatenate([*scales, [1]], dtype=np.float32)
        self.means = np.zeros_like(self.scales)
        self.means[:-1] = self.correlate(costs / costs.sum())[:-1]

    def split(self, weights: Array) -> tuple[list[Array], float]:
        """The weights of each part's raw features, and the intercept."""
        raw = weights * self.scales
        return np.split(raw, self.bounds[1:])[:-1], float(raw[-1] - self.means @ weights)

    def predict(self, weights: Array) -> Array:
        raw, intercept = self.split(weights)
        scores = np.full(self.rows, intercept)
        for part, part_weights in zip(self.parts, raw, strict=True):
            scores += (part.matrix @ part_weights) * part.row_scales
        return scores

    def correlate(self, residuals: Array) -> Array:
        total = np.float32(residuals.sum())
        sums = [
            part.transposed @ (residuals * part.row_scales).astype(part.matrix.dtype)
            for part in self.parts
        ]
        joined = np.concatenate([*sums, [total]], dtype=np.float32)
        return np.asarray(joined * self.scales - total * self.means)


def fit_one_against_rest(
    batch: Batch, y: Array, weights: Array, cost: float, earlier: Array | None = None
) -> tuple[dict[str, tuple[Array, Array]], Array, Array]:
    """Each block's keys and weights (outputs, keys), the intercepts, and the trust in `earlier`.

    An earlier model's scores are one more feature, whose weight starts at `TRUST` and not zero.
    """
    blocks = {name: block for name, block in batch.blocks.items() if len(block.keys)}
    ones = np.ones(max((len(block.keys) for block in blocks.values()), default=0), np.float32)
    parts = [Part(block, batch.groups[name], ones) for name, block in blocks.items()]
    # Weighting a rare class up adds no evidence, so costs sum to the effective sample size.
    costs = 2 * cost * weights * weights.sum() / (weights @ weights)
    solutions, intercepts, trusts = [], [], []
    for output, target in enumerate(range(y.max() + 1) if y.max() > 1 else [1]):
        inside = ((y == target) & (weights > 0)).astype(np.float32)
        outside = ((y != target) & (weights > 0)).astype(np.float32)
        given = np.zeros(len(y)) if earlier is None else np.ascontiguousarray(earlier[:, output])
        extra: list[Part] = [] if earlier is None else [Earlier(given)]
        middle = float(given @ weights / weights.sum())
        design = Design(parts + extra, inside, outside, weights)
        raw, intercept = design.split(
            minimise(design, inside - outside, costs, TRUST * (given - middle))
        )
        solutions.append(raw)
        intercepts.append(intercept - TRUST * middle)
        trusts.append(TRUST + raw[-1][0] if extra else 0.0)
    fitted = {
        name: (part.keys, np.stack([raw[i] for raw in solutions]))
        for i, (name, part) in enumerate(zip(blocks, parts, strict=True))
    }
    return fitted, np.array(intercepts), np.array(trusts)


def minimise(design: Design, signs: Array, costs: Array, scores: Array) -> Array:
    """Minimises |w|² / 2 + sum(costs * max(0, 1 - signs * (scores + Xw))²) / 2."""
    weights = np.zeros_like(design.scales)
    enough = 0.0
    for _ in range(_NEWTON_STEPS):
        active = costs * (signs * scores < 1)
        descent = design.correlate(active * (signs - scores)) - weights
        size = float(np.linalg.norm(descent))
        enough = enough or TOLERANCE * min(size, _small_gradient(costs))
        if size <= enough:
            break
        step, change = _newton_step(design, active, descent, max(0.1 * size, 0.9 * enough))
        length = _step_length(weights, step, 1 - signs * scores, signs * change, costs)
        weights += np.float32(length) * step
        scores = scores + length * change
    return weights


def _small_gradient(costs: Array) -> float:
    """Caps the tolerance's base, so that one dominant feature cannot end the search early."""
    return float(4 * np.sqrt(costs @ costs))


def _newton_step(
    design: Design, active: Array, descent: Array, enough: float
) -> tuple[Array, Array]:
    """By conjugate gradients. Also gives the step's change in scores, which comes free."""
    step, change = np.zeros_like(descent), np.zeros(len(active))
    residual, direction = descent.copy(), descent.copy()
    error = residual @ residual
    for _ in range(_CG_STEPS):
        moved = design.predict(direction)
        curved = direction + design.correlate(active * moved)
        length = error / (direction @ curved)
        step += length * direction
        change += length * moved
        residual -= length * curved
        previous, error = error, residual @ residual
        if error <= enough**2:
            break
        direction = residual + error / previous * direction
    return step, change


def _step_length(weights: Array, step: Array, slack: Array, gain: Array, costs: Array) -> float:
    """The exact minimum along the step, where the loss is piecewise quadratic."""
    along, square, length = float(weights @ step), float(step @ step), 1.0
    for _ in range(5):
        pull = costs * gain * (slack > length * gain)
        length = float(pull @ slack - along) / float(pull @ gain + square)
    return length
