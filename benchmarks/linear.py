"""The default method's accuracy and speed beside fastText and scikit-learn's TF-IDF."""

import re
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import tfidf_peer
from harness import (
    FIGTOOL,
    evaluate,
    figtool,
    print_table,
    read,
    run_parts,
    short_texts,
    side_by_side,
    time_once,
    utterances,
    write,
)
from sklearn.metrics import f1_score

CORPORA = (
    "semeval18 isarcasm reddit csc forum headlines irosva-es irosva-mx irosva-cu yelp colbert "
    "sitcom-laughs"
).split()
FASTTEXT_OPTIONS = "-epoch 25 -lr 0.5 -wordNgrams 2 -dim 10 -bucket 500000 -thread 1 -verbose 0"


def tokenised(text: str) -> str:
    return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))


def train_fasttext(corpus: Path, scratch: Path) -> Path:
    lines = (f"__label__{u['label']} {tokenised(u['text'])}\n" for u in utterances(read(corpus)))
    (scratch / "train.txt").write_text("".join(lines))
    command = ["fasttext", "supervised", "-input", scratch / "train.txt", "-output", scratch / "ft"]
    subprocess.run([*command, *FASTTEXT_OPTIONS.split()], check=True)
    return scratch / "ft.bin"


def accuracy(corpora: Path, scratch: Path) -> None:
    rows = []
    for name in CORPORA:
        train, test = (corpora / f"{name}.{part}.jsonl.gz" for part in ("train", "test"))
        texts, labels = zip(*((u["text"], u["label"]) for u in utterances(read(test))), strict=True)
        answers = subprocess.check_output(
            ["fasttext", "predict", train_fasttext(train, scratch), "-"],
            input="".join(tokenised(text) + "\n" for text in texts),
            text=True,
        )
        peers = (
            [int(answer[-1]) for answer in answers.split()],
            tfidf_peer.fit(train).predict(texts),
        )
        figtool("train", train, "-o", scratch / "model")
        ours = evaluate(figtool("label", "--model", scratch / "model", test))["macro_f1"]
        rows.append([name, *(f1_score(labels, peer, average="macro") for peer in peers), ours])
    rows.append(["**mean**", *(mean(row[column] for row in rows) for column in (1, 2, 3))])
    print_table("Macro-F1 on the test files", ["Corpus", "fastText", "TF-IDF", "figtool"], rows)


def friends(corpora: Path, scratch: Path) -> None:
    options = "--folds 5 --group fold --optimize f1".split()
    report = evaluate(figtool("train", *options, corpora / "friends.all.jsonl.gz"))
    metrics = ["precision", "recall", "f1", "weighted_f1", "auc"]
    print_table("Friends, the paper's five folds", metrics, [[report[m] for m in metrics]])


def labelling(corpora: Path, scratch: Path) -> None:
    train = corpora / "colbert.train.jsonl.gz"
    pool = short_texts(corpora)
    texts = list(islice(cycle(pool), 1_000_000))
    million = write(scratch / "million", ({"id": i, "text": t} for i, t in enumerate(texts)))
    plain = islice(cycle([tokenised(text) + "\n" for text in pool]), len(texts))
    (scratch / "million.txt").write_text("".join(plain))
    figtool("train", train, "-o", scratch / "model")
    label = [FIGTOOL, "label", "--quiet"]
    own = [*label, "--model", scratch / "model"]
    commands = {
        "`fasttext predict-prob`": [
            *("fasttext", "predict-prob", train_fasttext(train, scratch), scratch / "million.txt")
        ],
        "`label`, trained on colbert": [*own, million],
        "the same with `--jobs 1`": [*own, "--jobs", "1", million],
        "`label`, bundled `sarcasm`": [*label, million],
    }
    timings = dict(zip(commands, side_by_side(*commands.values(), runs=5), strict=True))
    peer = next(iter(timings.values())).wall
    rows = [
        [name, t.wall, t.cpu, round(t.megabytes), f"{peer / t.wall:.1f}x"]
        for name, t in timings.items()
    ]
    tenfold = time_once([*label, *[million] * 10])
    rows.append(
        ["the same on ten times the input", tenfold.wall, tenfold.cpu, round(tenfold.megabytes), ""]
    )
    title = f"Labelling 1,000,000 texts of {mean(map(len, texts)):.0f} characters"
    print_table(title, ["Command", "Wall s", "CPU s", "Peak MB", "Speed"], rows)


def starting(corpora: Path, scratch: Path) -> None:
    one = write(scratch / "one", [{"text": "Oh great, another Monday."}])
    imports = [sys.executable, "-c", "import numpy, orjson, typer"]
    floor, ours = side_by_side(imports, [FIGTOOL, "label", one], runs=31)
    headings = ["`label` s", "`import numpy, orjson, typer` s", "Ratio"]
    print_table("One record", headings, [[ours.wall, floor.wall, f"{ours.wall / floor.wall:.2f}x"]])


def training(corpora: Path, scratch: Path) -> None:
    train = corpora / "colbert.train.jsonl.gz"
    peer, ours = side_by_side(
        [sys.executable, tfidf_peer.__file__, train], [FIGTOOL, "train", "--quiet", train]
    )
    rows = [
        [name, t.wall, t.cpu, round(t.megabytes), f"{peer.wall / t.wall:.1f}x"]
        for name, t in (
            ("TF-IDF, one fit", peer),
            ("`train`, with threshold and calibration", ours),
        )
    ]
    print_table("Training on colbert", ["Command", "Wall s", "CPU s", "Peak MB", "Speed"], rows)


if __name__ == "__main__":
    run_parts(__doc__, accuracy, friends, labelling, starting, training)
