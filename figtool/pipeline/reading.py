"""Runs a function over the lines of JSONL inputs, and finds the lines that it refuses."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain
from typing import IO, NamedTuple, TypeVar

from figtool import progress
from figtool.errors import FigtoolError, RecordError
from figtool.pipeline.parallel import ordered_map
from figtool.streams import CHUNK_BYTES, Chunk, read_chunks

R = TypeVar("R")


class Fault(NamedTuple):
    message: str  # with its file and line
    line: bytes


@dataclass
class Reader:
    paths: Sequence[str]
    on_fault: Callable[[Fault], None] | None = None  # if None, a bad record ends the run

    def map(
        self, function: Callable[[list[bytes]], R], jobs: int | None = 1, size: int = CHUNK_BYTES
    ) -> Iterator[R]:
        """`function` of each run of good lines, in order. It raises `RecordError` for bad ones."""
        chunks = chain.from_iterable(read_chunks(path, size) for path in self.paths)
        work = partial(_run, function, self.on_fault is not None)
        with progress.listener.task(progress.READING, self.total_bytes()) as advance:
            for outcomes, done in ordered_map(work, chunks, jobs):
                for outcome in outcomes:
                    if not isinstance(outcome, Fault):
                        yield outcome
                    elif self.on_fault:
                        self.on_fault(outcome)
                    else:
                        raise FigtoolError(outcome.message)
                advance(done)

    def total_bytes(self) -> int | None:
        if all(os.path.isfile(path) and not path.endswith(".gz") for path in self.paths):
            return sum(map(os.path.getsize, self.paths))
        return None


@contextmanager
def skipping(rejects: IO[bytes] | None) -> Iterator[Callable[[Fault], None]]:
    """An `on_fault` that reports, counts and keeps bad records."""
    skipped = 0

    def skip(fault: Fault) -> None:
        nonlocal skipped
        skipped += 1
        progress.note(fault.message)
        if rejects:
            rejects.write(fault.line + b"\n")

    yield skip
    if skipped:
        progress.note(f"skipped {skipped:,} bad record{'s' * (skipped > 1)}")


def _run(
    function: Callable[[list[bytes]], R], skipping: bool, chunk: Chunk
) -> tuple[list[R | Fault], int]:
    lines = list(map(bytes.strip, BytesIO(chunk.data)))
    outcomes: list[R | Fault] = []
    # A refused run is halved until single lines are left, so no check is written twice.
    runs = [(0, len(lines))]
    while runs:
        start, end = runs.pop()
        try:
            if filled := list(filter(None, lines[start:end])):
                outcomes.append(function(filled))
        except RecordError as error:
            if end - start > 1:
                runs += [((start + end) // 2, end), (start, (start + end) // 2)]
            elif lines[start].startswith(BOM_UTF8):  # on any line, since `cat` joins files
                lines[start] = lines[start].removeprefix(BOM_UTF8).strip()
                runs.append((start, end))
            else:
                message = f"{chunk.source}:{chunk.first_line + start}: {error}"
                outcomes.append(Fault(message, lines[start]))
                if not skipping:
                    break
    return outcomes, len(chunk.data)
