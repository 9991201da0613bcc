"""Sentiment and situation phrases of English or Japanese text, and their contrast."""

from itertools import pairwise
from typing import Any

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.features.block import NO_SPAN, Block, Entry, Group
from figtool.features.protocol import Spec
from figtool.language.contrast import LANGUAGES, Reading, installed_dictionaries, readings
from figtool.language.lexicons import empath
from figtool.language.polarity import KINDS, POLARITY_NAMES, Phrase
from figtool.records import Scenes

SLOW = True
OPTIONS = {"lang": "auto"}
# What the rule reads: each phrase's lemma, those that a dictionary lists, and its own findings.
RULE_GROUPS = {
    "sentiment": Group(emphasis=0.15),
    "situation": Group(emphasis=0.15),
    "negated-sentiment": Group(emphasis=0.1),
    "negated-situation": Group(emphasis=0.1),
    "positive": Group(emphasis=0.15),
    "negative": Group(emphasis=0.15),
    "rule": Group(measures=True, emphasis=0.1),
}
GROUPS = RULE_GROUPS | {
    "lemmas": Group(emphasis=1.4),
    "edges": Group(emphasis=0.65),
    "sequence": Group(emphasis=0.35),
    "topics": Group(emphasis=0.55),
    "grammar": Group(emphasis=0.8),
}
_EDGE = 3  # phrases
_MEASURES = [
    *(f"{kind}-{measure}" for kind in KINDS for measure in ("score", "lean", "polarity")),
    *("contrast", "sentence-contrast", "interjection"),
]


def lexicons(options: dict[str, Any]) -> dict[str, str]:
    if options["lang"] not in ("auto", *LANGUAGES):
        raise UsageError(f"phrases cannot read {options['lang']!r}; --lang must be en, ja or auto")
    return installed_dictionaries()


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    found = readings(scenes, spec.lexicons, spec.options["lang"])
    rows: dict[str, list[list[Entry]]] = {g: [[] for _ in found] for g in RULE_GROUPS}
    for row, reading in enumerate(found):
        for kind, lemma, listed, negated, start, end, _ in reading.phrases:
            entry = lemma, 1, start, end
            rows[f"negated-{kind}" if negated else kind][row].append(entry)
            if listed:
                rows[POLARITY_NAMES[listed]][row].append(entry)
    blocks = {group: Block.of_entries(entries) for group, entries in rows.items()}
    table = np.array(list(map(_measures, found)), np.float64)
    blocks["rule"] = Block.of_table(_MEASURES, table, describe)
    for group, entries_of in _PATTERNS.items():
        if group in spec.groups:
            blocks[group] = Block.of_entries([entries_of(reading.phrases) for reading in found])
    if "grammar" in spec.groups:
        blocks["grammar"] = Block.of_names([reading.arcs() for reading in found])
    return blocks


def measure(block: Block, name: str) -> Array:
    """One column of the `rule` group."""
    chosen = block.keys == Block.of_names([[name]]).keys[0]
    return np.bincount(block.rows[chosen], block.amounts[chosen], len(block))


def _measures(reading: Reading) -> list[float]:
    values: list[float] = []
    for kind, polarity in zip(KINDS, (reading.sentiment, reading.situation), strict=True):
        signs = [phrase.polarity for phrase in reading.phrases if phrase.kind == kind]
        polar = len(signs) - signs.count(0)
        values += sum(signs) / max(len(signs), 1), sum(signs) / (polar + 1), polarity
    contrast = reading.sentiment * reading.situation < 0
    return [*values, contrast, reading.clashes > 0, reading.interjection]


def _lemmas(phrases: list[Phrase]) -> list[Entry]:
    """Each once, so that a long review's subject does not drown the rest."""
    return list({p.lemma: (p.lemma, 1, p.start, p.end) for p in reversed(phrases)}.values())


def _edges(phrases: list[Phrase]) -> list[Entry]:
    sides = ("opens", phrases[:_EDGE]), ("closes", phrases[-_EDGE:])
    return [(f"{side} {p.lemma}", 1, p.start, p.end) for side, own in sides for p in own]


def _sequence(phrases: list[Phrase]) -> list[Entry]:
    """What kind of polar phrase follows what: the combinations that the paper calls for."""
    steps = [
        f"{'not ' * p.negated}{POLARITY_NAMES[p.listed]} {p.kind}" for p in phrases if p.listed
    ]
    return [(f"{a}, then {b}", 1, *NO_SPAN) for a, b in pairwise(["start", *steps, "end"])]


def _topics(phrases: list[Phrase]) -> list[Entry]:
    topics = empath()
    return [(topic, 1, p.start, p.end) for p in phrases for topic in topics.get(p.lemma, ())]


_PATTERNS = {"lemmas": _lemmas, "edges": _edges, "sequence": _sequence, "topics": _topics}
