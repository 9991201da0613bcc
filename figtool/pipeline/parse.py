"""Files of any known format as records."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from operator import contains
from typing import Any

from figtool import jsonl, progress
from figtool.formats import FORMATS
from figtool.formats.columns import unused
from figtool.formats.detect import format_of
from figtool.formats.source import Options, Source
from figtool.jsonl import Record
from figtool.pipeline.reading import Fault, Reader
from figtool.streams import open_input, source_name


@dataclass
class Parser:
    options: Options
    several: bool = False  # inputs, so that each record names its source
    verbose: bool = False
    summarise: bool = False

    def __repr__(self) -> str:
        return f"Parser({self.options}, {self.several})"  # notes do not shape the output

    def run(self, reader: Reader, jobs: int | None) -> Iterator[bytes]:
        return map(jsonl.dump_lines, self.batches(reader))

    def batches(self, reader: Reader) -> Iterator[list[Record]]:
        on_fault: Callable[[str, bytes], None] | None = None
        if skip := reader.on_fault:
            on_fault = lambda message, line: skip(Fault(message, line))  # noqa: E731
        numbers: Counter[str] = Counter()
        with progress.listener.task(progress.READING, reader.total_bytes()) as advance:
            for path in reader.paths:
                with open_input(path) as stream:
                    source = Source(
                        source_name(path), stream, self.options, on_fault, self.verbose, advance
                    )
                    for batch in self._read(source):
                        yield self._identified(batch, source.name, numbers[path] + 1)
                        numbers[path] += len(batch)

    def _read(self, source: Source) -> Iterator[list[Record]]:
        name = format_of(source)
        if not getattr(FORMATS[name], "HAS_COLUMNS", False):
            source.refuse_columns()
        records = scenes = utterances = 0
        for batch in FORMATS[name].read(source):
            records += len(batch)
            if self.summarise:
                sizes = [len(r["utterances"]) for r in batch if "utterances" in r]
                scenes, utterances = scenes + len(sizes), utterances + sum(sizes)
            yield batch
        if not records and not source.faults:
            cause = f"nothing in it reads as {name}; see --format and --verbose"
            raise source.error(cause if source.head_lines else "the input is empty")
        if self.summarise:
            utterances += records - scenes
            progress.note(
                f"{source.name}: read as {name}; scenes: {scenes:,}, "
                f"utterances: {utterances:,}, lines left out: {source.left_out:,}"
            )

    def _identified(self, batch: list[Record], name: str, first: int) -> list[Record]:
        if not self.several:
            if all(map(contains, batch, repeat("id"))):
                return batch
            return [r if "id" in r else {"id": n, **r} for n, r in enumerate(batch, first)]
        for record in batch:
            if "source" in record:
                record[unused("source", record)] = record["source"]
        return [{"id": f"{name}:{n}", **r, "source": name} for n, r in enumerate(batch, first)]


def parse(path: str | os.PathLike[str], **options: Any) -> Iterator[Record]:
    """The records of one file. The options are the fields of `formats.source.Options`."""
    return chain.from_iterable(Parser(Options(**options)).batches(Reader([os.fspath(path)])))
