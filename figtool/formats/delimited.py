"""Tables as text, with commas, semicolons, tabs or bars between their cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from figtool.formats import table
from figtool.formats.rows import RowReader
from figtool.formats.source import Source
from figtool.formats.table import Row, Table
from figtool.jsonl import Record
from figtool.streams import MAX_RECORD_BYTES

EXTENSIONS = (".csv", ".psv")
HAS_COLUMNS = True
DELIMITERS = ",;\t|"
_HEADING = re.compile(r"[\w#%(][\w #%()/.:-]{0,40}(?<![ .])|")


def recognises(source: Source) -> bool:
    return is_table(source, ",;|")


def read(source: Source) -> Iterator[list[Record]]:
    return read_delimited(source, DELIMITERS)


def is_table(source: Source, delimiters: str) -> bool:
    """Prose has commas too, so it takes a header, or tabs on every line."""
    options = source.options
    delimiter = _delimiter(source, DELIMITERS)
    rows = [row for row in _head_rows(source, delimiter) if table.filled(row)]
    if delimiter not in delimiters or not rows:
        return False
    if options.columns or options.header is not None:
        return True
    first, *rest = rows[table.first_row(rows, options) :]
    if len(first) == 1:
        return rows[0][0].lower() == "text" and bool(rest)
    even = sum(len(row) == len(first) for row in rest)
    is_named = table.names_the_text(first, options)
    if all(map(_HEADING.fullmatch, first)) and is_named:
        return (delimiter == "\t" or 2 * even >= len(rest)) and (
            bool(rest) or " " not in "".join(first)
        )
    if is_named and even == len(rest) > 0 and all(len(cell.split()) < 3 for cell in first):
        return True
    if even < max(len(rows) - 2, 1):
        return False
    if delimiter == "\t":
        return all(table.filled(row) > 1 and not row[0].endswith(":") for row in [first, *rest])
    if source.head.count(f"{delimiter} ") == source.head.count(delimiter):  # as in prose
        return False
    return all(map(_HEADING.fullmatch, first)) and not re.search(r"\d,\d{3}", ",".join(first))


def read_delimited(source: Source, delimiters: str) -> Iterator[list[Record]]:
    if not source.head_lines or "\0" in source.head:
        source.text()  # names the cause, if it is not text
    delimiter = _delimiter(source, delimiters)
    layout = Table.of(_head_rows(source, delimiter), source)
    return layout.records(RowReader(source, layout, delimiter).batches())


def _delimiter(source: Source, delimiters: str) -> str:
    """The one that finds the text's column, and then gives rows of the most even width."""

    def merit(delimiter: str) -> tuple[bool, float, bool]:
        rows = [row for row in _head_rows(source, delimiter) if table.filled(row)]
        if not rows:
            return False, 0, False
        first = rows[table.first_row(rows, source.options)]
        evenness = Counter(map(len, rows))[len(first)] / len(rows) if len(first) > 1 else 0
        return table.names_the_text(first, source.options), evenness, delimiter == "\t"

    return max([d for d in delimiters if d in source.head] or delimiters[0], key=merit)


def _head_rows(source: Source, delimiter: str) -> list[Row]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    rows: list[Row] = []
    lines = StringIO(source.head)
    if delimiter == "\t":  # a stray quote must not hide the rows under it
        return [next(csv.reader([line], delimiter="\t")) for line in islice(lines, table.HEAD_ROWS)]
    with suppress(csv.Error):
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows.extend(islice(reader, table.HEAD_ROWS))
    return rows
