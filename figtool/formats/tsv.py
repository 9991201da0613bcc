"""Tables with tabs between their cells."""

from collections.abc import Iterator

from figtool.formats.delimited import is_table, read_delimited
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".tsv", ".tab")
HAS_COLUMNS = True


def recognises(source: Source) -> bool:
    return is_table(source, "\t")


def read(source: Source) -> Iterator[list[Record]]:
    return read_delimited(source, "\t,;|")
