"""Sentiment and situation phrases of English or Japanese text, and their contrast."""

from typing import Any

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.features.block import Block, Entry, Group
from figtool.features.protocol import Spec
from figtool.language.contrast import LANGUAGES, Reading, installed_dictionaries, readings
from figtool.language.polarity import KINDS, POLARITY_NAMES
from figtool.records import Scenes

SLOW = True
OPTIONS = {"lang": "auto"}
GROUPS = {
    # The lemma of each phrase.
    "sentiment": Group(emphasis=0.4),
    "situation": Group(emphasis=0.4),
    "negated-sentiment": Group(emphasis=0.1),
    "negated-situation": Group(emphasis=0.1),
    # The lemmas that the dictionary lists, whether negated or not.
    "positive": Group(emphasis=0.3),
    "negative": Group(emphasis=0.3),
    "rule": Group(measures=True, emphasis=0.5),
}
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
    rows: dict[str, list[list[Entry]]] = {g: [[] for _ in found] for g in GROUPS if g != "rule"}
    for row, reading in enumerate(found):
        for kind, lemma, listed, negated, start, end, _ in reading.phrases:
            entry = lemma, 1, start, end
            rows[f"negated-{kind}" if negated else kind][row].append(entry)
            if listed:
                rows[POLARITY_NAMES[listed]][row].append(entry)
    blocks = {group: Block.of_entries(entries) for group, entries in rows.items()}
    table = np.array(list(map(_measures, found)), np.float64)
    return blocks | {"rule": Block.of_table(_MEASURES, table, describe)}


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
