"""Classification metrics, from confusion matrices and from scores."""

import numpy as np

from figtool.arrays import Array


def confusion_matrix(truth: Array, predicted: Array, classes: int) -> Array:
    """Rows are true classes and columns predicted ones."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(above / np.where(below > 0, below, 1))


def class_metrics(confusion: Array) -> dict[str, Array]:
    """Each class's figures, for one matrix or a stack of them."""
    right = np.diagonal(confusion, axis1=-2, axis2=-1)
    support, claimed = confusion.sum(-1), confusion.sum(-2)
    return {
        "precision": _ratio(right, claimed),
        "recall": _ratio(right, support),
        "f1": _ratio(2 * right, support + claimed),
        "support": support,
    }


def summary_metrics(confusion: Array) -> dict[str, Array]:
    """Precision, recall and F1 are the second class's if there are two, else macro averages."""
    each = class_metrics(confusion)
    support, claimed = confusion.sum(-1), confusion.sum(-2)
    total, present = support.sum(-1), (support + claimed > 0).sum(-1)
    accuracy = _ratio(np.trace(confusion, axis1=-2, axis2=-1), total)
    chance = _ratio((support * 1.0 * claimed).sum(-1), total**2.0)
    names = ("precision", "recall", "f1")
    macro = {name: _ratio(each[name].sum(-1), present) for name in names}
    return {
        "accuracy": accuracy,
        **({name: each[name][..., 1] for name in names} if confusion.shape[-1] == 2 else macro),
        "macro_f1": macro["f1"],
        **{f"weighted_{name}": _ratio((each[name] * support).sum(-1), total) for name in names},
        "kappa": _ratio(accuracy - chance, 1 - chance),
    }


def sweep(positive: Array, scores: Array) -> tuple[Array, Array]:
    """Each distinct score, falling, and the confusion matrix of calling it and above positive.

    `positive` may hold probabilities, which gives expected matrices.
    """
    thresholds, places = np.unique(scores, return_inverse=True)
    hits = np.cumsum(np.bincount(places, positive)[::-1])
    false_alarms = np.cumsum(np.bincount(places)[::-1]) - hits
    cells = (false_alarms[-1] - false_alarms, false_alarms, hits[-1] - hits, hits)
    return thresholds[::-1], np.stack(cells, axis=1).reshape(-1, 2, 2)


def score_metrics(positive: Array, scores: Array) -> dict[str, float | None]:
    """AUC and average precision; None unless both classes are there."""
    if positive.all() or not positive.any():
        return {"auc": None, "average_precision": None}
    each = class_metrics(sweep(positive, scores)[1])
    recall, fallout = np.append(0, each["recall"][:, 1]), np.append(0, 1 - each["recall"][:, 0])
    return {
        "auc": float(np.trapezoid(recall, fallout)),
        "average_precision": float(np.diff(recall) @ each["precision"][:, 1]),
    }
