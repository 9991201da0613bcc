from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

from figtool.choices import Balance
from figtool.cli import options
from figtool.cli.inputs import reading, refuse_inputs_as_outputs
from figtool.errors import FigtoolError, UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType


def command(
    files: options.Files = None,
    methods: Annotated[
        list[str] | None, Option("--method", metavar="METHOD", help="A learner; repeat for more.")
    ] = None,
    features: Annotated[
        list[str] | None,
        Option("--features", metavar="SETS", help="One choice of feature sets; repeat for more."),
    ] = None,
    balances: Annotated[
        list[str] | None,
        Option(
            "--balance", metavar="BALANCE", help="weight, over, under or none; repeat for more."
        ),
    ] = None,
    lang: options.Lang = None,
    optimize: options.Optimize = "macro-f1",
    folds: Annotated[
        int | None, Option("--folds", metavar="N", min=2, help="Cross-validate; by default 5.")
    ] = None,
    holdout: Annotated[
        float | None,
        Option("--holdout", metavar="SHARE", min=0, max=1, help="Test on this share instead."),
    ] = None,
    test: Annotated[
        str | None, Option("--test", metavar="FILE", help="Test on this file instead.")
    ] = None,
    ablate: Annotated[
        bool, Option("--ablate", help="Try every combination of the features' groups.")
    ] = False,
    by: options.By = None,
    group: options.GroupField = None,
    rank: options.Rank = None,
    positive: options.Positive = None,
    start: options.Start = None,
    settings: options.Settings = None,
    tune: options.Tune = False,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Score methods and feature sets on the same folds.

    Example: figtool compare --method linear --method svm --method svm-hmm scenes.jsonl
    """
    from figtool.cli.tables import write_report
    from figtool.pipeline.compare import candidates, compare
    from figtool.pipeline.corpus import read_scenes
    from figtool.pipeline.train import Trainer

    if [folds, holdout, test].count(None) < 2:
        raise UsageError("--folds, --holdout and --test exclude each other; give one")
    common = Trainer(
        lang=lang,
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
    refuse_inputs_as_outputs([test] if test else [], output, rejects)
    with reading(files, output, on_error, rejects) as reader:
        scenes = read_scenes(reader)
        tested = read_scenes(replace(reader, paths=[test])) if test else None
    if tested is not None and not len(tested):
        raise FigtoolError(f"{test}: there is nothing to test on")
    balancing = cast(list[Balance], balances or ["weight"])
    choices = candidates(common, scenes, methods or [None], features or [None], balancing, ablate)
    write_report(compare(choices, scenes, folds or 5, holdout, tested, by), _view, output, as_json)


def _view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import bar, table
    from figtool.evaluation.layout import span
    from figtool.labels import class_name

    first = rows[0]
    metrics = ["f1", "macro_f1", "weighted_f1"] + ["pairwise_accuracy"] * ("pairs" in first)
    names = ["features"] + ["balance"] * (len({row["balance"] for row in rows}) > 1)
    starred = not all(row.get("best", True) for row in rows)

    def line(row: dict[str, Any]) -> list[Any]:
        title = f"  {class_name(row['value'])}" if "by" in row else row["method"]
        return [
            title + " *" * (starred and row.get("best", False)),
            *("" if "by" in row else row[name] for name in names),
            *map(row.get, metrics),
            span(row["interval"].get("f1")),
            bar(row["f1"], 8),
        ]

    always = {"method": f"always {class_name(first['baseline']['label'])}", "interval": {}}
    baseline = dict.fromkeys(names, "") | first["baseline"] | always
    title = f"{first['n']:,} utterances" + "; * marks each method's best" * starred
    yield table(title, ["method", *names, *metrics, "f1, 95%", ""], map(line, [*rows, baseline]))
