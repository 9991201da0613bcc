"""Which format an input has: by its extension, and then by its content."""

import os

from figtool.formats import FORMATS
from figtool.formats.source import Source


def format_of(source: Source) -> str:
    if source.options.format:
        return source.options.format
    extension = os.path.splitext(source.name.lower().removesuffix(".gz"))[1]
    claimants = [name for name in FORMATS if extension in FORMATS[name].EXTENSIONS]
    found = (name for name in claimants or FORMATS if FORMATS[name].recognises(source))
    return next(found, None) or claimants[-1]
