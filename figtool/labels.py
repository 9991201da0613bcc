"""Labels compared as people mean them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from figtool import jsonl
from figtool.arrays import Array
from figtool.errors import RecordError, UsageError

MAX_CLASSES = 200
TRUE, FALSE = "1", "0"
_WORDS = dict.fromkeys(("true", "yes", "y"), TRUE) | dict.fromkeys(("false", "no"), FALSE)
_WORDS["n"] = FALSE
_NEGATION = r"(?:not|non|no|un|in|sin)[\W_]*"
_FIGURATIVE = r"sarc|iron|irón|humo|jok|funny|satir|figurative|laugh|pun$|pos(itive)?$|皮肉"


def label_key(label: Any) -> str | None:
    """The one spelling of every way to write a label; None if the utterance has no label."""
    if isinstance(label, list | dict):
        raise RecordError("a label must be a string, number or boolean, not a list or object")
    return None if label is None else _key_of(str(label))


@lru_cache(maxsize=4096)
def _key_of(spelling: str) -> str | None:
    word = unicodedata.normalize("NFKC", " ".join(spelling.split())).casefold()
    if word in ("", "nan", "null", "n/a", "#n/a", "<na>"):
        return None
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", word):
        return repr(float(word) + 0.0).removesuffix(".0")
    return _WORDS.get(word, word)


def class_name(label: Any) -> str:
    """A label as the key of a JSON object."""
    return label if isinstance(label, str) else jsonl.dumps(label).decode()


def as_number(key: str) -> float | None:
    try:
        return number if math.isfinite(number := float(key)) else None
    except ValueError:
        return None


def in_order(keys: Iterable[str]) -> list[str]:
    """Numbers by value, then words."""
    return sorted(keys, key=lambda key: (as_number(key) is None, as_number(key) or 0, key))


def is_figurative(key: str) -> bool:
    negated = re.search(rf"(?:^|[\W_]){_NEGATION}(?:{_FIGURATIVE})", key)
    return key == TRUE or (not negated and re.search(_FIGURATIVE, key) is not None)


def positive_class(counts: Mapping[str, int], chosen: Any = None) -> str:
    """Of two classes: the chosen, the truthy, the negated, the figurative, else the rarer."""
    keys = in_order(counts)
    if chosen is not None:
        if (key := label_key(chosen)) is None or key not in counts:
            raise UsageError(f"--positive {chosen} is not a label here; use {' or '.join(keys)}")
        return key
    pairs = [(keys[1], keys[0]), (keys[0], keys[1])]
    rules = (
        [one for one, other in pairs if other == FALSE],
        [one for one, other in pairs if one == TRUE and (as_number(other) or 0) <= 0],
        [one for one, other in pairs if re.fullmatch(_NEGATION + re.escape(one), other)],
        [one for one in keys if one != TRUE and is_figurative(one)],
    )
    for candidates in rules:
        if len(candidates) == 1:
            return candidates[0]
    return min(reversed(keys), key=counts.__getitem__)


def encode(labels: Sequence[Any], positive: Any = None) -> tuple[list[Any], Array]:
    """The classes in their commonest spelling, and each label's class (-1 for none).

    Of two classes the positive one comes second.
    """
    keys = list(map(label_key, labels))
    counts: Counter[str] = Counter()
    spellings: dict[str, Any] = {}
    for (key, _, label), count in Counter(
        zip(keys, map(type, labels), labels, strict=True)
    ).most_common():
        if key is not None:
            counts[key] += count
            spellings.setdefault(key, float(label) if isinstance(label, float) else label)
    order = in_order(counts)
    if len(order) == 2:
        order.sort(key=positive_class(counts, positive).__eq__)
    elif positive is not None and len(order) > 2:
        raise UsageError(f"--positive needs two classes, and there are {len(order)}; leave it out")
    index: dict[str | None, int] = {key: i for i, key in enumerate(order)}
    y = np.array([index.get(key, -1) for key in keys], np.int64)
    return [spellings[key] for key in order], y
