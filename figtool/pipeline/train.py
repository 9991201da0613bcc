"""Trains any learner: balance, fit, then calibration and threshold on held-out folds."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from figtool import __version__, progress
from figtool.arrays import Array
from figtool.choices import Aim, Balance
from figtool.errors import FigtoolError, UsageError
from figtool.evaluation.metrics import confusion_matrix, score_metrics, summary_metrics
from figtool.jsonl import Record
from figtool.labels import as_number, label_key
from figtool.models import METHODS
from figtool.models.protocol import Learner, Params, State
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.corpus import Corpus, read_labels
from figtool.pipeline.decision import Decision
from figtool.pipeline.explain import strongest_features
from figtool.pipeline.featurize import make_corpus_batch
from figtool.pipeline.folds import balance_weights, group_scenes
from figtool.pipeline.model import Model, load
from figtool.pipeline.parallel import Workers, ordered_map, usable_cores
from figtool.pipeline.recipe import Recipe, configure, own_sets, parse_recipe, recipe_in
from figtool.records import Scenes, as_records

INNER_FOLDS = 5
ENOUGH_HELD_OUT = 3000  # labels of the rarest class; more would barely move the threshold
_ONE_FIT_FOLDS = 8  # a learner that is fitted once gives up an eighth of its data
_ENTRIES_AT_ONCE = 200_000_000  # about 3 GB, since each fit copies its features
_WORTH_WORKERS = 500  # utterances

Split = tuple[Array, Array]  # training scenes and held-out scenes


@dataclass
class Trainer:
    """The options of `figtool train`."""

    method: str | None = None  # that of `start`, else linear
    features: str | None = None
    lang: str | None = None
    balance: Balance = "weight"
    optimize: Aim = "macro-f1"
    group: str | None = None
    rank: str | None = None
    positive: Any = None
    start: Model | str | os.PathLike[str] | None = None  # --from
    settings: Mapping[str, Any] = field(default_factory=dict)  # --set
    tune: bool = False
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("balance", get_args(Balance)), ("optimize", get_args(Aim))):
            if getattr(self, name) not in choices:
                raise UsageError(f"--{name} must be one of {', '.join(choices)}")
        self.base = self.start if isinstance(self.start, Model | None) else load(self.start)
        self.method_name = self.method or (self.base.method if self.base else "linear")
        if self.base and self.base.method != self.method_name:
            raise UsageError(f"the --from model is {self.base.method}; leave out --method")
        if self.base and not getattr(self.learner, "ADAPTS", False):
            raise UsageError(f"{self.method_name} cannot start --from a model; train it afresh")
        self.fits_once = getattr(self.learner, "USES_ALL_CORES", False)

    @property
    def learner(self) -> Learner:
        return METHODS[self.method_name]

    @property
    def metric(self) -> str:
        """What to judge a choice of settings by."""
        return "macro_f1" if self.optimize == "none" else self.optimize.replace("-", "_")

    def plan(self, scenes: Scenes) -> tuple[Recipe, Params]:
        """The features to compute and the learner's parameters."""
        learner, own = self.learner, own_sets(scenes)
        if self.features is not None:
            recipe = parse_recipe(self.features, own)
        else:
            recipe = (recipe_in(scenes) or parse_recipe(learner.FEATURES)) | parse_recipe("", own)
        if learner.FEATURES and not recipe:
            raise UsageError("--features is empty; name a set, or leave the option out")
        if self.base:
            recipe |= self.base.recipe
        return configure(recipe, self.settings, self.lang, learner.PARAMS)

    def corpus(self, scenes: Scenes, recipe: Recipe) -> Corpus:
        classes, y = read_labels(scenes, self.positive)
        self._levels(classes)
        if self.base and _class_keys(classes) != _class_keys(self.base.classes):
            raise FigtoolError(
                f"the --from model's classes {self.base.classes} do not match the data's "
                f"{classes}; train afresh"
            )
        groups = group_scenes(scenes, self.group or self.rank)
        return Corpus(make_corpus_batch(scenes, recipe, self.jobs), classes, y, groups)

    def train(self, scenes: Scenes) -> Model:
        recipe, params = self.plan(scenes)
        model = self.fit(self.corpus(scenes, recipe), recipe, params)
        if not any(hasattr(model.learner, way) for way in ("explain", "weigh_spans")):
            model.card["strongest"] = strongest_features(model, scenes)
        return model

    def fit(self, corpus: Corpus, recipe: Recipe, params: Params) -> Model:
        card: dict[str, Any] = {}
        if self.tune:
            from figtool.pipeline.tuning import tune

            card["tuned"] = tune(self, corpus, params)
            params = params | card["tuned"]
        state, scores, y = self._fit_with_held_out(corpus, params)
        # A learner's own threshold stands once it has been set or tuned.
        own = getattr(self.learner, "THRESHOLD", None)
        aim = "none" if own in {*self.settings, *card.get("tuned", ())} else self.optimize
        with threadpool_limits(1):
            decision = fit_decision(scores, y, aim, self._levels(corpus.classes))
        card = self._card(corpus, params) | card | {"held_out": _held_out(decision, scores, y)}
        return Model(self.method_name, recipe, corpus.classes, state, decision, card)

    def fit_state(self, corpus: Corpus, params: Params) -> State:
        weights = balance_weights(corpus.y, self.balance, self.seed)
        params = params | {"seed": self.seed, "rank": self.rank}
        if self.base:
            params["start"] = self.base.state
        with threadpool_limits(None if self.fits_once else 1):  # the same bytes on every run
            return self.learner.fit(corpus.batch, corpus.y, weights, params)

    def held_out_scores(self, state: State, corpus: Corpus, scenes: Array) -> tuple[Array, Array]:
        """The scores and classes of the labelled utterances in some scenes."""
        held = corpus.take(scenes)
        scores = self.learner.decide(state, held.batch)
        return scores[held.y >= 0], held.y[held.y >= 0]

    def workers_for(self, corpus: Corpus) -> Workers:
        alone = self.fits_once or len(corpus.y) < _WORTH_WORKERS
        entries = sum(len(block.keys) for block in corpus.batch.blocks.values())
        affordable = max(1, min(usable_cores(), _ENTRIES_AT_ONCE // max(entries, 1)))
        return self.scheduler or (1 if alone else self.jobs or affordable)

    def _fit_with_held_out(self, corpus: Corpus, params: Params) -> tuple[State, Array, Array]:
        most = _ONE_FIT_FOLDS if self.fits_once else INNER_FOLDS
        inner, splits = corpus.inner_splits(most, self.seed)
        rarest = inner.y == inner.counts().sum(axis=0).argmin()
        seen = np.cumsum([rarest[inner.batch.rows_in(held)].sum() for _, held in splits])
        needed = 1 if self.fits_once else 1 + int(np.searchsorted(seen, ENOUGH_HELD_OUT))
        tasks: list[Split | None] = [*splits[:needed]]
        if not (self.fits_once and splits):
            tasks.insert(0, None)
        nothing = np.zeros((0, len(corpus.classes))), np.zeros(0, np.int64)

        def run(task: int) -> tuple[State, Array, Array]:
            if (split := tasks[task]) is None:
                return self.fit_state(corpus, params), *nothing
            state = self.fit_state(inner.take(split[0]), params)
            return {} if task else state, *self.held_out_scores(state, inner, split[1])

        done = ordered_map(run, range(len(tasks)), self.workers_for(corpus), patience=0)
        states, scores, y = zip(*progress.track(done, "Fitting", len(tasks)), strict=True)
        return states[0], np.concatenate(scores), np.concatenate(y)

    def _levels(self, classes: list[Any]) -> list[float] | None:
        """For `--rank`, the classes' values scaled to 0-1."""
        if not self.rank:
            return None
        values = [as_number(label_key(label) or "") for label in classes]
        if None in values:
            raise FigtoolError("--rank needs labels that are numbers, higher for better")
        levels = np.array(values)
        return list(((levels - levels[0]) / (levels[-1] - levels[0])).tolist())

    def _card(self, corpus: Corpus, params: Params) -> dict[str, Any]:
        counts = np.bincount(corpus.y[corpus.y >= 0]).tolist()
        options = {name: getattr(self, name) for name in ("balance", "optimize", "group", "rank")}
        return {
            "figtool": __version__,
            "scenes": len(corpus.groups),
            "labelled": sum(counts),
            "class_counts": counts,
            **{name: value for name, value in options.items() if value},
            "seed": self.seed,
            "params": params,
        }


def _class_keys(classes: list[Any]) -> list[str | None]:
    """Two classes are a negative and a positive one, whatever their names."""
    return list(map(label_key, classes if len(classes) > 2 else [False, True]))


def _held_out(decision: Decision, scores: Array, y: Array) -> dict[str, Any]:
    """Scores on the folds that also chose the threshold, so a little optimistic."""
    if not len(y):
        return {"n": 0}
    verdicts, classes = decision.apply(scores), scores.shape[1]
    metrics = summary_metrics(confusion_matrix(y, verdicts.classes, classes))
    figures = {
        name: metrics[name] for name in ("accuracy", "precision", "recall", "f1", "macro_f1")
    }
    ranking = score_metrics(y == 1, verdicts.scores) if classes == 2 else {}
    both = {**figures, **ranking}.items()
    return {"n": len(y)} | {name: round(float(v), 4) for name, v in both if v is not None}


def train(records: Iterable[Record | str], **options: Any) -> Model:
    """A model of labelled records. The options are the fields of `Trainer`."""
    return Trainer(**options).train(Scenes.of(as_records(records)))
