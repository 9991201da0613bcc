"""Rebuilds the bundled models from a folder of corpora."""

import gzip
import sys
from pathlib import Path

import orjson

import figtool
from figtool.pipeline.model import BUNDLED_FOLDER

CORPORA = {
    "sarcasm": {
        "isarcasm": "MIT",
        "csc": "MIT",
        "reddit": "none stated",
        "forum": "none stated",
        "multipico-en": "none stated",
    },
    "humor": {"colbert": "MIT", "sitcom-laughs": "MIT"},
}


def build(name: str, folder: Path) -> None:
    records = []
    for corpus in CORPORA[name]:
        with gzip.open(folder / f"{corpus}.train.jsonl.gz") as lines:
            for record in map(orjson.loads, lines):
                turns = record.get("utterances", [record])
                records += [{"text": u["text"], "label": bool(u["label"])} for u in turns]
    model = figtool.train(records, features="ngrams")
    model.card["about"] = f"English {name}"
    model.card["corpora"] = [{"name": n, "licence": text} for n, text in CORPORA[name].items()]
    model.save(Path(BUNDLED_FOLDER, f"{name}.joblib"))


if __name__ == "__main__":
    for name in CORPORA:
        build(name, Path(sys.argv[1]))
