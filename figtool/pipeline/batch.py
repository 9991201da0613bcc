"""A filter over many files, with one output for each."""

import hashlib
import os
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from figtool import __version__, progress
from figtool.errors import FigtoolError, UsageError, message_of
from figtool.pipeline.parallel import ordered_map, usable_cores
from figtool.pipeline.reading import Reader, skipping
from figtool.streams import is_gzip, open_output, remove_leftovers

RECEIPTS = ".figtool"  # in the output folder: what each output was made from, and its rejects
_MOST_NOTES = 100  # of one file


class Job(Protocol):
    """Its `repr` must name every option that shapes the output."""

    def run(self, reader: Reader, jobs: int | None) -> Iterator[bytes]: ...


class Task(NamedTuple):
    source: str
    output: str
    receipt: str

    @property
    def rejects(self) -> str:
        return self.receipt + ".rejects"


class Outcome(NamedTuple):
    notes: list[str]
    error: str | None = None
    up_to_date: bool = False


def plan_tasks(paths: Sequence[str], folder: str) -> list[Task]:
    """Outputs mirror the inputs' paths below their common folder, named NAME.jsonl[.gz]."""
    if "-" in paths:
        raise UsageError("--output-dir needs files to read, not standard input")
    sources = {os.path.abspath(path): path for path in paths}
    root = os.path.commonpath(list(map(os.path.dirname, sources)))
    names = [os.path.relpath(source, root) for source in sources]
    short = list(map(_output_name, names))
    clashes = Counter(short)
    tasks = []
    for source, name, output in zip(sources.values(), names, short, strict=True):
        if clashes[output] > 1 and output != name:  # a.csv beside a.txt
            output = _output_name(name, keep_extension=True)
        receipt = os.path.join(folder, RECEIPTS, output + ".done")
        tasks.append(Task(source, os.path.join(folder, output), receipt))
    if len({task.output for task in tasks}) < len(tasks):
        raise UsageError("two inputs would have one output; rename one of them")
    return tasks


def _output_name(name: str, keep_extension: bool = False) -> str:
    plain = name.removesuffix(".gz")
    stem, extension = os.path.splitext(plain)
    if extension in (".jsonl", ".ndjson"):
        return name
    return (plain if keep_extension else stem) + ".jsonl" + name[len(plain) :]


@dataclass
class BatchRun:
    job: Job
    skip: bool
    resume: bool
    jobs: int | None

    def outcomes(self, tasks: list[Task], scheduler: str | None) -> Generator[Outcome, None, None]:
        """Files go to workers whole; if they are too few, each is shared among the cores."""
        self.signature = hashlib.sha256(
            ascii((__version__, self.job, self.skip)).encode()
        ).hexdigest()
        self.folder = os.getcwd()
        cores = self.jobs or usable_cores()
        workers = scheduler or (cores if len(tasks) >= 2 * cores else 1)
        try:
            yield from ordered_map(self._attempt, tasks, workers)
        finally:
            remove_leftovers(path for t in tasks for path in (t.output, t.receipt, t.rejects))

    def _attempt(self, task: Task) -> Outcome:
        with progress.collected_notes() as notes:
            try:
                if os.getcwd() != self.folder:  # on a cluster, paths mean what they do at home
                    os.chdir(self.folder)
                if self.resume and self._is_up_to_date(task):
                    return Outcome([], up_to_date=True)
                self._write(task)
            except (FigtoolError, OSError) as error:
                message = message_of(error)
                return Outcome(
                    [], message if task.source in message else f"{task.source}: {message}"
                )
        return Outcome(notes[:-1][:_MOST_NOTES] + notes[-1:])

    def _is_up_to_date(self, task: Task) -> bool:
        with suppress(OSError):
            made = Path(task.receipt).read_text().split()
            return made == [self.signature, _digest(task.source), _digest(task.output)]
        return False

    def _write(self, task: Task) -> None:
        if os.path.exists(task.source) and not os.path.isfile(task.source):
            raise FigtoolError("not a plain file; name the files themselves, as with DIR/*.jsonl")
        source_digest = _digest(task.source)
        for path in (task.output, task.receipt):
            os.makedirs(os.path.dirname(path), exist_ok=True)
        with ExitStack() as stack:
            stream = stack.enter_context(open_output(task.output, compress=is_gzip(task.source)))
            on_fault = None
            if self.skip:
                on_fault = stack.enter_context(
                    skipping(stack.enter_context(open_output(task.rejects)))
                )
            for data in self.job.run(Reader([task.source], on_fault), self.jobs):
                stream.write(data)
        with open_output(task.receipt) as stream:
            stream.write(f"{self.signature} {source_digest} {_digest(task.output)}\n".encode())


def _digest(path: str) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
