"""What is in a corpus: sizes, labels, speakers, surface sentiment and actions."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from figtool.arrays import Array, row_sums
from figtool.errors import FigtoolError, UsageError
from figtool.evaluation.leaks import find_leaks
from figtool.evaluation.predictions import Column
from figtool.jsonl import value_key
from figtool.labels import MAX_CLASSES, class_name, encode, label_key
from figtool.language import lexicons
from figtool.language.tokens import LOWER, Tokens, hash_names
from figtool.models.vocabulary import columns_of
from figtool.records import Scenes

Report = dict[str, Any]

MOST_SPEAKERS = 12


def corpus_reports(scenes: Scenes, by: str | None = None) -> Iterator[Report]:
    """The report on everything, then one for each value of `by`, the largest first."""
    classes, y = encode([utterance.get("label") for utterance in scenes.utterances])
    if len(classes) > MAX_CLASSES:
        raise FigtoolError(f"there are over {MAX_CLASSES} classes; check what `label` holds")
    measures = _word_counts(scenes.texts)
    measures["with_actions"] = np.array(list(map(bool, scenes.actions)))

    def describe(rows: Array) -> Report:
        labelled = int((y[rows] >= 0).sum())
        of_class = {class_name(c): rows[y[rows] == k] for k, c in enumerate(classes)}
        return {
            "utterances": len(rows),
            "labelled": labelled,
            **means(rows),
            "labels": {
                name: {"n": len(part), "share": len(part) / max(labelled, 1)} | means(part)
                for name, part in of_class.items()
            },
            **_tallies(scenes, rows),
        }

    def means(rows: Array) -> Report:
        return {name: float(v[rows].mean()) if len(rows) else None for name, v in measures.items()}

    rows = np.flatnonzero(y >= 0).tolist()
    raw, texts = (
        [scenes.utterances[row]["text"] for row in rows],
        [scenes.texts[row] for row in rows],
    )
    speakers = _slices([speaker or None for speaker in scenes.speakers], lambda name: name)
    yield {
        "scenes": len(scenes.records),
        "scene_length": len(scenes) / max(len(scenes.records), 1),
        **describe(np.arange(len(scenes))),
        "speaker_count": len(speakers),
        "speakers": {name: describe(part) for name, part in speakers[:MOST_SPEAKERS]},
        "leaks": find_leaks(raw, texts, y[y >= 0], classes),
    }
    if by:
        if all(value is None for value in scenes.column(by)):
            raise UsageError(f"no record has a field {by!r}; check --by")
        for value, part in _slices(scenes.column(by), value_key):
            yield {"by": by, "value": value} | describe(part)


def _slices(values: list[Any], key_of: Any) -> list[tuple[Any, Array]]:
    return sorted(Column.of(values, key_of).slices(), key=lambda item: -len(item[1]))


def _word_counts(texts: list[str]) -> dict[str, Array]:
    """Each text's words, and how many of them the English lexicon calls positive and negative."""
    polarities = lexicons.polarities()
    keys, first = np.unique(hash_names(list(polarities)), return_index=True)
    signs = np.append(np.array(list(polarities.values()))[first], 0)
    parts = [np.zeros((0, 3))]
    for start in range(0, len(texts), 10_000):
        tokens = Tokens(texts[start : start + 10_000])
        found = signs[columns_of(tokens.hashes, keys)]
        firsts = tokens.starts[:-1]
        is_word = (tokens.kinds[firsts] >= LOWER) | np.strings.isalpha(
            tokens.points[firsts].view("U1")
        )
        parts.append(row_sums(np.stack((is_word, found > 0, found < 0), axis=1), tokens.offsets))
    names = ("words", "positive_words", "negative_words")
    return dict(zip(names, np.concatenate(parts).T, strict=True))


def _tallies(scenes: Scenes, rows: Array) -> Report:
    """Counts of what `label` wrote, if it has been run."""
    report: Report = {}
    if "pred" in scenes.fields:
        column = Column.of([scenes.utterances[row].get("pred") for row in rows.tolist()], label_key)
        report["predictions"] = {class_name(name): len(part) for name, part in column.slices()}
    if "sentiment" in scenes.fields:
        found = (scenes.utterances[row].get("sentiment") for row in rows.tolist())
        if pairs := [pair for pair in found if isinstance(pair, dict)]:
            tallies = {
                side: Counter(str(p.get(side)) for p in pairs) for side in ("surface", "intended")
            }
            report["sentiment"] = {
                side: {name: tally[name] for name in ("positive", "negative", "neither")}
                for side, tally in tallies.items()
            }
    return report
