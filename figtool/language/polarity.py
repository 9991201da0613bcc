"""Phrases, and the layered dictionaries that give them a polarity."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from figtool.language.lexicons import DATA
from figtool.language.readers import ROLES, Lines

SENTIMENT, SITUATION = KINDS = ("sentiment", "situation")
POLARITY_NAMES = {1: "positive", -1: "negative", 0: "neither"}
_LONGEST = 24  # words in a match, gaps included
_INTENSIFYING = {("ADV", "ADJ"), ("ADJ", "NOUN"), ("ADV", "VERB")}


class Phrase(NamedTuple):
    kind: str
    lemma: str  # the dictionary's expression, or else the lemma of the head
    listed: int  # the lemma's polarity in the dictionary
    negated: bool
    start: int
    end: int
    sentence: int

    @property
    def polarity(self) -> int:
        return -self.listed if self.negated else self.listed


class Entry(NamedTuple):
    layer: int
    lemma: str
    polarity: int


class Dictionary:
    """Tables of expressions, each overriding those before it.

    `keys_of` gives the ways to spell an expression, the standard one first. Words are joined by
    `joiner`.
    """

    def __init__(
        self,
        layers: Iterable[Mapping[str, int]],
        keys_of: Callable[[str], Sequence[str]],
        joiner: str,
    ) -> None:
        self.joiner = joiner
        self.entries: dict[str, Entry] = {}
        lemmas: dict[str, str] = {}
        for layer, table in enumerate(layers):
            for expression, polarity in table.items():
                keys = keys_of(expression)
                entry = Entry(layer, lemmas.setdefault(keys[0], expression), polarity)
                self.entries.update(dict.fromkeys(keys, entry))
        self.beginnings = {
            key[:cut]
            for key in self.entries
            if joiner in key
            for cut in range(1, len(key))
            if key.startswith(joiner, cut)
        }
        self.openers = self.beginnings.union(self.entries)

    def match(
        self, forms: Sequence[Sequence[str]], start: int, gaps: Container[int] = ()
    ) -> tuple[Entry, int] | None:
        """The longest expression from word `start` on, and the number of its last word.

        Each word may be any of its `forms`, and those in `gaps` may be passed over.
        """
        best, stems = None, [""]
        for at in range(start, min(start + _LONGEST, len(forms))):
            keys = list(dict.fromkeys(stem + form for stem in stems for form in forms[at]))
            if found := [self.entries[key] for key in keys if key in self.entries]:
                # The last form is the most exact, but the first that agrees with it names it.
                top = max(reversed(found), key=lambda entry: entry.layer)
                best = next(entry for entry in found if entry.polarity == top.polarity), at
            kept = stems if at > start and at in gaps else []
            stems = [key + self.joiner for key in keys if key in self.beginnings] + kept
            if not stems:
                break
        return best


def bundled_table(lang: str) -> dict[str, int]:
    """figtool's own model-labelled entries, which are kept in the format of a user's file."""
    text = (DATA / f"polarity-{lang}.tsv").read_text(encoding="utf-8")
    return ROLES["polarity"].read(Lines(text).rows("\t"))


def interjection_rule(parts_of_speech: Iterable[str]) -> bool:
    """Bharti's IWS: an interjection, then an adjective, an adverb or a later intensifying pair."""
    tags = (tag for tag in parts_of_speech if tag not in ("PUNCT", "SYM", "SPACE"))
    if next(tags, None) != "INTJ":
        return False
    rest = list(tags)
    return rest[:1] in (["ADJ"], ["ADV"]) or not _INTENSIFYING.isdisjoint(pairwise(rest))
