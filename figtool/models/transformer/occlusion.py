"""Evidence by occlusion: a word weighs what the score loses when the word is left out."""

import re
from collections.abc import Callable

import numpy as np

from figtool.arrays import Array
from figtool.models.transformer.inputs import Passage, shortened

MOST_SPANS = 32  # each costs a pass through the encoder, so a longer text is cut into phrases
_UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3041-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|(?:[^\W{_UNSPACED}]|\b['’]\b)+|[^\w\s]+")


def spans_of(text: str) -> list[tuple[int, int]]:
    words = [word.span() for word in _WORD.finditer(text)]
    size = -(-len(words) // MOST_SPANS) or 1
    phrases = (words[first : first + size] for first in range(0, len(words), size))
    return [(phrase[0][0], phrase[-1][1]) for phrase in phrases]


def occlude(
    score: Callable[[list[Passage]], Array], passages: list[Passage], tokens: int
) -> tuple[Array, Array, Array]:
    """The row and span of each word, and how far each class's score falls without it."""
    spans = [(row, *span) for row, p in enumerate(passages) for span in spans_of(p.text)]
    without = [
        whole._replace(text=shortened(_cut(whole.text, start, end), tokens))
        for row, start, end in spans
        for whole in [passages[row]]
    ]
    scores, table = score(passages + without), np.array(spans, np.int64).reshape(-1, 3)
    return table[:, 0], table[:, 1:], scores[table[:, 0]] - scores[len(passages) :]


def _cut(text: str, start: int, end: int) -> str:
    return (text[:start] + text[end:]).replace("  ", " ").strip()
