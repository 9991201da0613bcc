"""The most confident mistakes, found while streaming and before the classes are settled."""

import heapq
from collections import defaultdict
from operator import itemgetter
from typing import Any

from figtool.evaluation.report import Outcomes
from figtool.jsonl import Record
from figtool.labels import label_key
from figtool.records import field_name, utterances_of

MOST = 12  # of each kind of mistake
Candidate = tuple[float, int, Record]  # score, number among the labelled utterances, and excerpt


class Mistakes:
    """Keeps the highest and lowest scores of each pair of a label and a different prediction."""

    def __init__(self, prefix: str | None) -> None:
        self.pred, self.score = field_name("pred", prefix), field_name("score", prefix)
        self.kept: defaultdict[tuple[str, str | None], list[Candidate]] = defaultdict(list)
        self.rows = 0

    def add(self, records: list[Record]) -> None:
        for utterances in map(utterances_of, records):
            for place, utterance in enumerate(utterances):
                if (label := label_key(utterance.get("label"))) is None:
                    continue
                predicted, score = label_key(utterance.get(self.pred)), utterance.get(self.score)
                if predicted != label:
                    excerpt = utterance | {"before": utterances[max(place - 2, 0) : place]}
                    number = score if isinstance(score, int | float) else 0.5
                    self.kept[label, predicted].append((number, self.rows, excerpt))
                self.rows += 1
        for candidates in self.kept.values():
            candidates.sort(key=itemgetter(0, 1))
            del candidates[MOST:-MOST]

    def worst(self, outcomes: Outcomes) -> list[dict[str, Any]]:
        truth, predicted, scores = (outcomes.rows[role] for role in ("label", "pred", "score"))
        found = []
        for candidates in self.kept.values():
            # How sure the model was: of two classes, a low score is sure of the first.
            wrong = [
                (
                    1 - scores[row] if len(outcomes.classes) == 2 and truth[row] else scores[row],
                    excerpt,
                )
                for _, row, excerpt in candidates
                if 0 <= predicted[row] != truth[row]
            ]
            found += heapq.nlargest(MOST, wrong, key=itemgetter(0))
        return [
            excerpt | {"pred": excerpt.get(self.pred), "score": excerpt.get(self.score)}
            for _, excerpt in heapq.nlargest(4 * MOST, found, key=itemgetter(0))
        ]
