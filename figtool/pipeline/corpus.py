"""Labelled scenes with their features, ready to be split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from figtool import jsonl
from figtool.arrays import Array, rows_of
from figtool.errors import FigtoolError
from figtool.labels import MAX_CLASSES, encode, label_key
from figtool.models.protocol import Batch
from figtool.pipeline.answers import refuse_overwriting
from figtool.pipeline.folds import assign_folds, class_counts
from figtool.pipeline.reading import Reader
from figtool.records import Scenes


def checked_scenes(lines: list[bytes], new_fields: Sequence[str] = ()) -> Scenes:
    """With their labels checked too, and none of `new_fields` in them."""
    scenes = Scenes.of(jsonl.load_records(lines))
    refuse_overwriting(scenes, new_fields)
    for utterance in scenes.utterances:
        label_key(utterance.get("label"))
    return scenes


def read_scenes(reader: Reader, new_fields: Sequence[str] = ()) -> Scenes:
    parts = reader.map(lambda lines: checked_scenes(lines, new_fields).records)
    return Scenes.of(list(chain.from_iterable(parts)))


def read_labels(scenes: Scenes, positive: Any = None) -> tuple[list[Any], Array]:
    """`labels.encode` of the utterances, refusing what cannot be learned from."""
    classes, y = encode([utterance.get("label") for utterance in scenes.utterances], positive)
    if not classes:
        raise FigtoolError(
            "there are no labels to learn from; give each example a `label` field, "
            "or name its column with `figtool parse --label COLUMN`"
        )
    if len(classes) == 1:
        raise FigtoolError(
            f"there is only one class, {classes[0]!r}; training needs examples of at least two"
        )
    if len(classes) > MAX_CLASSES:
        raise FigtoolError(
            f"there are {len(classes)} classes, over the limit of {MAX_CLASSES}; "
            "check that `label` holds the right column"
        )
    return classes, y


@dataclass
class Corpus:
    batch: Batch
    classes: list[Any]
    y: Array  # each utterance's class, or -1
    groups: Array  # each scene's group, which no fold splits

    def take(self, scenes: Array) -> "Corpus":
        groups = np.unique(self.groups[scenes], return_inverse=True)[1]
        y = self.y[self.batch.rows_in(scenes)]
        return Corpus(self.batch.take(scenes), self.classes, y, groups)

    def without_absent_classes(self) -> "Corpus":
        present = np.unique(self.y[self.y >= 0])
        if len(present) < 2:
            raise FigtoolError(
                "a fold is left with only one class to learn from; "
                "label more of the rare class, in more than one scene or group"
            )
        y = np.where(self.y >= 0, present.searchsorted(self.y), -1)
        return replace(self, classes=[self.classes[i] for i in present], y=y)

    def counts(self) -> Array:
        """(groups, classes): how many labelled utterances each group has."""
        return class_counts(self.groups, self.batch.scenes.offsets, self.y)

    def folds(self, count: int, seed: int) -> Array:
        """A fold number for each scene."""
        counts = self.counts()
        if (labelled := np.count_nonzero(counts.any(axis=1))) < count:
            raise FigtoolError(
                f"{count} folds need {count} labelled scenes or groups, and there are {labelled}; "
                "ask for fewer folds"
            )
        return np.asarray(assign_folds(counts, count, seed)[self.groups])

    def inner_splits(self, most: int, seed: int) -> tuple["Corpus", list[tuple[Array, Array]]]:
        """Up to `most` pairs of training and held-out scenes, each training on every class.

        Too few groups are broken into scenes and those into runs, so the corpus is returned too.
        """
        for corpus in self._ever_finer():
            holders = np.count_nonzero(counts := corpus.counts(), axis=0)
            # A class that one group holds cannot be held out, so that group always trains.
            always = counts[:, holders == 1].sum(axis=1)[corpus.groups] > 0
            if (count := min(most, np.sort(holders)[-2 if len(holders) == 2 else 1])) < 2:
                continue
            folds = np.where(always, -1, corpus.folds(count, seed))
            row_folds, y = folds[rows_of(corpus.batch.scenes.offsets)], corpus.y
            splits = [
                (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
                for fold in range(count)
                if np.bincount(y[(row_folds != fold) & (y >= 0)], minlength=len(holders)).all()
                and (y[row_folds == fold] >= 0).any()
            ]
            if splits:
                return corpus, splits
        return self, []

    def _ever_finer(self) -> Iterator["Corpus"]:
        yield self
        scenes = self.batch.scenes
        yield replace(self, groups=np.arange(len(self.groups)))
        cuts = np.union1d(scenes.offsets, np.arange(0, len(scenes), max(1, len(scenes) // 50)))
        records = [scenes.records[scene] for scene in rows_of(scenes.offsets)[cuts[:-1]]]
        batch = replace(self.batch, scenes=replace(scenes, records=records, offsets=cuts, _memo={}))
        if not scenes.all_lone:
            yield replace(self, batch=batch, groups=np.arange(len(records)))
