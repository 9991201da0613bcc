"""Unigrams, hyperbole and marked sentiment, after Buschmeier et al. 2014."""

import numpy as np

from figtool.arrays import offsets_of
from figtool.features.block import Block, Group
from figtool.features.cues import ELLIPSIS, SIGNS, Cues
from figtool.features.protocol import Spec
from figtool.records import Scenes

GROUPS = {
    "unigrams": Group(),
    "hyperbole": Group(emphasis=0.2),
    "quotes-ellipsis": Group(emphasis=0.2),
    "sentiment-punctuation": Group(emphasis=0.2),
    "sentiment-ellipsis": Group(emphasis=0.2),
    "punctuation": Group(emphasis=0.3),
    "interjections": Group(emphasis=0.3),
    "laughter": Group(emphasis=0.2),
}
OPTIONS = {"counts": False}
_QUOTES_ELLIPSIS = {"quotation": r'"[^"\n]{1,200}"|«[^»\n]{1,200}»', "ellipsis": ELLIPSIS}
_LAUGHTER = {
    "laughter": r"\b(?:(?:a|bwa|mwa)?h[ae]++(?:[ -]?h[ae]++)++h?|lo+l|lmf?ao+|rot?fl)\b|[😂🤣😆]"
}
_REACH = 4  # words before a mark


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    cues = Cues.of(scenes, describe)
    return {
        "unigrams": cues.unigrams(spec.options["counts"], cues.is_token & ~cues.is_mark),
        "hyperbole": _hyperbole(cues),
        "quotes-ellipsis": cues.matches(_QUOTES_ELLIPSIS),
        "sentiment-punctuation": _sentiment_before(cues, r"[!?]+"),
        "sentiment-ellipsis": _sentiment_before(cues, ELLIPSIS),
        "punctuation": cues.punctuation(),
        "interjections": cues.interjections(),
        "laughter": cues.matches(_LAUGHTER),
    }


def _hyperbole(cues: Cues) -> Block:
    """Three words of one polarity in a row; marks between them do not count."""
    words = np.flatnonzero(~cues.is_mark)  # with the boundaries, which have no polarity
    signs = cues.signs[words]
    sums = signs[:-2] + signs[1:-1] + signs[2:]
    found = np.flatnonzero(np.abs(sums) == 3)
    return cues.at_tokens(SIGNS, sums[found] < 0, words[found], words[found + 2])


def _sentiment_before(cues: Cues, pattern: str) -> Block:
    """A mark whose last few words have one polarity and not the other."""
    _, starts, ends = cues.find([pattern])
    words = np.flatnonzero(~cues.is_mark)
    places = cues.tokens.starts[words]
    last = places.searchsorted(starts)
    opening = words.searchsorted(cues.tokens.offsets[cues.row_at(starts)])
    first = np.maximum(last - _REACH, opening + 1)
    tallies = (offsets_of(cues.signs[words] == sign) for sign in (1, -1))
    positive, negative = (seen[last] > seen[first] for seen in tallies)
    found = positive != negative
    return cues.at(SIGNS, negative[found], places[first[found]], ends[found])
