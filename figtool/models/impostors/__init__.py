"""Team UO's impostors method: is a text more like the ironic examples than the others are?"""

import zlib
from collections import defaultdict
from typing import Any

import numpy as np

from figtool.arrays import Array
from figtool.errors import UsageError
from figtool.models.impostors.contest import count_beaten, match_chances
from figtool.models.impostors.similarity import MEASURES
from figtool.models.impostors.space import Blend, Space
from figtool.models.impostors.terms import WEIGHTINGS, vectors
from figtool.models.protocol import Batch, Params, State

FEATURES = "impostor"
PARAMS: Params = {
    "weights": [],  # one for each group; none stands for the groups' own emphasis
    "measures": ["cosine"],  # one for all groups, or one for each
    "weighting": "class",
    "keep": 0,  # terms for each class and group; 0 for all
    "k": 10,
    "n": 50,
    "delta": 0.5,
    "theta": 0.5,
    "mutual": True,  # score the negative class too, with the positive texts as its impostors
    "pool": 1000,  # the most impostors for each class; 0 for all
}
THRESHOLD = "theta"
HOLDS_TEXT = True

BLOCK_CELLS = 1 << 21  # the most similarities in one array
MOST_ROUNDS = 1000
_NEAREST = 3
_DOUBT = 1e-3  # added to the scores by class size: a text like nothing leans to the commonest
_WEIGHTS_OF_THREE = [
    [0.8, 0.1, 0.1],
    [0.9, 0.05, 0.05],
    [0.6, 0.2, 0.2],
    [0.8, 0.2, 0.0],
    [0.8, 0.0, 0.2],
    [1.0, 0.0, 0.0],
    [0.34, 0.33, 0.33],
]


def grids(batch: Batch) -> list[dict[str, list[Any]]]:
    """`n` and `delta` go with every step: they cost nothing once the beaten are counted."""
    rounds: dict[str, list[Any]] = {"n": [1, 3, 10, 25, 50, 100, 200], "delta": [0.1, 0.5, 0.9]}
    count = len(batch.groups)
    weights = _WEIGHTS_OF_THREE if count == 3 else [[], [1 / count] * count]
    return [
        {"measures": [[measure] for measure in MEASURES], **rounds},
        {"weights": weights, **rounds},
    ]


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    """A score is a mean over its class, so all that matters of a weight is whether it is zero."""
    classes = y.max() + 1
    settings = _checked({name: params[name] for name in PARAMS}, batch, classes)
    texts = batch.scenes.texts
    # By checksum, so that the first rows are a fair pool whatever the seed and the file's order.
    order = sorted(np.flatnonzero(weights), key=lambda r: (zlib.crc32(texts[r].encode()), y[r]))
    rows = np.array(order)
    blocks = {name: vectors(block.take(rows)) for name, block in batch.blocks.items()}
    return {
        "params": settings,
        "y": y[rows],
        "vectors": {
            name: {"offsets": block.offsets, "keys": block.keys, "values": block.values}
            for name, block in blocks.items()
        },
        "texts": [texts[row] if y[row] or classes > 2 else "" for row in order],
    }


def decide(state: State, batch: Batch) -> Array:
    return decide_each(state, batch, [state["params"]])[0]


def decide_each(state: State, batch: Batch, candidates: list[Params]) -> list[Array]:
    """Candidates may differ from the state's settings in anything but `mutual` and `pool`."""
    space, y = Space(state, batch), state["y"]
    candidates = [_checked(candidate, batch, y.max() + 1) for candidate in candidates]
    shares = np.bincount(y) / len(y)
    if len(shares) == 2 and not state["params"]["mutual"]:
        scores = _class_scores(state, space, batch, 1, candidates)[:, :, None]
    else:
        each = [_class_scores(state, space, batch, c, candidates) for c in range(len(shares))]
        scores = np.stack(each, axis=2) + _DOUBT * shares
        scores /= scores.sum(axis=2, keepdims=True)
    if len(shares) > 2:
        return list(scores)
    return [
        np.column_stack((np.full(len(batch), candidate["theta"]), score[:, -1]))
        for candidate, score in zip(candidates, scores, strict=True)
    ]


