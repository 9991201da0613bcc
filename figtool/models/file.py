"""The model file: a pickle of plain data, then a checksum. Loading one can never run code."""

import io
import math
import pickle
import pickletools
import zlib
from typing import Any

import numpy as np

from figtool.errors import FigtoolError

FORMAT = 1
MAX_BYTES = 2 << 30  # of the file, and of its arrays once unpacked
_SEAL = b"\nfigtool crc32 "
_TRAILER_BYTES = len(_SEAL) + 8
_ARRAY = "__array__"
# No opcode here names a class or function, or refers to another object.
_PLAIN_OPCODES = frozenset(
    "PROTO FRAME STOP MARK NONE NEWTRUE NEWFALSE BININT BININT1 BININT2 LONG1 BINFLOAT "
    "SHORT_BINUNICODE BINUNICODE SHORT_BINBYTES BINBYTES EMPTY_LIST APPEND APPENDS "
    "EMPTY_DICT SETITEM SETITEMS".split()
)


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"it names {module}.{name}")


def encode(contents: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=4)
    pickler.fast = True  # no memo, so equal data gives equal bytes
    pickler.dump({"format": FORMAT} | _pack(contents))
    return seal(buffer.getvalue())


def seal(body: bytes) -> bytes:
    return body + _SEAL + b"%08x" % zlib.crc32(body)


def read(path: str) -> dict[str, Any]:
    with open(path, "rb") as stream:
        data = stream.read(2)
        if data == b"\x80\x04":
            data += stream.read(MAX_BYTES)
    return decode(data, path)


def decode(data: bytes, name: str) -> dict[str, Any]:
    body = data[:-_TRAILER_BYTES]
    if seal(body) != data:
        ours = b"format" in data[:32]
        fault = "is truncated or damaged" if ours else "is not a figtool model"
        raise FigtoolError(f"{name}: the file {fault}; copy it again, or make one with `train`")
    try:
        for opcode, _, _ in pickletools.genops(body):
            if opcode.name not in _PLAIN_OPCODES:
                raise ValueError(f"it holds more than plain data: {opcode.name}")
        packed = _PlainUnpickler(io.BytesIO(body)).load()
        if (version := packed.pop("format")) > FORMAT:
            raise FigtoolError(
                f"{name}: the model has format {version}, newer than this figtool's {FORMAT}; "
                "upgrade figtool"
            )
        contents: dict[str, Any] = _unpack(packed, [MAX_BYTES])
    except FigtoolError:
        raise
    except Exception as error:  # a crafted pickle can fail in any way
        raise FigtoolError(f"{name}: the file is not a figtool model ({error})") from None
    return contents


def _pack(value: Any) -> Any:
    if isinstance(value, dict):
        return {_pack(key): _pack(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_pack(item) for item in value]
    if isinstance(value, np.ndarray):
        dtype = value.dtype.newbyteorder("<")
        data = zlib.compress(value.astype(dtype).tobytes(), 1)
        return {_ARRAY: dtype.str, "shape": list(value.shape), "zlib": data}
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any, room: list[int]) -> Any:
    if isinstance(value, list):
        return [_unpack(item, room) for item in value]
    if not isinstance(value, dict):
        return value
    if _ARRAY not in value:
        return {key: _unpack(item, room) for key, item in value.items()}
    dtype = np.dtype(value[_ARRAY])
    size = math.prod(map(int, value["shape"])) * dtype.itemsize
    room[0] -= abs(size)
    if dtype.kind not in "biuf" or size < 0:
        raise ValueError("it holds an array that is not of numbers")
    if room[0] < 0:
        raise ValueError(f"it claims arrays of over {MAX_BYTES >> 30} GB")
    data = zlib.decompressobj().decompress(value["zlib"], size + 1)
    return np.frombuffer(data, dtype).reshape(value["shape"])
