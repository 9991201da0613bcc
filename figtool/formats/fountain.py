"""Fountain screenplays: the same elements, told apart by blank lines and a little markup."""

import re
from collections.abc import Iterator

from figtool.formats import screenplay
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".fountain", ".spmd")
_EMPHASIS = re.compile(r"(?<![\\\w*])(\*{1,3}|_)(?=\S)([^*_\n]{1,300}+)(?<![\s\\])\1(?!\w)")
_OUTLINE = re.compile(r"#+ .*|=.*")
_GONE = "\0"  # no text holds one


def recognises(source: Source) -> bool:
    return screenplay.looks_like_one(source.head.split("\n", 400)[:400])


def read(source: Source) -> Iterator[list[Record]]:
    text = _without(_without(source.text(), "/*", "*/", source), "[[", "]]", source)
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        kept = line.replace(_GONE, "")
        if _OUTLINE.fullmatch(kept) and not (lines and lines[-1].strip()):
            source.leave_out(number, kept, "a section or a synopsis")
            kept = ""
        elif _GONE in line and not kept.strip():
            kept = "  "  # does not end a speech
        for _ in range(2):  # underline around italics
            kept = _EMPHASIS.sub(r"\2", kept)
        lines.append(kept if kept == "  " else re.sub(r"\\([*_])|^~", r"\1", kept.strip()))
    yield screenplay.scenes(lines, source)


def _without(text: str, opener: str, closer: str, source: Source) -> str:
    """Takes out notes or the boneyard, but not their line breaks."""
    parts, done, line = [], 0, 1
    while (start := text.find(opener, done)) >= 0 and (end := text.find(closer, start + 2)) >= 0:
        line += text.count("\n", done, start)
        source.leave_out(line, text[start : end + 2], "a note or the boneyard")
        breaks = text.count("\n", start, end)
        parts += [text[done:start], "\n".join([_GONE] * (breaks + 1))]
        done, line = end + 2, line + breaks
    return "".join([*parts, text[done:]])
