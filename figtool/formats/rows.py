"""Cuts delimited text into rows, so that a stray quote swallows nothing."""

import csv
import re
from collections.abc import Generator, Iterator
from io import StringIO
from operator import itemgetter

from figtool.formats import sheet
from figtool.formats.source import Source, count_lines, is_decoded
from figtool.formats.table import Row, Table, filled
from figtool.streams import MAX_RECORD_BYTES

_LINE = re.compile(r"[^\r\n]*+[\r\n]")
_QUOTED = r'"((?:[^"]++|"")*+)'
_UNCLOSED = re.compile(rf" *+{_QUOTED}\Z")
_QUOTING = 'put such a cell in quotes, and double each " inside it'


class RowReader:
    """The csv module reads each run of regular rows. Any other run is read a row at a time."""

    def __init__(self, source: Source, table: Table, delimiter: str) -> None:
        self.source, self.delimiter = source, delimiter
        self.to_skip, self.width = table.skipped, len(table.fields)
        self.text_place = table.fields.index("text")
        self.previous_width = self.width
        stop = re.escape(delimiter) + r"\r\n"
        padding = "" if delimiter == "\t" else " *+"
        self.cell = re.compile(rf'(?:{padding}{_QUOTED}"{padding}|(?!")([^{stop}]*+))([{stop}])')
        self.padded_quote = re.compile(rf'"(?<={re.escape(delimiter)} ")(?!")')
        # Tab-separated files are often written with no quoting at all.
        self.may_be_bare = delimiter == "\t" and sheet.ROW not in table.fields
        self.is_bare = self.may_be_bare and _has_stray_quote(source.head)
        self.quotes_all = all('"' in line for line in source.head_lines[table.skipped :][:3])
        header = source.head_lines[0] if table.skipped else ""
        self.is_padded = self.width > 1 and header.count(delimiter + " ") == self.width - 1

    def batches(self) -> Iterator[list[Row]]:
        unfinished: list[str] = []  # a row whose quoted cell is still open
        line = length = 0
        for number, block in self.source.raw_blocks():
            line, length = (line, length + len(block)) if unfinished else (number, 0)
            if length > MAX_RECORD_BYTES:
                raise self.source.error(
                    f"a quote opens here and is not closed within {MAX_RECORD_BYTES >> 20} MB; "
                    + _QUOTING,
                    line,
                )
            unfinished.append(block)
            if len(unfinished) == 1 or self.may_be_bare or '"' in block.replace('""', ""):
                text = "".join(unfinished)
                end = yield from self._rows(line, text, is_last=False)
                unfinished = [text[end:]] if end < len(text) else []
                line += count_lines(text[:end]) if unfinished else 0
        yield from self._rows(line, "".join(unfinished), is_last=True)

    def _rows(self, line: int, text: str, is_last: bool) -> Generator[list[Row], None, int]:
        """Gives the rows, and returns where the unfinished one starts."""
        rows: list[Row] = []
        start, try_regular = 0, True
        while start < len(text):
            if try_regular and not self.to_skip:
                try_regular = False
                rows, length = self._regular(text[start:])
                start += length
                line += count_lines(text[start - length : start]) if start < len(text) else 0
                continue
            row, end = self._row(text, start, is_last)
            if end == start:
                break
            raw = text[start:end]
            if self.to_skip and is_decoded(raw):
                self.to_skip -= 1
            elif row is None or filled(row):
                if problem := self._problem(row) or not is_decoded(raw):
                    yield rows
                    rows = []
                    if self.source.is_text(line, raw):
                        self.source.fault(line, str(problem), raw)
                elif row:
                    rows.append((row + [""] * self.width)[: self.width])
            start, line = end, line + count_lines(raw)
        yield rows
        return start

    def _regular(self, text: str) -> tuple[list[Row], int]:
        """The rows and their length, if all are well quoted and of the right width."""
        if self.is_padded or self.padded_quote.search(text) or not is_decoded(text):
            return [], 0
        if self.may_be_bare and (text.startswith('"') or '\t"' in text or '\n"' in text):
            return [], 0
        lines, length = StringIO(text, newline="").readlines(), len(text)
        is_open = text.count('"') % 2
        while is_open:
            length -= len(last := lines.pop())
            is_open ^= last.count('"') % 2
        try:
            rows = list(filter(None, csv.reader(lines, delimiter=self.delimiter, strict=True)))
        except csv.Error:
            return [], 0
        if set(map(len, rows)) != {self.width}:
            return [], 0
        if not all(map(str.strip, map(itemgetter(self.text_place), rows))):
            rows = list(filter(filled, rows))
        self.previous_width = self.width
        return rows, length

    def _row(self, text: str, start: int, is_last: bool) -> tuple[Row | None, int]:
        """A row and its end. No row if a quote is never closed; no length if it may yet be."""
        line_end = next(_LINE.finditer(text, start)).end()
        line = text[start : line_end - 1]
        bare = line.split(self.delimiter) if self.width > 1 else [line]
        if self.is_padded:
            bare = [cell.removeprefix(" ") for cell in bare]
        if '"' not in line or (self.is_bare and len(bare) == self.width):
            return bare, line_end
        if self.may_be_bare and self._is_bare(bare, text, line_end):
            return bare, line_end
        row, end = [], start
        while found := self.cell.match(text, end):
            quoted, plain, stop = found.groups()
            if quoted is None:
                row.append(plain.removeprefix(" ") if self.is_padded else plain)
            else:
                row.append(quoted.replace('""', '"'))
            end = found.end()
            if end > line_end and len(row) > 2 * self.width:
                break
            if stop != self.delimiter:
                return (row if self.width > 1 or len(row) == 1 else bare), end
        is_open = _UNCLOSED.match(text, end) is not None
        if is_open and not is_last:
            return None, start
        is_stray = self.may_be_bare or self.to_skip or '"' in text[end + 1 : line_end]
        return bare if is_stray and end < line_end else None, line_end

    def _is_bare(self, cells: Row, text: str, line_end: int) -> bool:
        """Whether the quotes on a whole tab-separated row are just part of its words."""
        quoted = [cell for cell in cells if cell.startswith('"')]
        if len(cells) != self.width or self.width == 1:
            return False
        if any(cell.count('"') % 2 for cell in quoted):  # or else a cell of several lines
            following = _LINE.match(text, line_end)
            return following is not None and following[0].count("\t") == self.width - 1
        # No program that quotes only where it must would have quoted these.
        return not self.quotes_all and not any(re.search('[",;]', cell[1:-1]) for cell in quoted)

    def _problem(self, row: Row | None) -> str | None:
        if row is None:
            return f"a quote opens here and is not closed; {_QUOTING}"
        is_broken_in_two = len(row) < self.width == self.previous_width + len(row) - 1
        self.previous_width = len(row)
        if filled(row[self.width :]) or len(row) <= self.text_place or is_broken_in_two:
            return (
                f"the row has {len(row)} cell{'s' * (len(row) > 1)} and the table {self.width} "
                f"columns; if a cell holds a line break or {self.delimiter!r}, {_QUOTING}"
            )
        return None


def _has_stray_quote(head: str) -> bool:
    """Whether a cell has quotes that no program would have written, if it quoted cells."""
    return '"' in re.sub(rf'(?:^|(?<=[\t\n])){_QUOTED}(?:"(?=[\t\n]|\Z)|\Z)', "", head)
