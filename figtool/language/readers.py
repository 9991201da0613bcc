"""Users' lexicon files, in their makers' formats, as plain tables.

By role, a table maps:

- emolex, emosenticnet: a lower-case word or phrase to its list of emotions
- liwc: a lower-case word, or a stem ending in `*`, to its list of category names
- anc-spoken, anc-written: a lower-case word to its count
- tohoku-wago, tohoku-nouns, polarity: an expression as written to 1, -1, or 0 for neither
"""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Lexicon = dict[str, Any]
Rows = Iterator[list[str]]

EMOLEX = "anger anticipation disgust fear joy negative positive sadness surprise trust".split()
EMOSENTICNET = "anger disgust joy sadness surprise fear".split()
_POLARITIES = {"positive": 1, "negative": -1, "neither": 0}


class Lines:
    """A text's lines without the blank ones, and the number of the last one given out."""

    def __init__(self, text: str) -> None:
        self.lines = re.split("\r\n|\r|\n", unicodedata.normalize("NFC", text))
        self.separator = "\t" if "\t" in text else max(",;", key=text.count)
        self.number = 0

    def rows(self, separator: str | None = None) -> Rows:
        """Cells are split at tabs, or if there are none, as a spreadsheet saves them."""
        separator = separator or self.separator
        for number, line in enumerate(self.lines, 1):
            self.number = number
            cells = line.split(separator)
            if '"' in line:  # one line at a time, so that a stray quote takes no others with it
                cells = next(csv.reader([line], delimiter=separator))
            cells = [" ".join(cell.split()) for cell in cells]
            if filled := [place for place, cell in enumerate(cells) if cell]:
                yield cells[filled[0] : filled[-1] + 1]


def _emolex(rows: Rows) -> Lexicon:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        if len(row) == 1 and not found:  # older releases open with their terms of use
            continue
        word, emotion, flag = (cell.lower() for cell in row)
        if emotion not in EMOLEX or flag not in ("0", "1"):
            raise ValueError
        found[word].update([emotion] * int(flag))
    return {word: sorted(emotions) for word, emotions in found.items() if emotions}


def _emosenticnet(rows: Rows) -> Lexicon:
    header = [{"sad": "sadness"}.get(name, name) for name in map(str.lower, next(rows)[1:])]
    if sorted(header) != sorted(EMOSENTICNET):
        raise ValueError
    found: defaultdict[str, set[str]] = defaultdict(set)
    for concept, *flags in rows:
        marked = [name for name, flag in zip(header, flags, strict=True) if int(flag)]
        found[concept.lower().replace("_", " ")].update(marked)
    return {concept: sorted(emotions) for concept, emotions in found.items() if emotions}


def _anc(rows: Rows) -> Lexicon:
    counts: Counter[str] = Counter()
    for row in rows:
        is_header = not counts and row[0].lower() == "word" and not row[-1].isdecimal()
        if not is_header and not row[0].lower().startswith("total words"):
            word, _, _, count = row
            if not count.isdecimal():
                raise ValueError
            counts[word.lower()] += int(count)
    # The lists mix encodings, so their few accented words cannot be trusted.
    return {word: count for word, count in counts.items() if count and word.isascii()}


def _liwc(rows: Rows) -> Lexicon:
    if next(rows) != ["%"]:
        raise ValueError
    names = {}
    for row in iter(lambda: next(rows, ["%"]), ["%"]):
        number, name = " ".join(row).split()[:2]
        names[int(number)] = name
    found: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        # Of an entry that depends on its neighbours, as in `<of>131/125`, the default is kept.
        word, *cells = row if len(row) > 1 else row[0].split()
        numbers = re.sub(r"(<[^>]*>|\([^)]*\))\d+/?", "", " ".join(cells)).split()
        found[word.lower()].update(names[int(number)] for number in numbers)
    return {word: sorted(categories) for word, categories in found.items() if categories}


def _agreed(votes: Iterator[tuple[str, int]]) -> Lexicon:
    """An expression that is listed with two polarities has neither."""
    found: Lexicon = {}
    for expression, polarity in votes:
        found[expression] = polarity if found.get(expression, polarity) == polarity else 0
    return found


def _tohoku_wago(rows: Rows) -> Lexicon:
    signs = {"ポジ": 1, "ネガ": -1}
    return _agreed((row[1], signs[row[0][:2]]) for row in rows if row[1:])


def _tohoku_nouns(rows: Rows) -> Lexicon:
    signs = {"p": 1, "n": -1, "e": 0}  # the few other marks are their makers' doubts
    return _agreed((noun, signs[mark]) for noun, mark, *_ in rows if mark in signs)


def _polarity(rows: Rows) -> Lexicon:
    found: Lexicon = {}
    for row in rows:
        if row[0].startswith("# " if row[1:] else "#"):  # a comment, unlike `#blessed`
            continue
        expression, polarity, *_ = row
        if found or polarity.lower() not in ("polarity", "label", "sentiment"):
            found[expression] = _POLARITIES[polarity.lower()]
    return found


class Role(NamedTuple):
    title: str
    read: Callable[[Rows], Lexicon]
    layout: str  # for people
    mark: str  # a pattern for a typical row, with tabs between its cells
    absent: str = "not installed; an open lexicon stands in"
    encoding: str = "utf-8"


_ANC = Role(
    "",
    _anc,
    "word, lemma, tag and count, with tabs between",
    r"[^\t]+\t[^\t]+\t[^\t\d]+\t\d+",
    encoding="latin-1",
)
ROLES = {
    "emolex": Role(
        "NRC EmoLex",
        _emolex,
        "word, emotion and 0 or 1, with tabs between",
        rf"[^\t]+\t({'|'.join(EMOLEX)})\t[01]",
    ),
    "emosenticnet": Role(
        "EmoSenticNet",
        _emosenticnet,
        "a concept and six flags, under the header Concepts,Anger,Disgust,Joy,Sad,Surprise,Fear",
        r"concepts?\t.*joy.*",
    ),
    "anc-spoken": _ANC._replace(title="the ANC's spoken counts"),
    "anc-written": _ANC._replace(title="the ANC's written counts"),
    "liwc": Role("a LIWC dictionary", _liwc, "%, numbered categories, %, then words", "%"),
    "tohoku-wago": Role(
        "Tohoku's verbs and adjectives",
        _tohoku_wago,
        "ポジ or ネガ, a tab and an expression",
        r"(ポジ|ネガ)（.*\t.+",
        "not installed",
    ),
    "tohoku-nouns": Role(
        "Tohoku's nouns",
        _tohoku_nouns,
        "a noun, a tab, and p, n or e",
        r"[^\t]+\t[pne](\t.+)?",
        "not installed",
    ),
    "polarity": Role(
        "a polarity list",
        _polarity,
        "an expression, a tab, and positive, negative or neither",
        r"[^\t]+\t(positive|negative|neither)(\t.*)?",
        "not installed",
    ),
}
