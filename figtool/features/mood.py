"""English words beside the text's sentiment: "broke" means more next to "love". Hashed."""

import numpy as np

from figtool.arrays import sizes_of
from figtool.features.block import Block, Group
from figtool.features.ngrams import pair_hashes, to_buckets
from figtool.features.protocol import Spec
from figtool.language.tokens import tokens_of
from figtool.language.word_tables import look_up
from figtool.records import Scenes

GROUPS = {
    "word": Group(emphasis=0.8, buckets=1 << 17),  # with whether the text praises and complains
    "skip": Group(emphasis=0.7, buckets=1 << 17),  # with the token after next, or its polarity
}
POSITIVE, NEGATIVE = 1, 2


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    tokens = scenes.shared(tokens_of)
    polarities = look_up("polarity", tokens.hashes).view(np.uint8)
    moods = np.bitwise_or.reduceat(polarities, tokens.offsets[:-1])
    later = np.roll(tokens.hashes * (polarities == 0) + polarities, -2)
    later[tokens.offsets[1:] - 1] = 0  # else it would be the next text's
    partners = {"word": np.repeat(moods, sizes_of(tokens.offsets)), "skip": later}
    spans = tokens.spans(tokens.starts[:-1], tokens.ends, tokens.offsets) if describe else None
    return {
        group: Block(
            tokens.offsets,
            to_buckets(pair_hashes(tokens.hashes, partners[group]), GROUPS[group]),
            spans=spans,
        )
        for group in spec.groups
    }
