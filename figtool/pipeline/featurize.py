"""Scenes to batches of feature blocks, and those to and from the `features` field."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from figtool import jsonl, progress
from figtool.arrays import Array, offsets_of, take_rows
from figtool.errors import RecordError
from figtool.features import FEATURE_SETS
from figtool.features.block import Block, Group
from figtool.features.protocol import Spec
from figtool.jsonl import Record
from figtool.models.protocol import Batch
from figtool.pipeline.parallel import ordered_map
from figtool.pipeline.reading import Reader
from figtool.pipeline.recipe import OWN_GROUP, Recipe, group_of, is_own, is_slow
from figtool.records import Scenes, with_fields
from figtool.streams import CHUNK_BYTES

SLOW_PIECE = 16 << 10


def piece_size(recipe: Recipe, slow: bool = False) -> int:
    """How much text to take at once: little for slow work, to share it out and show progress."""
    return SLOW_PIECE if slow or is_slow(recipe) else CHUNK_BYTES


def make_batch(scenes: Scenes, recipe: Recipe, describe: bool = False) -> Batch:
    blocks, groups = {}, {}
    empty = Block.empty(len(scenes))
    for name, spec in recipe.items():
        found = _blocks(scenes, name, spec, describe) if len(scenes) else {}
        for group in spec.groups:
            blocks[f"{name}.{group}"] = found.get(group, empty)
            groups[f"{name}.{group}"] = group_of(name, spec, group)
    return Batch(scenes, blocks, groups)


def pieces_of(scenes: Scenes, recipe: Recipe) -> list[Array]:
    """Runs of scene numbers, each with about `piece_size` of text."""
    characters = offsets_of([len(text) + 8 for text in scenes.texts])[scenes.offsets[:-1]]
    cuts = np.flatnonzero(np.diff(characters // piece_size(recipe))) + 1
    return np.split(np.arange(len(scenes.records)), cuts)


def make_corpus_batch(scenes: Scenes, recipe: Recipe, jobs: int | None = None) -> Batch:
    """`make_batch` for any amount of text: in pieces, and on all cores if that pays."""

    def blocks_of(piece: Array) -> dict[str, Block]:
        blocks = make_batch(scenes.take(piece), recipe).blocks
        return {name: replace(block, names=None, spans=None) for name, block in blocks.items()}

    pieces = pieces_of(scenes, recipe)
    done = ordered_map(blocks_of, pieces, jobs, patience=0.3)
    parts = list(progress.track(done, "Features", len(pieces)))
    groups = make_batch(Scenes.of([]), recipe).groups
    blocks = {name: Block.joined(part.pop(name) for part in parts) for name in groups}
    return Batch(scenes, blocks, groups)


@dataclass
class Featurizer:
    recipe: Recipe

    def run(self, reader: Reader, jobs: int | None) -> Iterator[bytes]:
        return reader.map(self._featurize_lines, jobs, piece_size(self.recipe))

    def _featurize_lines(self, lines: list[bytes]) -> bytes:
        return jsonl.dump_lines(featurize(Scenes.of(jsonl.load_records(lines)), self.recipe))


def featurize(scenes: Scenes, recipe: Recipe) -> list[Record]:
    """The records with `features` and `recipe`. Sets that are not in the recipe are kept."""
    batch = make_batch(scenes, recipe, describe=True)
    features = [dict(_object_in(utterance, "features")) for utterance in scenes.utterances]
    recipes = [dict(_object_in(record, "recipe")) for record in scenes.records]
    for name, spec in recipe.items():
        rows: list[dict[str, float]] = [{} for _ in features]
        for group in spec.groups:
            _spell_out(
                batch.blocks[f"{name}.{group}"], group, batch.groups[f"{name}.{group}"], rows
            )
        for sets, row in zip(features, rows, strict=True):
            sets[name] = row
        for sets, digest in zip(recipes, _digests(scenes, name, spec), strict=True):
            sets[name] = spec._asdict() | {"text": digest}
    records = with_fields(scenes.records, [{"features": sets} for sets in features])
    return [record | {"recipe": sets} for record, sets in zip(records, recipes, strict=True)]


def _object_in(record: Record, field: str) -> dict[str, Any]:
    value = {} if record.get(field) is None else record[field]
    if not isinstance(value, dict):
        raise RecordError(f"`{field}` holds something else; `figtool parse` renames such fields")
    return value


def _spell_out(block: Block, prefix: str, group: Group, rows: list[dict[str, float]]) -> None:
    """Adds each row's `group:name` values to its dict, summed and without zeros."""
    if not len(block.keys):
        return
    _, first, places = np.unique(
        block.rows << 32 | block.keys, return_index=True, return_inverse=True
    )
    sums = np.bincount(places, block.values)
    first, sums = first[sums != 0], sums[sums != 0]
    if group.buckets:
        names = [f"{prefix}:{key}" for key in block.keys[first].tolist()]
    else:
        assert block.names is not None, "a feature set must give names when asked to describe"
        names = [f"{prefix}:{block.names[entry]}" for entry in first.tolist()]
    values = [int(v) if v == int(v) and abs(v) < 1e15 else v for v in sums.tolist()]
    bounds = np.searchsorted(block.rows[first], np.arange(len(rows) + 1)).tolist()
    for row, start, end in zip(rows, bounds, bounds[1:], strict=False):
        row.update(zip(names[start:end], values[start:end], strict=True))


