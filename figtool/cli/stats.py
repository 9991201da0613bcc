from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from figtool.cli import options
from figtool.cli.inputs import reading

if TYPE_CHECKING:
    from rich.console import RenderableType


def command(
    files: options.Files = None,
    by: options.By = None,
    as_json: options.Json = False,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    quiet: options.Quiet = False,
) -> None:
    """Show what is in a corpus, and what leaks its labels.

    Example: figtool stats --by speaker scenes.jsonl
    """
    from figtool.cli.tables import write_report
    from figtool.evaluation.corpus_stats import corpus_reports
    from figtool.pipeline.corpus import read_scenes

    with reading(files, output, on_error, rejects) as reader:
        scenes = read_scenes(reader)
    write_report(list(corpus_reports(scenes, by)), _view, output, as_json)


def _view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import bar, cell, table
    from figtool.labels import class_name

    whole, *slices = rows
    yield cell(
        f"{whole['utterances']:,} utterances in {whole['scenes']:,} records, "
        f"{whole['labelled']:,} labelled, {whole['speaker_count']:,} speakers",
        "bold",
    )
    measures = ["words", "positive_words", "negative_words", "with_actions"]
    groups = whole["labels"] | {"(all)": whole | {"n": whole["utterances"]}}
    yield table(
        "Labels, and the mean of each",
        ["label", "n", "share", "", "words", "positive", "negative", "actions"],
        (
            [name, g["n"], g.get("share"), bar(g.get("share"), 12), *map(g.get, measures)]
            for name, g in groups.items()
        ),
    )
    parts = {class_name(part["value"]): part for part in slices} or whole["speakers"]
    if parts:
        labels, predicted = list(whole["labels"]), list(whole.get("predictions", ()))

        def line(name: str, part: dict[str, Any]) -> list[Any]:
            shares = [part["predictions"].get(p, 0) / part["utterances"] for p in predicted]
            shares += [part["labels"][label]["share"] for label in labels]
            return [name, part["utterances"], *shares, bar(shares[-1] if shares else 0)]

        headings = ["", "n", *(f"pred {p}" for p in predicted), *(f"label {k}" for k in labels), ""]
        title = f"Shares by {slices[0]['by'] if slices else 'speaker'}"
        yield table(title, headings, (line(*item) for item in parts.items()))
    if counts := whole.get("predictions"):
        total = whole["utterances"]
        yield table(
            "Predictions", ["", "", ""], ([k, n, bar(n / total)] for k, n in counts.items())
        )
    if sentiment := whole.get("sentiment"):
        tallies = ([side, *tally.values()] for side, tally in sentiment.items())
        yield table("Sentiment", ["", *sentiment["surface"]], tallies)
    if whole["leaks"]:
        warnings = (["warning:", leak["message"]] for leak in whole["leaks"])
        yield table("Possible leaks", ["", ""], warnings)
