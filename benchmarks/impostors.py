"""The impostors method on IroSvA, and its speed beside the paper's sampled loop."""

import random
import time
from pathlib import Path
from statistics import mean

import impostors_literal as literal
import orjson
from harness import FIGTOOL, evaluate, figtool, print_table, read, run_parts, time_once, write

VARIANTS = ("es", "mx", "cu")
PAPER = "weighting=tf mutual=false pool=0 measures=euclidean"
SYSTEMS = {
    "Run 1, rerun": (f"{PAPER} delta=0.5 theta=0.5", ["--tune"]),
    "Run 2, rerun": (f"{PAPER} lemmas=true", ["--tune"]),
    "`impostors`": ("", []),
    "`impostors --tune`": ("", ["--tune"]),
}
CHANGES = (
    "mutual=false weighting=idf weighting=tf lemmas=true ngrams=2 keep=1000 n=5 pool=0".split()
)
LITERAL_TEXTS = 12


def training(settings: str) -> list[str]:
    return ["train", "--method", "impostors", *(f"--set={each}" for each in settings.split())]


def accuracy(corpora: Path, scratch: Path) -> None:
    def macro_f1(variant: str, settings: str, options: list[str]) -> float:
        train, test = (corpora / f"irosva-{variant}.{part}.jsonl.gz" for part in ("train", "test"))
        figtool(*training(settings), *options, train, "-o", scratch / "model")
        return evaluate(figtool("label", "--model", scratch / "model", test))["macro_f1"]

    figures = ((name, [macro_f1(v, *system) for v in VARIANTS]) for name, system in SYSTEMS.items())
    rows = ([name, *each, mean(each)] for name, each in figures)
    print_table("Macro-F1 on the test files", ["System", *VARIANTS, "Mean"], rows)


def defaults(corpora: Path, scratch: Path) -> None:
    def row(change: str) -> list[str | float]:
        files = (corpora / f"irosva-{variant}.train.jsonl.gz" for variant in VARIANTS)
        each = [evaluate(figtool(*training(change), "--folds=5", f))["macro_f1"] for f in files]
        return [f"`{change}`" if change else "The defaults", *each, mean(each)]

    title = "Macro-F1 in five folds of the training files"
    print_table(title, ["Setting", *VARIANTS, "Mean"], map(row, ["", *CHANGES]))


def speed(corpora: Path, scratch: Path) -> None:
    """The loop is timed on a few texts, with its features ready, and figtool from its start."""
    train, test = (corpora / f"irosva-es.{part}.jsonl.gz" for part in ("train", "test"))
    examples, texts = (
        list(map(orjson.loads, figtool("featurize", "--features=impostor", path).splitlines()))
        for path in (train, test)
    )
    impostors, ironic = (
        literal.documents([record for record in examples if record["label"] == label])
        for label in (0, 1)
    )
    sim, rng = literal.weighted([0.8, 0.1, 0.1], ["cosine"] * 3), random.Random(0)
    started = time.process_time()
    for text in literal.documents(rng.sample(texts, LITERAL_TEXTS)):
        literal.general_impostors(text, ironic, impostors, sim, 10, 50, 0.5, rng)
    loop = (time.process_time() - started) * len(texts) / LITERAL_TEXTS
    rows = [[f"The paper's loop, scaled from {LITERAL_TEXTS} texts", loop, "", "1x"]]
    for name, settings in (("the same settings", "weighting=tf mutual=false"), ("defaults", "")):
        figtool(*training(settings), train, "-o", scratch / "model")
        ours = time_once([FIGTOOL, "label", "--quiet", "--model", scratch / "model", test])
        rows.append(
            [f"`label`, {name}", ours.cpu, round(ours.megabytes), f"{loop / ours.cpu:.0f}x"]
        )
    title = f"Labelling {len(texts)} texts against {len(examples):,}"
    print_table(title, ["Program", "CPU s", "Peak MB", "Speed"], rows)


def speed_tuning(corpora: Path, scratch: Path) -> None:
    train = corpora / "irosva-es.train.jsonl.gz"
    taken = time_once([FIGTOOL, *training(""), "--tune", "--quiet", train])
    print_table("`--tune` on irosva-es", ["Wall s", "CPU s", "Peak MB"], [taken])


def tenfold(corpora: Path, scratch: Path) -> None:
    """On colbert, since IroSvA has too few texts."""
    examples = read(corpora / "colbert.train.jsonl.gz")
    test = write(scratch / "test", read(corpora / "colbert.test.jsonl.gz")[:600])
    rows = []
    for size in (2400, 24_000):
        train = write(scratch / "train", random.Random(0).sample(examples, size))
        fitted = time_once([FIGTOOL, *training(""), "--quiet", train], scratch / "model")
        ours = time_once([FIGTOOL, "label", "--quiet", "--model", scratch / "model", test])
        rows.append([size, fitted.cpu, round(fitted.megabytes), ours.cpu, round(ours.megabytes)])
    headings = ["Training texts", "`train` CPU s", "Peak MB", "`label` CPU s", "Peak MB"]
    print_table("Training, then labelling 600 texts", headings, rows)


if __name__ == "__main__":
    run_parts(__doc__, accuracy, defaults, speed, speed_tuning, tenfold)
