"""Every command, method, feature set and format on one record, a usual input and ten times that.

Each cell is seconds through the command line / through Python once its imports are warm.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from harness import (
    FIGTOOL,
    print_table,
    read,
    run_parts,
    side_by_side,
    time_once,
    utterances,
    write,
)
from layouts import LAYOUTS

import figtool
from figtool.features import FEATURE_SETS
from figtool.formats import FORMATS
from figtool.models import METHODS
from figtool.pipeline.featurize import featurize
from figtool.pipeline.recipe import parse_recipe
from figtool.records import Scenes


def turns(corpora: Path, count: int) -> list[dict]:
    found = utterances(read(corpora / "sitcom-laughs.test.jsonl.gz"))
    return [turn | {"stars": 5} for turn in islice(cycle(found), count)]


def scenes(corpora: Path, count: int) -> list[dict]:
    found = turns(corpora, count)
    return [{"utterances": found[start : start + 20]} for start in range(0, count, 20)]


def cell(arguments: list, in_python: Callable[[], object] | None = None) -> str:
    wall = time_once([FIGTOOL, *arguments, "--quiet"]).wall
    if in_python is None:
        return f"{wall:.2f}"
    started = time.perf_counter()
    in_python()
    return f"{wall:.2f} / {time.perf_counter() - started:.3f}"


def parsed(path: Path, name: str) -> list[dict]:
    return list(figtool.parse(path, format=name))


def formats(corpora: Path, scratch: Path) -> None:
    sizes, path, rows = (1, 10_000, 100_000), scratch / "input", []
    said = [(u["speaker"], u["text"]) for u in turns(corpora, sizes[-1])]
    for name in FORMATS:
        rows.append([f"`{name}`"])
        for size in (1, *sizes):
            path.write_bytes(LAYOUTS[name](said[:size]))
            rows[-1].append(cell(["parse", "--format", name, path], partial(parsed, path, name)))
        del rows[-1][1]  # it warmed the imports
    print_table("`parse`", ["Format", *(f"{size:,}" for size in sizes)], rows)


def against_miller(corpora: Path, scratch: Path) -> None:
    path, one_core = scratch / "input.csv", ["taskset", "-c", "0"]
    path.write_bytes(LAYOUTS["csv"]([(u["speaker"], u["text"]) for u in turns(corpora, 1_000_000)]))
    peer, ours = side_by_side(
        [*one_core, "mlr", "--icsv", "--ojsonl", "cat", path], [*one_core, FIGTOOL, "parse", path]
    )
    row = [peer.wall, ours.wall, round(ours.megabytes), f"{peer.wall / ours.wall:.2f}x"]
    print_table(
        "A million CSV rows on one core", ["Miller s", "`parse` s", "Peak MB", "Speed"], [row]
    )


def awkward(corpora: Path, scratch: Path) -> None:
    rows = []
    for title, unit, count in (
        ("One line of 1 MB", "word ", 200_000),
        ("10,000 unclosed brackets", "( a", 10_000),
    ):
        rows.append([title])
        for scale in (1, 10):
            worst = 0.0
            for name in set(FORMATS) - {"xlsx"}:
                (scratch / "input").write_bytes(
                    LAYOUTS[name]([("Ada", "a " + unit * count * scale)])
                )
                command = [FIGTOOL, "parse", "--format", name, scratch / "input"]
                worst = max(worst, time_once(command).wall)
            rows[-1].append(worst)
    print_table(
        "Awkward input, in the slowest format", ["Input", "Seconds", "At ten times the size"], rows
    )


def feature_sets(corpora: Path, scratch: Path) -> None:
    sizes, rows = (1, 500, 5000), []
    for name in FEATURE_SETS:
        chosen = "field.stars" if name == "field" else name
        recipe = parse_recipe(chosen)
        featurize(Scenes.of(scenes(corpora, 1)), recipe)
        rows.append([f"`{name}`"])
        for size in sizes:
            records = scenes(corpora, size)
            arguments = ["featurize", "--features", chosen, write(scratch / "input", records)]
            rows[-1].append(cell(arguments, partial(featurize, Scenes.of(records), recipe)))
    print_table("`featurize`", ["Set", *(f"{size:,}" for size in sizes)], rows)


def methods(corpora: Path, scratch: Path) -> None:
    """The transformer has a benchmark of its own."""
    path, rows = scratch / "model", []
    for name in (name for name in METHODS if name != "transformer"):
        model = figtool.train(scenes(corpora, 40), method=name)
        rows.append([f"`{name}`"])
        for size in (500, 5000):
            records = scenes(corpora, size)
            arguments = [
                "train",
                "--method",
                name,
                write(scratch / "input", records),
                "-o",
                f"{path}{size}",
            ]
            rows[-1].append(cell(arguments, partial(figtool.train, records, method=name)))
        model = figtool.load(f"{path}500")
        for size in (1, 500, 5000):
            records = scenes(corpora, size)
            arguments = ["label", "--model", f"{path}500", write(scratch / "input", records)]
            rows[-1].append(cell(arguments, partial(model.label, records)))
    headings = ["Method", "`train` 500", "5,000", "`label` 1", "500", "5,000"]
    print_table("`train` and `label`", headings, rows)


def commands(corpora: Path, scratch: Path) -> None:
    sizes, model = (1, 5000, 50_000), figtool.load("sarcasm")
    files = [write(scratch / str(size), model.label(scenes(corpora, size))) for size in sizes]
    tried = [
        "label --overwrite",
        "label --overwrite --explain",
        "eval",
        "eval --by speaker --against pred --html /dev/null",
        "stats",
        "show",
        "show --format csv",
        "show --format xlsx",
    ]
    rows = [[f"`{line}`", *(cell([*line.split(), path]) for path in files)] for line in tried]
    rows.append(["`compare`", "", *(cell(["compare", path]) for path in files[1:])])
    rows += [
        [f"`{line}`", cell(line.split()), "", ""]
        for line in ("info", "info sarcasm", "completions zsh")
    ]
    print_table("Other commands", ["Command", *(f"{size:,}" for size in sizes)], rows)
    imports = [Path(FIGTOOL).with_name("python"), "-c", "import typer, rich.console"]
    floor, ours = side_by_side(imports, [FIGTOOL, "--help"], runs=15)
    print(f"\n`--help` takes {ours.wall:.3f} s, and importing typer and rich {floor.wall:.3f} s.")


if __name__ == "__main__":
    run_parts(__doc__, formats, against_miller, awkward, feature_sets, methods, commands)
