from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from figtool.cli import options
from figtool.cli.inputs import reading, refuse_inputs_as_outputs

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
    html: Annotated[
        str | None,
        Option("--html", metavar="FILE", help="Also write a page with curves and mistakes."),
    ] = None,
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
    from figtool.evaluation.mistakes import Mistakes
    from figtool.evaluation.predictions import Fields, Predictions
    from figtool.evaluation.report import align, reports
    from figtool.streams import open_output

    fields, mistakes = Fields(pred, against, by, rank), Mistakes(pred)

    def read(lines: list[bytes]) -> Predictions:
        records = jsonl.load_records(lines, exact=bool(by or rank))
        found = Predictions.of(records, fields)
        if html:
            mistakes.add(records)
        return found

    with reading(files, output, on_error, rejects) as reader:
        refuse_inputs_as_outputs(list(reader.paths), html)
        predictions = Predictions.joined(reader.map(read, 1 if html else jobs), fields)
    rows = list(reports(predictions, fields, positive, seed))
    if html:
        from figtool.cli.page import render_page

        outcomes = align(predictions, positive)
        with open_output(html) as stream:
            stream.write(render_page(rows, outcomes, mistakes.worst(outcomes)))
    write_report(rows, _view, output, as_json)


def _view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import table
    from figtool.evaluation.layout import tables_of

    return (table(*layout) for layout in tables_of(rows))
