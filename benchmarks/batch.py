"""Large jobs: ten million records, two cores against one, a million labels, and a cluster."""

import filecmp
import random
import subprocess
import sys
import time
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import orjson
from harness import (
    FIGTOOL,
    print_table,
    read,
    run_parts,
    short_texts,
    side_by_side,
    time_once,
    write,
)

HEADINGS = ["Job", "Wall s", "CPU s", "Peak MB"]


@cache
def shards(corpora: Path, scratch: Path) -> list[Path]:
    """Ten files of a million records, each with its own id."""
    texts = list(islice(cycle(short_texts(corpora)), 1_000_000))
    return [
        write(
            scratch / f"{shard}.jsonl",
            (
                {"id": i, "text": text, "label": i % 2}
                for i, text in enumerate(texts, shard * 10**6)
            ),
        )
        for shard in range(10)
    ]


def row(name, timing):
    return [name, timing.wall, timing.cpu, round(timing.megabytes)]


def ten_million(corpora: Path, scratch: Path) -> None:
    files, label = shards(corpora, scratch), [FIGTOOL, "label", "--quiet"]
    one, two = side_by_side(*([*label, "--jobs", jobs, *files] for jobs in "12"))
    time_once([*label, *files], scratch / "labelled")
    with (scratch / "labelled").open("rb") as lines:
        intact = sum(r["id"] == i and "pred" in r for i, r in enumerate(map(orjson.loads, lines)))
    rows = [
        row("`label`, one million", time_once([*label, files[0]])),
        row("`label --jobs 1`, ten million", one),
        row("`label --jobs 2`, ten million", two),
        row("`eval`, ten million", time_once([FIGTOOL, "eval", scratch / "labelled"])),
    ]
    print_table("Ten million records", HEADINGS, rows)
    print(f"\n{intact:,} came out in order. Two cores were {one.wall / two.wall:.2f}x one.")


def million_labels(corpora: Path, scratch: Path) -> None:
    """Each text joins halves of two real ones of the same class, so that few repeat."""
    rng, pools = random.Random(0), [[], []]
    for record in read(corpora / "colbert.train.jsonl.gz"):
        pools[record["label"]].append(record["text"].split())

    def example(label: int) -> dict:
        first, second = rng.choices(pools[label], k=2)
        return {
            "text": " ".join(first[: len(first) // 2] + second[len(second) // 2 :]),
            "label": label,
        }

    rows = []
    for count in (100_000, 1_000_000):
        corpus = write(scratch / "corpus", (example(i % 2) for i in range(count)))
        for jobs in "12":
            timing = time_once([FIGTOOL, "train", "--quiet", "--jobs", jobs, corpus])
            rows.append(row(f"`train --jobs {jobs}`, {count:,} texts", timing))
    print_table("Training at scale", HEADINGS, rows)


def cluster(corpora: Path, scratch: Path) -> None:
    files, contact = shards(corpora, scratch), scratch / "scheduler.json"
    dask = Path(sys.executable).with_name("dask")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", contact]
    worker = [dask, "worker", *common, "--no-nanny", "--nthreads", "1"]
    label = [FIGTOOL, "label", "--quiet", *files, "--output-dir"]
    rows = [["Two local processes", time_once([*label, scratch / "local"]).wall, ""]]
    commands = [[dask, "scheduler", *common, "--port", "0"], worker, worker]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        time.sleep(6)
        address = orjson.loads(contact.read_bytes())["address"]
        for name, kill in (("Two Dask workers", False), ("The same, one killed after 5 s", True)):
            started = time.perf_counter()
            with subprocess.Popen([*label, scratch / name, "--scheduler", address]):
                if kill:
                    time.sleep(5)
                    processes[-1].kill()
            wall = time.perf_counter() - started
            names = [path.name for path in files]
            same = filecmp.cmpfiles(scratch / "local", scratch / name, names, shallow=False)[0]
            rows.append([name, wall, f"{len(same)} of {len(files)}"])
    finally:
        for process in processes:
            process.kill()
    print_table("Ten files of a million records", ["Run", "Wall s", "Identical outputs"], rows)


if __name__ == "__main__":
    run_parts(__doc__, ten_million, million_labels, cluster)
