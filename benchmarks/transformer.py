"""The transformer method's accuracy, and its speed beside transformers.pipeline."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

import numpy as np
from harness import evaluate, figtool, print_table, read, run_parts, write
from sklearn.metrics import f1_score

from figtool import load

METRICS = ["precision", "recall", "f1", "auc"]
DISTILLED = "--set before=20 --set after=10 --set tokens=64 --set learning_rate=0.0005".split()
AVX2_ONLY = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def semeval18(corpora: Path, scratch: Path) -> None:
    options = "--from sarcasm-large --features ngrams --optimize f1".split()
    figtool("train", *options, corpora / "semeval18.train.jsonl.gz", "-o", scratch / "model")
    test = corpora / "semeval18.test.jsonl.gz"
    report = evaluate(figtool("label", "--model", scratch / "model", test))
    print_table("semeval18", METRICS, [[report[m] for m in METRICS]])


def friends(corpora: Path, scratch: Path) -> None:
    laughs = write(scratch / "laughs.jsonl", read(corpora / "sitcom-laughs.train.jsonl.gz")[:700])
    first = "--method transformer --set encoder=distilbert/distilroberta-base --set epochs=1"
    figtool("train", *first.split(), *DISTILLED, laughs, "-o", scratch / "model")
    second = "--features ngrams,turns --folds 5 --group fold --optimize f1 --set epochs=2"
    options = ["--from", scratch / "model", *second.split(), *DISTILLED]
    report = evaluate(figtool("train", *options, corpora / "friends.all.jsonl.gz"))
    print_table("Friends, the paper's five folds", METRICS, [[report[m] for m in METRICS]])


def speed(corpora: Path, scratch: Path) -> None:
    race(corpora, "on this processor")


def older_processor(corpora: Path, scratch: Path) -> None:
    """Holds both sides to AVX2, in a new process: the libraries read these variables once."""
    with (
        mock.patch.dict(os.environ, AVX2_ONLY),
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        pool.submit(race_with_avx2, corpora).result()


def race_with_avx2(corpora: Path) -> None:
    with mock.patch("torch.cpu.get_capabilities", lambda: {"avx2": True}):
        race(corpora, "with AVX2 only")


def race(corpora: Path, title: str) -> None:
    """sarcasm-large's weights on semeval18's test file, once each side has loaded them."""
    import transformers

    from figtool.models.transformer.encoder import Encoder
    from figtool.models.transformer.scoring import merged

    model, records = load("sarcasm-large"), read(corpora / "semeval18.test.jsonl.gz")
    del model.card["language"]  # so that both sides answer every text
    encoder = Encoder.matching(model.state["encoder"])
    network = merged(encoder, model.state)
    network.set_attn_implementation("sdpa")  # the library's default
    pipe = transformers.pipeline("feature-extraction", network, tokenizer=encoder.tokenizer)

    def theirs(texts: list[str]) -> list[bool]:
        states = pipe([" " + text for text in texts], return_tensors=True)
        means = np.stack([state[0, 1:].mean(0).numpy() for state in states])
        scores = means @ model.state["head"].T + model.state["bias"]
        return (model.decision.apply(scores).classes == 1).tolist()

    def ours(texts: list[str]) -> list[bool]:
        return [record["pred"] for record in model.label(texts)]

    def timed(label: Callable[[list[str]], list[bool]]) -> tuple[float, float, float]:
        label(["Warming up."])
        wall, cpu = time.perf_counter(), time.process_time()
        predicted = label([record["text"] for record in records])
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        return wall, cpu, f1_score([record["label"] for record in records], predicted)

    results = {"transformers.pipeline": timed(theirs), "figtool": timed(ours)}
    slowest = results["transformers.pipeline"][0]
    rows = [[name, *result, f"{slowest / result[0]:.1f}x"] for name, result in results.items()]
    headings = ["", "Seconds", "CPU seconds", "F1", "Speed"]
    print_table(f"Labelling {len(records)} tweets {title}", headings, rows)


if __name__ == "__main__":
    run_parts(__doc__, semeval18, friends, speed, older_processor)
