"""One input as text, with an account of whatever does not become a record."""

import codecs
import io
import re
import select
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import webencodings

from figtool import progress
from figtool.errors import FigtoolError, UsageError
from figtool.streams import MAX_RECORD_BYTES

HEAD_BYTES = 1 << 16
MAX_DOCUMENT_BYTES = 256 << 20  # for the formats that are read whole
PATIENCE = 0.5  # seconds that a slow pipe gets to show its format


@dataclass(frozen=True)
class Options:
    """The flags of `figtool parse`. A column is a name or a number from 1."""

    format: str | None = None
    encoding: str = "utf-8"
    text: str | None = None
    label: str | None = None
    speaker: str | None = None
    scene: str | None = None
    header: bool | None = None
    sheet: str | None = None
    gap: float | None = None

    @property
    def columns(self) -> dict[str, str]:
        """The columns that the user named, by role."""
        roles = ("text", "label", "speaker", "scene")
        return {role: str(name) for role in roles if (name := getattr(self, role)) is not None}

    @property
    def codec(self) -> codecs.CodecInfo:
        try:
            "".encode(self.encoding)  # refuses codecs such as base64 too
        except LookupError:
            raise UsageError(
                f"no encoding is called {self.encoding!r}; try utf-8, cp1252, latin-1 or cp932"
            ) from None
        return codecs.lookup(self.encoding)


