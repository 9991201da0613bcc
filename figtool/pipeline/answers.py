"""The fields that `label` adds, and how they get into the records."""

from collections.abc import Mapping, Sequence
from typing import Any

from figtool import jsonl
from figtool.errors import RecordError
from figtool.records import Scenes, with_fields


class Answer(dict[str, Any]):
    """One utterance's new fields. Equal answers are shared, and so are serialised once."""

    __slots__ = ("ending",)

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        self.ending = b"," + jsonl.dumps(self)[1:] + b"\n"  # replaces a record's closing brace


def refuse_overwriting(scenes: Scenes, fields: Sequence[str]) -> None:
    for field in fields:
        if field in scenes.fields:
            raise RecordError(
                f"the record already has `{field}`; keep both with --as NAME, "
                "or replace it with --overwrite"
            )


def write_answers(lines: list[bytes], scenes: Scenes, answers: Sequence[Answer]) -> bytes:
    """The lines with their answers. A lone text keeps its own bytes, which is exact and fast."""
    if scenes.all_lone and scenes.fields.isdisjoint(answers[0]):
        parts = lines * 2
        parts[::2] = [line[:-1] for line in lines]
        parts[1::2] = [answer.ending for answer in answers]
        return b"".join(parts)
    exact = jsonl.has_long_number(b"\n".join(lines))
    records = jsonl.load_records(lines) if exact else scenes.records
    return jsonl.dump_lines(with_fields(records, answers))
