"""Team UO's three views of a text: its words or lemmas, its punctuation and its style."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from figtool.errors import UsageError
from figtool.features.block import Block, Entry, Group
from figtool.features.protocol import Spec
from figtool.language.tokens import tokens_of
from figtool.records import Scenes

GROUPS = {
    "words": Group(emphasis=1.0),
    "punctuation": Group(emphasis=0.125),
    "style": Group(emphasis=0.125),
}
OPTIONS = {"lang": "es", "lemmas": False, "ngrams": 1}
MOST_NGRAMS = 5

_LINK = re.compile(r"(?:https?://|\bwww\.)\S+")
_CAPITAL = "[A-ZÀ-ÖØ-ÞΑ-ΩЀ-Я]"
_STYLES = {
    name: re.compile(pattern)
    for name, pattern in {
        "capitals": rf"\b{_CAPITAL}{{2,}}\b",
        "flooding": r"(?i)([^\W\d_])\1{2,}",
        "repeated-exclamation": r"[!¡]{2,}",
        "repeated-question": r"[?¿]{2,}",
        "mixed-marks": r"[!¡][?¿][!¡?¿]*|[?¿][!¡][!¡?¿]*",
        "ellipsis": r"\.{2,}|…",
        "quotation": r'"[^"]+"|“[^“”]+”|«[^«»]+»',
        "laughter": r"(?i)\b(?:a?(?:j++[aeio]++){2,}j*|(?:a|bwa|mua)?(?:h++[aei]++){2,}h*"
        r"|l(?:o++l)+|lmf?ao+|rofl|xd+)\b",
        "emoticon": r"(?<!\d)[:;=][-']?(?:[()]+|[DPp/|](?!\w))|\^_*\^|-_+-|¬_*¬|<3(?!\d)",
        "emoji": r"[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff]",
        "hashtag": r"(?<!\w)#\w+",
        "mention": r"(?<!\w)@\w+",
        "number": r"\b\d+(?:[.,]\d+)*",
    }.items()
}


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    longest = spec.options["ngrams"]
    if not 1 <= longest <= MOST_NGRAMS:
        raise UsageError(f"ngrams cannot be {longest}; give a length from 1 to {MOST_NGRAMS}")
    spell = _lemmatiser(spec.options["lang"]) if spec.options["lemmas"] else str
    tokens = scenes.shared(tokens_of)
    spellings, bounds = tokens.spellings(), tokens.offsets.tolist()
    starts, ends = tokens.spans(tokens.starts[:-1], tokens.ends, tokens.offsets).T.tolist()
    rows: dict[str, list[list[Entry]]] = {group: [] for group in GROUPS}
    for text, first, last in zip(scenes.texts, bounds, bounds[1:], strict=False):
        links = [("link", 1.0, *link.span()) for link in _LINK.finditer(text)]
        if links:  # their letters and marks are not the writer's
            text = _LINK.sub(lambda link: " " * len(link[0]), text)
        words: list[Entry] = []
        marks: list[Entry] = []
        for i in range(first + 1, last):
            if text[starts[i]] == " ":
                continue
            if (kind := unicodedata.category(spellings[i][0])) in ("Mn", "Cf", "Sk"):
                continue  # what joins or tints an emoji
            if kind[0] == "P" and len(spellings[i]) == 1:
                marks.append((spellings[i], 1.0, starts[i], ends[i]))
            else:
                words.append((spell(spellings[i]), 1.0, starts[i], ends[i]))
        rows["words"].append(words + _runs(words, longest))
        rows["punctuation"].append(marks)
        rows["style"].append(links + _styles(text) if "style" in spec.groups else [])
    return {group: Block.of_entries(rows[group]) for group in spec.groups}


def _runs(words: list[Entry], longest: int) -> list[Entry]:
    return [
        (" ".join(word[0] for word in run), 1.0, run[0][2], run[-1][3])
        for length in range(2, longest + 1)
        for run in zip(*(words[skip:] for skip in range(length)), strict=False)
    ]


def _styles(text: str) -> list[Entry]:
    return [
        (name, 1.0, *found.span())
        for name, pattern in _STYLES.items()
        for found in pattern.finditer(text)
    ]


@cache
def _lemmatiser(lang: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if lang not in SUPPORTED_LANGUAGES:
        choices = ", ".join(sorted(SUPPORTED_LANGUAGES))
        raise UsageError(f"there are no lemmas for --lang {lang}; choose from {choices}")
    return partial(Lemmatizer().lemmatize, lang=lang)
