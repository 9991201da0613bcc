"""JSON objects as records, whatever their fields are called."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from figtool import jsonl
from figtool.errors import RecordError
from figtool.formats import columns
from figtool.formats.source import Source
from figtool.jsonl import Record

Values = Iterable[list[tuple[int | None, Any]]]  # batches of values, each with its line
_ABSENT = object()
_SCENE = "\0scene"  # holds a row's scene until the rows are gathered


def converted(
    source: Source, batches: Values, convert: Callable[[Any], Record | None]
) -> Iterator[list[Record]]:
    """`convert` of each value. It may raise `RecordError`, or give None for one left out."""
    count = 0
    for batch in batches:
        records: list[Record] = []
        for line, value in batch:
            count += 1
            try:
                if (record := convert(value)) is not None:
                    records.append(record)
            except RecordError as error:
                yield records
                records = []
                message = str(error) if line else f"record {count}: {error}"
                source.fault(line, message, jsonl.dumps(value).decode())
        yield records


def records_of(source: Source, batches: Values) -> Iterator[list[Record]]:
    fields = Fields(source.options.columns)
    records = converted(source, batches, fields.record)
    if "scene" not in fields.chosen:
        yield from records
    else:
        for batch in columns.in_scenes(records, _SCENE):
            for record in batch:
                for row in record.get("utterances") or [record]:
                    row.pop(_SCENE, None)
            yield batch
    for role, name in fields.chosen.items():
        if fields.first_names and role not in fields.found:
            raise source.error(str(columns.no_column(fields.first_names, role, name)))


class Fields:
    """Renames fields. The text's field is the same in every record: the first one's."""

    def __init__(self, chosen: dict[str, str]) -> None:
        self.chosen = chosen
        self.found: set[str] = set()
        self.first_names: tuple[str, ...] = ()
        self._plan = lru_cache(maxsize=256)(self._make_plan)

    def record(self, value: Any) -> Record:
        turns = value.get("utterances") if isinstance(value, dict) else None
        if not isinstance(turns, list):
            return self._utterance(value)
        scene: Record = value | {"utterances": list(map(self._utterance, turns))}
        return scene

    def _utterance(self, value: Any) -> Record:
        if isinstance(value, str):
            return {"text": value}
        if not isinstance(value, dict):
            raise RecordError("this is not a JSON object or string; give one for each record")
        names, paths = self._plan(tuple(value))
        record = dict(zip(names, value.values(), strict=True)) if names else dict(value)
        for role, path in paths.items():
            if (found := _follow(value, path)) is not _ABSENT:
                record[_SCENE if role == "scene" else role] = found
                self.found.add(role)
        if not isinstance(text := record.get("text", _ABSENT), str):
            if text is _ABSENT:
                raise columns.no_column(tuple(value), "text", self.chosen["text"])
            if isinstance(text, list | dict):
                raise RecordError("the text is a list or object; reach into it with --text a.b")
            # pandas writes null or NaN for an empty text
            record["text"] = "" if text is None or text != text else jsonl.dumps(text).decode()
        if "features" in value and _are_features(value["features"]):
            for name in {"features", "recipe"}.intersection(value):
                record[name] = record.pop(names[list(value).index(name)])
        return record

    def _make_plan(self, names: tuple[str, ...]) -> tuple[list[str], dict[str, list[str]]]:
        """The new names, if any differ, and the paths of the roles that are copied."""
        self.first_names = self.first_names or names
        if "text" not in self.chosen:
            if not (text := columns.text_column(names)):
                raise columns.no_column(names, "text", None)
            self.chosen["text"] = text
        paths = {}
        for role, name in self.chosen.items():
            if (place := columns.find(names, name)) is None:
                paths[role] = name.split(".")
            elif role == "scene":
                paths[role] = [names[place]]
            else:
                self.found.add(role)
        renamed = columns.field_names(names, self.chosen)
        return renamed if renamed != list(names) else [], paths


def _follow(value: Any, path: list[str]) -> Any:
    for step in path:
        if isinstance(value, list) and columns.is_number(step) and 0 < int(step) <= len(value):
            value = value[int(step) - 1]
        elif isinstance(value, dict) and step in value:
            value = value[step]
        else:
            return _ABSENT
    return value


def _are_features(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(found, dict) for found in value.values())


def unpacked(document: Any, source: Source) -> list[Any]:
    """The records of an array, of an object of records or of columns, or under a wrapper."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    names, values = list(document), list(document.values())
    wanted = source.options.columns.get("text") or columns.text_column(names) or "text"
    place = columns.find(names, wanted)
    text = _follow(document, wanted.split(".")) if place is None else values[place]
    if isinstance(document.get("utterances"), list) or isinstance(text, str) or not values:
        return [document]
    if isinstance(header := document.get("columns"), list) and "data" in document:
        rows = unpacked(document["data"], source)
        return [
            dict(zip(map(str, header), row, strict=False)) if isinstance(row, list) else row
            for row in rows
        ]
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)]
    if not all(isinstance(value, dict) for value in values):
        return [document]
    rows = list(values[0])
    by_column = all(map(str.isdecimal, rows)) or (
        (columns.is_text_name(wanted) or "text" in source.options.columns)
        and place is not None
        and not columns.is_number(wanted)
    )
    if by_column and all(list(value) == rows for value in values):  # pandas' default
        return [{name: document[name][row] for name in names} for row in rows]
    return [{"key" if "id" in record else "id": key} | record for key, record in document.items()]
