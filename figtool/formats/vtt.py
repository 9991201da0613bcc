"""WebVTT captions, as Zoom, Teams and YouTube write them."""

import html
import re
from collections.abc import Iterator

from figtool.formats import cues
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".vtt",)
_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ++([^<>]*+)>")
_TAG = re.compile(r"<rt>[^<]*+|</?[a-zA-Z][^<>]*+>|<\d[\d:.]++>")
_WORD_TIMING = re.compile(r"<\d[\d:.]+><c>")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("WEBVTT")


def read(source: Source) -> Iterator[list[Record]]:
    """Read here, since webvtt-py drops in silence a cue whose timing it dislikes."""
    text = source.text()
    found: list[cues.Cue] = []
    number = 1
    for block in text.split("\n\n"):
        lines = block.split("\n")
        timings = [(place, t) for place, line in enumerate(lines) if (t := _TIMING.match(line))]
        for (place, timing), end in zip(
            timings, [*(p for p, _ in timings[1:]), None], strict=False
        ):
            times = timing.groups("0")
            said = list(_lines(lines[place + 1 : end], is_cut=end is not None))
            found.append(cues.Cue(_seconds(*times[:4]), _seconds(*times[4:]), said))
        if not timings and block.strip() and not re.match(r"\s*(WEBVTT|STYLE|REGION)\b", block):
            if found and "-->" not in block and not block.lstrip().startswith("NOTE"):
                found[-1].lines.extend(_lines(lines, is_cut=False))  # after a stray empty line
            else:
                source.leave_out(number, block, "a note, or not a cue")
        number += len(lines) + 1
    yield cues.scenes(found, source, rolling=_WORD_TIMING.search(source.head) is not None)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return round(int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}"), 3)


def _lines(lines: list[str], is_cut: bool) -> Iterator[cues.Line]:
    if is_cut and lines and lines[-1].strip().isdecimal():  # the next cue's number
        lines = lines[:-1]
    speaker = None
    for line in lines:
        for place, part in enumerate(_VOICE.split(line)):
            if place % 2:
                speaker = html.unescape(part).strip() or None
            else:
                yield speaker, html.unescape(_TAG.sub("", part))
