"""An utterance's place in its dialogue: speakers, actions, neighbouring turns, lengths, echo."""

from functools import cache
from itertools import product

import numpy as np

from figtool.arrays import Array, offsets_of, sizes_of
from figtool.features.block import Block, Group
from figtool.features.protocol import Spec
from figtool.language.tokens import BOUNDARY, Tokens, hash_names, tokens_of
from figtool.records import Scenes

GROUPS = {
    "length": Group(emphasis=0.12),
    "speaker": Group(emphasis=0.25),
    "previous-speaker": Group(emphasis=0.2),
    "next-speaker": Group(emphasis=0.2),
    "floor": Group(emphasis=0.3),
    "actions": Group(emphasis=0.4),
    "previous": Group(emphasis=0.2),
    "previous-end": Group(emphasis=0.15),
    "previous-length": Group(emphasis=0.15),
    "next": Group(emphasis=0.35),
    "next-start": Group(emphasis=0.25),
    "next-length": Group(emphasis=0.15),
    "next-actions": Group(emphasis=0.25),
    "place": Group(emphasis=0.2),
    "echo": Group(emphasis=0.2),
}
_LENGTHS = np.array([0, 1, 5, 9, 14, 22, 34, 52, 80, 125, 200, 320, 500, 800, 1300, 2000])
_LENGTH_NAMES = tuple(f"{least}+" for least in _LENGTHS)
_PLACE_NAMES = ("alone", "first", "last", "middle")
_ECHO_NAMES = ("0%+", "20%+", "40%+", "60%+", "80%+")
# Who has the turns from two before to two after: S for this speaker, x for anyone else.
_FLOOR_NAMES = tuple(f"{a}{b}S{c}{d}" for a, b, c, d in product("xS", repeat=4))


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    tokens = scenes.shared(tokens_of)
    lengths = _lengths(tokens, describe)
    blocks = {"length": lengths}
    if "actions" in scenes.fields:
        acted = Tokens([" ".join(filter(None, actions)) for actions in scenes.actions])
        blocks["actions"] = _words(acted, describe)
    if "speaker" in scenes.fields:
        blocks |= _speakers(scenes, describe)
    if scenes.all_lone and "context" not in scenes.fields:
        return blocks

    words = _words(tokens, describe)
    (before, contexts), after = scenes.previous_turns(), scenes.neighbours(1)
    earlier_words, earlier_lengths = words, lengths
    if contexts:
        earlier = Tokens(scenes.texts + contexts)
        earlier_words, earlier_lengths = _words(earlier, describe), _lengths(earlier, describe)
    if "actions" in blocks:
        blocks["next-actions"] = blocks["actions"].take(after)
    previous, following = earlier_words.take(before), words.take(after)
    return blocks | {
        "previous": previous,
        "previous-end": _entry_at(previous, previous.offsets[1:] - 1),
        "previous-length": earlier_lengths.take(before),
        "next": following,
        "next-start": _entry_at(following, following.offsets[:-1]),
        "next-length": lengths.take(after),
        "place": _choices(_PLACE_NAMES, 2 * (before >= 0) + (after >= 0), describe).where(
            (before >= 0) | (after >= 0)
        ),
        "echo": _echo(words, previous, describe),
    }


def _words(tokens: Tokens, describe: bool) -> Block:
    block = Block(tokens.offsets, tokens.hashes, names=tokens.spellings() if describe else None)
    is_word = np.ones(len(tokens.hashes), bool)
    is_word[tokens.offsets[:-1]] = False
    return block.where(is_word)


def _lengths(tokens: Tokens, describe: bool) -> Block:
    lengths = sizes_of(tokens.character_offsets) - len(BOUNDARY)
    return _choices(_LENGTH_NAMES, _LENGTHS.searchsorted(lengths, "right") - 1, describe)


def _speakers(scenes: Scenes, describe: bool) -> dict[str, Block]:
    speakers = Block.of_names([[name.casefold()] if name else [] for name in scenes.speakers])
    if not describe:
        speakers.names = None
    before, after = scenes.neighbours(-1), scenes.neighbours(1)
    known = sizes_of(speakers.offsets) > 0
    keys = np.zeros(len(scenes), np.uint32)
    keys[known] = speakers.keys
    floor = np.zeros(len(scenes), np.int64)
    for others in (scenes.neighbours(-2), before, after, scenes.neighbours(2)):
        floor = 2 * floor + ((others >= 0) & (keys[others] == keys))
    return {
        "speaker": speakers,
        "previous-speaker": speakers.take(before),
        "next-speaker": speakers.take(after),
        "floor": _choices(_FLOOR_NAMES, floor, describe).where(known),
    }


def _echo(words: Block, previous: Block, describe: bool) -> Block:
    """The share of an utterance's tokens that the previous turn also has."""
    rows = words.rows
    said = rows << 32 | words.keys
    heard = np.sort(np.append(previous.rows << 32 | previous.keys, np.iinfo(np.int64).max))
    repeated = np.bincount(rows[heard[heard.searchsorted(said)] == said], minlength=len(words))
    fifths = np.minimum(5 * repeated // np.maximum(sizes_of(words.offsets), 1), 4)
    return _choices(_ECHO_NAMES, fifths, describe).where(sizes_of(previous.offsets) > 0)


def _entry_at(block: Block, entries: Array) -> Block:
    filled = sizes_of(block.offsets) > 0
    chosen = entries[filled]
    names = None if block.names is None else [block.names[i] for i in chosen.tolist()]
    return Block(offsets_of(filled), block.keys[chosen], names=names)


def _choices(names: tuple[str, ...], chosen: Array, describe: bool) -> Block:
    """One of a few names for each row."""
    spelled = [names[i] for i in chosen.tolist()] if describe else None
    return Block(np.arange(len(chosen) + 1), _keys(names).take(chosen), names=spelled)


_keys = cache(hash_names)
