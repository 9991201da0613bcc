"""The contrast rule and the phrases feature set: accuracy on reviews, and cost beside parsing."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
import orjson
from harness import FIGTOOL, evaluate, figtool, print_table, read, run_parts, side_by_side, write

from figtool import load
from figtool.language import japanese, tagger
from figtool.pipeline.sentiment import sentiments
from figtool.records import Scenes

METRICS = ["precision", "recall", "f1", "auc"]
ALWAYS = {"pred": True, "score": 1.0}
SEEDS = range(3)
TRAINED = [
    ("contrast", "phrases"),
    ("contrast", "ngrams,phrases"),
    ("contrast", "ngrams,phrases,field.stars"),
    ("linear", "ngrams"),
    ("linear", "ngrams,phrases"),
    ("linear", "ngrams,phrases,field.stars"),
]


def records_in(lines: bytes) -> list[dict]:
    return list(map(orjson.loads, lines.splitlines()))


def hotel(corpora: Path, scratch: Path) -> None:
    found = records_in(
        figtool("label", "--model", "contrast-ja", corpora / "hotel-ja.test.jsonl.gz")
    )
    row = [
        len(found),
        mean(r["polarity"] == r["label"] for r in found),
        mean(r["label"] == "positive" for r in found),
        mean(r["polarity"] == "sarcasm" for r in found),
    ]
    print_table("hotel-ja", ["Sentences", "Agrees", "Always positive", "Called sarcasm"], [row])


def untrained(corpora: Path, scratch: Path) -> None:
    found = records_in(figtool("label", "--model", "contrast-en", corpora / "amazon.all.jsonl.gz"))
    rows = []
    for name, part in ("all", found), ("five stars", [r for r in found if float(r["stars"]) == 5]):
        for answers, records in ("rule", part), ("always", [r | ALWAYS for r in part]):
            report = evaluate(write(scratch / "part", records).read_bytes())
            rows.append([name, answers, report["n"], *(report[metric] for metric in METRICS)])
    print_table("amazon, untrained", ["Reviews", "Answers", "n", *METRICS], rows)


def trained(corpora: Path, scratch: Path) -> None:
    amazon, featurized = corpora / "amazon.all.jsonl.gz", scratch / "featurized"
    figtool("featurize", "--features", "phrases,field.stars", amazon, "-o", featurized)
    scenes = Scenes.of(read(amazon))
    rows = []
    for method, features in TRAINED:
        options = ["--method", method, "--features", features, "--folds", "5", "--optimize", "f1"]
        runs = [figtool("train", *options, "--seed", str(seed), featurized) for seed in SEEDS]
        reports = list(map(evaluate, runs))
        agreements = [agreement(scenes, records_in(run)) for run in runs]
        rows.append(
            [
                method,
                features,
                *(mean(report[metric] for report in reports) for metric in METRICS),
                " ".join(f"{report['f1']:.3f}" for report in reports),
                *map(mean, zip(*agreements, strict=True)),
            ]
        )
    headings = ["Method", "Features", *METRICS, "f1 by seed", "surface", "intended"]
    print_table("amazon, five folds, mean of three seeds", headings, rows)


def agreement(scenes: Scenes, predicted: list[dict]) -> list[float]:
    """Of `surface` and `intended` with the stars, without three stars and ironic five stars."""
    found = sentiments(scenes, np.array([record["pred"] == 1 for record in predicted]))
    judged = [
        (sentiment, "positive" if stars > 3 else "negative")
        for sentiment, record in zip(found, predicted, strict=True)
        if (stars := float(record["stars"])) != 3 and not (stars == 5 and record["label"] == 1)
    ]
    return [mean(s[side] == meant for s, meant in judged) for side in ("surface", "intended")]


def speed(corpora: Path, scratch: Path) -> None:
    rows = []
    for lang, corpus, count in ("en", "amazon.all", 300), ("ja", "hotel-ja.train", 600):
        records = read(corpora / f"{corpus}.jsonl.gz")[:count]
        model = load(f"contrast-{lang}")
        model.label(records[:2])
        parsing, whole = parsing_and_whole(lang, partial(model.label, records, sentiment=True))
        label = [
            FIGTOOL,
            "label",
            "--quiet",
            "--model",
            f"contrast-{lang}",
            write(scratch / lang, records),
        ]
        one, both = side_by_side([*label, "--jobs", "1"], label, runs=1)
        share = f"{(whole - parsing) / parsing:.1%}"
        rows.append([corpus, count, parsing, whole - parsing, share, one.wall, both.wall])
    headings = ["Parser CPU s", "All else CPU s", "Share", "One core, wall s", "All cores, wall s"]
    print_table("Labelling by contrast", ["Corpus", "Texts", *headings], rows)


def parsing_and_whole(lang: str, work: Callable[[], object]) -> tuple[float, float]:
    """The CPU seconds that some work spends inside spaCy's pipeline, and in all."""
    pipeline = japanese.pipeline() if lang == "ja" else tagger.english(dependencies=True)
    pipe, spent = pipeline.pipe, []

    def timed(*arguments, **options):
        started = time.process_time()
        docs = list(pipe(*arguments, **options))
        spent.append(time.process_time() - started)
        return iter(docs)

    with patch.object(pipeline, "pipe", timed):
        started = time.process_time()
        work()
        return sum(spent), time.process_time() - started


if __name__ == "__main__":
    run_parts(__doc__, hotel, untrained, trained, speed)
