"""Rows of cells as records, for every kind of table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Any, Self

import orjson

from figtool.errors import RecordError
from figtool.formats import columns, sheet
from figtool.formats.source import Options, Source
from figtool.jsonl import Record

Row = list[str]
HEAD_ROWS = 50
_SUMMARY = re.compile(r"(?i)(?:grand |sub)?totals?\b|\W*$")
_NUMBER = re.compile(r"\s*(?:[+-]?\d[\d.,:/ -]*|true|false)\s*", re.IGNORECASE)


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def names_the_text(row: Row, options: Options) -> bool:
    if options.text is None or columns.is_number(str(options.text)):
        return any(map(columns.is_text_name, row))
    return columns.find(row, options.text) is not None


def first_row(rows: Sequence[Row], options: Options) -> int:
    """Where the table starts, under any title."""
    counts = list(map(filled, rows))
    least = min(2, max(counts))
    usual = sorted(filter(None, counts), reverse=True)[sum(map(bool, counts)) // 2]
    by_name = options.text is not None and not columns.is_number(str(options.text))
    for place, row in enumerate(rows):
        is_widest = counts[place] > max(counts[:place], default=0)
        if counts[place] >= min(least, usual) and (is_widest or by_name):  # noqa: SIM102
            if names_the_text(row, options):
                return place
    return next(place for place, count in enumerate(counts) if count >= min(least, usual))


def has_header(rows: Sequence[Row], options: Options) -> bool:
    """Whether the first row names the columns."""
    if options.header is not None:
        return options.header
    first = [cell.strip() for cell in rows[0]]
    if not all(map(columns.is_number, options.columns.values())):
        return True
    if len(first) > 1 and first == list(map(str, range(len(first)))):  # as pandas numbers them
        return True
    if any(map(_NUMBER.fullmatch, first)):
        return False
    if names_the_text(first, options) or {"id", "label"} & set(map(columns.fold, first)):
        return True
    below = zip(*(row for row in rows[1:] if len(row) == len(first) and any(row)), strict=True)
    numeric = [all(map(_NUMBER.fullmatch, cells)) for cells in below]
    if any(name and is_numeric for name, is_numeric in zip(first, numeric, strict=False)):
        return True
    return len(first) > 1 and not options.columns  # the error will list them


@dataclass
class Table:
    skipped: int  # the rows of title and header
    fields: list[str]
    unnamed: list[str]  # fields that are left out where empty
    scene: str | None
    source: Source

    @classmethod
    def of(cls, rows: Sequence[Row], source: Source) -> Self:
        """From the first rows. Those above the header are reported as left out."""
        if not any(map(filled, rows)):
            raise source.error("the table is empty")
        options = source.options
        start = first_row(rows, options)
        for number, row in enumerate(rows[:start], 1):
            if filled(row):
                source.leave_out(number, " ".join(row), "above the header")
        header = has_header(rows[start:], options)
        given = [cell.strip(" \t\n\xa0\ufeff") if header else "" for cell in rows[start]]
        names = [name or f"column{number}" for number, name in enumerate(given, 1)]
        chosen = options.columns
        try:
            if text := chosen.get("text") or columns.text_column(names):
                chosen["text"] = text
            else:
                raise columns.no_column(names if header else rows[start], "text", None)
            for role, name in chosen.items():
                if columns.find(names, name) is None:
                    raise columns.no_column(names, role, name)
        except RecordError as error:
            raise source.error(str(error), start + 1) from None
        fields = columns.field_names(names, chosen)
        unnamed = [f for f, name in zip(fields, given, strict=True) if not name and f != "text"]
        scene = columns.find(names, chosen["scene"]) if "scene" in chosen else None
        return cls(
            start + header, fields, unnamed, None if scene is None else fields[scene], source
        )

    def records(self, batches: Iterable[list[Row]]) -> Iterator[list[Record]]:
        """Each row must have a cell for every field."""
        records = map(self._records, batches)
        if sheet.ROW in self.fields:
            records = map(sheet.restore_cells, records)
            if not self.scene:
                return sheet.restore_scenes(records, self.fields)
        return columns.in_scenes(records, self.scene) if self.scene else records

    def _is_data(self, row: Row) -> bool:
        """A row without text is still a record, unless it is a total or a rule."""
        cells = " ".join(row).strip()
        if row[self.fields.index("text")] or not _SUMMARY.match(cells):
            return True
        self.source.leave_out(None, cells, "a total, or no data")
        return False

    def _records(self, rows: list[Row]) -> list[Record]:
        if not all(map(itemgetter(self.fields.index("text")), rows)):
            rows = list(filter(self._is_data, rows))
        records: list[Record] = list(map(dict, map(zip, repeat(self.fields), rows)))
        for field in self.unnamed:
            for record in records:
                if record[field] == "":
                    del record[field]
        for field in {"context", "actions"}.intersection(self.fields):
            for record in records:
                if field in record:
                    record[field] = _listed(record[field])
        return records


def _listed(cell: str) -> Any:
    """A list of strings, if the cell holds one as JSON or pandas writes it."""
    if not isinstance(cell, str) or not re.match(r"""\[\s*["'\]]""", cell):
        return cell
    import ast
    import warnings

    for load in (orjson.loads, ast.literal_eval):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            value = load(cell)
            if isinstance(value, list) and all(isinstance(item, str) for item in value):
                return value
    return cell
