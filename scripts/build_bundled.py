"""Rebuilds sarcasm, humor and irony-es from a folder of corpora, and prints their scores."""

import random
import re
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from sources import Records, credits_of, even_weights, read_corpus, read_written

from figtool import __version__
from figtool.evaluation.metrics import score_metrics
from figtool.models import linear
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.explain import strongest_features
from figtool.pipeline.featurize import make_corpus_batch
from figtool.pipeline.model import BUNDLED_FOLDER, Model
from figtool.pipeline.recipe import parse_recipe
from figtool.records import Scenes

Sources = dict[str, tuple[Records, np.ndarray]]  # each with the weights of its records

FOLDS = 5
SINCERE_REPEATS = 1.5  # in calibration, as in a stream where three texts in five are sincere
# Of a public corpus's sincere and sarcastic texts, beside written ones. Their sarcasm is often
# invisible without context, and weighing it fully raises false alarms on all real text.
PUBLIC_WEIGHTS = np.array([1.0, 0.5])
# Debates and jokes name groups of people so often that a mere mention would raise the score.
GROUPS_OF_PEOPLE = re.compile(
    r"(?i)\b(?:gay|lesbian|homosexual|trans|transgender|queer|black|white|asian|mexican|african|"
    r"american|arab|indian|chinese|french|german|irish|jew|jewish|muslim|christian|catholic|"
    r"atheist|immigrant|feminist|liberal|conservative|democrat|republican|wom[ae]n|blonde)s?\b"
)
PARAMS = {"c": 0.15}


def written(folder: str) -> tuple[Records, np.ndarray]:
    records = read_written(folder)
    return records, even_weights(records)


def mostly_sincere(records: Records) -> tuple[Records, np.ndarray]:
    return records, even_weights(records) * PUBLIC_WEIGHTS[[record["label"] for record in records]]


def only(label: int, records: Records) -> Records:
    return [record for record in records if record["label"] == label]


def sarcasm(corpora: Path) -> tuple[Sources, dict[str, Records]]:
    names = ["isarcasm", "csc", "reddit", "forum", "multipico-en"]
    public = {name: read_corpus(corpora, name) for name in names}
    public["mustard"] = read_corpus(corpora, "mustard", "all")
    sources = {name: mostly_sincere(records) for name, records in public.items()}
    return {"written": written("sarcasm-en")} | sources, sarcasm_tests(corpora)


def sarcasm_tests(corpora: Path) -> dict[str, Records]:
    parts = {"isarcasm": "test", "reddit": "test", "forum": "test"}
    parts |= {"semeval18": "test", "amazon": "all", "friends": "all"}
    public = {name: read_corpus(corpora, name, part) for name, part in parts.items()}
    return {"written": read_written("sarcasm-en", "*-test.tsv")} | public


def irony_es(corpora: Path) -> tuple[Sources, dict[str, Records]]:
    sources = {
        "written": written("irony-es"),
        "multipico-es": mostly_sincere(read_corpus(corpora, "multipico-es")),
    }
    names = ["multipico-es", "irosva-es", "irosva-mx", "irosva-cu"]
    tests = {name: read_corpus(corpora, name, "test") for name in names}
    return sources, {"written": read_written("irony-es", "*-test.tsv")} | tests