def explain(
    state: State, batch: Batch, toward: Array, against: Array
) -> list[list[dict[str, Any]]]:
    """The nearest training texts of the class in question, with their similarity as weight."""
    space, blend = Space(state, batch), Blend.of(state["params"], batch)
    why: list[list[dict[str, Any]]] = [[] for _ in range(len(batch))]
    for target in np.unique(toward):
        members = {state["texts"][row]: row for row in np.flatnonzero(state["y"] == target)}
        examples, known = list(members), np.array(list(members.values()))
        for rows in _blocks(np.flatnonzero(toward == target), len(known)):
            table = space.comparison(space.texts[rows], known)(blend)
            for row, likeness in zip(rows, table, strict=True):
                why[row] = [
                    {"example": examples[i], "weight": weight}
                    for i in np.argsort(-likeness, kind="stable")[:_NEAREST]
                    if (weight := round(float(likeness[i]), 4))
                ]
    return why


def _class_scores(
    state: State, space: Space, batch: Batch, target: int, candidates: list[Params]
) -> Array:
    """(candidates, texts): the share of the class's texts that each text is expected to match."""
    members = np.flatnonzero(state["y"] == target)
    impostors = np.flatnonzero(state["y"] != target)[: state["params"]["pool"] or None]
    chances: defaultdict[Blend, dict[int, Array]] = defaultdict(dict)
    for i, params in enumerate(candidates):
        rounds = params["k"], params["n"], params["delta"]
        chances[Blend.of(params, batch)][i] = match_chances(len(impostors), *rounds)
    matches = np.zeros((len(candidates), len(batch)))
    for known in _blocks(members, len(impostors)):
        between = space.comparison(known, impostors)
        for rows in _blocks(np.arange(len(batch)), max(len(known), len(impostors))):
            to_both = space.comparison(space.texts[rows], np.concatenate((known, impostors)))
            for blend, tables in chances.items():
                to_known, to_impostors = np.hsplit(to_both(blend), [len(known)])
                least = min(int(np.flatnonzero(table)[0]) for table in tables.values())
                beaten = count_beaten(to_known, to_impostors, between(blend), least)
                for i, table in tables.items():
                    matches[i, rows] += table.take(beaten).sum(axis=1)
    return matches / len(members)


def _blocks(rows: Array, width: int) -> list[Array]:
    step = max(1, BLOCK_CELLS // width)
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def _checked(params: Params, batch: Batch, classes: int) -> Params:
    count, groups = len(batch.groups), ", ".join(batch.groups)
    try:
        weights = list(map(float, params["weights"]))
    except ValueError:
        weights = [-1.0]
    measures = params["measures"]
    rules = {
        "weights": (
            not weights or (len(weights) == count and min(weights) >= 0 < sum(weights) < np.inf),
            f"a number for each of {groups}, none below 0 and not all 0",
        ),
        "measures": (
            len(measures) in (1, count) and set(measures) <= set(MEASURES),
            f"one of {', '.join(MEASURES)}, or one of them for each of {groups}",
        ),
        "weighting": (params["weighting"] in WEIGHTINGS, f"one of {', '.join(WEIGHTINGS)}"),
        "k": (1 <= params["k"] <= MOST_ROUNDS, f"1 to {MOST_ROUNDS} rounds"),
        "n": (params["n"] >= 1, "at least 1"),
        "delta": (params["delta"] < 1, "a share from 0 to below 1"),
        "theta": (
            params["theta"] <= 1 and (classes == 2 or params["theta"] == PARAMS["theta"]),
            "a share from 0 to 1, and only for two classes",
        ),
    }
    for name, (holds, remedy) in rules.items():
        if not holds:
            raise UsageError(f"{name} cannot be {params[name]!r}; give {remedy}")
    return params | {"weights": weights}
