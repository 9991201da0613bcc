from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from figtool.cli import options
from figtool.cli.inputs import reading

if TYPE_CHECKING:
    from rich.console import RenderableType


def command(
    files: options.Files = None,
    by: options.By = None,
    pred: Annotated[
        str | None,
        Option("--pred", metavar="NAME", help="Score NAME_pred, or else the field NAME."),
    ] = None,
    against: Annotated[
        str | None,
        Option("--against", metavar="NAME", help="Test the difference from NAME_pred."),
    ] = None,
    rank: options.Rank = None,
    positive: options.Positive = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Score predictions against labels.

    Example: figtool label --model model.joblib test.jsonl | figtool eval
    """
    from figtool import jsonl
    from figtool.cli.tables import write_report
    from figtool.evaluation.predictions import Fields, Predictions
    from figtool.evaluation.report import reports

    fields = Fields(pred, against, by, rank)
    exact = bool(by or rank)  # only those fields could hold a long number that matters
    with reading(files, output, on_error, rejects) as reader:
        parts = reader.map(
            lambda lines: Predictions.of(jsonl.load_records(lines, exact), fields), jobs
        )
        predictions = Predictions.joined(parts, fields)
    write_report(list(reports(predictions, fields, positive, seed)), _view, output, as_json)


def _view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import table
    from figtool.evaluation.layout import tables_of

    return (table(*layout) for layout in tables_of(rows))
