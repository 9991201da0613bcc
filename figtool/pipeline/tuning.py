"""`--tune`: searches a learner's grids by cross-validation."""

import math
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from figtool import progress
from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.evaluation.metrics import confusion_matrix, summary_metrics
from figtool.models.protocol import Params
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.corpus import Corpus
from figtool.pipeline.decision import SCALE, Decision
from figtool.pipeline.parallel import ordered_map

if TYPE_CHECKING:
    from figtool.pipeline.train import Split, Trainer

FOLDS = 10


def tune(trainer: "Trainer", corpus: Corpus, params: Params) -> Params:
    """The best values of the learner's searchable parameters, but for those fixed by `--set`."""
    grids = _open_grids(trainer, corpus)
    own = getattr(trainer.learner, "THRESHOLD", None)
    solves_threshold = own and own not in trainer.settings and len(corpus.classes) == 2
    if not grids and not solves_threshold:
        raise UsageError(f"{trainer.method_name} has nothing left to tune; leave out --tune")
    corpus, splits = corpus.inner_splits(FOLDS, trainer.seed)
    if not splits:
        progress.note("there are too few labels to tune on, so the settings stay as they are")
        return {}
    if trainer.fits_once:
        splits = splits[:1]
    aim = trainer.metric if solves_threshold else trainer.optimize
    if own in trainer.settings:
        aim = "none"

    tuned: Params = {}
    for grid in grids or [{}]:
        current = params | tuned
        choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        # A tie goes to the first, so that a setting changes only for a gain.
        choices.sort(key=lambda choice: sum(current[name] != choice[name] for name in choice))
        scores, y = _held_out(trainer, corpus, splits, [current | choice for choice in choices])
        with threadpool_limits(1):
            decisions = [fit_decision(each, y, aim) for each in scores]
        predictions = (d.apply(each).classes for d, each in zip(decisions, scores, strict=True))
        matrices = [confusion_matrix(y, classes, len(corpus.classes)) for classes in predictions]
        best = int(summary_metrics(np.stack(matrices))[trainer.metric].argmax())
        tuned |= choices[best]
    if own and solves_threshold:
        tuned[own] = float(f"{np.clip(params[own] + _least_lead(decisions[best]), 0, 1):.4g}")
    return tuned


def _open_grids(trainer: "Trainer", corpus: Corpus) -> list[dict[str, list[Any]]]:
    learner = trainer.learner
    grids = getattr(learner, "grids", lambda _: [getattr(learner, "GRID", {})])(corpus.batch)
    found: list[dict[str, list[Any]]] = []
    for grid in grids:
        left = {name: values for name, values in grid.items() if name not in trainer.settings}
        if left and left not in found:
            found.append(left)
    return found


def _held_out(
    trainer: "Trainer", corpus: Corpus, splits: list["Split"], candidates: list[Params]
) -> tuple[Array, Array]:
    """Out-of-fold scores (candidates, labels, classes), and those labels."""
    learner = trainer.learner

    def run(split: "Split") -> tuple[Array, Array]:
        training, held = map(corpus.take, split)
        if decide_each := getattr(learner, "decide_each", None):
            scores = decide_each(trainer.fit_state(training, candidates[0]), held.batch, candidates)
        else:
            states = (trainer.fit_state(training, candidate) for candidate in candidates)
            scores = [learner.decide(state, held.batch) for state in states]
        return np.stack(scores)[:, held.y >= 0], held.y[held.y >= 0]

    done = ordered_map(run, splits, trainer.workers_for(corpus), patience=0)
    scores, y = zip(*progress.track(done, "Tuning", len(splits)), strict=True)
    return np.concatenate(scores, axis=1), np.concatenate(y)


def _least_lead(decision: Decision) -> float:
    """By how much the positive class's raw score must lead for it to be chosen."""
    assert decision.threshold is not None
    cut = max(decision.threshold, 1 / SCALE) - 0.5 / SCALE  # the least that rounds up to it
    negative, positive = decision.intercepts
    return (math.log(cut / (1 - cut)) + negative - positive) / decision.slope
