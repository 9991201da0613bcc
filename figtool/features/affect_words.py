"""What `affect` knows of a single word, from the open lexicons or the user's own."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from figtool.language import lexicons, resources
from figtool.language.words import Word

ROLES = ("emolex", "emosenticnet", "anc-spoken", "anc-written")
EMOLEX = "surprise anger trust positive negative anticipation joy fear disgust sadness".split()
EMOSENTICNET = "anger disgust fear joy sadness surprise".split()
PARTS = {"VB": "v", "NN": "n", "JJ": "a", "RB": "r"}  # a tag's start, and WordNet's letter
UNLISTED_ZIPF = 1.0
# Empath's categories that stand in for each of EmoLex's emotions.
_EMPATH = {
    "anger": {"anger", "rage", "irritability", "exasperation"},
    "anticipation": {"anticipation", "zest"},
    "disgust": {"disgust", "ugliness"},
    "fear": {"fear", "horror", "nervousness"},
    "joy": {"joy", "cheerfulness", "contentment"},
    "sadness": {"sadness", "disappointment"},
    "surprise": {"surprise"},
    "trust": {"trust", "politeness"},
}

Emotions = Mapping[str, Sequence[str]]
Zipfs = Mapping[str, float]


class Facts(NamedTuple):
    """NaN where a measure does not apply to the word."""

    length: float = math.nan
    part: float = math.nan  # its place in PARTS
    intensity: float = math.nan
    frequency: float = math.nan
    written: float = math.nan
    spoken: float = math.nan
    rarer_synonyms: float = math.nan
    commoner_synonyms: float = math.nan
    synsets: float = math.nan
    emotions: float = 0  # a bit for each of EMOLEX, then of EMOSENTICNET


class Sources:
    """The lexicons that these fingerprints name, and open stand-ins for the others."""

    def __init__(self, fingerprints: Mapping[str, str]) -> None:
        own = {role: resources.lexicon(role, fingerprints[role]) for role in fingerprints}
        self.emolex: Emotions = own.get("emolex") or _open_emolex()
        self.emosenticnet: Emotions = own.get("emosenticnet") or lexicons.emotions()
        written, spoken = own.get("anc-written", {}), own.get("anc-spoken", {})
        self.written = _zipfs(written) or lexicons.frequencies()
        self.spoken = _zipfs(spoken) or lexicons.spoken_frequencies()
        self.overall = _zipfs(Counter(written) + Counter(spoken)) or lexicons.frequencies()
        self.facts = lru_cache(maxsize=1 << 17)(self._facts)

    def _facts(self, word: Word) -> Facts:
        if not any(map(str.isalnum, word.text)):
            return Facts()
        facts = {"length": len(word.text), "emotions": self._emotions(word)}
        measures: dict[str, float] = {}
        if word.norm.isalpha():
            measures["frequency"] = self.overall.get(word.norm, UNLISTED_ZIPF)
            measures["written"] = self.written.get(word.norm, UNLISTED_ZIPF)
            measures["spoken"] = self.spoken.get(word.norm, UNLISTED_ZIPF)
        if part := PARTS.get(word.tag[:2]):
            measures |= self._senses(word.lemma, part)
        return Facts(**facts, **measures)

    def _emotions(self, word: Word) -> int:
        felt: list[bool] = []
        for names, lexicon in ((EMOLEX, self.emolex), (EMOSENTICNET, self.emosenticnet)):
            found = lexicon.get(word.text.lower()) or lexicon.get(word.lemma, ())
            felt += map(found.__contains__, names)
        return sum(1 << bit for bit, present in enumerate(felt) if present) if any(felt) else 0

    def _senses(self, lemma: str, part: str) -> dict[str, float]:
        by_part = {letter: lexicons.senses(lemma, letter) for letter in PARTS.values()}
        own = by_part[part]
        measures = {"part": list(by_part).index(part), "intensity": own.intensity}
        if synsets := sum(senses.synsets for senses in by_part.values()):
            measures["synsets"] = synsets
        if own.synsets:
            zipf = self.overall.get(lemma, UNLISTED_ZIPF)
            others = [self.overall.get(synonym, UNLISTED_ZIPF) for synonym in own.synonyms]
            measures["rarer_synonyms"] = sum(other < zipf for other in others)
            measures["commoner_synonyms"] = sum(other > zipf for other in others)
        return measures


@cache
def sources(fingerprints: frozenset[tuple[str, str]]) -> Sources:
    return Sources(dict(fingerprints))


def _open_emolex() -> Emotions:
    found = {
        word: ["positive" if sign > 0 else "negative"]
        for word, sign in lexicons.polarities().items()
    }
    emotion_of = {category: name for name, categories in _EMPATH.items() for category in categories}
    for word, categories in lexicons.empath().items():
        found.setdefault(word, []).extend(filter(None, map(emotion_of.get, categories)))
    return {word: names for word, names in found.items() if names}


def _zipfs(counts: Mapping[str, int]) -> Zipfs:
    total = sum(counts.values())
    return {word: math.log10(count / total) + 9 for word, count in counts.items()}
