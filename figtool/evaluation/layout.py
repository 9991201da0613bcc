"""The tables that show `eval`'s report to a person, on a terminal or a page."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from figtool.labels import class_name

_METRICS = (
    "accuracy precision recall f1 macro_f1 weighted_f1 kappa auc average_precision "
    "pairwise_accuracy rank_distance"
).split()


class Layout(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]


def span(bounds: Sequence[float] | None) -> str:
    return f"{bounds[0]:.3f} to {bounds[1]:.3f}" if bounds else ""


def tables_of(reports: list[dict[str, Any]]) -> Iterator[Layout]:
    whole, *slices = reports
    metrics = [name for name in _METRICS if whole.get(name) is not None]
    title = f"{whole['n']:,} utterances"
    if whole["no_verdict"]:
        title += f", and {whole['no_verdict']:,} with no verdict"
    if whole["positive"] is not None:
        title += f"; the positive class is {class_name(whole['positive'])}"
    baseline = whole["baseline"]
    yield Layout(
        title,
        ["", "value", "95% interval", f"always {class_name(baseline['label'])}"],
        [[m, whole[m], span(whole["interval"].get(m)), baseline.get(m)] for m in metrics],
    )
    yield Layout(
        "Confusion matrix",
        ["label", *(f"pred {name}" for name in whole["confusion"]), "precision", "recall", "f1"],
        [
            [
                name,
                *row.values(),
                *(whole["classes"][name][m] for m in ("precision", "recall", "f1")),
            ]
            for name, row in whole["confusion"].items()
        ],
    )
    if thresholds := whole.get("thresholds"):
        yield Layout(
            "At other thresholds", list(thresholds[0]), [list(t.values()) for t in thresholds]
        )
    if other := whole.get("against"):
        yield Layout(
            f"Against the other model: {other['only_pred_right']:,} right here alone, "
            f"{other['only_against_right']:,} there alone",
            ["", "other", "difference", "95% interval", "p"],
            [
                [
                    m,
                    other[m],
                    other["difference"][m],
                    span(other["interval"][m]),
                    other["p_value"][m],
                ]
                for m in metrics
                if m in other
            ],
        )
    if slices:
        shown = [
            "n",
            *(m for m in metrics if m not in ("weighted_f1", "kappa", "average_precision")),
        ]
        rows = [[class_name(part["value"]), *map(part.get, shown)] for part in slices]
        yield Layout(f"By {slices[0]['by']}", ["", *shown], rows)
