"""SubRip subtitles."""

import html
import re
from collections.abc import Iterator

from figtool.formats.ass import read_events
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".srt",)
_TIMING = re.compile(r"\d+:\d+:\d+[,.]\d+ *--> *\d")
# pysubs2 would take a timing without milliseconds for words, and words with two times for a timing.
_WHOLE_SECONDS = re.compile(r"(?m)^(\d+:\d+:\d+) *--> *(\d+:\d+:\d+) *$")
_SPOKEN_TIME = re.compile(r"(?m)^(?!.*->).*\d:\d.*")


def recognises(source: Source) -> bool:
    return any(map(_TIMING.match, source.head_lines[:3]))


def read(source: Source) -> Iterator[list[Record]]:
    text = _WHOLE_SECONDS.sub(r"\1,000 --> \2,000", source.text())
    text = _SPOKEN_TIME.sub(lambda line: line[0].replace(":", ":{}"), text)  # an empty style tag
    first = _TIMING.search(text)
    if preamble := text[: first.start() if first else 0].strip("0123456789 \n\t"):
        source.leave_out(1, preamble, "before the first cue")
    scenes = read_events(text, "srt", source)
    for scene in scenes if "&" in text else ():
        for utterance in scene["utterances"]:
            utterance["text"] = re.sub(r"&#?\w+;", lambda e: html.unescape(e[0]), utterance["text"])
    yield scenes
