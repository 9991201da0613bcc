"""Files and pipes: input as chunks of whole lines, output that is complete or absent."""

import fcntl
import io
import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, NamedTuple, cast

from figtool.errors import FigtoolError

CHUNK_BYTES = 384 << 10  # enough to spread the cost of each NumPy call, and still near the cache
MAX_RECORD_BYTES = 64 << 20
_GZIP_FIRST_BYTE = b"\x1f"  # never starts text, and a slow pipe may not have sent a second


class Chunk(NamedTuple):
    source: str
    first_line: int
    data: bytes


def source_name(path: str) -> str:
    return "stdin" if path == "-" else path


def widen_pipe(descriptor: int) -> None:
    """Makes room for whole chunks, if this is a pipe and the system allows."""
    with suppress(AttributeError, OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)


@contextmanager
def open_input(path: str) -> Iterator[io.BufferedIOBase]:
    """A file, or standard input for `-`, unpacked if it is gzip."""
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
        widen_pipe(stream.fileno())
        if not (start := stream.peek(1)).startswith(_GZIP_FIRST_BYTE):
            yield stream if start else io.BytesIO()  # a terminal signals its end only once
            return
        import gzip

        try:
            yield gzip.GzipFile(fileobj=stream)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FigtoolError(
                f"{source_name(path)}: the gzip data is truncated or damaged ({error}); "
                "fetch the file again"
            ) from None


def read_chunks(path: str, size: int = CHUNK_BYTES) -> Iterator[Chunk]:
    """The whole lines that have arrived, never waiting for more."""
    source, line = source_name(path), 1
    unfinished = bytearray()
    with open_input(path) as stream:
        for data in _blocks(stream, size, is_file=path != "-" and os.path.isfile(path)):
            if len(unfinished) + data.find(b"\n") % (len(data) + 1) > MAX_RECORD_BYTES:
                raise FigtoolError(
                    f"{source}:{line}: the line is longer than {MAX_RECORD_BYTES >> 20} MB; "
                    "give one record a line"
                )
            end = data.rfind(b"\n") + 1
            if end:
                yield Chunk(source, line, b"".join((unfinished, memoryview(data)[:end])))
                line += len(io.BytesIO(data).readlines()) - (end < len(data))  # faster than count
                unfinished.clear()
            unfinished += data[end:]
    if unfinished:
        yield Chunk(source, line, bytes(unfinished))


def _blocks(stream: io.BufferedIOBase, size: int, is_file: bool) -> Iterator[bytes]:
    """gzip gives a little at a time, so a file's parts are gathered; a pipe's cannot wait."""
    data = b""
    try:
        while part := stream.read1(size - len(data)):
            data += part
            if not is_file or len(data) == size:
                yield data
                data = b""
    except (EOFError, zlib.error, OSError):
        yield data  # what came before the damage
        raise
    yield data


@contextmanager
def open_output(path: str | None, compress: bool | None = None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`. Gzip if `compress`, which a `.gz` name implies."""
    if compress is None:
        compress = path is not None and path.endswith(".gz")
    with ExitStack() as stack:
        stream: Any
        if path in (None, "-", "/dev/stdout"):
            stream = stack.enter_context(open(1, "wb", closefd=False))
        else:
            stream = stack.enter_context(open(stack.enter_context(replacing(path)), "wb"))
        if compress:
            import gzip

            stream = stack.enter_context(gzip.GzipFile("", "wb", 1, stream, mtime=0))
        yield cast(IO[bytes], stream)


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """A temporary name that becomes `path` on success. Devices and FIFOs are written in place."""
    if os.path.exists(path) and not os.path.isfile(path):
        yield path
        return
    target = os.path.realpath(path)
    temporary = f"{_temporary_prefix(target)}{os.urandom(4).hex()}.tmp"
    try:
        with open(temporary, "xb") as created:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            yield temporary
            os.fsync(created.fileno())
        os.replace(temporary, target)
    except OSError as error:
        if error.filename == temporary:
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _temporary_prefix(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".figtool-{zlib.crc32(os.fsencode(name)):08x}-")


def remove_leftovers(paths: Iterable[str]) -> None:
    """Removes the temporary files of killed processes that were writing these paths."""
    prefixes = {_temporary_prefix(os.path.realpath(path)) for path in paths}
    for folder in set(map(os.path.dirname, prefixes)):
        with suppress(OSError):
            for entry in os.scandir(folder):
                if entry.path[: entry.path.rfind("-") + 1] in prefixes:
                    os.unlink(entry.path)


def is_gzip(path: str) -> bool:
    with open(path, "rb") as stream:
        return stream.read(1) == _GZIP_FIRST_BYTE
