"""The data that bundled models are trained and measured on."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
import orjson

Records = list[dict[str, Any]]

WRITTEN = Path(__file__).parent.parent / "data/written"
CREDITS = {
    "written": ("figtool's own lines, model-written", "MIT"),
    "isarcasm": ("Abu Farha et al. 2022", "MIT"),
    "csc": ("Jang and Frassinelli 2024", "MIT"),
    "reddit": ("Ghosh et al. 2020; Khodak et al.", "none stated"),
    "forum": ("Oraby et al. 2016", "none stated"),
    "multipico-en": ("Casola et al. 2024", "none stated"),
    "multipico-es": ("Casola et al. 2024", "none stated"),
    "mustard": ("Castro et al. 2019", "MIT"),
    "colbert": ("Annamoradnejad and Zoghi", "MIT"),
    "sitcom-laughs": ("Yad-Shalom and Goldberg", "MIT"),
}


def credits_of(names: list[str]) -> Records:
    return [{"name": n, "credit": CREDITS[n][0], "licence": CREDITS[n][1]} for n in names]


def read_written(folder: str, pattern: str = "?[0-9]*.tsv") -> Records:
    """The training lines by default. Each has its `file`, since neighbours are often alike."""
    return [
        {"label": int(label), "text": text, "context": context, "file": path.name}
        for path in sorted((WRITTEN / folder).glob(pattern))
        for label, text, *context in (line.split("\t") for line in path.read_text().splitlines())
    ]


def read_corpus(corpora: Path, name: str, part: str = "train") -> Records:
    """Labelled utterances as lone texts, without the speakers, who give labels away."""
    with gzip.open(corpora / f"{name}.{part}.jsonl.gz") as lines:
        records = list(map(orjson.loads, lines))
    found = []
    for record in records:
        turns = record.get("utterances", [record])
        if record.get("show") != "FRIENDS":  # MUStARD shares lines with a corpus kept for measuring
            found += [
                {
                    "label": turn["label"],
                    "text": turn["text"],
                    "context": turn.get("context") or [u["text"] for u in turns[:place]],
                }
                for place, turn in enumerate(turns)
                if "label" in turn
            ]
    return found


def even_weights(records: Records, most: float = np.inf) -> np.ndarray:
    """Both classes weigh as the rarer does, so that a source's style says nothing of the label."""
    labels = np.array([record["label"] for record in records])
    counts = np.bincount(labels)
    return min(most, counts.min()) / counts[labels]