def humor(corpora: Path) -> tuple[Sources, dict[str, Records]]:
    """colbert's non-jokes are all headlines, so ordinary text takes most of their place."""
    rng = random.Random(0)

    def restyled(record: dict[str, Any]) -> dict[str, Any]:
        """Final punctuation and letter case at random, since they give colbert's labels away."""
        text = record["text"].rstrip(".!") + rng.choice(["", "", ".", ".", "!"])
        text = re.sub(r"(?<=\?)[.!]$", "", text).capitalize()
        return record | {"text": text.lower() if rng.random() < 0.3 else text}

    plain = {"written": only(0, read_written("sarcasm-en"))}
    for name in ("isarcasm", "csc", "reddit", "multipico-en", "sitcom-laughs"):
        plain[name] = only(0, read_corpus(corpora, name))[:4000]
    sources = {}
    for name, records in ({"colbert": read_corpus(corpora, "colbert")} | plain).items():
        weights = [1 if record["label"] or name == "written" else 0.4 for record in records]
        sources[name] = list(map(restyled, records)), np.array(weights)
    colbert, posts = (
        read_corpus(corpora, "colbert", "test"),
        read_corpus(corpora, "semeval18", "test"),
    )
    return sources, {
        "written": read_written("humor-en", "*-test.tsv"),
        "colbert": colbert,
        "colbert's jokes, semeval18's plain posts": only(1, colbert) + only(0, posts),
        "yelp": read_corpus(corpora, "yelp", "test"),
    }


def train(sources: Sources, features: str, card: dict[str, Any]) -> Model:
    records = [
        record | {"text": GROUPS_OF_PEOPLE.sub("", record["text"])}
        for found, _ in sources.values()
        for record in found
    ]
    weights = np.concatenate([source_weights for _, source_weights in sources.values()])
    y, scenes, recipe = (
        np.array([r["label"] for r in records]),
        Scenes.of(records),
        parse_recipe(features),
    )
    batch = make_corpus_batch(scenes, recipe)
    folds = np.array([zlib.crc32(r.get("file", r["text"]).encode()) % FOLDS for r in records])
    scores = np.zeros((len(y), 2))
    for fold in range(FOLDS):
        kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        state = linear.fit(batch.take(kept), y[kept], weights[kept], PARAMS)
        scores[held] = linear.decide(state, batch.take(held))
    shares = weights / np.bincount(y, weights)[y] * np.where(y, 1, SINCERE_REPEATS)
    stream = np.random.default_rng(0).choice(len(y), 10 * len(y), p=shares / shares.sum())
    decision = fit_decision(scores[stream], y[stream], "macro-f1")
    card |= {"figtool": __version__, "labelled": len(y), "class_counts": np.bincount(y).tolist()}
    card |= {"params": PARAMS, "corpora": credits_of(list(sources))}
    model = Model(
        "linear", recipe, [False, True], linear.fit(batch, y, weights, PARAMS), decision, card
    )
    model.card["strongest"] = strongest_features(model, scenes)
    return model


def measure(model: Model, tests: dict[str, Records]) -> Records:
    """The card's `scores`. A text with no verdict counts as a no with the lowest score."""
    trained_on = {corpus["name"] for corpus in model.card["corpora"]}
    rows = []
    for name, records in tests.items():
        labelled = model.label(records)
        y, said = (np.array([bool(r[field]) for r in labelled]) for field in ("label", "pred"))
        figures = {
            "auc": score_metrics(y, np.array([r["score"] or 0 for r in labelled]))["auc"],
            "accuracy": (y == said).mean(),
            "found": said[y].mean(),
            "false_alarms": said[~y].mean(),
        }
        rounded = {metric: round(float(value), 3) for metric, value in figures.items()}
        domain = "inside" if name in trained_on else "outside"
        rows.append({"test": name, "domain": domain, "n": len(y)} | rounded)
    return rows


MODELS = {
    "sarcasm": (sarcasm, "ngrams,mood", "en", "English sarcasm"),
    "humor": (humor, "ngrams", "en", "English jokes, against ordinary text"),
    "irony-es": (irony_es, "ngrams", "es", "Spanish irony"),
}

if __name__ == "__main__":
    for name in sys.argv[2:] or MODELS:
        gather, features, language, about = MODELS[name]
        sources, tests = gather(Path(sys.argv[1]))
        model = train(sources, features, {"about": about, "language": language})
        model.card["scores"] = measure(model, tests)
        model.save(Path(BUNDLED_FOLDER, f"{name}.joblib"))
        for row in model.card["scores"]:
            print(f"| `{name}` | {' | '.join(map(str, row.values()))} |")
