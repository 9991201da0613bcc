"""The open English lexicons that ship with figtool. `data/NOTICE.md` credits their makers.

Words are in lower case. Each table is read once; do not change it.
"""

import gzip
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from figtool.language import resources

DATA = Path(__file__).with_name("data")


def table(name: str) -> dict[str, Any]:
    content = orjson.loads(gzip.decompress((DATA / f"{name}.json.gz").read_bytes()))
    return content["entries"]  # type: ignore[no-any-return]


@cache
def vader() -> dict[str, float]:
    """Words and emoticons, from -4 to 4."""
    return table("vader")


@cache
def opinion() -> dict[str, int]:
    """Hu and Liu's opinion words, as 1 or -1."""
    return table("opinion")


@cache
def polarities() -> dict[str, int]:
    """1 or -1: Hu and Liu's word, or else the sign of VADER's."""
    return {word: 1 if score > 0 else -1 for word, score in vader().items()} | opinion()


@cache
def empath() -> dict[str, list[str]]:
    """Each word's topics and emotions, among Empath's 194."""
    return table("empath")


@cache
def emotions() -> dict[str, list[str]]:
    """Each word's emotions among Ekman's six, derived from WordNet and SentiWordNet."""
    return table("emotions")


def _by_word(bands: dict[str, list[str]]) -> dict[str, float]:
    zipfs: dict[str, float] = {}
    for zipf, words in bands.items():
        zipfs.update(dict.fromkeys(words, float(zipf)))
    return zipfs


@cache
def frequencies() -> dict[str, float]:
    """wordfreq's Zipf values: log10 of uses in a billion words, from 2 (rare) to 7.7 (`the`)."""
    return _by_word(table("wordfreq"))


@cache
def spoken_frequencies() -> dict[str, float]:
    """Zipf values in film subtitles."""
    return _by_word(table("subtitles"))


class Senses(NamedTuple):
    """What WordNet and SentiWordNet have on a lemma in one part of speech."""

    synsets: int
    intensity: float  # positive plus negative score, from 0 to 1, with sense n weighted 1/n
    synonyms: list[str]


@cache
def _wordnet() -> dict[str, str]:
    return table("wordnet")  # as strings, which load several times faster than lists


def senses(lemma: str, part: str) -> Senses:
    """`part` is n, v, a or r, as in WordNet."""
    synsets, intensity, *synonyms = _wordnet().get(f"{part} {lemma}", "0 0").split()
    return Senses(int(synsets), float(intensity), synonyms)


@cache
def categoriser(liwc: str | None = None) -> Callable[[str], Sequence[str]]:
    """A word's categories: in the user's LIWC dictionary with this fingerprint, else Empath's."""
    entries: Mapping[str, Sequence[str]] = resources.lexicon("liwc", liwc) if liwc else empath()
    longest = max((len(word) - 1 for word in entries if word.endswith("*")), default=0)

    @lru_cache(maxsize=1 << 17)
    def categories(word: str) -> Sequence[str]:
        stems = (f"{word[:end]}*" for end in range(min(len(word), longest), 0, -1))
        return entries.get(word) or next(filter(None, map(entries.get, stems)), ())

    return categories
