"""Excel workbooks."""

import io
import re
import zlib
from collections.abc import Iterator
from typing import Any

from figtool.formats import table
from figtool.formats.source import MAX_DOCUMENT_BYTES, Source
from figtool.jsonl import Record

EXTENSIONS = (".xlsx", ".xlsm")
HAS_COLUMNS = True
MAX_UNPACKED_BYTES = 4 * MAX_DOCUMENT_BYTES
MAX_CELLS = 100_000_000  # of the grid around a sheet's cells, which the reader lays out whole


def recognises(source: Source) -> bool:
    return source.start.startswith(b"PK\x03\x04")


def read(source: Source) -> Iterator[list[Record]]:
    import zipfile

    import python_calamine as calamine

    data = source.data()
    try:
        _refuse_too_large(zipfile.ZipFile(io.BytesIO(data)), source)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names, wanted = book.sheet_names, source.options.sheet
        if wanted is not None and wanted not in names:
            raise source.error(f"no sheet is called {wanted!r}; there are {', '.join(names)}")
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([wanted] if wanted else names)
        }
    except (
        zipfile.BadZipFile,
        zlib.error,
        calamine.CalamineError,
        RuntimeError,
        EOFError,
    ) as error:
        raise source.error(f"this is not a sound XLSX workbook ({error}); save it again") from None
    filled = {name: sheet for name, sheet in sheets.items() if sheet.height}
    if len(filled) > 1:
        raise source.error(
            f"there are several sheets; choose with --sheet from: {', '.join(filled)}"
        )
    cells = [row for sheet in filled.values() for row in sheet.to_python(skip_empty_area=False)]
    rows = [list(map(_as_text, row)) for row in cells]
    layout = table.Table.of(rows[: table.HEAD_ROWS], source)
    return layout.records([list(filter(table.filled, rows[layout.skipped :]))])


def _refuse_too_large(archive: Any, source: Source) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.error(
            f"the workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MB; save it as CSV"
        )
    for member in archive.infolist():
        xml = archive.read(member)  # fails if the member is larger than it claims
        if "worksheets/" in member.filename:
            rows = max(map(int, re.findall(rb'row r="(\d{1,9})"', xml)), default=0)
            letters = set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>]*+(?<!/)>', xml))
            if rows * 26 ** max(map(len, letters), default=1) > MAX_CELLS:
                raise source.error(f"a sheet spans over {MAX_CELLS:,} cells; save it as CSV")


def _as_text(cell: Any) -> str:
    """As it would be in a CSV file."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
