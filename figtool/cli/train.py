import os
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from figtool import progress
from figtool.choices import Balance
from figtool.cli import options
from figtool.cli.inputs import reading
from figtool.errors import UsageError

if TYPE_CHECKING:
    from figtool.pipeline.model import Model


def command(
    files: options.Files = None,
    method: Annotated[
        str | None, Option("--method", metavar="METHOD", help="The learner; by default linear.")
    ] = None,
    features: options.Features = None,
    lang: options.Lang = None,
    balance: Annotated[Balance, Option("--balance", help="How classes are evened out.")] = "weight",
    optimize: options.Optimize = "macro-f1",
    folds: Annotated[
        int | None,
        Option("--folds", metavar="N", min=2, help="Write out-of-fold predictions, not a model."),
    ] = None,
    group: options.GroupField = None,
    rank: options.Rank = None,
    positive: options.Positive = None,
    start: options.Start = None,
    settings: options.Settings = None,
    tune: options.Tune = False,
    seed: options.Seed = 0,
    prefix: options.Prefix = None,
    overwrite: options.Overwrite = False,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn a model from labelled records, or cross-validate one.

    Example: figtool train labelled.jsonl -o model.joblib

    Example: figtool train --folds 5 labelled.jsonl | figtool eval
    """
    from figtool import jsonl
    from figtool.pipeline.corpus import read_scenes
    from figtool.pipeline.cross_validate import cross_validate
    from figtool.pipeline.train import Trainer
    from figtool.records import field_name
    from figtool.streams import open_output

    trainer = Trainer(
        method=method,
        features=features,
        lang=lang,
        balance=balance,
        optimize=optimize,
        group=group,
        rank=rank,
        positive=positive,
        start=start,
        settings=options.parse_settings(settings),
        tune=tune,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    if not folds and output in (None, "-", "/dev/stdout") and os.isatty(1):
        raise UsageError("a model is not for a terminal; give -o FILE, or --folds N to try it out")
    written = ("pred", "score", "probs") if folds and not overwrite else ()
    # The output is opened first, so that a bad path is found before the work and not after it.
    with (
        reading(files, output, on_error, rejects) as reader,
        open_output(output, compress=None if folds else False) as stream,
    ):
        scenes = read_scenes(reader, [field_name(name, prefix) for name in written])
        if folds:
            records, corpus = cross_validate(trainer, scenes, folds, prefix)
            progress.note(_classes(corpus.classes))
            stream.write(jsonl.dump_lines(records))
        else:
            model = trainer.train(scenes)
            model.write(stream)
            progress.note(_summary(model))


def _classes(classes: list[Any]) -> str:
    if len(classes) == 2:
        return f"the positive class is {classes[1]!r}"
    return f"there are {len(classes)} classes"


def _summary(model: "Model") -> str:
    held_out = model.card["held_out"]
    parts = [
        f"trained {model.method} on {model.card['labelled']:,} labels",
        _classes(model.classes),
    ]
    if held_out["n"]:
        parts.append(f"held-out macro-F1 {held_out['macro_f1']:.3f}")
    else:
        parts.append("too few labels to calibrate the scores")
    if getattr(model.learner, "HOLDS_TEXT", False):
        parts.append("the model holds training text, so share it as you would the data")
    return "; ".join(parts)
