"""What a format's module provides."""

from collections.abc import Iterator
from typing import Protocol

from figtool.formats.source import Source
from figtool.jsonl import Record


class Format(Protocol):
    """It also has `HAS_COLUMNS = True` if `--text` and the like apply to it."""

    EXTENSIONS: tuple[str, ...]  # of the formats that claim one, the last is the default

    def recognises(self, source: Source) -> bool:
        """Whether `source.head` looks like this format."""

    def read(self, source: Source) -> Iterator[list[Record]]:
        """The records, in batches of what has arrived. All else goes to `source.leave_out`."""