def _blocks(scenes: Scenes, name: str, spec: Spec, describe: bool) -> dict[str, Block]:
    if is_own(spec):
        return {OWN_GROUP: _own_block(scenes, name)}
    extract = FEATURE_SETS[name].extract
    # Stored features have no spans, so a description is always computed.
    current = [] if describe or "features" not in scenes.fields else _current(scenes, name, spec)
    if not any(current):
        return extract(scenes, spec, describe)
    kept, stale = np.flatnonzero(current), np.flatnonzero(np.logical_not(current))
    stored = _stored_blocks(scenes.take(kept), name, spec)
    if not len(fresh_scenes := scenes.take(stale)):
        return stored
    fresh, empty = extract(fresh_scenes, spec, False), Block.empty(len(fresh_scenes))
    order = np.argsort(take_rows(scenes.offsets, np.concatenate((kept, stale)))[1])
    return {g: Block.joined((stored[g], fresh.get(g, empty))).take(order) for g in spec.groups}


def _digests(scenes: Scenes, name: str, spec: Spec) -> list[str]:
    """For each scene, a short hash of all that a set can read."""
    columns: list[Any] = [scenes.texts, scenes.speakers, scenes.actions, scenes.contexts]
    if hasattr(FEATURE_SETS[name], "ANY_GROUP"):
        columns += map(scenes.column, spec.groups)
    turns, bounds = list(zip(*columns, strict=True)), scenes.offsets.tolist()
    return [
        f"{zlib.crc32(jsonl.dumps([list(turn) for turn in turns[start:end]])):08x}"
        for start, end in zip(bounds, bounds[1:], strict=False)
    ]


def _current(scenes: Scenes, name: str, spec: Spec) -> list[bool]:
    """For each scene, whether its stored set is what would be computed now."""

    def matches(record: Record, digest: str, start: int, end: int) -> bool:
        try:
            stored = record["recipe"][name]
            return (
                (stored["text"], stored["options"], stored["lexicons"])
                == (digest, spec.options, spec.lexicons)
                and set(stored["groups"]).issuperset(spec.groups)
                and all(isinstance(u["features"][name], dict) for u in scenes.utterances[start:end])
            )
        except (KeyError, TypeError):
            return False

    bounds = scenes.offsets.tolist()
    return list(map(matches, scenes.records, _digests(scenes, name, spec), bounds, bounds[1:]))


def _stored_blocks(scenes: Scenes, name: str, spec: Spec) -> dict[str, Block]:
    rows: dict[str, list[dict[str, float]]] = {g: [{} for _ in scenes.texts] for g in spec.groups}
    for row, utterance in enumerate(scenes.utterances):
        for feature, value in _numbers(utterance["features"][name], name).items():
            group, _, rest = feature.partition(":")
            if group in rows:
                rows[group][row][rest] = value
    blocks = {group: Block.of_values(values) for group, values in rows.items()}
    for group, block in blocks.items():
        if buckets := group_of(name, spec, group).buckets:
            numbers = [
                int(n) if n.isdecimal() and len(n) < 10 else buckets for n in block.names or ()
            ]
            if max(numbers, default=0) >= buckets:
                raise RecordError(f"`features.{name}` was altered; run `figtool featurize` again")
            block.keys = np.array(numbers, np.uint32)
    return blocks


def _own_block(scenes: Scenes, name: str) -> Block:
    found = [_object_in(utterance, "features").get(name) for utterance in scenes.utterances]
    bounds = scenes.offsets.tolist()
    for start, end in zip(bounds, bounds[1:], strict=False):
        if start < end and all(values is None for values in found[start:end]):
            raise RecordError(
                f"a record lacks `features.{name}`, a set of your own that the model uses; "
                "add it, as {} if all its values are zero"
            )
    return Block.of_values([_numbers({} if values is None else values, name) for values in found])


def _numbers(values: Any, name: str) -> dict[str, float]:
    try:
        if all(map(math.isfinite, values.values())):
            return values  # type: ignore[no-any-return]
    except (AttributeError, TypeError, OverflowError):
        pass
    raise RecordError(f'`features.{name}` must map names to finite numbers, as in {{"stars": 4}}')
