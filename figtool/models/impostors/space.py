"""Training texts and new texts side by side, compared under any settings."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple, Self

import numpy as np

from figtool.arrays import Array
from figtool.features.block import Block
from figtool.models.impostors.similarity import similarities
from figtool.models.impostors.terms import Terms, vectors
from figtool.models.protocol import Batch, Params, State


class View(NamedTuple):
    """One way to compare one group."""

    group: str
    measure: str
    weighting: str
    keep: int


class Blend(tuple[tuple[float, View], ...]):
    """The weighted sum that is the paper's similarity."""

    @classmethod
    def of(cls, params: Params, batch: Batch) -> Self:
        weights = params["weights"] or [group.emphasis for group in batch.groups.values()]
        measures = params["measures"] * (len(weights) // len(params["measures"]))
        return cls(
            (weight / sum(weights), View(group, measure, params["weighting"], params["keep"]))
            for weight, group, measure in zip(weights, batch.blocks, measures, strict=True)
            if weight
        )


class Space:
    """Rows are the training texts, then those of the batch, which are `texts`."""

    def __init__(self, state: State, batch: Batch) -> None:
        self.texts = len(state["y"]) + np.arange(len(batch))

        @cache
        def weighted(group: str, weighting: str, keep: int) -> Block:
            training = Block(**state["vectors"][group])
            terms = Terms(training, state["y"], batch.groups[group], weighting, keep)
            return terms.weigh(Block.joined((training, vectors(batch.blocks[group]))))

        self._weighted = weighted

    def comparison(self, left: Array, right: Array) -> Callable[[Blend], Array]:
        """The similarities of some rows to others, keeping the latest views for the next blend."""

        @lru_cache(maxsize=3)
        def seen(view: View) -> Array:
            block = self._weighted(view.group, view.weighting, view.keep)
            return similarities(block.take(left), block.take(right), view.measure)

        def blended(blend: Blend) -> Array:
            total = np.zeros((len(left), len(right)), np.float32)
            for weight, view in blend:
                total += weight * seen(view)
            return total

        return blended
