"""The affect paper's Tables 2 to 4 rerun, the Yelp and HashtagWars tests, and tagging speed."""

import sys
import time
from functools import cache
from pathlib import Path
from statistics import mean

import orjson
from harness import FIGTOOL, figtool, print_table, read, run_parts, side_by_side, write

METHODS = ("nb", "svm-rbf", "mlp")
# The paper's learners, each deciding for itself, with no threshold of ours.
AS_IN_PAPER = [
    *(word for method in METHODS for word in ("--method", method)),
    *"--set rate=0.1 --set epochs=500 --optimize none".split(),
]
# The paper's average accuracy for nb, svm-rbf and mlp.
TABLE_2 = {
    "none": (0.528, 0.751, 0.553),
    "over": (0.626, 0.589, 0.691),
    "under": (0.672, 0.657, 0.650),
}
HOLDOUTS = ("0.2", "0.3", "0.5")
# The paper's F1 for nb, svm-rbf and mlp, each at the three holdouts.
TABLE_4 = {
    "affect.frequency": ".669 .654 .662 .617 .656 .662 .606 .550 .606",
    "affect.written-spoken": ".619 .605 .622 .556 .585 .650 .569 .545 .602",
    "affect.synonyms": ".604 .596 .606 .600 .611 .615 .446 .591 .608",
    "affect.ambiguity": ".716 .679 .688 .722 .685 .680 .649 .664 .663",
    "affect.emotion": ".566 .531 .533 .615 .637 .634 .624 .628 .605",
    "affect.structure": ".556 .571 .567 .656 .648 .644 .604 .601 .634",
    "affect.emotion,affect.structure": ".632 .630 .615 .705 .704 .703 .685 .659 .656",
    "affect": ".646 .631 .623 .647 .688 .700 .637 .694 .679",
}
PLAIN_TAGGING = """
import json, sys, spacy
from figtool.language.resources import tagger_location
nlp = spacy.load(tagger_location(), exclude=["parser", "ner", "senter"])
for doc in nlp.pipe(json.loads(line)["text"] for line in open(sys.argv[1], "rb")):
    pass
"""


@cache
def featurized(corpora: Path, scratch: Path, name: str) -> Path:
    figtool("featurize", "--features", "affect", corpora / f"{name}.jsonl.gz", "-o", scratch / name)
    return scratch / name


def both_parts(corpora: Path, scratch: Path, name: str) -> list[Path]:
    return [featurized(corpora, scratch, f"{name}.{part}") for part in ("train", "test")]


def compare(*arguments: str | Path) -> list[dict]:
    return list(map(orjson.loads, figtool("compare", *arguments).splitlines()))


def with_interval(report: dict, metric: str) -> str:
    low, high = report["interval"][metric]
    return f"{report[metric]:.3f} ({low:.3f}–{high:.3f})"


def table_2(corpora: Path, scratch: Path) -> None:
    for title, least in (("in the top ten", 1), ("the winner", 2)):
        train, test = (
            write(
                scratch / f"{path.name}.{least}",
                (record | {"label": int(record["label"] >= least)} for record in read(path)),
            )
            for path in both_parts(corpora, scratch, "hashtagwars")
        )
        balances = [word for balance in TABLE_2 for word in ("--balance", balance)]
        options = ["--features", "affect", "--group", "hashtag", "--by", "hashtag", *balances]
        reports = [r for r in compare(train, "--test", test, *options, *AS_IN_PAPER) if "by" in r]
        by_row: dict[tuple[str, str], list[dict]] = {}
        for report in reports:
            by_row.setdefault((report["balance"], report["method"]), []).append(report)
        rows = []
        for balance, papers in TABLE_2.items():
            for method, paper in zip(METHODS, papers, strict=True):
                scores = [report["accuracy"] for report in by_row[balance, method]]
                rows.append([balance, method, *scores, mean(scores), paper])
        floor = [report["baseline"]["accuracy"] for report in by_row["none", "nb"]]
        rows.append(["", "always no", *floor, mean(floor), ""])
        hashtags = [report["value"] for report in by_row["none", "nb"]]
        headings = ["Balance", "Method", *hashtags, "Mean", "Paper"]
        print_table(f"Accuracy: is a tweet {title}?", headings, rows)


