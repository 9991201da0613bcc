"""Rebuilds sarcasm-large from a folder of corpora, and prints its scores."""

import sys
from pathlib import Path

import numpy as np
from build_bundled import measure, sarcasm_tests
from sources import Records, credits_of, even_weights, read_corpus, read_written

from figtool import __version__
from figtool.models import transformer
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.featurize import make_batch
from figtool.pipeline.model import BUNDLED_FOLDER, Model
from figtool.records import Scenes

# How many examples of each class an epoch draws from a source.
DRAWS = {
    "written": 3200,
    "isarcasm": 800,
    "csc": 500,
    "reddit": 1100,
    "forum": 700,
    "multipico-en": 380,
    "mustard": 130,
}
TESTS = ["written", "isarcasm", "semeval18", "amazon", "friends"]
PARAMS = transformer.PARAMS | {
    "encoder": transformer.ENGLISH_ENCODER,
    "epochs": 1.5,
    "before": 24,
    "seed": 0,
}
HELD_OUT = 16  # one example in so many calibrates the scores
SINCERE_REPEATS = 3  # in calibration, as in a stream where four texts in five are sincere


def read_source(corpora: Path, name: str) -> Records:
    if name == "written":
        return read_written("sarcasm-en")
    records = read_corpus(corpora, name, "all" if name == "mustard" else "train")
    if name in ("reddit", "multipico-en"):  # most users have no context to give
        records[::2] = [record | {"context": None} for record in records[::2]]
    return records


def train(corpora: Path) -> Model:
    sources = {name: read_source(corpora, name) for name in DRAWS}
    records = [record for found in sources.values() for record in found]
    weights = np.concatenate([even_weights(sources[name], DRAWS[name]) for name in sources])
    y = np.array([record["label"] for record in records])
    held = np.random.default_rng(0).random(len(y)) < 1 / HELD_OUT
    batch = make_batch(Scenes.of(records), {})
    state = transformer.fit(batch, np.where(held, -1, y), np.where(held, 0, weights), PARAMS)
    repeats = np.where(y[held], 1, SINCERE_REPEATS)
    scores = transformer.decide(state, batch.take(np.flatnonzero(held)))
    decision = fit_decision(scores.repeat(repeats, axis=0), y[held].repeat(repeats), "macro-f1")
    card = {
        "about": "English sarcasm: more accurate, much slower, and needs figtool[neural]",
        "language": "en",
        "figtool": __version__,
        "labelled": len(y),
        "class_counts": np.bincount(y).tolist(),
        "params": PARAMS,
        "corpora": credits_of(list(sources)),
        "written_files": sorted({record["file"] for record in sources["written"]}),
    }
    return Model("transformer", {}, [False, True], state, decision, card)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    model, tests = train(folder), sarcasm_tests(folder)
    model.card["scores"] = measure(model, {name: tests[name] for name in TESTS})
    model.save(Path(BUNDLED_FOLDER, "sarcasm-large.joblib"))
    for row in model.card["scores"]:
        print(f"| {' | '.join(map(str, row.values()))} |")
