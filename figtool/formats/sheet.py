"""The layout of the sheets that `export` writes, and the way back from it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import orjson

from figtool.formats import columns
from figtool.jsonl import Record

ROW = "figtool_row"  # marks such a sheet, and keeps the turns' order if it is sorted
SCENE = "figtool_scene"
OF_SCENE = "scene."  # begins the name of a column that belongs to the scene
GUARD = "'"
# What a spreadsheet would run as a formula, or rewrite as a number or date.
_AT_RISK = re.compile(
    r"(?!-?(?:0|[1-9]\d{0,10})(?:\.\d{0,8}[1-9])?\Z)"
    r"(?:[\t\r\n]|\s*+[=+\-@＝＋－＠]|[\s$(.]*+\d[\d\s.,:/%)eE+-]*+\Z)"
)


def is_at_risk(cell: str) -> bool:
    return _AT_RISK.match(cell.lstrip(GUARD)) is not None


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith(GUARD) and is_at_risk(cell) else cell


def restore_cells(rows: list[Record]) -> list[Record]:
    """Without guards, and without the cells that were only there to fill the grid."""
    restored = [
        {
            unguarded(name): unguarded(cell) if isinstance(cell, str) else cell
            for name, cell in row.items()
            if name == "text" or cell != ""
        }
        for row in rows
    ]
    for row in restored:
        for column, field in (("directions", "directions"), ("original_features", "features")):
            with suppress(KeyError, orjson.JSONDecodeError):
                if isinstance(value := orjson.loads(row[column]), list | dict):
                    del row[column]
                    row[field] = value
    return restored


def restore_scenes(batches: Iterable[list[Record]], fields: list[str]) -> Iterator[list[Record]]:
    for batch in columns.in_scenes(batches, SCENE) if SCENE in fields else batches:
        yield list(map(_restored, batch))


def _restored(record: Record) -> Record:
    if "utterances" not in record:
        record.pop(ROW, None)
        return record
    rows: list[Record] = record["utterances"]
    if all(columns.is_number(row.get(ROW, "")) for row in rows):
        rows.sort(key=lambda row: int(row[ROW]))
    scene: Record = {}
    for row in rows:
        row.pop(ROW, None)
        del row[SCENE]
        for name in [name for name in row if name.startswith(OF_SCENE)]:
            scene.setdefault(name.removeprefix(OF_SCENE), row.pop(name))
    return scene | {"utterances": rows}
