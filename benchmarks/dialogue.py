"""Joshi et al. 2016 rerun on Friends, and speed beside python-crfsuite and Vowpal Wabbit."""

import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson
from harness import FIGTOOL, figtool, print_table, read, run_parts, side_by_side, utterances, write

from figtool.pipeline.train import Trainer
from figtool.records import Scenes

FRIENDS = "friends.all.jsonl.gz"
LABELLERS = ("svm-hmm", "searn")
PAPER = (
    "--method nb --method svm-hmm --method searn --balance none",
    "--method svm --balance over --balance under",
    "--method svm-hmm --method searn --balance weight",
)
METRICS = "weighted_precision weighted_recall weighted_f1 precision recall f1".split()


def compared(corpora: Path, options: str) -> list[dict[str, Any]]:
    arguments = f"compare --folds 5 --group fold {options}".split()
    return list(map(orjson.loads, figtool(*arguments, corpora / FRIENDS).splitlines()))


def show(title: str, rows: Iterable[dict[str, Any]], columns: list[str]) -> None:
    columns = ["method", "balance", *columns]
    print_table(title, columns, ([row[name] for name in columns] for row in rows))


def tables(corpora: Path, scratch: Path) -> None:
    for numbers, name in (("4 and 5", "dialogue"), ("7", "gonzalez"), ("8", "buschmeier")):
        runs = (compared(corpora, f"{ways} --optimize none --features {name}") for ways in PAPER)
        rows = [row | {"plain_f1": row["classes"]["0"]["f1"]} for run in runs for row in run]
        show(f"Table {numbers}: `{name}`", rows, [*METRICS, "plain_f1"])


def ablation(corpora: Path, scratch: Path) -> None:
    rows = [row for ways in PAPER for row in compared(corpora, f"{ways} --optimize none --ablate")]
    # `compare` marks the best by macro-F1; the paper ranks by weighted F.
    rivals = groupby(rows, itemgetter("method", "balance"))
    best = (max(group, key=itemgetter("weighted_f1")) for _, group in rivals)
    show("Table 6: each method's best groups", best, ["features", "weighted_f1", "f1"])


def thresholds(corpora: Path, scratch: Path) -> None:
    methods = " ".join(f"--method {method}" for method in ("nb", "svm", *LABELLERS))
    for aim in ("f1", "weighted-f1"):
        rows = compared(corpora, f"{methods} --optimize {aim}")
        show(f"`--optimize {aim}`", rows, ["weighted_f1", "f1", "average_precision"])


def cpu_seconds(work: Callable[[], Any]) -> float:
    """The least of three runs."""
    runs = []
    for _ in range(3):
        started = time.process_time()
        work()
        runs.append(time.process_time() - started)
    return min(runs)


def crf_trainer(sequences: Iterable[tuple[list[dict[str, float]], list[Any]]]) -> Any:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(verbose=False)
    for features, scene in sequences:
        trainer.append(features, [str(utterance["label"]) for utterance in scene])
    return trainer


def vowpal_text(scenes: list[list[dict[str, Any]]]) -> str:
    numbers: dict[str, int] = {}

    def line(utterance: dict[str, Any]) -> str:
        found = utterance["features"]["dialogue"].items()
        pairs = (f"{numbers.setdefault(name, len(numbers))}:{value}" for name, value in found)
        return f"{utterance['label'] + 1} | {' '.join(pairs)}\n"

    return "".join("".join(map(line, scene)) + "\n" for scene in scenes)


def speed_fit(corpora: Path, scratch: Path) -> None:
    """One fit on features that are already computed; Vowpal Wabbit reads its own cache."""
    from vowpalwabbit import Workspace

    lines = figtool("featurize", "--features", "dialogue", corpora / FRIENDS).splitlines()
    scenes = [orjson.loads(line)["utterances"] for line in lines]
    crf = crf_trainer(([u["features"]["dialogue"] for u in scene], scene) for scene in scenes)
    (scratch / "vw").write_text(vowpal_text(scenes))

    def vowpal(passes: int) -> None:
        options = "--search 2 --search_task sequence --holdout_off --quiet -c --passes".split()
        Workspace(arg_list=[*options, str(passes), "-d", str(scratch / "vw")]).finish()

    fits = {
        "python-crfsuite, L-BFGS": partial(crf.train, str(scratch / "crf")),
        "Vowpal Wabbit `--search`, 10 passes as `searn` makes": partial(vowpal, 10),
        "Vowpal Wabbit `--search`, 1 pass": partial(vowpal, 1),
    }
    friends = Scenes.of(read(corpora / FRIENDS))
    for method in LABELLERS:
        trainer = Trainer(method=method, jobs=1)
        recipe, params = trainer.plan(friends)
        fits[f"`{method}`"] = partial(trainer.fit_state, trainer.corpus(friends, recipe), params)
    seconds = {name: cpu_seconds(fit) for name, fit in fits.items()}
    peers = list(seconds.values())[:3]
    rows = [[name, s, *(f"{peer / s:.1f}x" for peer in peers)] for name, s in seconds.items()]
    headings = ["Fit", "CPU s", "To CRFsuite", "To VW, 10 passes", "To VW, 1 pass"]
    print_table("One fit on Friends", headings, rows)


def speed_label(corpora: Path, scratch: Path) -> None:
    import dialogue_peers

    records = read(corpora / FRIENDS)
    scenes = [record["utterances"] for record in records]
    crf = crf_trainer((list(dialogue_peers.scene_features(scene)), scene) for scene in scenes)
    crf.train(str(scratch / "crf"))
    many, count = write(scratch / "many", records * 10), 10 * len(utterances(records))
    commands = {"python-crfsuite": [sys.executable, dialogue_peers.__file__, scratch / "crf", many]}
    for method in LABELLERS:
        figtool("train", "--method", method, corpora / FRIENDS, "-o", scratch / method)
        commands[f"`{method}`"] = [FIGTOOL, "label", "--quiet", "--model", scratch / method, many]
    timings = side_by_side(*commands.values())
    rows = [
        [name, t.wall, t.cpu, f"{count / t.wall:,.0f}", f"{timings[0].wall / t.wall:.1f}x"]
        for name, t in zip(commands, timings, strict=True)
    ]
    headings = ["Labeller", "Wall s", "CPU s", "Utterances a second", "Speed"]
    print_table(f"Labelling {count:,} utterances in scenes", headings, rows)


def speed_length(corpora: Path, scratch: Path) -> None:
    records, rows = read(corpora / FRIENDS), []
    for method in LABELLERS:
        model = Trainer(method=method, jobs=1).train(Scenes.of(records[:200]))
        scenes = (list(islice(cycle(utterances(records)), n)) for n in (1_000, 10_000, 100_000))
        works = (partial(model.label, [{"utterances": scene}]) for scene in scenes)
        rows.append([method, *map(cpu_seconds, works)])
    print_table("CPU seconds to label one scene", ["Turns", "1,000", "10,000", "100,000"], rows)


if __name__ == "__main__":
    run_parts(__doc__, tables, ablation, thresholds, speed_fit, speed_label, speed_length)
