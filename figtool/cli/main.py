"""The `figtool` program: picks a command, and turns errors and signals into exit codes."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from types import FrameType
from typing import Annotated, NoReturn

import typer

from figtool import __version__, progress
from figtool.cli import messages
from figtool.cli.options import Quiet
from figtool.errors import FigtoolError, message_of

COMMANDS = (
    "parse",
    "featurize",
    "train",
    "label",
    "eval",
    "compare",
    "stats",
    "show",
    "annotate",
    "info",
    "setup",
    "completions",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"figtool {__version__}")
        raise typer.Exit


def figtool(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Find sarcasm, irony and humor in text and dialogue.

    Example: echo 'Oh great, another Monday.' | figtool parse | figtool label
    """


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(figtool)
    for name in commands:
        command = import_module(f"figtool.cli.{name}").command
        app.command(name, short_help=command.__doc__.split("\n")[0])(command)
    return app


def run(arguments: list[str]) -> int:
    """Runs a command line and gives its exit code."""
    # Building only the command that is asked for keeps the start quick.
    named = [name for name in arguments[:1] if name in COMMANDS]
    program = typer.main.get_command(build_app(named or COMMANDS))
    try:
        with program.make_context("figtool", arguments or ["--help"]) as context:
            program.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} See `figtool {' '.join([*named, '-h'])}`.", 2)
    except FigtoolError as error:
        return _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except MemoryError:
        return _fail("out of memory; try less input at once, or fewer --jobs", 1)
    except OSError as error:
        if error.errno == errno.EPIPE:
            return 128 + signal.SIGPIPE
        return _fail(message_of(error), 1)
    return 0


def _fail(message: str, code: int) -> int:
    messages.say(message)
    return code


def _terminate(number: int, frame: FrameType | None) -> None:
    raise typer.Exit(128 + number)  # unwinds, so workers and temporary files are removed


def main() -> NoReturn:
    # figtool shares work among processes, where BLAS threads would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # records are many and hold no cycles
    # Once a large block has been freed, glibc keeps freed memory instead of returning it to the
    # system after every batch and faulting it back in.
    bytes(16 << 20)
    signal.signal(signal.SIGTERM, _terminate)
    progress.listener = messages.TerminalListener()
    if sys.stdout is None:
        sys.exit(_fail("standard output is closed", 1))
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python complains again as it exits
    gc.freeze()  # spares the collection at exit
    sys.exit(code)
