import io
import os
from itertools import chain
from typing import Annotated, Literal

from typer import Option

from figtool.cli import options
from figtool.cli.inputs import reading
from figtool.errors import UsageError


def command(
    files: options.Files = None,
    only: Annotated[
        Literal["hits", "errors", "unsure"] | None,
        Option("--only", help="Just these lines, each after the turn before it."),
    ] = None,
    sheet: Annotated[
        Literal["csv", "tsv", "xlsx"] | None,
        Option("--format", help="Write a sheet to label in, which parse reads back."),
    ] = None,
    pred: Annotated[
        str | None, Option("--pred", metavar="NAME", help="Show NAME_pred and NAME_score.")
    ] = None,
    positive: options.Positive = None,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    quiet: options.Quiet = False,
) -> None:
    """Show records as a script with hits highlighted, or write them as a spreadsheet.

    Example: figtool parse episode.srt | figtool label --explain | figtool show --only hits
    """
    from figtool.pipeline.corpus import checked_scenes
    from figtool.streams import open_output

    if sheet and only:
        raise UsageError("a sheet holds every record; leave out --only, or filter with jq first")
    if sheet == "xlsx" and output in (None, "-") and os.isatty(1):
        raise UsageError("a workbook is not for a terminal; give -o FILE.xlsx")
    with reading(files, output, on_error, rejects) as reader, open_output(output) as stream:
        batches = reader.map(checked_scenes)
        if sheet:
            from figtool.formats.export import write_sheet

            write_sheet(chain.from_iterable(batch.records for batch in batches), sheet, stream)
            return
        from rich.console import Console

        from figtool.cli.script import Script

        screen = io.TextIOWrapper(stream, "utf-8")
        console = Console(file=screen, highlight=False, soft_wrap=True)
        script = Script(console, only, pred, positive)
        try:
            for batch in batches:
                for line in script.lines(batch):
                    if console.is_terminal:
                        console.print(line)
                    else:  # far faster, and there is nothing to style
                        screen.write(line.plain + "\n")
                screen.flush()
        finally:
            screen.detach()
