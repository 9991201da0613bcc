"""Out-of-fold predictions: each record is labelled by a model that never saw its fold."""

import numpy as np

from figtool import progress
from figtool.jsonl import Record
from figtool.models.protocol import Params
from figtool.pipeline.answers import Answer
from figtool.pipeline.corpus import Corpus
from figtool.pipeline.label import Labeller
from figtool.pipeline.parallel import ordered_map
from figtool.pipeline.recipe import Recipe
from figtool.pipeline.train import Split, Trainer
from figtool.records import Scenes, with_fields


def outer_splits(corpus: Corpus, folds: int, seed: int) -> list[Split]:
    assigned = corpus.folds(folds, seed)
    return [(np.flatnonzero(assigned != f), np.flatnonzero(assigned == f)) for f in range(folds)]


def held_out_answers(
    trainer: Trainer,
    corpus: Corpus,
    recipe: Recipe,
    params: Params,
    split: Split,
    prefix: str | None = None,
) -> list[Answer]:
    model = trainer.fit(corpus.take(split[0]).without_absent_classes(), recipe, params)
    return Labeller(model, prefix=prefix, overwrite=True).answers(corpus.batch.take(split[1]))


def cross_validate(
    trainer: Trainer, scenes: Scenes, folds: int, prefix: str | None = None
) -> tuple[list[Record], Corpus]:
    """The records with out-of-fold answers, and the corpus that they made."""
    recipe, params = trainer.plan(scenes)
    corpus = trainer.corpus(scenes, recipe)
    splits = outer_splits(corpus, folds, trainer.seed)
    done = ordered_map(
        lambda split: held_out_answers(trainer, corpus, recipe, params, split, prefix),
        splits,
        trainer.workers_for(corpus),
        patience=0,
    )
    answers: dict[int, Answer] = {}
    for found, (_, held) in zip(progress.track(done, "Folds", folds), splits, strict=True):
        answers.update(zip(corpus.batch.rows_in(held).tolist(), found, strict=True))
    return with_fields(scenes.records, map(answers.__getitem__, range(len(scenes)))), corpus
