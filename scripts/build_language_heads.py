"""Rebuilds the tables that tell languages apart, from wordfreq's word lists."""

import zlib
from pathlib import Path

import numpy as np
import wordfreq

from figtool.arrays import rows_of
from figtool.language.identify import BUCKET_BITS, HEADS_FOLDER, LANGUAGES, UNITS, buckets_of
from figtool.language.tokens import DIGIT, Tokens
from figtool.records import normalise_all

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


def main() -> None:
    tables = {language: frequencies(language) for language in wordfreq.available_languages("small")}
    for language in LANGUAGES:
        own, others = tables[language], [t for name, t in tables.items() if name != language]
        # A word speaks for the language against the average rival, and against it only if some
        # rival uses it far more.
        likely = np.log((own + FLOOR) / (np.mean(others, axis=0) + FLOOR))
        unlikely = np.log((3 * own + FLOOR) / (np.max(others, axis=0) + FLOOR))
        odds = np.where(unlikely < 0, unlikely, np.maximum(likely, 0)).clip(-MOST, MOST)
        head = np.rint(odds * UNITS * (np.abs(odds) > 0.3)).astype(np.int8)
        Path(HEADS_FOLDER, f"{language}.zlib").write_bytes(zlib.compress(head.tobytes(), 9))


if __name__ == "__main__":
    main()