def table_3(corpora: Path, scratch: Path) -> None:
    train, test = both_parts(corpora, scratch, "hashtagwars")
    recipes = [f"--method {method} --features affect" for method in METHODS]
    recipes += [
        f"--features {features} --set c={c}"
        for features in ("ngrams,turns", "ngrams,turns,affect", "ngrams,style,affect")
        for c in (0.1, 0.3, 1)
    ]
    rows = []
    for recipe in recipes:
        options = [train, "--rank", "hashtag", *recipe.split()]
        folds, tested = compare(*options)[0], compare(*options, "--test", test)[0]
        measures = (with_interval(tested, name) for name in ("pairwise_accuracy", "rank_distance"))
        rows.append([f"`{recipe}`", folds["pairwise_accuracy"], *measures])
    max(rows, key=lambda row: row[1])[0] += " (chosen)"
    headings = ["Recipe", "Pairwise, 5 folds", "Pairwise, test", "Rank distance, test"]
    print_table("HashtagWars by the official measures", headings, rows)


def table_4(corpora: Path, scratch: Path) -> None:
    train = featurized(corpora, scratch, "yelp.train")
    rows = []
    for features, papers in TABLE_4.items():
        options = [train, "--features", features, "--group", "user", *AS_IN_PAPER]
        splits = [compare(*options, "--holdout", share) for share in HOLDOUTS]
        paper = iter(papers.split())
        for method, reports in zip(METHODS, zip(*splits, strict=True), strict=True):
            cells = [
                "{precision:.2f} / {recall:.2f} / {f1:.3f}".format(**report) + f" (0{next(paper)})"
                for report in reports
            ]
            rows.append([features.replace("affect.", ""), method, *cells])
    headings = ["Features", "Method", "80/20", "70/30", "50/50"]
    print_table("Yelp: precision / recall / F1 (the paper's F1)", headings, rows)


def yelp(corpora: Path, scratch: Path) -> None:
    train, test = both_parts(corpora, scratch, "yelp")
    recipes = [f"--method {method} --features affect" for method in (*METHODS, "linear")]
    extras = ("", ",affect", ",gonzalez", ",affect,gonzalez")
    recipes += [f"--features ngrams,turns{extra}" for extra in extras]
    rows = []
    for recipe in recipes:
        options = [train, "--group", "user", *recipe.split()]
        aimed = [*options, "--optimize", "f1"]
        folds, tested = compare(*aimed)[0], compare(*aimed, "--test", test)[0]
        default = compare(*options, "--test", test)[0]
        scores = [with_interval(tested, "f1"), default["f1"], tested["auc"]]
        rows.append([f"`{recipe}`", folds["f1"], *scores])
    max(rows, key=lambda row: row[1])[0] += " (chosen)"
    headings = ["Recipe", "F1, 5 folds", "F1, test", "F1, test, default threshold", "AUC, test"]
    print_table("Yelp with `--optimize f1`", headings, rows)


def share_beside_tagging(records: list[dict]) -> float:
    """The CPU time of all else in `featurize`, over that of spaCy's tags and lemmas."""
    from figtool import jsonl
    from figtool.features import affect
    from figtool.pipeline.featurize import featurize, pieces_of
    from figtool.pipeline.recipe import parse_recipe
    from figtool.records import Scenes

    tag, tagging = affect.tag, []

    def timed(texts):
        started = time.process_time()
        tagged = tag(texts)
        tagging.append(time.process_time() - started)
        return tagged

    recipe, scenes = parse_recipe("affect"), Scenes.of(records)
    featurize(Scenes.of([{"text": "Load the tables."}]), recipe)
    affect.tag, started = timed, time.process_time()
    for piece in pieces_of(scenes, recipe):
        list(map(jsonl.dumps, featurize(scenes.take(piece), recipe)))
    affect.tag = tag
    return (time.process_time() - started) / sum(tagging) - 1


def speed(corpora: Path, scratch: Path) -> None:
    rows = []
    for name, count in (("colbert", 15_000), ("yelp", 1_200)):
        records = read(corpora / f"{name}.train.jsonl.gz")[:count]
        path = write(scratch / "texts", records)
        peer, ours = side_by_side(
            [sys.executable, "-c", PLAIN_TAGGING, path],
            [FIGTOOL, "featurize", "--quiet", "--features", "affect", path],
            runs=1,
        )
        ratios = [f"{peer.wall / ours.wall:.2f}x", f"{peer.cpu / ours.cpu:.2f}x"]
        share = share_beside_tagging(records[: count // 2])
        rows.append([f"{count:,} of {name}", peer.wall, ours.wall, *ratios, f"{share:.0%}"])
    headings = ["Texts", "`nlp.pipe` s", "`featurize` s", "Speed", "By CPU time", "Beside tagging"]
    print_table("The `affect` features beside plain spaCy tagging", headings, rows)


if __name__ == "__main__":
    run_parts(__doc__, table_2, table_3, table_4, yelp, speed)
