"""A fine-tuned encoder that reads each turn among its neighbours: the accurate path."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from figtool.arrays import Array
from figtool.errors import FigtoolError
from figtool.language.identify import foreign_rows
from figtool.language.tokens import tokens_of
from figtool.models import linear
from figtool.models.protocol import Batch, Params, State
from figtool.models.settings import require_positive
from figtool.models.transformer.inputs import layout_for, passages_of
from figtool.models.transformer.occlusion import occlude
from figtool.records import Scenes

if TYPE_CHECKING:
    from figtool.models.transformer.scoring import Scorer

FEATURES = ""  # any that are named go to `linear`, whose scores are added
PARAMS = {
    "encoder": "",  # chosen by language
    "lang": "",  # told from the texts
    "epochs": 0.0,  # chosen by the amount of data
    "learning_rate": 2e-4,
    "batch_size": 16,
    "layers": 8,
    "adapter_rank": 16,
    "tokens": 256,
    "before": 32,
    "after": 12,
    "linear_weight": 3.0,
}
GRID = {"learning_rate": [1e-4, 2e-4, 4e-4]}
ADAPTS = True
USES_ALL_CORES = True

ENGLISH_ENCODER = "FacebookAI/roberta-base"
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
_MOST_FOREIGN = 0.1  # the share of texts plainly in another language that English data may have


def fit(batch: Batch, y: Array, weights: Array, params: Params) -> State:
    require_positive(params, "learning_rate", "batch_size", "layers", "adapter_rank", "tokens")
    _require_extra()
    from figtool.models.transformer.encoder import Encoder
    from figtool.models.transformer.training import fine_tune

    start = params.get("start") or {}
    if start:
        encoder = Encoder.matching(start["encoder"], params["encoder"])
    else:
        encoder = Encoder.named(params["encoder"] or default_encoder(batch.scenes, params["lang"]))
    layout = layout_for(batch.scenes, params, start.get("layout"))
    rows = np.flatnonzero(weights)
    passages = passages_of(batch.scenes, layout)
    inputs = encoder.tokenise([passages[row] for row in rows], layout)
    state = {"encoder": encoder.identity, "layout": layout}
    state |= fine_tune(encoder, inputs, y[rows], weights[rows], int(y.max()) + 1, params)
    if batch.blocks:
        settings = linear.PARAMS | {name: params[name] for name in ("seed", "rank")}
        if "linear" in start:
            settings["start"] = start["linear"]
        state["linear"] = linear.fit(batch, y, weights, settings)
        state["linear_weight"] = params["linear_weight"]
    return state


def decide(state: State, batch: Batch) -> Array:
    scores = _scorer(state).scores(passages_of(batch.scenes, state["layout"]))
    if "linear" in state:
        scores += state["linear_weight"] * linear.decide(state["linear"], batch)
    return scores


def weigh_spans(
    state: State, batch: Batch, toward: Array, against: Array
) -> tuple[Array, Array, Array]:
    passages = passages_of(batch.scenes, state["layout"])
    rows, spans, falls = occlude(_scorer(state).scores, passages, state["layout"]["tokens"])
    entries = np.arange(len(rows))
    return rows, spans, falls[entries, toward[rows]] - falls[entries, against[rows]]


def attribute(state: State, batch: Batch, toward: Array, against: Array) -> dict[str, Array]:
    if "linear" not in state:
        return {}
    parts = linear.attribute(state["linear"], batch, toward, against)
    return {name: part * state["linear_weight"] for name, part in parts.items()}


def default_encoder(scenes: Scenes, lang: str) -> str:
    if lang:
        return ENGLISH_ENCODER if lang == "en" else MULTILINGUAL_ENCODER
    sample = scenes.take(np.arange(0, len(scenes.records), 1 + len(scenes) // 2000))
    foreign = len(foreign_rows(tokens_of(sample), "en")) / max(len(sample), 1)
    return MULTILINGUAL_ENCODER if foreign > _MOST_FOREIGN else ENGLISH_ENCODER


def _scorer(state: State) -> "Scorer":
    _require_extra()
    from figtool.models.transformer.scoring import scorer_for

    return scorer_for(state)


def _require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise FigtoolError(
            "transformer models need an extra; in figtool's folder, run: pip install '.[neural]'"
        )
