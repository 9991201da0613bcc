"""Labels scenes with a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from figtool import jsonl
from figtool.errors import UsageError
from figtool.jsonl import Record
from figtool.labels import class_name
from figtool.models.protocol import Batch
from figtool.pipeline.answers import Answer, refuse_overwriting, write_answers
from figtool.pipeline.decision import SCALE, Verdicts
from figtool.pipeline.featurize import make_batch, pieces_of
from figtool.pipeline.model import Model
from figtool.records import Scenes, as_records, field_name, with_fields


@dataclass
class Labeller:
    model: Model
    text: str = "text"  # the field that holds the words
    threshold: float | None = None
    prefix: str | None = None  # --as
    overwrite: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        self.decision = self.model.decision
        if self.threshold is not None:
            if self.decision.threshold is None:
                raise UsageError("--threshold needs a model of two classes; filter by `probs`")
            if not 0 <= self.threshold <= 1:
                raise UsageError("--threshold is a probability; give a number from 0 to 1")
            self.decision = self.decision._replace(threshold=self.threshold)
        # One answer for each class and score, made when first needed.
        self._answers = np.empty(len(self.model.classes) * (SCALE + 1), object)
        self._made = np.zeros(len(self._answers), bool)

    def label_lines(self, lines: list[bytes]) -> bytes:
        scenes = Scenes.of(jsonl.load_records(lines, exact=False), self.text)
        return write_answers(lines, scenes, self.answers(self._batch(scenes)))

    def label_records(self, records: Iterable[Record | str]) -> list[Record]:
        scenes = Scenes.of(as_records(records), self.text)
        answers: list[Answer] = []
        for piece in pieces_of(scenes, self.model.recipe):
            answers += self.answers(self._batch(scenes.take(piece)))
        return with_fields(scenes.records, answers)

    def answers(self, batch: Batch) -> list[Answer]:
        if not len(batch):
            return []
        verdicts = self.decision.apply(self.model.learner.decide(self.model.state, batch))
        codes = verdicts.classes * (SCALE + 1) + verdicts.scores
        for code in set(codes[~self._made[codes]].tolist()):
            self._answers[code], self._made[code] = self._answer(*divmod(code, SCALE + 1)), True
        answers: list[Answer] = self._answers[codes].tolist()
        if extras := self._extras(batch, verdicts):
            names = [field_name(name, self.prefix) for name in extras]
            answers = [
                Answer(answer | dict(zip(names, values, strict=True)))
                for answer, *values in zip(answers, *extras.values(), strict=True)
            ]
        if not self.overwrite:
            refuse_overwriting(batch.scenes, list(answers[0]))
        return answers

    def _batch(self, scenes: Scenes) -> Batch:
        return make_batch(scenes, self.model.recipe, describe=self.explain)

    def _answer(self, predicted: int, score: int) -> Answer:
        fields = {"pred": self.model.classes[predicted], "score": score / SCALE}
        return Answer({field_name(name, self.prefix): value for name, value in fields.items()})

    def _extras(self, batch: Batch, verdicts: Verdicts) -> dict[str, list[Any]]:
        """The other fields to write, each with a value for every utterance."""
        extras: dict[str, list[Any]] = {}
        if len(self.model.classes) > 2:
            names = list(map(class_name, self.model.classes))
            rounded = (np.rint(verdicts.probabilities * SCALE) / SCALE).tolist()
            extras["probs"] = [dict(zip(names, row, strict=True)) for row in rounded]
        if remarks := getattr(self.model.learner, "remarks", None):
            extras |= remarks(self.model.state, batch)
        if self.explain:
            from figtool.pipeline.explain import explain

            extras["why"] = explain(self.model, batch, verdicts, self.text)
        return extras
