"""Records as scenes of utterances. A lone text is a scene of one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, Self, TypeVar

import numpy as np

from figtool.arrays import Array, offsets_of, rows_of, take_rows
from figtool.errors import RecordError
from figtool.jsonl import Record

T = TypeVar("T")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# Ranges of common characters that `normalise` leaves alone, whatever stands beside them.
STABLE = np.ravel(
    [
        (0x00A1, 0x0300),  # Latin
        (0x0400, 0x0483),  # Cyrillic
        (0x2010, 0x2028),  # dashes and quotes
        (0x2600, 0x27C0),  # symbols
        (0x3001, 0x302A),  # CJK punctuation
        (0x3041, 0x3097),  # hiragana
        (0x30A1, 0x3100),  # katakana
        (0x4E00, 0xA000),  # Han
        (0xFE0F, 0xFE10),  # the emoji selector
        (0xFF01, 0xFF9E),  # full and half widths
        (0x1F300, 0x1FB00),  # emoji
    ]
)


def normalise(text: str) -> str:
    """NFC, single spaces, trimmed ends, and U+FFFD for half an emoji."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _HALF_CHARACTER.sub("\ufffd", text))
    return " ".join(text.split())


_normalised_name = lru_cache(maxsize=1024)(normalise)


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def normalise_all(texts: list[str]) -> list[str]:
    """`normalise` each text in place, skipping those that are plainly tidy."""
    if len(texts) > 1 << 14:  # bounds the arrays below
        for start in range(0, len(texts), 1 << 14):
            texts[start : start + (1 << 14)] = normalise_all(texts[start : start + (1 << 14)])
        return texts
    points = code_points("\n".join(["", *texts, ""]))
    unusual = np.flatnonzero(points - 32 > 94)  # outside printable ASCII
    is_break = points[unusual] == 10
    breaks = unusual[is_break]
    untidy: Iterable[int] = range(len(texts))
    if len(breaks) == len(texts) + 1:
        blank = points <= 32
        doubled = np.flatnonzero(blank[1:] & blank[:-1]) + 1
        others = unusual[~is_break]
        suspects = np.append(doubled, others[STABLE.searchsorted(points[others], "right") & 1 == 0])
        untidy = set((breaks.searchsorted(suspects) - 1).tolist())
    for row in untidy:
        texts[row] = normalise(texts[row])
    return texts


