"""Records as a sheet to label in, one row an utterance. `sheet` is the way back."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import IO, Any

from figtool import jsonl
from figtool.errors import FigtoolError
from figtool.formats import sheet
from figtool.jsonl import Record

_FIRST = (sheet.ROW, sheet.SCENE, "id", "context", "speaker", "actions", "text", "label")
_MOST_ROWS, _MOST_CHARACTERS = 1_048_575, 32_767  # Excel's limits


def write_sheet(records: Iterable[Record], format: str, stream: IO[bytes]) -> None:
    rows = list(_rows(records))
    names = dict.fromkeys([sheet.ROW, "text", "label", *(name for row in rows for name in row)])
    header = [name for name in _FIRST if name in names] + [n for n in names if n not in _FIRST]
    grid = [header, *([_cell(row.get(name)) for name in header] for row in rows)]
    if format == "xlsx":
        _write_workbook(grid, stream)
        return
    # Excel needs the byte-order mark to take the file for UTF-8.
    text = io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")
    guarded = ([sheet.GUARD * sheet.is_at_risk(cell) + cell for cell in row] for row in grid)
    csv.writer(text, "excel-tab" if format == "tsv" else "excel").writerows(guarded)
    text.detach()


def _rows(records: Iterable[Record]) -> Iterator[Record]:
    row = 0
    for number, record in enumerate(records, 1):
        utterances, shared = record.get("utterances"), {}
        if utterances is not None:
            shared = {sheet.OF_SCENE + k: v for k, v in record.items() if k != "utterances"}
            shared[sheet.SCENE] = number
        for utterance in [record] if utterances is None else utterances:
            row += 1
            yield utterance | shared | {sheet.ROW: row}


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    return value if isinstance(value, str) else jsonl.dumps(value).decode()


def _write_workbook(grid: list[list[str]], stream: IO[bytes]) -> None:
    import xlsxwriter

    if len(grid) > _MOST_ROWS or any(len(cell) > _MOST_CHARACTERS for row in grid for cell in row):
        raise FigtoolError(
            f"a workbook holds {_MOST_ROWS:,} rows and {_MOST_CHARACTERS:,} characters a cell; "
            "use --format csv"
        )
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        page, text = book.add_worksheet(), grid[0].index("text")
        page.freeze_panes(1, 0)
        page.set_row(0, None, book.add_format({"bold": True}))
        page.set_column(text, text, 80, book.add_format({"text_wrap": True}))
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                if cell:  # a string cell is never run, so only what looks guarded needs a guard
                    guarded = sheet.GUARD * (sheet.unguarded(cell) != cell) + cell
                    page.write_string(row, column, guarded.encode(errors="replace").decode())
    stream.write(packed.getvalue())
