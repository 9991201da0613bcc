"""Methods and feature sets on the same splits, with every feature computed once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import Any, NamedTuple

import numpy as np

from figtool import progress
from figtool.choices import Balance
from figtool.errors import FigtoolError, UsageError
from figtool.evaluation.predictions import Fields, Predictions
from figtool.evaluation.report import Report, reports
from figtool.models.protocol import Batch, Params
from figtool.pipeline.corpus import Corpus, read_labels
from figtool.pipeline.cross_validate import held_out_answers, outer_splits
from figtool.pipeline.parallel import ordered_map
from figtool.pipeline.recipe import Recipe, UnknownSetting, spell_recipe
from figtool.pipeline.train import Split, Trainer
from figtool.records import Scenes, with_fields

MOST_ABLATED = 8  # groups, which make 255 combinations


class Candidate(NamedTuple):
    trainer: Trainer
    recipe: Recipe
    params: Params


def candidates(
    common: Trainer,
    scenes: Scenes,
    methods: Sequence[str | None],
    features: Sequence[str | None],
    balances: Sequence[Balance],
    ablate: bool = False,
) -> list[Candidate]:
    """Every combination. A setting goes to those that have it, and must suit at least one."""
    found, unused = [], dict.fromkeys(common.settings, UnknownSetting())
    for method, sets, balance in product(methods, features, balances):
        trainer = replace(common, method=method, features=sets, balance=balance)
        settings = {}
        for key, value in common.settings.items():
            try:
                replace(trainer, settings={key: value}).plan(scenes)
                settings[key] = value
                unused.pop(key, None)
            except UnknownSetting as error:
                unused |= {key: error} if key in unused else {}
        trainer = replace(trainer, settings=settings)
        recipe, params = trainer.plan(scenes)
        found += [
            Candidate(trainer, part, params) for part in (_parts(recipe) if ablate else [recipe])
        ]
    if unused:
        raise next(iter(unused.values()))
    return found


def _parts(recipe: Recipe) -> Iterator[Recipe]:
    groups = [(name, group) for name, spec in recipe.items() for group in spec.groups]
    if not 0 < len(groups) <= MOST_ABLATED:
        raise UsageError(
            f"--ablate takes 1 to {MOST_ABLATED} groups, not {len(groups)}; choose with --features"
        )
    for size in range(1, len(groups) + 1):
        for chosen in combinations(groups, size):
            yield {
                name: recipe[name]._replace(groups=[g for owner, g in chosen if owner == name])
                for name, _ in chosen
            }


def compare(
    choices: list[Candidate],
    scenes: Scenes,
    folds: int = 5,
    holdout: float | None = None,
    test: Scenes | None = None,
    by: str | None = None,
) -> list[Report]:
    """A report for each candidate and each value of `by`. `best` marks each method's best."""
    first = choices[0].trainer
    positive = read_labels(scenes, first.positive)[0]
    everything = scenes if test is None else Scenes.of(scenes.records + test.records)
    corpus = first.corpus(everything, _union(choices))
    splits = _splits(corpus, len(scenes.records), folds, holdout, first.seed)

    def answer(task: tuple[int, int]) -> list[dict[str, Any]]:
        (trainer, recipe, params), split = choices[task[0]], splits[task[1]]
        answers = held_out_answers(trainer, _only(corpus, recipe), recipe, params, split)
        return [{"pred": found["pred"], "score": found["score"]} for found in answers]

    tasks = list(product(range(len(choices)), range(len(splits))))
    cautious = max((choice.trainer for choice in choices), key=lambda trainer: trainer.fits_once)
    done = ordered_map(answer, tasks, cautious.workers_for(corpus), patience=0)
    answers = progress.track(done, "Folds", len(tasks))
    held = [everything.records[scene] for _, part in splits for scene in part.tolist()]
    fields = Fields(by=by, rank=first.rank)
    rows = []
    for trainer, recipe, _ in choices:
        records = with_fields(held, [a for part in islice(answers, len(splits)) for a in part])
        name = {
            "method": trainer.method_name,
            "features": spell_recipe(recipe),
            "balance": trainer.balance,
        }
        chosen = positive[1] if len(positive) == 2 else None
        found = reports(Predictions.of(records, fields), fields, chosen, first.seed)
        rows += [name | report for report in found]
    next(answers, None)  # lets the workers go
    _mark_best(rows, "pairwise_accuracy" if first.rank else first.metric)
    return rows


def _union(choices: list[Candidate]) -> Recipe:
    union: Recipe = {}
    for choice in choices:
        for name, spec in choice.recipe.items():
            earlier = union[name].groups if name in union else []
            union[name] = spec._replace(groups=list(dict.fromkeys(earlier + spec.groups)))
    return union


def _only(corpus: Corpus, recipe: Recipe) -> Corpus:
    names = [f"{name}.{group}" for name, spec in recipe.items() for group in spec.groups]
    blocks, groups = corpus.batch.blocks, corpus.batch.groups
    batch = Batch(corpus.batch.scenes, {n: blocks[n] for n in names}, {n: groups[n] for n in names})
    return replace(corpus, batch=batch)


def _splits(
    corpus: Corpus, training: int, folds: int, holdout: float | None, seed: int
) -> list[Split]:
    """Scenes from number `training` on are the test file's."""
    if training < len(corpus.groups):
        return [(np.arange(training), np.arange(training, len(corpus.groups)))]
    if holdout is None:
        return outer_splits(corpus, folds, seed)
    parts = min(100, int(np.count_nonzero(corpus.counts().any(axis=1))))
    if not 0 < round(holdout * parts) < parts:
        raise FigtoolError(f"--holdout {holdout} leaves one side empty; give a share such as 0.2")
    held = np.random.default_rng(seed).permutation(parts)[corpus.folds(parts, seed)] < round(
        holdout * parts
    )
    return [(np.flatnonzero(~held), np.flatnonzero(held))]


def _mark_best(rows: list[Report], metric: str) -> None:
    overall = [row for row in rows if "by" not in row]
    for row in overall:
        rivals = [
            r for r in overall if (r["method"], r["balance"]) == (row["method"], row["balance"])
        ]
        row["best"] = row is max(rivals, key=lambda rival: rival[metric] or 0)
