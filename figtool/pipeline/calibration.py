"""Fits a decision to held-out scores: calibration first, then the threshold that serves an aim."""

import math

import numpy as np

from figtool.arrays import Array, softmax
from figtool.evaluation.metrics import confusion_matrix, summary_metrics, sweep
from figtool.pipeline.decision import SCALE, Decision

_PRIOR_STRENGTH = 1.0  # pulls the slope toward 1 per standard deviation, which tiny data needs
_LEAST_SLOPE = 0.1  # held-out noise must not flatten the scores or turn them over


def fit_decision(scores: Array, y: Array, aim: str, levels: list[float] | None = None) -> Decision:
    """With no scores, or the aim `none`, the learner's own choice of class is kept."""
    classes = scores.shape[1]
    slope, intercepts = _calibrate(scores, y) if len(y) else (2.0, np.zeros(classes))
    # Undoing the intercepts restores the learner's own order of the classes.
    own = np.exp(intercepts.min() - intercepts).tolist()
    has_threshold = classes == 2 or levels is not None
    decision = Decision(slope, intercepts.tolist(), 0.5 if has_threshold else None, own, levels)
    if aim == "none" or not len(y):
        if not has_threshold:
            return decision
        undecided = softmax(intercepts[None])[0] @ (levels or [0, 1])
        return decision._replace(threshold=(math.floor(undecided * SCALE + 0.5) + 1) / SCALE)
    metric = aim.replace("-", "_")
    if has_threshold:
        decision = decision._replace(boosts=[1.0] * classes)
        return decision._replace(threshold=_best_threshold(decision, scores, y, metric))
    rarity = len(y) / np.maximum(np.bincount(y, minlength=classes), 1)
    choices = [decision._replace(boosts=(rarity**p).tolist()) for p in np.linspace(0, 1, 6)]
    matrices = [confusion_matrix(y, choice.apply(scores).classes, classes) for choice in choices]
    return choices[int(summary_metrics(np.stack(matrices))[metric].argmax())]


def _best_threshold(decision: Decision, scores: Array, y: Array, metric: str) -> float:
    verdicts = decision.apply(scores)
    # Half the truth and half its probability: the bare curve's peak is mostly noise.
    positive = ((y > 0) + 1 - verdicts.probabilities[:, 0]) / 2
    thresholds, matrices = sweep(positive, verdicts.scores)
    best = int(summary_metrics(matrices)[metric].argmax())
    below = thresholds[best + 1] if best + 1 < len(thresholds) else 0
    return math.ceil(int(thresholds[best] + below) / 2) / SCALE


def _calibrate(scores: Array, y: Array) -> tuple[float, Array]:
    """Platt scaling for any number of classes, by Newton's method."""
    rows, classes = scores.shape
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = float(np.sqrt(centred.var(axis=0).mean())) * 2 or 1.0
    middle = centred.mean(axis=0)
    x = (centred - middle) / spread
    doubt = 1 / (np.bincount(y, minlength=classes)[y] + 2)  # Platt's guard against certainty
    targets = np.repeat(doubt[:, None] / (classes - 1), classes, axis=1)
    targets[np.arange(rows), y] = 1 - doubt
    prior, centre = np.append(_PRIOR_STRENGTH, np.full(classes, 1e-3)), np.eye(classes + 1)[0]

    def loss(theta: Array) -> float:
        p = softmax(theta[0] * x + theta[1:])
        return float(prior @ (theta - centre) ** 2 / 2 - (targets * np.log(p + 1e-300)).sum())

    theta = centre.copy()
    for _ in range(50):
        p = softmax(theta[0] * x + theta[1:])
        deviation = x - (p * x).sum(axis=1, keepdims=True)
        gradient = np.append(((p - targets) * x).sum(), (p - targets).sum(axis=0))
        hessian = np.diag(prior + np.append((p * deviation**2).sum(), p.sum(axis=0)))
        hessian[1:, 1:] -= p.T @ p
        hessian[0, 1:] = hessian[1:, 0] = (p * deviation).sum(axis=0)
        step = np.linalg.solve(hessian, gradient + prior * (theta - centre))
        while np.abs(step).max() > 1e-6 and loss(theta - step) > loss(theta):
            step /= 2
        theta -= step
        if np.abs(step).max() <= 1e-6:
            break
    slope = max(float(theta[0]), _LEAST_SLOPE) / spread
    return slope, theta[1:] - slope * middle
