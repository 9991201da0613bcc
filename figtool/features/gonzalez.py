"""Unigrams, pragmatic cues and word categories, after González-Ibáñez et al. 2011."""

from typing import Any

import numpy as np

from figtool.arrays import offsets_of, rows_of, take_rows
from figtool.features.block import Block, Group
from figtool.features.cues import SIGNS, Cues, action_words
from figtool.features.protocol import Spec
from figtool.language import resources
from figtool.language.lexicons import categoriser
from figtool.records import Scenes

GROUPS = {
    "unigrams": Group(),
    "interjections": Group(emphasis=0.3),
    "punctuation": Group(emphasis=0.3),
    "pragmatic": Group(emphasis=0.4),
    "categories": Group(emphasis=0.4),
}
OPTIONS = {"counts": False}
_PRAGMATIC = {
    "positive emoticon": r"[:;=]['-]?[)\]dp](?!\w)|<3|\^_?\^|[😀-😎🙂🤣❤👍]",
    "negative emoticon": r"[:;=]['-]?[(\[/|](?![\w/])|-_-|[😑-😖😞-😭🙁🙄👎]",
    "to user": r"(?<!\w)@\w+",
}
# LIWC's "linguistic processes", which Empath lacks.
_FUNCTION_WORDS = {
    word: category
    for category, words in {
        "first person": "i me my mine myself",
        "first person plural": "we us our ours ourselves",
        "second person": "you your yours yourself yourselves",
        "third person": "he him his she her hers they them their theirs",
        "impersonal pronoun": "it its this that these those something anything everything",
        "article": "a an the",
        "auxiliary": "am is are was were be been have has had do does did will would can could",
        "preposition": "of in to for with on at from by about into over after under",
        "conjunction": "and but or because so if while although",
        "negation": "no not never nobody nothing none neither nor t",
        "quantifier": "all some any many much few more most every lots",
    }.items()
    for word in words.split()
}


def lexicons(options: dict[str, Any]) -> dict[str, str]:
    return resources.installed("liwc")


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    cues, counts = Cues.of(scenes, describe), spec.options["counts"]
    return {
        "unigrams": cues.unigrams(counts, cues.is_token & ~cues.is_mark),
        "interjections": cues.interjections(),
        "punctuation": cues.punctuation(),
        "pragmatic": _side_by_side(
            cues.matches(_PRAGMATIC), action_words(scenes, counts, describe)
        ),
        "categories": _categories(cues, spec.lexicons.get("liwc")),
    }


def _categories(cues: Cues, liwc: str | None) -> Block:
    """Each distinct token is looked up once."""
    _, firsts, places = np.unique(cues.tokens.hashes, return_index=True, return_inverse=True)
    categories, numbers, found = categoriser(liwc), dict[str, int](), []
    for word, sign in zip(cues.spellings(firsts), cues.signs[firsts].tolist(), strict=True):
        names = list(categories(word))
        if not liwc:
            names += filter(None, (_FUNCTION_WORDS.get(word), SIGNS[sign < 0] if sign else None))
        found.append([numbers.setdefault(name, len(numbers)) for name in names])
    offsets, entries = take_rows(offsets_of(list(map(len, found))), places)
    chosen = np.array([number for row in found for number in row], np.int64)[entries]
    tokens = rows_of(offsets)
    return cues.at_tokens(list(numbers), chosen, tokens, tokens)


def _side_by_side(spoken: Block, acted: Block) -> Block:
    order = np.argsort(np.append(spoken.rows, acted.rows), kind="stable")
    block = Block(spoken.offsets + acted.offsets, np.append(spoken.keys, acted.keys)[order])
    if spoken.names is not None and acted.names is not None:
        names = spoken.names + acted.names
        block.names = [names[entry] for entry in order.tolist()]
        block.spans = np.pad(np.asarray(spoken.spans), ((0, len(acted.keys)), (0, 0)))[order]
    return block
