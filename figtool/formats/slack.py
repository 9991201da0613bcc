"""A channel's messages, as Slack exports them."""

import html
import re
from collections.abc import Iterator
from typing import Any

from figtool.formats import json_document
from figtool.formats.source import Source
from figtool.formats.speech import tidy
from figtool.formats.timeline import CHAT_GAP, split_at_gaps
from figtool.jsonl import Record

EXTENSIONS = (".json",)
_SPOKEN = (None, "thread_broadcast", "me_message", "file_share", "bot_message")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]*+)(?:\|([^<>]*+))?>")


def recognises(source: Source) -> bool:
    marks = (r'"type":\s*"message"', r'"ts":\s*"\d+\.\d+"')
    is_json = source.head.lstrip()[:1] in ("[", "{")
    return is_json and not source.options.columns and all(re.search(m, source.head) for m in marks)


def read(source: Source) -> Iterator[list[Record]]:
    messages = [item for item in json_document.items(source) if isinstance(item, dict)]
    names = {str(m.get("user")): name for m in messages if (name := _profile_name(m))}

    def spelled(reference: re.Match[str]) -> str:
        kind, target, label = reference.groups()
        return kind.replace("!", "@") + str(label or names.get(target, target)).removeprefix("@")

    timed = []
    for message in messages:
        raw, stamp = str(message.get("text") or ""), str(message.get("ts"))
        text = tidy(html.unescape(_REFERENCE.sub(spelled, raw)))
        if (
            not text
            or message.get("subtype") not in _SPOKEN
            or not re.fullmatch(r"\d+(\.\d+)?", stamp)
        ):
            source.leave_out(None, raw, "a notice, or no text")
            continue
        user = str(message.get("user") or message.get("username") or "")
        kept = {field: message[field] for field in ("ts", "thread_ts", "label") if field in message}
        timed.append(
            (float(stamp), float(stamp), {"speaker": names.get(user, user), "text": text} | kept)
        )
    yield split_at_gaps(sorted(timed, key=lambda item: item[0]), source, CHAT_GAP)


def _profile_name(message: Record) -> Any:
    profile = message.get("user_profile")
    fields = ("real_name", "display_name", "name")
    name = next(filter(None, map(profile.get, fields)), None) if isinstance(profile, dict) else None
    return name and str(name)
