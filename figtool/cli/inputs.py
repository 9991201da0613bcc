"""What a command reads, and what becomes of bad records."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from figtool import progress
from figtool.errors import UsageError

if TYPE_CHECKING:
    from figtool.pipeline.reading import Reader


def input_paths(files: list[str] | None) -> list[str]:
    if not files and sys.stdin and sys.stdin.isatty():
        progress.note("reading from the terminal; name a file or pipe one in, or end with Ctrl-D")
    return files or ["-"]


def refuse_inputs_as_outputs(paths: list[str], *outputs: str | None) -> None:
    def identity(path: str) -> tuple[int, int] | None:
        name = "/dev/stdin" if path == "-" else path
        return ((found := os.stat(name)).st_dev, found.st_ino) if os.path.isfile(name) else None

    taken = set(map(identity, paths)) - {None}
    for output in outputs:
        if output and output != "-" and identity(output) in taken:
            raise UsageError(f"{output} is also an input; write to another name")


@contextmanager
def reading(
    files: list[str] | None, output: str | None, on_error: str | None, rejects: str | None
) -> Iterator["Reader"]:
    from figtool.pipeline.reading import Reader, skipping
    from figtool.streams import open_output

    paths = input_paths(files)
    refuse_inputs_as_outputs(paths, output or "/dev/stdout", rejects)
    if rejects and output and os.path.realpath(rejects) == os.path.realpath(output):
        raise UsageError("--rejects and -o name one file; give each its own")
    with ExitStack() as stack:
        kept = stack.enter_context(open_output(rejects)) if rejects else None
        yield Reader(
            paths, stack.enter_context(skipping(kept)) if skips(on_error, rejects) else None
        )


def skips(on_error: str | None, rejects: str | None) -> bool:
    return on_error == "skip" or (bool(rejects) and on_error is None)
