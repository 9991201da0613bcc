"""SubStation Alpha subtitles, ASS and SSA."""

import re
import warnings
from collections.abc import Iterator

from figtool.formats import cues
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".ass", ".ssa")


def recognises(source: Source) -> bool:
    return "".join(source.head_lines[:1]).lower() in ("[script info]", "[events]")


def read(source: Source) -> Iterator[list[Record]]:
    text = source.text()
    yield read_events(text, "ssa" if re.search(r"(?i)\[V4 Styles", text) else "ass", source)


def read_events(text: str, format_name: str, source: Source) -> list[Record]:
    import pysubs2

    try:
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string(text, format_name)
    except (pysubs2.Pysubs2Error, ValueError, IndexError) as error:
        raise source.error(f"the subtitles cannot be read ({error}); see --format") from None
    found = []
    for event in events:
        if event.is_comment or ("\\p" in event.text and event.is_drawing):
            source.leave_out(None, event.text, "a comment or a drawing")
        else:
            lines = [(event.name.strip() or None, line) for line in event.plaintext.split("\n")]
            found.append(cues.Cue(event.start / 1000, event.end / 1000, lines))
    return cues.scenes(found, source)
