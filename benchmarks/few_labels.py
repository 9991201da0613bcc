"""Getting far on few labels: `train --from`, and `annotate`'s choice of lines."""

import copy
from pathlib import Path

import numpy as np
from harness import print_table, read, run_parts, utterances
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import figtool
from figtool.pipeline.annotate import Annotation
from figtool.pipeline.train import Trainer
from figtool.records import Scenes

ANSWERS, SEEDS, POOL = 300, 3, 4000  # the pool is in utterances


def replay(pool: list[dict], test: list[dict], seed: int, chosen: bool) -> tuple[float, int]:
    """The test set's average precision after the answers, and how many of those were yes."""
    scenes = Scenes.of(copy.deepcopy(pool))
    truth = [utterance.pop("label") for utterance in scenes.utterances]
    annotation = Annotation(scenes, Trainer(start="sarcasm", seed=seed, jobs=1))
    for row in np.random.default_rng(seed).permutation(len(truth))[:ANSWERS].tolist():
        row = annotation.next_row() if chosen else row
        annotation.answer(row, bool(truth[row]))
    found = utterances(figtool.train(scenes.records, start="sarcasm", jobs=1).label(test))
    precision = average_precision_score([u["label"] for u in found], [u["score"] for u in found])
    return precision, int((annotation.y == 1).sum())


def adapting(corpora: Path, scratch: Path) -> None:
    rows = []
    for name in ("semeval18.train", "amazon.all", "friends.all"):
        records, results = read(corpora / f"{name}.jsonl.gz"), []
        for seed in range(10):
            shuffled = [records[i] for i in np.random.default_rng(seed).permutation(len(records))]
            size = np.searchsorted(np.cumsum([len(utterances([r])) for r in shuffled]), 200) + 1
            few, test = shuffled[:size], shuffled[size:]
            models = [
                figtool.load("sarcasm"),
                figtool.train(few),
                figtool.train(few, start="sarcasm"),
            ]
            found = [utterances(model.label(test)) for model in models]
            truth = [u["label"] for u in found[0]]
            results.append(
                [roc_auc_score(truth, [u["score"] or 0 for u in f]) for f in found]
                + [
                    f1_score(truth, [int(u["pred"] or 0) for u in f], average="macro")
                    for f in found
                ]
            )
        means = np.mean(results, axis=0)
        rows.append(
            [name.split(".")[0], *(f"{means[i]:.3f} / {means[i + 3]:.3f}" for i in range(3))]
        )
    headings = ["Corpus", "`sarcasm`", "From nothing", "`--from sarcasm`"]
    print_table("AUC / macro-F1 with 200 labels, mean of 10 seeds", headings, rows)


def annotating(corpora: Path, scratch: Path) -> None:
    rows = []
    for name in ("semeval18.train", "amazon.all", "friends.all", "headlines.train"):
        records, results = read(corpora / f"{name}.jsonl.gz"), []
        size = min(len(records) // 2, POOL * len(records) // len(utterances(records)))
        for seed in range(SEEDS):
            shuffled = [records[i] for i in np.random.default_rng(seed).permutation(len(records))]
            pool, test = shuffled[:size], shuffled[size:]
            results.append([replay(pool, test, seed, chosen) for chosen in (False, True)])
        (blind, blind_yes), (active, active_yes) = np.mean(results, axis=0)
        rows.append([name.split(".")[0], blind, active, round(blind_yes), round(active_yes)])
    headings = ["Corpus", "At random", "`annotate`", "Yes at random", "Yes with `annotate`"]
    print_table(f"Average precision after {ANSWERS} answers, mean of {SEEDS} seeds", headings, rows)


if __name__ == "__main__":
    run_parts(__doc__, adapting, annotating)
