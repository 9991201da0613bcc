"""`--tune`: searches a learner's grid by cross-validation."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from figtool.errors import UsageError
from figtool.evaluation.metrics import confusion_matrix, summary_metrics
from figtool.models import METHODS
from figtool.models.protocol import Params
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.corpus import Corpus
from figtool.pipeline.parallel import ordered_map

if TYPE_CHECKING:
    from figtool.pipeline.train import Trainer

FOLDS = 10


def tune(trainer: "Trainer", corpus: Corpus, params: Params) -> Params:
    """The best values of the parameters in the grid, but for those fixed by `--set`."""
    grid = getattr(METHODS[trainer.method_name], "GRID", {})
    grid = {name: values for name, values in grid.items() if name not in trainer.settings}
    if not grid:
        raise UsageError(f"{trainer.method_name} has nothing left to tune; leave out --tune")
    corpus, splits = corpus.inner_splits(FOLDS, trainer.seed)
    if not splits:
        return {}
    candidates = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    metric = "macro_f1" if trainer.optimize == "none" else trainer.optimize.replace("-", "_")

    def merit(candidate: Params) -> float:
        held = [
            trainer.held_out_scores(
                trainer.fit_state(corpus.take(training), params | candidate), corpus, held_out
            )
            for training, held_out in splits
        ]
        scores, y = map(np.concatenate, zip(*held, strict=True))
        predicted = fit_decision(scores, y, trainer.optimize).apply(scores).classes
        return float(summary_metrics(confusion_matrix(y, predicted, scores.shape[1]))[metric])

    merits = list(ordered_map(merit, candidates, trainer.workers_for(corpus), patience=0))
    return candidates[int(np.argmax(merits))]
