"""The 53 measures of emotion, structure, word frequency, synonyms and ambiguity; English only."""

import re
from typing import Any, NamedTuple

import numpy as np

from figtool.arrays import Array, offsets_of, row_sums, sizes_of
from figtool.errors import UsageError
from figtool.features.affect_words import EMOLEX, EMOSENTICNET, ROLES, Facts, sources
from figtool.features.block import Block, Group
from figtool.features.protocol import Spec
from figtool.language import resources
from figtool.language.words import tag
from figtool.records import Scenes

GROUPS = dict.fromkeys(
    ["emotion", "structure", "frequency", "written-spoken", "synonyms", "ambiguity"],
    Group(measures=True, emphasis=0.2),
)
OPTIONS = {"lang": "en"}
SLOW = True

_DECIMALS = 6
_PART_NAMES = ("verb", "noun", "adjective", "adverb")
# URLs without the marks that follow them, mentions, and hashtags (which `#1` is not).
_REMOVED = re.compile(
    r"""\b(?:https?://|www\.)\S*[^\s.,!?;:)"”'’…]|(?<!\w)(?:@\w+|#\d*[^\W\d]\w*)+""", re.IGNORECASE
)
_ELLIPSIS = re.compile(r"…+|\.{2,}|\.(?: \.){2,}")
_MARKS = {
    "commas": re.compile(r",(?!(?<=\d,)\d)"),
    "full-stops": re.compile(r"\.(?!\d)"),
    "exclamation-marks": re.compile("!"),
    "quotation-marks": re.compile('["“”„«»]'),
}

Columns = dict[str, Array]


class Summary(NamedTuple):
    """For each text, over the words that a measure applies to; all 0 if there are none."""

    words: Array
    total: Array
    mean: Array
    most: Array
    least: Array

    @property
    def gap(self) -> Array:
        gap: Array = self.most - self.mean
        return gap


def lexicons(options: dict[str, Any]) -> dict[str, str]:
    if options["lang"] != "en":
        raise UsageError(f"affect reads English, not {options['lang']}; try --features ngrams")
    return resources.installed(*ROLES)


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    known = sources(frozenset(item for item in spec.lexicons.items() if item[0] in ROLES))
    texts = [" ".join(_REMOVED.sub(" ", text).split()) for text in scenes.texts]
    words, places, offsets = tag(texts)
    table = np.array(list(map(known.facts, words))).reshape(-1, len(Facts._fields))
    tokens = dict(zip(Facts._fields, table[places].T, strict=True))
    groups = {
        "emotion": _emotion(tokens["emotions"], offsets),
        "structure": _structure(texts, tokens, offsets),
        **_lexical({name: _summary(tokens[name], offsets) for name in Facts._fields[3:-1]}),
    }
    return {
        name: Block.of_table(
            list(columns), np.column_stack([*columns.values()]).round(_DECIMALS), describe
        )
        for name, columns in groups.items()
    }


def _summary(values: Array, offsets: Array) -> Summary:
    applies = ~np.isnan(values)
    values, offsets = values[applies], offsets_of(applies)[offsets]
    words, total = sizes_of(offsets), row_sums(values, offsets)
    most, least = np.zeros((2, len(words)))
    most[words > 0] = np.maximum.reduceat(values, offsets[:-1][words > 0])
    least[words > 0] = np.minimum.reduceat(values, offsets[:-1][words > 0])
    return Summary(words, total, total / np.maximum(words, 1), most, least)


def _emotion(bits: Array, offsets: Array) -> Columns:
    names = [f"emolex-{name}" for name in EMOLEX] + [f"senticnet-{name}" for name in EMOSENTICNET]
    counts = row_sums(bits.astype(np.int32)[:, None] >> np.arange(len(names)) & 1, offsets)
    return dict(zip(names, counts.T, strict=True))


def _structure(texts: list[str], tokens: Columns, offsets: Array) -> Columns:
    lengths = _summary(tokens["length"], offsets)
    parts = {
        name: _summary(np.where(tokens["part"] == place, tokens["intensity"], np.nan), offsets)
        for place, name in enumerate(_PART_NAMES)
    }
    undotted = [_ELLIPSIS.subn(" ", text) for text in texts]
    columns = {
        "characters": np.array(list(map(len, texts))),
        "words": lengths.words,
        "word-length-mean": lengths.mean,
        **{f"{name}s": part.words for name, part in parts.items()},
        **{f"{name}-share": p.words / np.maximum(lengths.words, 1) for name, p in parts.items()},
        "ellipses": np.array([count for _, count in undotted]),
    }
    for name, mark in _MARKS.items():
        columns[name] = np.array([len(mark.findall(text)) for text, _ in undotted])
    for name in ("adjective", "adverb"):
        scores = parts[name]
        columns |= {
            f"{name}-total": scores.total,
            f"{name}-mean": scores.mean,
            f"{name}-max": scores.most,
            f"{name}-gap": scores.gap,
        }
    return columns


def _lexical(of: dict[str, Summary]) -> dict[str, Columns]:
    frequency, synsets = of["frequency"], of["synsets"]
    written, spoken = of["written"].mean, of["spoken"].mean
    lower, greater = of["rarer_synonyms"], of["commoner_synonyms"]
    return {
        "frequency": {
            "mean": frequency.mean,
            "rarest": frequency.least,
            "gap": frequency.most - frequency.least,
        },
        "written-spoken": {"written-mean": written, "spoken-mean": spoken, "gap": written - spoken},
        "synonyms": {
            "lower-mean": lower.mean,
            "lower-gap": lower.gap,
            "greater-mean": greater.mean,
            "greater-gap": greater.gap,
        },
        "ambiguity": {
            "synset-mean": synsets.mean,
            "synset-max": synsets.most,
            "synset-gap": synsets.gap,
        },
    }
