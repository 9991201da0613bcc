"""Which format an input has: by its extension, and then by its content."""

import os

from figtool.formats import FORMATS
from figtool.formats.source import Source

_UNREADABLE = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"PAR1\x15": "Parquet",
    b"\xfd7zXZ": "packed by xz",
    b"\x28\xb5\x2f\xfd": "packed by zstd",
    b"BZh91AY": "packed by bzip2",
}


def format_of(source: Source) -> str:
    for signature, kind in _UNREADABLE.items():
        if source.start.startswith(signature):
            raise source.error(f"this is {kind}, not a text file; save it as text, CSV or XLSX")
    if source.options.format:
        return source.options.format
    extension = os.path.splitext(source.name.lower().removesuffix(".gz"))[1]
    claimants = [name for name in FORMATS if extension in FORMATS[name].EXTENSIONS]
    found = (name for name in claimants or FORMATS if FORMATS[name].recognises(source))
    return next(found, None) or claimants[-1]
