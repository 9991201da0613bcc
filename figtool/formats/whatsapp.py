"""WhatsApp's exported chats, from Android or iOS."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import pairwise

from figtool.formats.source import Source
from figtool.formats.speech import tidy
from figtool.formats.timeline import CHAT_GAP, split_at_gaps
from figtool.jsonl import Record

EXTENSIONS = ()
_DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})\.?"
_HALF = r"(?i:[ap]\.?\s?m\.?)|午前|午後"
_TIME = (
    rf"(?:(?P<early>{_HALF})\s?)?(?P<time>\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?)(?:\s?(?P<late>{_HALF}))?"
)
_STARTS = [
    re.compile(rf"\u200e?(?P<ios>\[)?(?P<stamp>{stamp})(?(ios)\]:? | [-–] )")
    for stamp in (rf"{_DATE},?\s{_TIME}", rf"{_TIME},\s{_DATE}")
]
_SENDER = re.compile(r'([^:"“„«]{1,60}):(?: |$)')
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# iOS marks its notices and attachments with U+200E; Android has only their wording.
_NO_WORDS = re.compile(
    r"\u200e.*|<[^<>\d]{5,40}>|null|(?:This message was|You) deleted(?: this message)?\.?"
    r"|Missed (?:voice|video) call|\S+\.\w{2,4} \([^()]+\)"
)
_EDITED = re.compile(r"\u200e<[^<>]{1,60}>|<This message was edited>")


def recognises(source: Source) -> bool:
    starts = [(line, _start(line)) for line in source.head_lines[:20]]
    sent = (_SENDER.match(line, start.end()) for line, start in starts if start)
    return bool(starts and starts[0][1]) and any(sent)


def read(source: Source) -> Iterator[list[Record]]:
    messages: list[tuple[int, re.Match[str], list[str]]] = []
    for number, line in enumerate(source.text().split("\n"), 1):
        if start := _start(line):
            messages.append((number, start, [line[start.end() :]]))
        elif messages:
            messages[-1][2].append(line)
        elif line.strip():
            source.leave_out(number, line, "before the first message")
    days = _days([start["date"] for _, start, _ in messages], source)
    timed = []
    for number, start, (first, *rest) in messages:
        sender = _SENDER.match(first)
        words = _EDITED.sub("", first[sender.end() :]).strip() if sender else ""
        text = tidy(_MARKS.sub("", " ".join(["" if _NO_WORDS.fullmatch(words) else words, *rest])))
        if not sender or not text:
            source.leave_out(number, first, "a notice, or no text")
            continue
        name = tidy(_MARKS.sub("", sender[1])).removeprefix("~ ")
        moment = days[start["date"]] * 86400 + _seconds(start)
        timed.append(
            (moment, moment, {"speaker": name, "text": text, "time": tidy(start["stamp"])})
        )
    yield split_at_gaps(timed, source, CHAT_GAP)


def _start(line: str) -> re.Match[str] | None:
    return _STARTS[0].match(line) or _STARTS[1].match(line)


def _seconds(start: re.Match[str]) -> int:
    hours, minutes, seconds = map(int, [*re.split("[:.]", start["time"]), "0"][:3])
    if half := start["early"] or start["late"]:
        hours = hours % 12 + 12 * (half[0] in "pP" or half == "午後")
    return hours * 3600 + minutes * 60 + seconds


def _days(dates: list[str], source: Source) -> dict[str, int]:
    """Day numbers, by the order of day, month and year under which time runs most smoothly."""
    parts = {written: list(map(int, re.findall(r"\d+", written))) for written in dates}
    readings = []
    for year, month, day in ((2, 1, 0), (2, 0, 1), (0, 1, 2)):
        with suppress(ValueError):
            readings.append(
                {
                    w: date(2000 + p[year] % 100, p[month], p[day]).toordinal()
                    for w, p in parts.items()
                }
            )
    if not readings:
        raise source.error("the dates follow no one order of day, month and year; split the file")
    return min(readings, key=lambda days: sum(abs(b - a) for a, b in pairwise(days.values())))