@dataclass
class Source:
    name: str
    stream: io.BufferedIOBase
    options: Options
    on_fault: Callable[[str, bytes], None] | None = None  # if None, a bad record ends the run
    verbose: bool = False
    advance: progress.Advance = lambda amount: None
    left_out: int = 0
    faults: int = 0
    is_slow: bool = False

    @cached_property
    def start(self) -> bytes:
        """The first bytes: enough to tell the format, or what a slow pipe has sent."""
        data = part = self.stream.read1(HEAD_BYTES)
        deadline = time.monotonic() + PATIENCE
        while part and len(data) < HEAD_BYTES:
            if isinstance(self.stream, io.BufferedReader) and b"\n" in data:
                wait = max(deadline - time.monotonic(), 0)
                if not select.select([self.stream], [], [], wait)[0]:
                    self.is_slow = True
                    break
            data += (part := self.stream.read1(HEAD_BYTES - len(data)))
        self._ended = not part
        return data

    @cached_property
    def head(self) -> str:
        """The start as text, without a last line that is cut short."""
        text = _with_line_feeds(next(self._decode(iter([self.start]), "replace"), ""))
        return text if self._ended else text[: text.rfind("\n") + 1] or text

    @cached_property
    def head_lines(self) -> list[str]:
        """The first lines that hold something, trimmed."""
        return list(filter(None, map(str.strip, self.head.split("\n", 400)[:400])))

    def raw_blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, as they arrive, each with its first line's number.

        A lone CR is still there, and so are the bytes that `is_text` refuses.
        """
        number, length = 1, 0
        unfinished: list[str] = []
        for text in self._texts():
            end = max(text.rfind("\n"), text.rfind("\r")) + 1
            if length + (text.find("\n") % (end + 1) if end else len(text)) > MAX_RECORD_BYTES:
                limit = f"{MAX_RECORD_BYTES >> 20} MB"
                raise self.error(f"the line is longer than {limit}; give one record a line", number)
            if end:
                block = "".join((*unfinished, text[:end]))
                yield number, block
                number += count_lines(block)
                unfinished, length = [], 0
            unfinished.append(text[end:])
            length += len(text) - end
        if length:
            yield number, "".join((*unfinished, "\n"))

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Runs of sound lines, as they arrive, each with its first line's number."""
        for number, block in self.raw_blocks():
            lines = _with_line_feeds(block).split("\n")[:-1]
            if is_decoded(block):
                yield number, lines
            else:
                for place, line in enumerate(lines, number):
                    if self.is_text(place, line):
                        yield place, [line]

    def text(self) -> str:
        """The whole input."""
        if self.is_slow:
            progress.note(
                f"{self.name}: this format is read to its end first; "
                "--format lines answers each line as it comes"
            )
        text = _with_line_feeds("".join(self._texts(MAX_DOCUMENT_BYTES)))
        if is_decoded(text):
            return text
        lines = enumerate(split_lines(text), 1)
        return "\n".join(line if self.is_text(number, line) else "" for number, line in lines)

    def data(self) -> bytes:
        """The whole input, for a format that is not text."""
        return b"".join(self._chunks(MAX_DOCUMENT_BYTES))

    def is_text(self, line: int, text: str) -> bool:
        """If it is not, that is a fault."""
        if decoded := is_decoded(text):
            return decoded
        nul = "there is a NUL character; remove it, or if " * ("\0" in text)
        self.fault(line, nul + self._wrong_encoding, text)
        return False

    def leave_out(self, line: int | None, text: str, why: str) -> None:
        self.left_out += 1
        if self.verbose:
            progress.note(f"{self._place(line)}: left out ({why}): {' '.join(text.split())}")

    def fault(self, line: int | None, message: str, text: str) -> None:
        """A bad record, which ends the run unless those are being skipped."""
        error = self.error(message, line)
        if self.on_fault is None:
            raise error
        self.faults += 1
        self.on_fault(str(error), text.removesuffix("\n").encode(errors="surrogateescape"))

    def refuse_columns(self) -> None:
        """For the formats that have none, where the flags would otherwise do nothing."""
        for role in self.options.columns:
            raise self.error(f"--{role} names a column, and this is not a table; see --format")

    def error(self, message: str, line: int | None = None) -> FigtoolError:
        return FigtoolError(f"{self._place(line)}: {message}")

    def _place(self, line: int | None) -> str:
        return f"{self.name}:{line}" if line else self.name

    @property
    def _wrong_encoding(self) -> str:
        return (
            f"this is not {self.options.encoding} text; name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16-le"
        )

    def _chunks(self, limit: int | None) -> Iterator[bytes]:
        start, total = self.start, 0
        rest = () if self._ended else iter(lambda: self.stream.read1(HEAD_BYTES), b"")
        for chunk in chain([start], rest):
            total += len(chunk)
            if limit and total > limit:
                raise self.error(
                    f"this format is read whole, and the input is over {limit >> 20} MB "
                    "unpacked; split it, or save it as CSV or JSONL"
                )
            self.advance(len(chunk))
            yield chunk

    def _texts(self, limit: int | None = None) -> Iterator[str]:
        if "\0" in self.head_lines[0] if self.head_lines else False:
            raise self.error(
                "this is not a text file; save it as text, "
                "or if it is UTF-16 give --encoding utf-16-le"
            )
        # The newline decoder only sees to it that CR and LF are not parted.
        newlines = io.IncrementalNewlineDecoder(None, translate=False)
        # Bad bytes are marked rather than refused here, so that the error can name their line.
        for text in self._decode(self._chunks(limit), "surrogateescape"):
            text = newlines.decode(text)
            if newlines.newlines == "\r\n":  # and nothing else, so a faster search will do
                yield text.replace("\r", "")
            else:
                yield text.replace("\r\n", "\n") if "\r" in text else text
        yield newlines.decode("", final=True)

    def _decode(self, chunks: Iterator[bytes], errors: str) -> Iterator[str]:
        encoding = webencodings.Encoding(self.options.encoding, self.options.codec)
        try:
            yield from webencodings.iter_decode(chunks, encoding, errors)[0]
        except UnicodeError:
            raise self.error(self._wrong_encoding) from None


def is_decoded(text: str) -> bool:
    try:
        return "\0" not in text and (text.isascii() or bool(text.encode()))
    except UnicodeEncodeError:
        return False


def count_lines(block: str) -> int:
    return block.count("\n") + (block.count("\r") if "\r" in block else 0)


def split_lines(text: str) -> Iterator[str]:
    """One at a time, and at line feeds only."""
    return (line[0] for line in re.finditer("(?m)^.*", text))


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
