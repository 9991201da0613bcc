"""JSON Lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from figtool import jsonl
from figtool.errors import RecordError
from figtool.formats import objects
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".jsonl", ".ndjson", ".json")
HAS_COLUMNS = True


def recognises(source: Source) -> bool:
    first = source.head_lines[0] if source.head_lines else ""
    if not re.match(r"""\{\s*(?:"|'\w+':|\}$)""", first):
        return False
    second = source.head_lines[1] if source.head_lines[1:] else ""
    if "\n" not in source.head and source.name.endswith((".json", ".json.gz")):
        return False  # one line, which may be longer than a record may be
    return first.endswith("}") or not second or (second[0], second[-1]) == ("{", "}")


def read(source: Source) -> Iterator[list[Record]]:
    return objects.records_of(source, _unpacked(source))


def first_objects(source: Source) -> list[Record]:
    """For the formats that are told by their fields."""
    found = []
    for line in source.head_lines[:5]:
        with suppress(RecordError):
            found += jsonl.load_records([line.encode()])
    return found


def values(source: Source) -> objects.Values:
    for number, lines in source.blocks():
        batch: list[tuple[int | None, Any]] = []
        exact = jsonl.has_long_number("".join(lines).encode())
        for place, line in enumerate(lines, number):
            if not (text := line.strip().lstrip("\ufeff")):  # `cat` leaves a BOM between files
                continue
            try:
                batch.append((place, load(text, exact)))
            except RecordError as error:
                yield batch
                batch = []
                message = str(error) if text[0] == "{" else "this line is not a JSON object"
                source.fault(place, message, line)
        yield batch


def load(text: str, exact: bool) -> Any:
    value = jsonl.loads(text.encode(), exact)
    if len(text) > 2 * jsonl.MAX_DEPTH:
        jsonl.dumps(value)  # refuses what is nested too deep, while its line is known
    return value


def _unpacked(source: Source) -> objects.Values:
    """A whole document may stand on the only line."""
    is_alone = len(source.head_lines) == 1
    for batch in values(source):
        if is_alone and batch:
            is_alone = False
            line, first = batch[0]
            batch[:1] = [(line, value) for value in objects.unpacked(first, source)]
        yield batch
