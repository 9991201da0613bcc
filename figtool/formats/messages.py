"""Conversations as chat models take them: `{"messages": [{"role": …, "content": …}]}`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from figtool import jsonl
from figtool.errors import RecordError
from figtool.formats import columns, json_document, json_lines, objects
from figtool.formats.source import Source
from figtool.formats.speech import tidy
from figtool.jsonl import Record

EXTENSIONS = (".jsonl", ".ndjson", ".json")
_START = re.compile(r'\s*[\[{](?:.{0,2000}?)"messages":\s*\[\s*\{', re.DOTALL)
_SILENT_ROLES = ("system", "developer", "tool", "function")


def recognises(source: Source) -> bool:
    return (
        not source.options.columns and bool(_START.match(source.head)) and '"role"' in source.head
    )


def read(source: Source) -> Iterator[list[Record]]:
    if json_lines.recognises(source):
        values = json_lines.values(source)
    else:
        documents = json_document.documents(source)
        values = json_document.in_batches(
            [v for d in documents for v in (d if isinstance(d, list) else [d])]
        )
    return objects.converted(source, values, partial(_scene, source))


def _scene(source: Source, value: Any) -> Record | None:
    messages = value.get("messages") if isinstance(value, dict) else None
    if not isinstance(messages, list) or not all(isinstance(m, dict) for m in messages):
        raise RecordError("there is no list of `messages` here; see --format jsonl")
    utterances = []
    for message in messages:
        text = tidy(_text(message.get("content")))
        if message.get("role") in _SILENT_ROLES or not text:
            source.leave_out(None, text or jsonl.dumps(message).decode(), "a notice, or no text")
        else:
            said = {"speaker": message.get("name") or message.get("role"), "text": text}
            utterances.append(said | _others(message, {"role", "content"}, set(said)))
    return _others(value, {"messages"}, set()) | {"utterances": utterances} if utterances else None


def _text(content: Any) -> str:
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return " ".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def _others(value: Record, used: set[str], taken: set[str]) -> Record:
    reserved = taken | columns.RESERVED
    return {columns.unused(name, reserved): v for name, v in value.items() if name not in used}
