"""How a text is laid out, whatever it says: runs of capitals, marks, mentions and hashtags."""

import numpy as np

from figtool.arrays import offsets_of, rows_of
from figtool.features.block import Block, Group
from figtool.features.ngrams import pair_hashes, shapes_of, to_buckets
from figtool.features.protocol import Spec
from figtool.language.tokens import SINGLE, tokens_of
from figtool.records import Scenes

GROUPS = {f"run{length}": Group(emphasis=0.5, buckets=1 << 16) for length in (2, 3, 4)}


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    tokens = scenes.shared(tokens_of)
    # A mention or a hashtag is its mark alone.
    after_mark = np.isin(tokens.points[tokens.starts - 1], [ord("#"), ord("@")])
    kept = ~after_mark | (tokens.kinds[tokens.starts] == SINGLE)
    shapes, offsets = shapes_of(tokens)[kept], offsets_of(kept)[tokens.offsets]
    starts, firsts = tokens.starts[kept], np.arange(offsets[-1])
    closing = offsets[1:][rows_of(offsets)]  # the boundary after each token's text
    blocks, hashes = {}, shapes[:-1]
    for reach, (name, group) in enumerate(GROUPS.items(), 1):
        lasts = np.minimum(firsts + reach, closing)
        hashes = pair_hashes(hashes, shapes[lasts])
        block = Block(offsets, to_buckets(hashes, group))
        if describe:
            ends = np.append(starts[1:], len(tokens.points))[lasts]
            block.spans = tokens.spans(starts[:-1], ends, offsets)
        blocks[name] = block.where(firsts + reach <= closing)
    return blocks
