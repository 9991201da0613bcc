"""Labels scenes with a model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from figtool import jsonl, progress
from figtool.errors import UsageError
from figtool.jsonl import Record
from figtool.labels import class_name
from figtool.language.identify import LANGUAGES, foreign_rows
from figtool.language.tokens import tokens_of
from figtool.models.protocol import Batch
from figtool.pipeline.answers import Answer, refuse_overwriting, write_answers
from figtool.pipeline.decision import SCALE, Verdicts
from figtool.pipeline.featurize import make_batch, piece_size, pieces_of
from figtool.pipeline.model import Model
from figtool.pipeline.reading import Reader
from figtool.pipeline.recipe import configure
from figtool.records import Scenes, as_records, field_name, with_fields

_MODELS_FOR = {"en": "sarcasm", "es": "irony-es", "ja": "contrast-ja"}


@dataclass
class Labeller:
    model: Model
    text: str = "text"  # the field that holds the words
    threshold: float | None = None
    prefix: str | None = None  # --as
    overwrite: bool = False
    explain: bool = False
    sentiment: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # --set

    def __post_init__(self) -> None:
        if self.settings:
            state = self.model.state
            changeable = {
                key: state[key] for key in getattr(self.model.learner, "LABEL_SETTINGS", ())
            }
            changed = configure({}, self.settings, None, changeable)[1]
            self.model = replace(self.model, state=state | changed)
        self.decision = self.model.decision
        if self.sentiment and len(self.model.classes) > 2:
            raise UsageError("--sentiment needs a sarcasm model, which has two classes")
        if self.threshold is not None:
            if self.decision.threshold is None:
                raise UsageError("--threshold needs a model of two classes; filter by `probs`")
            if not 0 <= self.threshold <= 1:
                raise UsageError("--threshold is a probability; give a number from 0 to 1")
            self.decision = self.decision._replace(threshold=self.threshold)
        # One answer for each class and score, made when first needed.
        self._answers = np.empty(len(self.model.classes) * (SCALE + 1), object)
        self._made = np.zeros(len(self._answers), bool)

    def run(self, reader: Reader, jobs: int | None) -> Iterator[bytes]:
        foreign: Counter[str | None] = Counter()
        threaded = getattr(self.model.learner, "USES_ALL_CORES", False)
        size = piece_size(self.model.recipe, slow=threaded or self.sentiment)
        for data, found in reader.map(self.label_lines, jobs, size):
            foreign.update(found)
            yield data
        if foreign:
            progress.note(no_verdict_note(self.model.card["language"], foreign))

    def label_lines(self, lines: list[bytes]) -> tuple[bytes, list[str | None]]:
        """The labelled lines, and the language of each text that got no verdict."""
        scenes = Scenes.of(jsonl.load_records(lines, exact=False), self.text)
        answers, foreign = self._guarded_answers(scenes)
        return write_answers(lines, scenes, answers), list(foreign.values())

    def label_records(self, records: Iterable[Record | str]) -> list[Record]:
        scenes = Scenes.of(as_records(records), self.text)
        answers: list[Answer] = []
        for piece in pieces_of(scenes, self.model.recipe):
            answers += self._guarded_answers(scenes.take(piece))[0]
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

    def _guarded_answers(self, scenes: Scenes) -> tuple[list[Answer], dict[int, str | None]]:
        """A model whose card names a language gives no verdict on text plainly in another."""
        answers = self.answers(make_batch(scenes, self.model.recipe, describe=self.explain))
        language = self.model.card.get("language")
        foreign = foreign_rows(scenes.shared(tokens_of), language) if language else {}
        if foreign:
            nothing = Answer(dict.fromkeys(answers[0]))
            for row in foreign:
                answers[row] = nothing
        return answers, foreign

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
        if self.sentiment:
            from figtool.pipeline.sentiment import sentiments

            extras["sentiment"] = sentiments(batch.scenes, verdicts.classes == 1)
        if self.explain:
            from figtool.pipeline.explain import explain

            extras["why"] = explain(self.model, batch, verdicts, self.text)
        return extras


def no_verdict_note(language: str, foreign: Counter[str | None]) -> str:
    advice = [
        f"for the {count:,} in {LANGUAGES[other]}, try --model {_MODELS_FOR[other]}"
        for other, count in foreign.most_common()
        if other
    ]
    total = foreign.total()
    return (
        f"{total:,} text{'s' * (total > 1)} not in {LANGUAGES[language]} got no verdict; "
        + "; ".join(advice or ["`figtool train` makes a model for any language"])
    )
