"""Subtitle cues as utterances, for every subtitle format."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from figtool.formats import speech
from figtool.formats.source import Source
from figtool.formats.timeline import SUBTITLE_GAP, split_at_gaps
from figtool.jsonl import Record

_DASH = re.compile(r"(?:[-–—‐](?![-\d])|>>+)\s*")
_SECOND_DASH = re.compile(r"(?<=[.!?…]) (?=[-–—] ?\w)")
Line = tuple[str | None, str]  # the speaker, if the format names one, and the words


class Cue(NamedTuple):
    start: float
    end: float
    lines: list[Line]


def scenes(cues: list[Cue], source: Source, rolling: bool = False) -> list[Record]:
    tidied = (
        cue._replace(
            lines=[(who, words) for who, line in cue.lines if (words := speech.tidy(line))]
        )
        for cue in sorted(cues, key=lambda cue: cue.start)
    )
    cues = [cue for cue in tidied if cue.lines]
    if rolling or _is_rolling(cues):
        cues = list(_without_repeats(cues))
    names = _speakers(cues)
    timed, directions = [], list[str]()
    for cue in cues:
        for speaker, text in _turns(cue, names):
            found = speech.utterance(
                speaker, text, directions=directions, start=cue.start, end=cue.end
            )
            if found["text"] or speaker:
                timed.append((cue.start, cue.end, found))
                directions = []
            else:  # a sound, such as [door slams]
                directions += found.get("actions", [])
    for text in directions:
        source.leave_out(None, text, "after the last turn")
    return split_at_gaps(timed, source, SUBTITLE_GAP)


def _is_rolling(cues: list[Cue]) -> bool:
    """Whether most cues of several lines open with the line that closed the one before."""
    pairs = zip(cues, cues[1:], strict=False)
    carried = [a.lines[-1] in b.lines[:-1] for a, b in pairs if len(b.lines) > 1]
    return sum(carried) > max(len(carried) / 2, 1)


def _without_repeats(cues: list[Cue]) -> Iterator[Cue]:
    shown: list[Line] = []
    for cue in cues:
        sizes = range(min(len(shown), len(cue.lines), 4), 0, -1)
        repeated = next((n for n in sizes if shown[-n:] == cue.lines[:n]), 0)
        shown = cue.lines
        if repeated < len(cue.lines):
            yield cue._replace(lines=cue.lines[repeated:])


def _undashed(line: str) -> str:
    return line[dash.end() :] if (dash := _DASH.match(line)) else line


def _speakers(cues: list[Cue]) -> set[str]:
    """Of what stands before a colon: everything if most cues have it, else the plain names."""
    turns = (
        speech.split_turn(_undashed(line)) for cue in cues for who, line in cue.lines if not who
    )
    counts = Counter(turn[0] for turn in turns if turn)
    is_usual = counts.total() >= 0.8 * len(cues)
    return {
        name
        for name, count in counts.items()
        if (speech.is_plainly_a_name(name) and (name.isupper() or count > 1 or is_usual))
        or (is_usual and count > 1)
    }


def _turns(cue: Cue, names: set[str]) -> Iterator[Line]:
    turns: list[tuple[str | None, list[str]]] = []
    for voice, line in cue.lines:
        for part in _SECOND_DASH.split(line) if _DASH.match(line) else [line]:
            speaker, words = voice, _undashed(part)
            is_new = not turns or words != part or voice not in (None, turns[-1][0])
            if not voice and (turn := speech.split_turn(words)) and turn[0] in names:
                (speaker, words), is_new = turn, True
            if is_new:
                turns.append((speaker, []))
            turns[-1][1].append(words)
    return ((speaker, " ".join(words)) for speaker, words in turns)
