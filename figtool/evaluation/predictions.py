"""Labelled predictions reduced to numbers, so that any amount of them fits in memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from figtool.arrays import Array, offsets_of, rows_of
from figtool.errors import RecordError
from figtool.jsonl import Record, value_key
from figtool.labels import label_key
from figtool.records import field_name, utterances_of


class Fields(NamedTuple):
    """What to read: `--pred`, `--against`, `--by` and `--rank`."""

    pred: str | None = None
    against: str | None = None
    by: str | None = None
    rank: str | None = None


class Column(NamedTuple):
    """Repeating values as codes."""

    spellings: dict[Any, Any]  # key -> the first value with it, in the order of the codes
    codes: Array  # -1 where the key is None

    @classmethod
    def of(cls, values: list[Any], key_of: Callable[[Any], Any]) -> Self:
        keys = list(map(key_of, values))
        first = dict(zip(reversed(keys), reversed(values), strict=True))
        spellings = {key: first[key] for key in dict.fromkeys(keys) if key is not None}
        index = {key: code for code, key in enumerate(spellings)} | {None: -1}
        return cls(spellings, np.fromiter(map(index.__getitem__, keys), np.int32, len(keys)))

    @classmethod
    def joined(cls, columns: list["Column"]) -> Self:
        spellings: dict[Any, Any] = {}
        for column in columns:
            for key, value in column.spellings.items():
                spellings.setdefault(key, value)
        index = {key: code for code, key in enumerate(spellings)}
        return cls(spellings, np.concatenate([column.recoded(index) for column in columns]))

    def slices(self) -> list[tuple[Any, Array]]:
        """Each value with its rows."""
        ends = np.cumsum(np.bincount(self.codes + 1, minlength=len(self.spellings) + 1))
        parts = np.split(np.argsort(self.codes, kind="stable"), ends)[1:-1]
        return list(zip(self.spellings.values(), parts, strict=True))

    def recoded(self, index: dict[Any, int]) -> Array:
        return np.array([*map(index.__getitem__, self.spellings), -1], np.int32)[self.codes]


@dataclass
class Predictions:
    """One row for each utterance that has a label."""

    columns: dict[str, Column]  # label and pred; against, by and rank if asked for
    scores: Array  # NaN where there is none
    opens_scene: Array

    @classmethod
    def of(cls, records: list[Record], fields: Fields) -> Self:
        nested = list(map(utterances_of, records))
        everyone = [utterance for scene in nested for utterance in scene]
        labels = Column.of([utterance.get("label") for utterance in everyone], label_key)
        rows = np.flatnonzero(labels.codes >= 0)
        utterances = [everyone[row] for row in rows.tolist()]
        scenes = rows_of(offsets_of(list(map(len, nested))))[rows]
        columns = {"label": Column(labels.spellings, labels.codes[rows])}
        columns["pred"] = _predicted(utterances, fields.pred)
        if fields.against is not None:
            columns["against"] = _predicted(utterances, fields.against)
        for role, field in (("by", fields.by), ("rank", fields.rank)):
            if field:
                pairs = zip(utterances, scenes.tolist(), strict=True)
                values = [u.get(field, records[scene].get(field)) for u, scene in pairs]
                columns[role] = Column.of(values, value_key)
        score = field_name("score", None if fields.pred == "pred" else fields.pred)
        found = [utterance.get(score) for utterance in utterances]
        scores = np.array([s if isinstance(s, int | float) else np.nan for s in found], np.float64)
        return cls(columns, scores, np.diff(scenes, prepend=-1) > 0)

    @classmethod
    def joined(cls, parts: Iterable["Predictions"], fields: Fields) -> Self:
        every: list[Predictions] = [cls.of([], fields), *parts]
        return cls(
            {role: Column.joined([p.columns[role] for p in every]) for role in every[0].columns},
            np.concatenate([part.scores for part in every]),
            np.concatenate([part.opens_scene for part in every]),
        )


def _predicted(utterances: list[Record], name: str | None) -> Column:
    """NAME_pred, or else the field NAME itself, such as a second person's labels."""
    field = field_name("pred", name)
    try:
        values = [u[field] if field in u else u[name or field] for u in utterances]
    except KeyError:
        remedy = f"figtool label --as {name}" if name else "figtool label"
        raise RecordError(
            f"a labelled utterance has no `{field}`; pipe the records through `{remedy}` first"
        ) from None
    return Column.of(values, label_key)