@dataclass
class Scenes:
    """A batch of checked records. Every list but `records` has one item an utterance."""

    records: list[Record]
    utterances: list[Record]
    offsets: Array  # scene i is utterances[offsets[i]:offsets[i + 1]]
    fields: set[str]  # every field that some utterance has
    texts: list[str]  # normalised, like the three below
    speakers: list[str]  # "" if unknown
    actions: list[Sequence[str]]
    contexts: list[Sequence[str]]
    _memo: dict[Any, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, records: list[Record], text_field: str = "text") -> Self:
        utterances, offsets = records, np.arange(len(records) + 1)
        fields: set[str] = set().union(*records)
        if "utterances" in fields:
            nested = list(map(utterances_of, records))
            utterances = list(chain.from_iterable(nested))
            offsets = offsets_of(list(map(len, nested)))
            fields = set().union(*utterances)

        def read(name: str, reader: Callable[[Any, str], Any], absent: Any) -> list[Any]:
            if name not in fields:
                return [absent] * len(utterances)
            values = [utterance.get(name) for utterance in utterances]
            return [absent if value in (None, "", []) else reader(value, name) for value in values]

        return cls(
            records,
            utterances,
            offsets,
            fields,
            _texts(utterances, text_field),
            read("speaker", _name, ""),
            read("actions", _strings, ()),
            read("context", _strings, ()),
        )

    def __len__(self) -> int:
        """The number of utterances."""
        return len(self.texts)

    @property
    def all_lone(self) -> bool:
        return self.utterances is self.records

    def column(self, name: str) -> list[Any]:
        """Each utterance's value of a field, or else its scene's."""
        scenes = rows_of(self.offsets).tolist()
        return [
            utterance[name] if name in utterance else self.records[scene].get(name)
            for utterance, scene in zip(self.utterances, scenes, strict=True)
        ]

    def neighbours(self, step: int) -> Array:
        """For each utterance, the one `step` turns later in its scene, or -1."""
        scenes = rows_of(self.offsets)
        rows = np.arange(len(self)) + step
        return np.where(
            (rows >= self.offsets[scenes]) & (rows < self.offsets[scenes + 1]), rows, -1
        )

    def previous_turns(self) -> tuple[Array, list[str]]:
        """For each utterance, the turn before it, or -1; and the texts that follow `texts`.

        The last turn of a context stands in where the scene has no earlier utterance.
        """
        before = self.neighbours(-1)
        opened = [row for row in np.flatnonzero(before < 0).tolist() if self.contexts[row]]
        before[opened] = len(self) + np.arange(len(opened))
        return before, [self.contexts[row][-1] for row in opened]

    def shared(self, compute: Callable[["Scenes"], T]) -> T:
        """`compute(self)`, worked out once however many feature sets ask."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        result: T = self._memo[compute]
        return result

    def take(self, scenes: Array) -> "Scenes":
        if np.array_equal(scenes, np.arange(len(self.records))):
            return self
        offsets, indices = take_rows(self.offsets, scenes)
        rows = indices.tolist()

        def pick(items: list[T]) -> list[T]:
            return list(map(items.__getitem__, rows))

        records = [self.records[scene] for scene in scenes.tolist()]
        return Scenes(
            records,
            records if self.all_lone else pick(self.utterances),
            offsets,
            self.fields,
            pick(self.texts),
            pick(self.speakers),
            pick(self.actions),
            pick(self.contexts),
        )


def field_name(name: str, prefix: str | None) -> str:
    return f"{prefix}_{name}" if prefix else name


def as_records(items: Iterable[Record | str]) -> list[Record]:
    """For Python callers, who may give a string for a lone text."""
    if isinstance(items, str | dict):
        raise RecordError("give a list of records or strings, even for one")
    records = [{"text": item} if isinstance(item, str) else item for item in items]
    if not all(isinstance(record, dict) for record in records):
        raise RecordError("each record must be a dict or a string")
    return records


def utterances_of(record: Record) -> list[Record]:
    utterances = record.get("utterances")
    if utterances is None:
        return [record]
    if not isinstance(utterances, list) or not all(isinstance(u, dict) for u in utterances):
        raise RecordError('`utterances` must be a list of objects, such as [{"text": "Hi."}]')
    return utterances


def with_fields(records: list[Record], additions: Iterable[Record]) -> list[Record]:
    """Copies of the records, with the next dict of fields added to each utterance."""
    added = iter(additions)
    return [
        record | next(added)
        if record.get("utterances") is None
        else record | {"utterances": [u | next(added) for u in record["utterances"]]}
        for record in records
    ]


def _texts(utterances: list[Record], name: str) -> list[str]:
    try:
        return normalise_all(list(map(itemgetter(name), utterances)))
    except (KeyError, TypeError):
        faulty = next(u for u in utterances if not isinstance(u.get(name), str))
    if name in faulty:
        kind = {type(None): "null", list: "a list", dict: "an object", bool: "a boolean"}
        found = kind.get(type(faulty[name]), "a number")
        raise RecordError(f"`{name}` is {found}; it must be a string, which may be empty")
    others = ", ".join(map(str, list(faulty)[:8])) or "none"
    raise RecordError(
        f"there is no `{name}` field (found: {others}); name the field that holds the words "
        "with `figtool parse --text FIELD`"
    )


def _name(value: Any, name: str) -> str:
    if isinstance(value, list | dict):
        raise RecordError(f"`{name}` must be a string")
    return _normalised_name(str(value)) if value == value else ""  # pandas writes NaN for none


def _strings(value: Any, name: str) -> Sequence[str]:
    if isinstance(value, str):
        return (normalise(value),)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return list(map(normalise, value))
    if value != value:
        return ()
    raise RecordError(f"`{name}` must be a string or a list of strings")
