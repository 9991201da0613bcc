"""Which column or field is which, and rows gathered into scenes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from figtool import jsonl
from figtool.errors import RecordError
from figtool.jsonl import Record

ROLES = ("text", "label", "speaker", "id", "context", "actions")
RESERVED = frozenset("pred score probs why polarity sentiment features recipe utterances".split())
_TEXT_NAME = re.compile(
    r"(?:tweet|review|comment|message|utterance|sentence|headline|post|response|reply|joke|line)s?"
    r"(?:text|body|content)?|(?:full|raw|body|self)?texts?|body|content|description|dialogue|texto|本文"
)


def fold(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


def is_number(column: str) -> bool:
    return column.isdecimal() and len(column) < 10


def is_text_name(name: str) -> bool:
    return _TEXT_NAME.fullmatch(fold(name)) is not None


def find(names: Sequence[str], wanted: str) -> int | None:
    """A column's place: by number, by its very name, or by the name however it is written."""
    if is_number(wanted) and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    if wanted in names:
        return names.index(wanted)
    folded = list(map(fold, names))
    return folded.index(fold(wanted)) if fold(wanted) in folded else None


def text_column(names: Sequence[str]) -> str | None:
    """The plain choice, if there is one."""
    if find(names, "text") is not None:
        return "text"
    likely = names if len(names) == 1 else list(filter(is_text_name, names))
    return likely[0] if len(likely) == 1 else None


def no_column(names: Sequence[str], role: str, wanted: str | None) -> RecordError:
    listed = ", ".join(f"{number} {name[:40]!r}" for number, name in enumerate(names[:40], 1))
    problem = f"no column is called {wanted!r}" if wanted else "no column is plainly the text"
    return RecordError(f"{problem}; choose with --{role} NAME or NUMBER from: {listed or 'none'}")


def field_names(names: Sequence[str], chosen: dict[str, str]) -> list[str]:
    """What each column is called in a record. No two get one name."""
    roles: dict[int, str] = {}
    given = {role: name for role, name in chosen.items() if role != "scene"}
    for role, name in (given | {role: role for role in ROLES if role not in given}).items():
        if (place := find(names, name)) is not None:
            roles.setdefault(place, role)
    taken = {*RESERVED, *given, *roles.values()}
    fields = []
    for place, name in enumerate(names):
        fields.append(roles.get(place) or unused(name, taken))
        taken.add(fields[-1])
    return fields


def unused(name: str, taken: set[str] | Record) -> str:
    while name in taken:
        name = f"original_{name}"
    return name


def in_scenes(batches: Iterable[list[Record]], field: str) -> Iterator[list[Record]]:
    """Rows that share a field's value as one scene. A row with no value stays a lone text."""
    records: list[Record] = []
    scenes: dict[bytes, list[Record]] = {}
    for batch in batches:
        for row in batch:
            value = row.get(field)
            if value is None or value != value or not str(value).strip():
                records.append(row)
                continue
            if (key := jsonl.value_key(value).strip()) not in scenes:
                records.append({"id": value, "utterances": scenes.setdefault(key, [])})
            scenes[key].append(row)
    for start in range(0, len(records), 256):
        yield records[start : start + 256]
