"""The Impostors Method for pairs of texts, as an exact expectation in place of random rounds."""

import math
from functools import lru_cache

import numpy as np

from figtool.arrays import Array

_CACHED_CELLS = 1 << 16  # of the arrays in the innermost loop
_NEGLIGIBLE = 1e-9  # a chance below this is 0
_TIE = np.float32(1 - 1e-6)  # an equal product must not be beaten by a rounding error


def count_beaten(to_known: Array, to_impostors: Array, between: Array, least: int = 0) -> Array:
    """For each text D and known text K, the impostors I with sim(D, K)² > sim(D, I)·sim(K, I).

    The arrays are similarities: (texts, known), (texts, impostors) and (known, impostors).
    A count below `least` may be given as 0.
    """
    bars = np.square(to_known) * _TIE
    affordable = between.shape[1] - least
    screen = affordable * 8 // 5 + 1
    if screen > between.shape[1] // 3:
        return _count(bars, to_impostors, between)
    # Most pairs lose too often to the few impostors nearest the text, and need meet no more.
    beaten, by_impostor = np.zeros(bars.shape, np.int32), np.ascontiguousarray(between.T)
    for text, mine in enumerate(to_impostors):
        nearest = np.argpartition(mine, -screen)[-screen:]
        products = by_impostor[nearest]
        products *= mine[nearest, None]
        left = np.flatnonzero((products >= bars[text]).sum(axis=0, dtype=np.int32) <= affordable)
        beaten[text, left] = _count(bars[None, text, left], mine[None], between[left])[0]
    return beaten


def _count(bars: Array, to_impostors: Array, between: Array) -> Array:
    beaten = np.empty(bars.shape, np.int32)
    step = max(1, _CACHED_CELLS // between.shape[1])
    for start in range(0, len(between), step):
        rows = slice(start, start + step)
        products = np.empty_like(theirs := between[rows])
        for text, mine in enumerate(to_impostors):
            wins = np.multiply(theirs, mine, out=products) < bars[text, rows, None]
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
    return np.append(np.where(chances < _NEGLIGIBLE, 0, chances), 1.0)
