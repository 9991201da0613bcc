"""A small number for any word, looked up by its hash: quicker to load and use than a lexicon."""

import os
import zlib
from functools import cache

import numpy as np

from figtool.arrays import Array

FOLDER = os.path.join(os.path.dirname(__file__), "tables")
BUCKET_BITS = 18


def buckets_of(hashes: Array) -> Array:
    buckets: Array = hashes * np.uint32(0x9E3779B1) >> (32 - BUCKET_BITS)
    return buckets


def look_up(table: str, hashes: Array) -> Array:
    return _table(table).take(buckets_of(hashes))


@cache
def _table(name: str) -> Array:
    with open(os.path.join(FOLDER, f"{name}.zlib"), "rb") as stream:
        return np.frombuffer(zlib.decompress(stream.read()), np.int8)
