"""Active learning: which utterance to ask about next, given the answers so far."""

import numpy as np

from figtool import jsonl
from figtool.arrays import Array, rows_of
from figtool.errors import FigtoolError
from figtool.labels import encode, is_figurative, label_key
from figtool.pipeline.corpus import Corpus
from figtool.pipeline.featurize import make_corpus_batch
from figtool.pipeline.train import Trainer
from figtool.records import Scenes
from figtool.streams import open_output


class Annotation:
    """Labels the utterances of `scenes` in place. Only `answer` ever sets a label."""

    def __init__(self, scenes: Scenes, trainer: Trainer) -> None:
        self.scenes, self.trainer = scenes, trainer
        classes, self.y = encode([u.get("label") for u in scenes.utterances], trainer.positive)
        if len(classes) > 2:
            raise FigtoolError(
                f"annotate asks yes or no, but the labels have {len(classes)} classes"
            )
        if len(classes) == 1 and is_figurative(label_key(classes[0]) or ""):
            self.y[self.y == 0], classes = 1, [0, *classes]
        self.classes = classes + [0, 1][len(classes) :]
        recipe, self.params = trainer.plan(scenes)
        self.batch = make_corpus_batch(scenes, recipe, trainer.jobs)
        self.passed = np.array([not text for text in scenes.texts], bool)
        self.history: list[tuple[int, jsonl.Record]] = []  # each row, and its fields before
        self.scene_of = rows_of(scenes.offsets)
        self._lines = jsonl.dump_lines(scenes.records).split(b"\n")[:-1]
        self._random = np.random.default_rng(trainer.seed)

    def next_row(self) -> int | None:
        open_rows = np.flatnonzero((self.y < 0) & ~self.passed)
        if not len(open_rows):
            return None
        return int(open_rows[self._interest()[open_rows].argmax()])

    def answer(self, row: int, yes: bool | None) -> None:
        """None skips the row."""
        utterance = self.scenes.utterances[row]
        self.history.append((row, dict(utterance)))
        if yes is None:
            self.passed[row] = True
        else:
            self.y[row], utterance["label"] = yes, self.classes[yes]
            self._rewrite(row)

    def undo(self) -> int:
        """Takes back the last answer or skip, and gives its row."""
        row, before = self.history.pop()
        self.y[row], self.passed[row] = -1, False
        self.scenes.utterances[row].clear()
        self.scenes.utterances[row].update(before)
        self._rewrite(row)
        return row

    @property
    def answered(self) -> int:
        return sum(int(self.y[row] >= 0) for row, _ in self.history)

    def save(self, path: str) -> None:
        with open_output(path) as stream:
            stream.write(b"\n".join([*self._lines, b""]))

    def _rewrite(self, row: int) -> None:
        scene = self.scene_of[row]
        self._lines[scene] = jsonl.dumps(self.scenes.records[scene])

    def _interest(self) -> Array:
        """Nearness to the boundary; until both classes are seen, likeness to the missing one."""
        learner, base = self.trainer.learner, self.trainer.base
        has_yes, has_no = (self.y == 1).any(), (self.y == 0).any()
        if has_yes and has_no:
            corpus = Corpus(self.batch, self.classes, self.y, np.arange(len(self.scenes.records)))
            seen = corpus.take(np.unique(self.scene_of[self.y >= 0]))
            scores = learner.decide(self.trainer.fit_state(seen, self.params), self.batch)
            return np.asarray(-np.abs(scores[:, 1] - scores[:, 0]))
        if base is None or has_yes:
            return self._random.random(len(self.y))
        scores = learner.decide(base.state, self.batch)
        return np.asarray(scores[:, 1] - scores[:, 0])


def carry_on(scenes: Scenes, earlier: Scenes, path: str) -> Scenes:
    """The records of an earlier run's output, followed by any that the input has gained."""
    if scenes.texts[: len(earlier)] != earlier.texts:
        raise FigtoolError(f"{path} holds other texts than the input; give -o another name")
    return Scenes.of(earlier.records + scenes.records[len(earlier.records) :])
