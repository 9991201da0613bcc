"""What every benchmark shares: corpora, timing and Markdown tables."""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import orjson

FIGTOOL = str(Path(sys.executable).with_name("figtool"))
Command = Sequence[str | Path]


class Timing(NamedTuple):
    wall: float
    cpu: float  # of the process and its workers
    megabytes: float  # the largest process's peak


def read(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return list(map(orjson.loads, lines))


def write(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("wb") as stream:
        stream.writelines(orjson.dumps(record) + b"\n" for record in records)
    return path


def utterances(records: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [utterance for record in records for utterance in record.get("utterances", [record])]


def short_texts(corpora: Path) -> list[str]:
    """Jokes, headlines and tweets from test files, which nothing was tuned on."""
    names = ("colbert", "headlines", "semeval18", "isarcasm")
    return [record["text"] for name in names for record in read(corpora / f"{name}.test.jsonl.gz")]


def figtool(*arguments: str | Path, stdin: bytes | None = None) -> bytes:
    command = [FIGTOOL, *arguments, "--quiet"]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def evaluate(predictions: bytes, *options: str) -> dict[str, Any]:
    return orjson.loads(figtool("eval", *options, stdin=predictions).split(b"\n")[0])


def time_once(command: Command, output: str | Path = os.devnull) -> Timing:
    """Through GNU time: a child of this large process would inherit its peak memory."""
    with ExitStack() as stack:
        usage = stack.enter_context(tempfile.NamedTemporaryFile("r"))
        stream = stack.enter_context(open(output, "wb"))
        started = time.perf_counter()
        timed = ["time", "-o", usage.name, "-f", "%U %S %M", *command]
        subprocess.run(timed, stdout=stream, check=True)
        wall = time.perf_counter() - started
        user, system, kilobytes = map(float, usage.read().split())
    return Timing(wall, user + system, kilobytes / 1024)


def side_by_side(*commands: Command, runs: int = 3) -> list[Timing]:
    """Each command's median run by wall clock. They take turns, so that noise falls on all."""
    rounds = [[time_once(command) for command in commands] for _ in range(runs)]
    return [sorted(timings)[runs // 2] for timings in zip(*rounds, strict=True)]


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def run_parts(description: str | None, *parts: Callable[[Path, Path], None]) -> None:
    """The command line of a benchmark. Each part is given the corpora and a scratch folder."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="a folder of NAME.train.jsonl.gz and so on")
    parser.add_argument("--only", action="append", choices=by_name, help="run just this part")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only or by_name:
            by_name[name](arguments.corpora, Path(scratch))
