import sys
from typing import Annotated

from typer import Option

from figtool.cli import options
from figtool.cli.filtering import run_filter
from figtool.errors import UsageError


def command(
    files: options.Files = None,
    format_name: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", help="Overrule the extension and the content."),
    ] = None,
    encoding: Annotated[
        str, Option("--encoding", metavar="NAME", help="Unless a byte-order mark says otherwise.")
    ] = "utf-8",
    text: Annotated[
        str | None,
        Option("--text", metavar="COLUMN", help="The words: a name, a number from 1, or a.b."),
    ] = None,
    label: Annotated[
        str | None, Option("--label", metavar="COLUMN", help="The right answers.")
    ] = None,
    speaker: Annotated[
        str | None, Option("--speaker", metavar="COLUMN", help="Who speaks.")
    ] = None,
    scene: Annotated[
        str | None, Option("--scene", metavar="COLUMN", help="Rows that share it make a scene.")
    ] = None,
    header: Annotated[bool, Option("--header", help="The table has a header.")] = False,
    no_header: Annotated[bool, Option("--no-header", help="The table has none.")] = False,
    sheet: Annotated[str | None, Option("--sheet", metavar="NAME", help="Of a workbook.")] = None,
    gap: Annotated[
        float | None,
        Option("--gap", metavar="SECONDS", min=0, help="The silence that starts a new scene."),
    ] = None,
    verbose: Annotated[bool, Option("--verbose", help="List the lines left out.")] = False,
    output: options.Output = None,
    output_dir: options.OutputDir = None,
    resume: options.Resume = False,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Turn text, tables, transcripts, subtitles and chats into records.

    Example: figtool parse --text review --label sarcastic reviews.csv
    """
    from figtool.formats.source import Options
    from figtool.pipeline.parse import Parser

    if header and no_header:
        raise UsageError("--header and --no-header exclude each other; give one")
    has_header = header if header or no_header else None
    chosen = Options(format_name, encoding, text, label, speaker, scene, has_header, sheet, gap)
    several = len(files or ()) > 1 or bool(output_dir)
    job = Parser(chosen, several, verbose, summarise=verbose or sys.stderr.isatty())
    run_filter(job, files, output, output_dir, resume, scheduler, on_error, rejects, jobs)
