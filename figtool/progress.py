"""How the library tells of its work without printing: the command line installs a listener."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[float], None]
READING = "Reading"  # the one task that is counted in bytes


class Listener:
    """Hears nothing; this is what Python callers and worker processes have."""

    def note(self, message: str) -> None:
        pass

    def task(self, title: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)


listener = Listener()
_notes: ContextVar[Callable[[str], None]] = ContextVar("notes")


def note(message: str) -> None:
    _notes.get(listener.note)(message)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """Holds notes back, for work that reports from another process or machine."""
    notes: list[str] = []
    token = _notes.set(notes.append)
    try:
        yield notes
    finally:
        _notes.reset(token)


def track(steps: Iterable[T], title: str, total: float | None) -> Iterator[T]:
    with listener.task(title, total) as advance:
        for step in steps:
            yield step
            advance(1)
