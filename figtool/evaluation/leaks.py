"""Signs that a corpus gives its labels away, so that scores on it would flatter any model."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from figtool.arrays import Array, rows_of
from figtool.language.tokens import Tokens

Leak = dict[str, Any]

REVEALING = 0.75  # balanced accuracy of one cue alone
SURE, COMMON = 0.98, 0.15  # or a cue that is this precise, on this share of its class
_LEAST_CHI_SQUARED = 20  # so that small corpora and large vocabularies raise no false alarms
_MOST_WORDS = 5

_STYLE_CUES: dict[str, Callable[[str], object]] = {
    "final punctuation": lambda text: text.rstrip()[-1:] in tuple(".!?…。！？"),
    "a final full stop": lambda text: text.rstrip()[-1:] in tuple(".。"),
    "a doubled space": lambda text: "  " in text,
    "white space at an end": lambda text: text != text.strip(),
    "letter case: all lower": str.islower,
    "letter case: all upper": str.isupper,
    "letter case: a first capital": lambda text: text.lstrip()[:1].isupper(),
    "any hashtag": re.compile(r"#\w").search,
    "a link": re.compile("https?://").search,
}
_HASHTAG = re.compile(r"#\w+")


def find_leaks(raw: list[str], texts: list[str], y: Array, classes: list[Any]) -> list[Leak]:
    """For labelled utterances: their texts as written, the same normalised, and their classes."""
    leaks = list(_repeats(texts, y))
    if len(classes) < 2:
        return leaks
    style = np.array([list(map(bool, map(cue, raw))) for cue in _STYLE_CUES.values()])
    cues, rows = np.nonzero(style)
    leaks += _revealing(rows, cues, y, classes, list(_STYLE_CUES).__getitem__)
    tags: dict[str, int] = {}
    pairs = [
        (row, tags.setdefault(tag, len(tags)))
        for row in np.flatnonzero(style[list(_STYLE_CUES).index("any hashtag")]).tolist()
        for tag in sorted(set(_HASHTAG.findall(texts[row].lower())))
    ]
    rows, cues = np.array(pairs, np.int64).reshape(-1, 2).T
    leaks += _revealing(rows, cues, y, classes, lambda i: f"the hashtag {list(tags)[i]}")
    return leaks + _words(texts, y, classes) + _row_order(y, classes)


def _repeats(texts: list[str], y: Array) -> Iterator[Leak]:
    folded = list(map(str.casefold, texts))
    counts = Counter(filter(None, folded))
    if repeats := counts.total() - len(counts):
        message = f"repeats of an earlier text: {repeats:,}; --group text keeps them in one fold"
        example = counts.most_common(1)[0][0]
        yield {"kind": "duplicates", "count": repeats, "example": example, "message": message}
    labels = Counter(text for text, _ in dict.fromkeys(zip(folded, y.tolist(), strict=True)))
    if torn := [text for text, count in labels.items() if text and count > 1]:
        message = f"texts with more than one label: {len(torn):,}"
        yield {"kind": "conflicts", "count": len(torn), "example": torn[0], "message": message}


def _words(texts: list[str], y: Array, classes: list[Any]) -> list[Leak]:
    found = []
    for start in range(0, len(texts), 10_000):
        tokens = Tokens(texts[start : start + 10_000])
        pairs = np.sort((rows_of(tokens.offsets) + start) << 32 | tokens.hashes)
        found.append(pairs[np.diff(pairs, prepend=-1) > 0])
    pairs = np.concatenate(found)
    rows, (keys, cues) = pairs >> 32, np.unique(pairs.astype(np.uint32), return_inverse=True)

    def name(cue: int) -> str:
        tokens = Tokens([texts[rows[(cues == cue).argmax()]]])
        return f"the token {tokens.spellings()[(tokens.hashes == keys[cue]).argmax()]!r}"

    return _revealing(rows, cues, y, classes, name)


def _row_order(y: Array, classes: list[Any]) -> list[Leak]:
    """Sorted rows show in the position, and runs or alternation in the label before."""
    position = np.arange(len(y))
    cuts = np.linspace(0, len(y), 21)[1:-1].astype(int)
    masks = [position >= cut for cut in cuts] + [
        np.roll(y, 1) == k for k in range(min(len(classes), 20))
    ]
    cues, rows = np.nonzero(masks)

    def name(cue: int) -> str:
        if cue < len(cuts):
            return f"row order (after row {cuts[cue]:,})"
        return f"row order (after a {classes[cue - len(cuts)]!r})"

    return _revealing(rows, cues, y, classes, name)[:1]


def _revealing(
    rows: Array, cues: Array, y: Array, classes: list[Any], name: Callable[[int], str]
) -> list[Leak]:
    """The cues that alone nearly tell one class from the rest. Each (row, cue) occurs once."""
    size, sizes = len(classes), np.bincount(y)
    inside = np.bincount(cues * size + y[rows], minlength=size * (cues.max(initial=0) + 1))
    inside = inside.reshape(-1, size).astype(np.float64)
    seen = inside.sum(axis=1, keepdims=True)
    recall, fallout = inside / sizes, (seen - inside) / (len(y) - sizes)
    spread = np.maximum(seen * (len(y) - seen), 1)
    chi_squared = len(y) * (recall - fallout) ** 2 * sizes * (len(y) - sizes) / spread
    accuracy = (1 + recall - fallout) / 2
    telling = (accuracy >= REVEALING) | ((inside >= SURE * seen) & (recall >= COMMON))
    merit = accuracy * (telling & (recall > fallout) & (chi_squared >= _LEAST_CHI_SQUARED))
    leaks = []
    for cue in np.argsort(-merit.max(axis=1), kind="stable")[:_MOST_WORDS].tolist():
        if merit[cue, k := merit[cue].argmax()]:
            message = (
                f"{name(cue)} marks {recall[cue, k]:.0%} of label {classes[k]!r} "
                f"and {fallout[cue, k]:.0%} of the rest"
            )
            figures = {"label": classes[k], "balanced_accuracy": float(accuracy[cue, k])}
            leaks.append({"kind": "cue", "cue": name(cue), **figures, "message": message})
    return leaks
