"""fastText's training lines: `__label__NAME` before or after the words."""

import re
from collections.abc import Iterator

from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = ()
_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: ,(?= ))?\s*")  # its makers' data has that comma


def recognises(source: Source) -> bool:
    return 2 * sum(map(bool, map(_LABEL.search, source.head_lines))) > len(source.head_lines)


def read(source: Source) -> Iterator[list[Record]]:
    for _, lines in source.blocks():
        yield [_record(line) for line in lines if line.strip()]


def _record(line: str) -> Record:
    parts = _LABEL.split(line)
    record: Record = {"text": "".join(parts[::2]).strip()}
    if labels := parts[1::2]:
        record["label"] = labels[0]
    if labels[1:]:
        record["labels"] = labels
    return record
