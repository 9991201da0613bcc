"""Timed utterances as scenes: a long silence starts the next."""

from collections.abc import Iterable

from figtool.formats.source import Source
from figtool.jsonl import Record

SUBTITLE_GAP = 20.0  # seconds
CHAT_GAP = 2 * 3600.0


def split_at_gaps(
    timed: Iterable[tuple[float, float, Record]], source: Source, usual_gap: float
) -> list[Record]:
    """From each utterance's start and end in seconds."""
    gap = usual_gap if source.options.gap is None else source.options.gap
    scenes: list[Record] = []
    silent_since = float("-inf")
    for start, end, utterance in timed:
        if start - silent_since > gap:
            scenes.append({"utterances": []})
        scenes[-1]["utterances"].append(utterance)
        silent_since = max(silent_since, end)
    return scenes
