"""Plain text, one record a line."""

from collections.abc import Iterator

from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = ()


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[list[Record]]:
    for _, lines in source.blocks():
        yield [{"text": text} for text in map(str.strip, lines) if text]
