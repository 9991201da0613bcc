"""Sarcasm as a contrast between sentiment and situation phrases (Suzuki et al. 2017).

A state with only `PARAMS` is the untrained rule. Training adds document frequencies and phrase
polarities, and a linear model that weighs the rule's findings beside the other features.
"""

from typing import Any

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.features.block import Block, Group
from figtool.features.phrases import measure
from figtool.language.contrast import SARCASM, verdict
from figtool.language.polarity import KINDS, POLARITY_NAMES
from figtool.models import linear
from figtool.models.contrast_phrases import Phrases, learn
from figtool.models.protocol import Batch, Params, State

FEATURES = "phrases"
PARAMS = {"iws": False, "scope": "review", "weigh": True, "c": 0.3}
LABEL_SETTINGS = ("iws", "scope")
GRID = linear.GRID
SCOPES = ("review", "sentence", "both")
_FINDINGS = "contrast.findings"


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    if not any(name.startswith("phrases.") for name in batch.blocks):
        raise UsageError("contrast needs the feature set phrases; add it to --features")
    if not params["weigh"] and y.max() > 1:
        raise UsageError("weigh=false needs two classes, sarcastic and not; leave it out")
    state: State = {name: params[name] for name in ("iws", "scope")}
    phrases = Phrases.of(batch)
    state["learned"], unseen = learn(phrases, batch, y, weights > 0)
    findings = _Findings(state, batch, unseen)
    if params["weigh"]:
        state["linear"] = linear.fit(findings.beside(batch), y, weights, params)
    return state


def decide(state: State, batch: Batch) -> Array:
    findings = _Findings(state, batch)
    if "linear" in state:
        return linear.decide(state["linear"], findings.beside(batch))
    return np.stack([np.zeros(len(batch)), findings.strength], axis=1)


def remarks(state: State, batch: Batch) -> dict[str, list[Any]]:
    return {"polarity": _Findings(state, batch).verdicts}


def explain(
    state: State, batch: Batch, toward: Array, against: Array
) -> list[list[dict[str, Any]]]:
    """The polar phrases in their order, like the paper's Table 4.

    A phrase's weight is its share of its kind, and is positive if it opposes the other kind.
    """
    findings = _Findings(state, batch)
    phrases, signs = findings.phrases, findings.phrases.signs
    polar = np.maximum(phrases.sums(np.abs(signs))[phrases.rows, phrases.kinds], 1)
    weights = -signs * findings.polarities[phrases.rows, 1 - phrases.kinds] / polar
    why: list[list[dict[str, Any]]] = [[] for _ in range(len(batch))]
    for at in np.flatnonzero(signs).tolist():
        row, (start, end) = phrases.rows[at], phrases.spans[at].tolist()
        why[row].append(
            {
                "text": batch.scenes.texts[row][start:end],
                "start": start,
                "end": end,
                "kind": KINDS[phrases.kinds[at]],
                "polarity": POLARITY_NAMES[signs[at]],
                "lemma": phrases.lemmas[at],
                "negated": bool(phrases.flips[at] < 0),
                "weight": round(float(weights[at]), 4),
            }
        )
    return [sorted(reasons, key=lambda reason: reason["start"]) for reasons in why]


class _Findings:
    """The rule applied to a batch."""

    def __init__(self, state: State, batch: Batch, phrases: Phrases | None = None) -> None:
        if state["scope"] not in SCOPES:
            raise UsageError(f"scope cannot be {state['scope']!r}; choose from {', '.join(SCOPES)}")
        rule = batch.blocks.get("phrases.rule", Block.empty(len(batch)))
        if "learned" in state:
            self.phrases = phrases or Phrases.of(batch).revised(state["learned"])
            self.polarities = self.phrases.kind_polarities()
        else:  # the feature set has broken the ties, by fixed word frequencies
            self.phrases = Phrases.of(batch)
            self.polarities = np.transpose([measure(rule, f"{k}-polarity") for k in KINDS]).astype(
                int
            )
        self.leans = self.phrases.leans()
        sentiment, situation = self.polarities.T
        within, iws = measure(rule, "sentence-contrast") > 0, measure(rule, "interjection") > 0
        self.sarcastic = (
            ((sentiment * situation < 0) & (state["scope"] != "sentence"))
            | (within & (state["scope"] != "review"))
            | (iws & state["iws"])
        )
        # The verdict gives the sign, and the rest, which is less than 2 in size, only ranks.
        opposition = -self.leans.prod(axis=1)
        self.strength = (
            np.where(self.sarcastic, 1, -1) + 0.8 * opposition + 0.1 * within + 0.05 * iws
        )

    @property
    def verdicts(self) -> list[str]:
        return [
            SARCASM
            if sarcastic
            else POLARITY_NAMES[0]
            if (cell := verdict(*kinds)) == SARCASM
            else cell
            for sarcastic, kinds in zip(
                self.sarcastic.tolist(), self.polarities.tolist(), strict=True
            )
        ]

    def beside(self, batch: Batch) -> Batch:
        """The batch with these findings as one more block."""
        table = np.column_stack([self.leans, self.polarities, self.strength])
        block = Block.of_table([str(column) for column in range(table.shape[1])], table, False)
        group = Group(measures=True, emphasis=0.15)
        return Batch(
            batch.scenes, batch.blocks | {_FINDINGS: block}, batch.groups | {_FINDINGS: group}
        )
