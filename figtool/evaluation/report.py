"""The report of `eval`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from figtool import __version__
from figtool.arrays import Array
from figtool.errors import FigtoolError, UsageError
from figtool.evaluation.intervals import RESAMPLES, interval, p_value, resample_counts
from figtool.evaluation.metrics import (
    class_metrics,
    confusion_matrix,
    score_metrics,
    summary_metrics,
)
from figtool.evaluation.predictions import Column, Fields, Predictions
from figtool.evaluation.ranking import ranking_metrics
from figtool.labels import (
    FALSE,
    MAX_CLASSES,
    TRUE,
    as_number,
    class_name,
    in_order,
    is_figurative,
    label_key,
    positive_class,
)

Report = dict[str, Any]


@dataclass
class Outcomes:
    """Predictions on one numbering of the classes; of two, 1 is positive and `scores` are its."""

    classes: dict[str, Any]  # key -> spelling
    rows: dict[str, Array]  # label, pred, score and scene; against, by and rank if asked for

    def where(self, rows: Array) -> "Outcomes":
        return replace(self, rows={name: values[rows] for name, values in self.rows.items()})


def align(predictions: Predictions, positive: Any = None) -> Outcomes:
    columns = dict(predictions.columns)
    labels = columns["label"]
    if not len(labels.codes):
        raise FigtoolError("no utterance has a `label`; `eval` needs the right answers too")
    counts = dict(zip(labels.spellings, np.bincount(labels.codes).tolist(), strict=True))
    guesses = [role for role in ("pred", "against") if role in columns]
    for role in guesses:
        columns[role] = _in_terms_of(columns[role], counts, positive)
    spellings = Column.joined(
        [columns[role]._replace(codes=labels.codes[:0]) for role in ["label", *guesses]]
    ).spellings
    if len(spellings) == 1 and (only := next(iter(spellings))) in (TRUE, FALSE):
        spellings[FALSE if only == TRUE else TRUE] = int(only == FALSE)
    if len(spellings) > MAX_CLASSES:
        raise FigtoolError(f"there are over {MAX_CLASSES} classes; check `label` and `pred`")
    keys = in_order(spellings)
    if len(keys) == 2:
        keys.sort(key=positive_class({key: counts.get(key, 0) for key in keys}, positive).__eq__)
    index = {key: code for code, key in enumerate(keys)}
    rows = {role: column.codes for role, column in columns.items()}
    rows |= {role: columns[role].recoded(index) for role in ["label", *guesses]}
    rows["scene"] = np.cumsum(predictions.opens_scene, dtype=np.int32)
    rows["score"] = predictions.scores
    if len(keys) == 2 and _scores_the_other_class(rows["pred"], rows["score"]):
        rows["score"] = 1 - rows["score"]
    return Outcomes({key: spellings[key] for key in keys}, rows)


def _in_terms_of(predicted: Column, counts: dict[str, int], positive: Any) -> Column:
    """Matches a yes-or-no model's answers to the data's own names for its two classes."""
    yes_or_no = {TRUE, FALSE}
    if not predicted.spellings or set(predicted.spellings) - yes_or_no or set(counts) <= yes_or_no:
        return predicted
    if len(counts) > 2:
        if all(isinstance(spelling, bool) for spelling in predicted.spellings.values()):
            raise FigtoolError(
                f"the model says true or false, but the labels have {len(counts)} classes; "
                "reduce them to two first, as with jq -c '.label = (.label > 0)'"
            )
        return predicted
    if len(counts) == 2:
        yes = positive_class(counts, positive)
        names = {TRUE: yes, FALSE: next(key for key in counts if key != yes)}
    else:
        only = next(iter(counts))
        names = {TRUE if is_figurative(only) or label_key(positive) == only else FALSE: only}
    spellings = {names.get(key, key): value for key, value in predicted.spellings.items()}
    return predicted._replace(spellings=spellings)


def _scores_the_other_class(predicted: Array, scores: Array) -> bool:
    """A model may have taken the other class as positive: then its hits score below its misses."""
    hits, misses = scores[predicted == 1], scores[predicted == 0]
    return bool(len(hits) and len(misses) and hits.mean() < misses.mean())


def reports(
    predictions: Predictions, fields: Fields, positive: Any = None, seed: int = 0
) -> Iterator[Report]:
    """The report on everything, then one for each value of `--by`."""
    for role, field in (("by", fields.by), ("rank", fields.rank)):
        if field and list(predictions.columns[role].spellings) == [b"null"]:
            raise UsageError(f"no labelled utterance has a field {field!r}; check --{role}")
    outcomes = align(predictions, positive)
    if (outcomes.rows["pred"] < 0).all():
        raise FigtoolError("every `pred` is null; label the records with a model that fits them")
    yield report(outcomes, seed)
    if fields.by:
        for value, rows in predictions.columns["by"].slices():
            yield {"by": fields.by, "value": value} | report(outcomes.where(rows), seed)


def report(outcomes: Outcomes, seed: int = 0) -> Report:
    answered = outcomes.rows["pred"] >= 0
    if "against" in outcomes.rows:
        answered &= outcomes.rows["against"] >= 0
    counts = {"n": int(answered.sum()), "no_verdict": int((~answered).sum())}
    if not answered.any():
        return counts
    rows = outcomes.rows if answered.all() else outcomes.where(answered).rows
    truth, predicted, scores = rows["label"], rows["pred"], rows["score"]
    spellings = list(outcomes.classes.values())
    names, size = list(map(class_name, spellings)), len(spellings)
    confusion = confusion_matrix(truth, predicted, size)
    resampled = resample_counts(truth * size + predicted, size**2, rows["scene"], seed)
    scored = size == 2 and bool(np.isfinite(scores).all())
    commonest = int(confusion.sum(axis=1).argmax())
    each = class_metrics(confusion)
    result: Report = counts | {
        "positive": spellings[1] if size == 2 else None,
        **summary_metrics(confusion),
        **score_metrics((truth == 1) & scored, scores),
        "classes": {name: {m: each[m][i] for m in each} for i, name in enumerate(names)},
        "confusion": {
            name: dict(zip(names, row, strict=True))
            for name, row in zip(names, confusion, strict=True)
        },
        "interval": {
            metric: interval(samples)
            for metric, samples in summary_metrics(resampled.reshape(-1, size, size)).items()
        },
        "baseline": {"label": spellings[commonest]}
        | summary_metrics(np.outer(confusion.sum(axis=1), np.arange(size) == commonest)),
    }
    if scored:
        result["thresholds"] = [_at_threshold(truth, scores, tenth / 10) for tenth in range(1, 10)]
    if "against" in rows:
        result["against"] = _paired(rows, size, seed)
    if "rank" in rows:
        ranking = _ranking(rows, list(outcomes.classes), seed)
        result |= ranking | {"interval": result["interval"] | ranking["interval"]}
        result["baseline"]["pairwise_accuracy"] = 0.5
    result["signature"] = (
        f"figtool:{__version__}|n:{len(truth)}|classes:{size}"
        f"|positive:{names[1] if size == 2 else 'none'}|bootstrap:{RESAMPLES}|seed:{seed}"
    )
    plain: Report = _plain(result)
    return plain


def _at_threshold(truth: Array, scores: Array, threshold: float) -> Report:
    confusion = confusion_matrix(truth, scores >= threshold, 2)
    metrics = summary_metrics(confusion)
    figures = {name: float(metrics[name]) for name in ("precision", "recall", "f1")}
    return {"threshold": threshold, "flagged": int(confusion[:, 1].sum())} | figures


def _paired(rows: dict[str, Array], size: int, seed: int) -> Report:
    """Both models are scored on the same resamples."""
    truth, ours, theirs = (rows[role].astype(np.int64) for role in ("label", "pred", "against"))
    triples, cells = np.unique((truth * size + ours) * size + theirs, return_inverse=True)
    counts = np.vstack(
        (np.bincount(cells), resample_counts(cells, len(triples), rows["scene"], seed))
    )

    def metrics(pairs: Array) -> dict[str, Array]:
        matrices = np.zeros((size**2, len(counts)))
        np.add.at(matrices, pairs, counts.T)
        return summary_metrics(matrices.T.reshape(-1, size, size))

    mine, other = metrics(triples // size), metrics(triples // size**2 * size + triples % size)
    gains = {name: mine[name] - other[name] for name in mine}
    return {
        **{name: values[0] for name, values in other.items()},
        "only_pred_right": np.count_nonzero((ours == truth) & (theirs != truth)),
        "only_against_right": np.count_nonzero((ours != truth) & (theirs == truth)),
        "difference": {name: gain[0] for name, gain in gains.items()},
        "interval": {name: interval(gain[1:]) for name, gain in gains.items()},
        "p_value": {name: p_value(gain[1:]) for name, gain in gains.items()},
    }


def _ranking(rows: dict[str, Array], keys: list[str], seed: int) -> Report:
    levels = list(map(as_number, keys))
    if None in levels or not np.isfinite(rows["score"]).all():
        raise FigtoolError("--rank needs labels that are numbers, and a `score` for each")
    return ranking_metrics(np.array(levels)[rows["label"]], rows["score"], rows["rank"], seed)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
