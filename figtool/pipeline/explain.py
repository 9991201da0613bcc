"""Evidence as the user's own words: each feature's part in a score is shared among its words."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from figtool.arrays import Array, offsets_of, rows_of, sizes_of
from figtool.labels import class_name
from figtool.language.tokens import BOUNDARY, SINGLE, Tokens, tokens_of
from figtool.models.protocol import Batch
from figtool.pipeline.decision import Verdicts
from figtool.pipeline.featurize import make_batch, piece_size
from figtool.pipeline.model import Model
from figtool.records import Scenes, normalise

Reason = dict[str, Any]

MOST_REASONS = 8
REST = "rest"
_LEAST_SIGHTINGS = 5  # utterances; rarer words are noise, and could give a private text away
_STRONGEST = 15
_SAMPLE = 128 << 10  # characters


def explain(model: Model, batch: Batch, verdicts: Verdicts, text_field: str) -> list[list[Reason]]:
    """Each utterance's reasons for the positive class of two, else for `pred` over the runner-up.

    Weights are in log-odds, and with the last one, `rest`, they add up to those of the score.
    """
    rows, probabilities = np.arange(len(batch)), verdicts.probabilities
    if model.decision.threshold is None:
        toward, others = verdicts.classes, probabilities.copy()
        others[rows, toward] = -1
        against = others.argmax(axis=1)
    else:
        toward, against = np.full(len(rows), len(model.classes) - 1), np.zeros_like(rows)
    if own_way := getattr(model.learner, "explain", None):
        why: list[list[Reason]] = own_way(model.state, batch, toward, against)
    else:
        logs = np.log(np.maximum(probabilities, 1e-300))
        totals = (logs[rows, toward] - logs[rows, against]).tolist()
        why = _reasons(model, batch, toward, against, MOST_REASONS)
        for reasons, total in zip(why, totals, strict=True):
            rest = total - sum(reason["weight"] for reason in reasons)
            reasons.append({"cue": REST, "weight": round(rest, 4)})
    scenes = batch.scenes
    for reasons, utterance, text in zip(why, scenes.utterances, scenes.texts, strict=True):
        if utterance[text_field] != text:
            _move_to_original(reasons, utterance[text_field])
    return why


def strongest_features(model: Model, scenes: Scenes) -> dict[str, list[Reason]]:
    """For each class, the words and cues that most favour it in a sample of the scenes."""
    shuffled = np.random.default_rng(0).permutation(len(scenes.records))
    characters = sizes_of(offsets_of([len(text) + 8 for text in scenes.texts])[scenes.offsets])
    enough = np.searchsorted(
        np.cumsum(characters[shuffled]), min(piece_size(model.recipe), _SAMPLE)
    )
    batch = make_batch(scenes.take(shuffled[: enough + 1]), model.recipe, describe=True)
    count = len(model.classes)
    merits: list[dict[tuple[str, str], float]] = []
    for target in range(count) if count > 2 else [1]:
        toward = np.full(len(batch), target)
        rivals = model.learner.decide(model.state, batch)
        rivals[:, target] = -np.inf
        sightings: defaultdict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for row, reasons in enumerate(_reasons(model, batch, toward, rivals.argmax(axis=1), None)):
            for reason in reasons:
                kind = "cue" if "cue" in reason else "text"
                sightings[kind, reason[kind].lower()][row] = reason["weight"]
        common = ((key, seen) for key, seen in sightings.items() if len(seen) >= _LEAST_SIGHTINGS)
        # A mean that is shrunk, so that a few chance sightings do not top the list.
        merits.append({key: sum(seen.values()) / (len(seen) + 10) for key, seen in common})
    if count == 2:
        merits.insert(0, {key: -weight for key, weight in merits[0].items()})
    return {
        class_name(label): [
            {kind: name, "weight": round(merit[kind, name], 4)}
            for kind, name in sorted(merit, key=merit.__getitem__, reverse=True)[:_STRONGEST]
            if merit[kind, name] > 0
        ]
        for label, merit in zip(model.classes, merits, strict=True)
    }


def _reasons(
    model: Model, batch: Batch, toward: Array, against: Array, most: int | None
) -> list[list[Reason]]:
    """Words for the entries that have spans, and named cues for the others, strongest first."""
    tokens = batch.scenes.shared(tokens_of)
    firsts = tokens.character_offsets[:-1] + len(BOUNDARY)
    steps = np.zeros(len(tokens.points) + 1)  # changes in the weight of a character
    cue_rows: list[Array] = []
    cue_weights: list[Array] = []
    cues: list[str] = []

    def spread(rows: Array, spans: Array, parts: Array) -> None:
        starts, ends = (spans + firsts[rows, None]).T
        shares = parts * slope / (ends - starts)
        steps[:] += np.bincount(starts, shares, len(steps)) - np.bincount(ends, shares, len(steps))

    learner: Any = model.learner
    slope = model.decision.slope
    if hasattr(learner, "weigh_spans"):
        spread(*learner.weigh_spans(model.state, batch, toward, against))
    for name, parts in learner.attribute(model.state, batch, toward, against).items():
        block = batch.blocks[name]
        rows, placed = block.rows, np.zeros(len(parts), bool)
        if block.spans is not None:
            placed = block.spans[:, 1] > block.spans[:, 0]
            spread(rows[placed], block.spans[placed], parts[placed])
        if block.names is not None:
            entries = np.flatnonzero(~placed)
            pairs = rows[entries] << 32 | block.keys[entries]
            _, first, places = np.unique(pairs, return_index=True, return_inverse=True)
            cue_rows.append(rows[entries[first]])
            cue_weights.append(np.bincount(places, parts[entries] * slope))
            cues += [f"{name}:{block.names[entry]}" for entry in entries[first].tolist()]
    word_rows, starts, ends, word_weights = _words(tokens, np.cumsum(steps))
    rows = np.concatenate([*cue_rows, word_rows])
    weights = np.concatenate([*cue_weights, word_weights]).round(4)
    order = np.lexsort((-np.abs(weights), rows))
    order = order[weights[order] != 0]
    if most:
        order = order[np.arange(len(order)) - rows[order].searchsorted(rows[order]) < most]
    spans = np.transpose([starts - firsts[word_rows], ends - firsts[word_rows]]).tolist()
    why: list[list[Reason]] = [[] for _ in range(len(batch))]
    for i, row, weight in zip(
        *(a.tolist() for a in (order, rows[order], weights[order])), strict=True
    ):
        if i < len(cues):
            why[row].append({"cue": cues[i], "weight": weight})
        else:
            start, end = spans[i - len(cues)]
            text = batch.scenes.texts[row][start:end]
            why[row].append({"text": text, "start": start, "end": end, "weight": weight})
    return why


def _words(tokens: Tokens, character_weights: Array) -> tuple[Array, Array, Array, Array]:
    """The row, start, end and weight of each word as a reader sees it.

    Apostrophes join tokens ("don't"), and so does repeating a mark ("!!!"). Scripts without
    spaces are cut where the script changes.
    """
    starts, ends = tokens.starts[:-1], tokens.ends
    points, single = tokens.points[starts], tokens.kinds[starts] == SINGLE
    touching = np.append(False, starts[1:] == ends[:-1])
    inner = (points == ord("'")) & touching & np.roll(touching, -1)
    inner &= ~np.roll(single, 1) & ~np.roll(single, -1)
    script = _SCRIPT_EDGES.searchsorted(points, "right")
    alike = (points == np.roll(points, 1)) | ((script == np.roll(script, 1)) & (script % 2 == 1))
    continues = touching & (inner | np.roll(inner, 1) | (single & alike))
    first = np.flatnonzero(~continues)
    last = np.append(first[1:], len(starts)) - 1
    weights = np.add.reduceat(character_weights, starts[first])  # a space goes with its word
    real = points[first] != ord("\n")
    return (
        rows_of(tokens.offsets)[first][real],
        starts[first][real],
        ends[last][real],
        weights[real],
    )


# Odd intervals are Thai and Lao, Khmer, hiragana, katakana and Han.
_SCRIPT_EDGES = np.array(
    [0x0E00, 0x0F00, 0x1780, 0x1800, 0x3041, 0x30A0, 0x30A1, 0x3100, 0x3400, 0xA000]
)


def _move_to_original(reasons: list[Reason], original: str) -> None:
    """Turns offsets in the normalised text into offsets in the text as the record has it."""
    places: list[int] = []
    for word in re.finditer(r"\S+", original):
        length = len(normalise(word[0]))
        if length == len(word[0]):
            places += range(word.start(), word.end() + 1)
        else:  # each normalised character starts where the prefix before it last has that length
            cuts = {len(normalise(word[0][:i])): i for i in range(min(len(word[0]), 200) + 1)}
            places += [word.start() + cuts.get(i, i) for i in range(length)] + [word.end()]
    for reason in reasons:
        if "start" in reason:
            reason["start"], reason["end"] = places[reason["start"]], places[reason["end"]]
            reason["text"] = original[reason["start"] : reason["end"]]
