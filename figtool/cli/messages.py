"""Notes and progress on standard error."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from figtool import progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CLEAR_LINE = "\r\x1b[K"
quiet = False


def visible(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    start = _CLEAR_LINE if TerminalListener.drawn else ""
    print(f"{start}figtool: {visible(message)}", file=sys.stderr, flush=True)


class TerminalListener(progress.Listener):
    """Draws progress without a thread, since the process may fork at any step."""

    drawn = False

    def note(self, message: str) -> None:
        if not quiet:
            say(message)

    @contextmanager
    def task(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        shown = not quiet and sys.stderr.isatty()
        started = time.monotonic()
        done, next_draw = 0.0, started + 1

        def advance(amount: float) -> None:
            nonlocal done, next_draw
            done += amount
            if shown and done and (now := time.monotonic()) >= next_draw:
                next_draw = now + 0.2
                _draw(progress_line(title, done, total, now - started))

        try:
            yield advance
        finally:
            if TerminalListener.drawn:
                _draw("")


def _draw(line: str) -> None:
    # The cursor goes back to the margin, so that data on the same terminal covers the line.
    print(f"{_CLEAR_LINE}{line}\r", end="", file=sys.stderr, flush=True)
    TerminalListener.drawn = bool(line)


def progress_line(title: str, done: float, total: float | None, seconds: float) -> str:
    unit, size = (" MB", 1e6) if title == progress.READING else ("", 1)
    rate = f"{done / size / seconds:.3g}{unit}/s"
    if not total:
        return f"{title} {done / size:,.0f}{unit}, {rate}"
    left = timedelta(seconds=round(seconds * max(total - done, 0) / done))
    return f"{title} {done / size:,.0f}/{total / size:,.0f}{unit}, {rate}, {left} left"
