"""Rebuilds figtool/language/tables from wordfreq's word lists and the English polarities.

Saved models depend on the polarity table: give a changed one a new name.
"""

import zlib
from pathlib import Path

import numpy as np
import wordfreq

from figtool.arrays import rows_of
from figtool.features.mood import NEGATIVE, POSITIVE
from figtool.language import lexicons
from figtool.language.identify import LANGUAGES, UNITS
from figtool.language.tokens import DIGIT, Tokens, hash_names
from figtool.language.word_tables import BUCKET_BITS, FOLDER, buckets_of
from figtool.records import normalise_all

NEUTRAL = {"like", "no", "well", "yes", "please", "want", "sure", "ok", "okay"}  # as mostly used
FLOOR = 1e-4  # a word much rarer than this is no evidence: it may be a name or a loan
MOST = 3.0  # log-odds, of any one word


def frequencies(language: str) -> np.ndarray:
    words = {w: f for w, f in wordfreq.get_frequency_dict(language, "small").items() if f > 1e-5}
    tokens = Tokens(normalise_all(list(words)))
    starts = tokens.starts[:-1]
    letters = np.array([chr(point).isalpha() for point in tokens.points[starts].tolist()])
    letters &= tokens.kinds[starts] != DIGIT
    amounts = np.array(list(words.values()))[rows_of(tokens.offsets)] * letters
    return np.bincount(buckets_of(tokens.hashes), amounts, 1 << BUCKET_BITS)


def write(name: str, table: np.ndarray) -> None:
    Path(FOLDER, f"{name}.zlib").write_bytes(zlib.compress(table.astype(np.int8).tobytes(), 9))


def polarities() -> np.ndarray:
    """A bucket takes the polarity of its commonest word."""
    signs = {word: sign for word, sign in lexicons.polarities().items() if word not in NEUTRAL}
    common = lexicons.frequencies()
    words = sorted({*signs, *common}, key=lambda word: (common.get(word, 0), word))
    table = np.zeros(1 << BUCKET_BITS)
    for bucket, word in zip(buckets_of(hash_names(words)), words, strict=True):
        table[bucket] = {1: POSITIVE, -1: NEGATIVE, None: 0}[signs.get(word)]
    return table


def main() -> None:
    write("polarity", polarities())
    tables = {language: frequencies(language) for language in wordfreq.available_languages("small")}
    for language in LANGUAGES:
        own, others = tables[language], [t for name, t in tables.items() if name != language]
        # A word speaks for the language against the average rival, and against it only if some
        # rival uses it far more.
        likely = np.log((own + FLOOR) / (np.mean(others, axis=0) + FLOOR))
        unlikely = np.log((3 * own + FLOOR) / (np.max(others, axis=0) + FLOOR))
        odds = np.where(unlikely < 0, unlikely, np.maximum(likely, 0)).clip(-MOST, MOST)
        write(language, np.rint(odds * UNITS * (np.abs(odds) > 0.3)))


if __name__ == "__main__":
    main()
