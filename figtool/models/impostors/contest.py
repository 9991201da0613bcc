"""The Impostors Method for pairs of texts, as an exact expectation in place of random rounds."""

import math
from functools import lru_cache

import numpy as np

from figtool.arrays import Array

_CACHED_CELLS = 1 << 16  # of the arrays in the innermost loop
_TIE = np.float32(1 - 1e-6)  # an equal product must not be beaten by a rounding error


def count_beaten(to_known: Array, to_impostors: Array, between: Array) -> Array:
    """For each text D and known text K, the impostors I with sim(D, K)² > sim(D, I)·sim(K, I).

    The arguments are similarities: (texts, known), (texts, impostors) and (known, impostors).
    """
    bars = (np.square(to_known) * _TIE)[:, :, None]
    beaten = np.empty(to_known.shape, np.int32)
    step = max(1, _CACHED_CELLS // between.shape[1])
    for start in range(0, len(between), step):
        rows = slice(start, start + step)
        products = np.empty_like(theirs := between[rows])
        for text, mine in enumerate(to_impostors):
            wins = np.multiply(theirs, mine, out=products) < bars[text, rows]
            np.bitwise_count(np.packbits(wins, axis=1)).sum(axis=1, out=beaten[text, rows])
    return beaten


@lru_cache(maxsize=256)
def match_chances(impostors: int, k: int, n: int, delta: float) -> Array:
    """For each number of impostors beaten, the chance of winning over `delta` of `k` rounds.

    A round is won if `n` impostors, drawn without replacement, are all beaten.
    """
    beaten = np.arange(impostors, 0, -1)
    # With one fewer beaten, C(beaten, n) shrinks by (beaten - n) / beaten.
    win = np.cumprod(np.maximum(beaten - min(n, impostors), 0) / beaten)[::-1]
    log_win, log_loss = np.log(win, out=np.full(impostors, -np.inf), where=win > 0), np.log1p(-win)
    chances = np.zeros(impostors)
    for wins in range(1, k + 1):
        if wins / k > delta:
            ways = math.log(math.comb(k, wins))
            chances += np.exp(ways + wins * log_win + (k - wins) * log_loss)
    return np.append(chances, 1.0)
