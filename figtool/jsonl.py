"""JSON lines in and out, without changing any value that passes through."""

import os
import re
from typing import Any

import orjson

from figtool.errors import RecordError

Record = dict[str, Any]

MAX_DEPTH = 200
_LINE_FEED = orjson.Fragment(b"\n")
_MARK = int.from_bytes(os.urandom(3)) + 1000
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789.E", b"0000000000e")
_TOO_DEEP = f"the record is nested over {MAX_DEPTH} levels deep; flatten it"
_NOT_A_RECORD = (
    "this line is not a JSON object; to read text, tables or JSON arrays, "
    "pipe them through `figtool parse` first"
)


class Number(float):
    """A number that a float cannot hold, or NaN. It is written back as it was read."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def loads(line: bytes, exact: bool = True) -> Any:
    """One JSON value. Unless `exact`, very long numbers may be rounded, which is faster."""
    try:
        if not (exact and has_long_number(line)):
            return orjson.loads(line)
    except orjson.JSONDecodeError:
        pass
    return _loads_leniently(line)


def load_records(lines: list[bytes], exact: bool = True) -> list[Record]:
    # One call is faster than many. The marks prove that each line held exactly one value.
    joined = (b",%d," % _MARK).join(lines)
    try:
        values = [] if exact and has_long_number(joined) else orjson.loads(b"[%b]" % joined)
    except orjson.JSONDecodeError:
        values = []
    if len(values) == 2 * len(lines) - 1 and values[1::2] == [_MARK] * (len(lines) - 1):
        records: list[Record] = values[::2]
    else:
        records = [loads(line, exact) for line in lines]
    if set(map(type, records)) - {dict}:
        raise RecordError(_NOT_A_RECORD)
    return records


def dumps(value: Any) -> bytes:
    try:
        return orjson.dumps(value, default=_spelling, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        return _dumps_in_parts(value, MAX_DEPTH)


def dump_lines(records: list[Record]) -> bytes:
    # One call is far faster than many, and JSON has no other raw line feed.
    spaced: list[Any] = [_LINE_FEED] * (2 * len(records) + 1)
    spaced[1::2] = records
    try:
        return (orjson.dumps(spaced)[3:-1] + b"," * bool(records)).replace(b",\n,", b"\n")
    except orjson.JSONEncodeError:
        return b"\n".join([*map(dumps, records), b""])


def value_key(value: Any) -> bytes:
    """For grouping by a field, where 3 and "3" are one value."""
    return dumps(value).strip(b'"')


def has_long_number(data: bytes) -> bool:
    digits = data.translate(_DIGITS_TO_ZERO)
    return b"0" * 17 in digits or b"0e-000" in digits


def _loads_leniently(line: bytes) -> Any:
    """Reads what orjson refuses or rounds: NaN, half an emoji, very long numbers."""
    import json

    try:
        return json.loads(line.decode(), parse_int=_whole, parse_float=_real, parse_constant=Number)
    except UnicodeDecodeError:
        raise RecordError(
            "this line is not UTF-8; convert the file with `figtool parse --encoding NAME`"
        ) from None
    except RecursionError:
        raise RecordError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if not re.match(rb'\s*\{\s*["\'\w]', line):
            raise RecordError(_NOT_A_RECORD) from None
        raise RecordError(
            f"broken JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno}); "
            "each line must be one whole object"
        ) from None


def _whole(spelling: str) -> int | Number:
    return int(spelling) if len(spelling) < 4000 else Number(spelling)  # int() has a limit


def _real(spelling: str) -> float:
    return value if repr(value := float(spelling)) == spelling else Number(spelling)


def _spelling(value: Any) -> orjson.Fragment:
    if isinstance(value, Number):
        return orjson.Fragment(value.spelling)
    raise TypeError(type(value))


def _dumps_in_parts(value: Any, depth: int) -> bytes:
    """Writes what orjson refuses: integers over 64 bits and half an emoji."""
    import json

    if depth < 0:
        raise RecordError(_TOO_DEEP)
    if isinstance(value, dict):
        pairs = (dumps(key) + b":" + _dumps_in_parts(v, depth - 1) for key, v in value.items())
        return b"{%b}" % b",".join(pairs)
    if isinstance(value, list):
        return b"[%b]" % b",".join(_dumps_in_parts(item, depth - 1) for item in value)
    return (value.spelling if isinstance(value, Number) else json.dumps(value)).encode()
