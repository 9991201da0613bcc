"""Suzuki et al.'s rule: each kind of phrase gets a polarity, and opposite ones mean sarcasm."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from figtool.arrays import Array
from figtool.language import japanese, phrases_en, phrases_ja, resources
from figtool.language.polarity import KINDS, POLARITY_NAMES, Phrase
from figtool.records import Scenes

SARCASM = "sarcasm"
LANGUAGES: dict[str, ModuleType] = {"en": phrases_en, "ja": phrases_ja}
ROLES = ("tohoku-nouns", "tohoku-wago", "polarity")  # each overrides those before it
# In place of fingerprints: whatever the user has installed when the model is run.
AS_INSTALLED = {"dictionaries": "as installed"}
_RARE, _EVERY_WORD = 2.0, 9.0  # Zipf values


class Reading(NamedTuple):
    """What the dictionaries make of a text."""

    phrases: list[Phrase]
    sentiment: int
    situation: int
    clashes: int  # sentences that are sarcasm by themselves
    interjection: bool
    arcs: Callable[[], list[str]]  # the dependencies, with content words as their parts of speech

    @property
    def surface(self) -> int:
        """The polarity that the text professes."""
        return self.sentiment or self.situation


def kind_polarity(balance: Array, tf_idf: Array) -> Array:
    """The sign of PR - NR, or at a tie that of the positive less the negative phrases' tf-idf."""
    return np.sign(np.where(balance, balance, tf_idf.round(6))).astype(np.int64)


def verdict(sentiment: int, situation: int) -> str:
    """The paper's 3 x 3 table."""
    return SARCASM if sentiment * situation < 0 else POLARITY_NAMES[sentiment or situation]


def installed_dictionaries() -> dict[str, str]:
    return resources.installed(*ROLES)


def readings(scenes: Scenes, lexicons: Mapping[str, str], lang: str = "auto") -> list[Reading]:
    """One for each utterance. Texts are parsed once, however many feature sets ask."""
    copies = installed_dictionaries() if lexicons == AS_INSTALLED else lexicons
    installed = tuple((role, copies[role]) for role in ROLES if role in copies)
    by_language = defaultdict(list)
    for row, text in enumerate(scenes.texts):
        if text:
            by_language[_by_script(text) if lang == "auto" else lang].append(row)
    found = [Reading([], 0, 0, 0, False, list)] * len(scenes)
    for language, rows in by_language.items():
        own = scenes.shared(_Reader(_Parser(language, tuple(rows)), installed))
        for row, reading in zip(rows, own, strict=True):
            found[row] = reading
    return found


def _by_script(text: str) -> str:
    return "ja" if japanese.is_japanese(text) else "en"


@dataclass(frozen=True)
class _Parser:
    """Like `_Reader`, a key for `Scenes.shared`: equal ones share their result."""

    lang: str
    rows: tuple[int, ...]

    def __call__(self, scenes: Scenes) -> list[Any]:
        parses: list[Any] = LANGUAGES[self.lang].parse([scenes.texts[row] for row in self.rows])
        return parses


@dataclass(frozen=True)
class _Reader:
    parser: _Parser
    installed: tuple[tuple[str, str], ...]

    def __call__(self, scenes: Scenes) -> list[Reading]:
        language, parses = LANGUAGES[self.parser.lang], scenes.shared(self.parser)
        known = language.dictionary(self.installed)
        phrases = [language.phrases(parse, known) for parse in parses]
        kinds, clashes = _rule(phrases, language.frequencies())
        return [
            Reading(
                own,
                sentiment,
                situation,
                count,
                language.has_interjection(parse),
                partial(language.arcs, parse),
            )
            for own, (sentiment, situation), count, parse in zip(
                phrases, kinds, clashes, parses, strict=True
            )
        ]


def _rule(
    found: list[list[Phrase]], zipf: Mapping[str, float]
) -> tuple[list[list[int]], list[int]]:
    """Each text's polarity for each kind, and how many of its sentences are sarcasm alone."""
    polar = [
        (row, p.sentence, KINDS.index(p.kind), p.polarity, _EVERY_WORD - zipf.get(p.lemma, _RARE))
        for row, phrases in enumerate(found)
        for p in phrases
        if p.listed
    ]
    table = np.array(polar).reshape(-1, 5).T
    (rows, sentences, kinds), signs, idf = table[:3].astype(np.int64), table[3], table[4]

    def polarities(units: Array, count: int) -> Array:
        sums = (np.bincount(2 * units + kinds, v, 2 * count) for v in (signs, signs * idf))
        return kind_polarity(*sums).reshape(-1, 2)

    distinct, places = np.unique(rows << 32 | sentences, return_inverse=True)
    clashing = distinct[polarities(places, len(distinct)).prod(axis=1) < 0] >> 32
    return polarities(rows, len(found)).tolist(), np.bincount(
        clashing, minlength=len(found)
    ).tolist()
