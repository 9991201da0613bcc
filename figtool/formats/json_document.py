"""One JSON document: an array of records, an object of them, or a table as pandas writes it."""

import re
from collections.abc import Iterator
from typing import Any

from figtool import jsonl
from figtool.errors import RecordError
from figtool.formats import objects
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".jsonl", ".ndjson", ".json")
HAS_COLUMNS = True
_START = r'\s*(?:\{\s*"|\[\s*(?:\{\s*["}]|\[\s*["\d]|"(?:[^"\\]|\\.)*+"\s*(?:,\s*"|\]\s*$)|\]\s*$))'


def recognises(source: Source) -> bool:
    return re.match(_START, source.head) is not None


def read(source: Source) -> Iterator[list[Record]]:
    return objects.records_of(source, in_batches(items(source)))


def in_batches(values: list[Any]) -> objects.Values:
    for start in range(0, len(values), 1024):
        yield [(None, value) for value in values[start : start + 1024]]


def items(source: Source) -> list[Any]:
    found = [item for value in documents(source) for item in objects.unpacked(value, source)]
    if found and all(isinstance(item, list) for item in found):  # rows, with no header
        return [{f"column{n}": cell for n, cell in enumerate(row, 1)} for row in found]
    return found


def documents(source: Source) -> list[Any]:
    """The document, or each of several in a row, as `jq` prints them."""
    text = source.text()
    try:
        return [jsonl.loads(text.encode())]
    except RecordError:
        import json

    decoder, values, end = json.JSONDecoder(parse_int=str), [], 0
    more = re.compile(r"\S")
    try:
        while start := more.search(text, end):
            end = decoder.raw_decode(text, start.start())[1]
            values.append(jsonl.loads(text[start.start() : end].encode()))
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
        raise source.error(f"broken JSON ({problem}); mend it there", error.lineno) from None
    except (RecursionError, RecordError):
        raise source.error(f"the JSON is nested over {jsonl.MAX_DEPTH} levels deep") from None
    return values
