"""`eval --html`: one page that needs no other file. Built as a tree, so text stays text."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from figtool.arrays import Array
from figtool.cli.messages import visible
from figtool.cli.tables import spelled
from figtool.evaluation.layout import Layout, tables_of
from figtool.evaluation.metrics import class_metrics, sweep
from figtool.evaluation.report import Outcomes, Report
from figtool.labels import class_name
from figtool.records import normalise

_STYLE = """
:root { color-scheme: light dark; --accent: #d9480f; --faint: #8885 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
main { display: flex; flex-wrap: wrap; gap: 0 3rem }
section { max-width: 100%; overflow-x: auto }
h2 { font-size: 1.05rem; margin: 1.6rem 0 .4rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--faint) }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
svg { width: 24rem; max-width: 100% } svg text { font-size: 11px; fill: currentColor }
.grid { stroke: var(--faint) } .guide { stroke: gray; stroke-dasharray: 4; fill: none }
.curve { stroke: var(--accent); stroke-width: 2; fill: none } circle { fill: var(--accent) }
blockquote { margin: .8rem 0; padding-left: .8rem; border-left: 3px solid var(--accent) }
blockquote p { margin: 0; overflow-wrap: anywhere } .aside { opacity: .65; font-size: .9em }
"""
_LEFT, _BOTTOM, _WIDTH, _HEIGHT = 44, 230, 290, 220
Points = Sequence[Sequence[float]]


def render_page(reports: list[Report], outcomes: Outcomes, mistakes: list[Report]) -> bytes:
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "style").text = _STYLE
    _text(head, "title", "figtool eval")
    _text(body, "h1", "figtool eval")
    main = SubElement(body, "main")
    for layout in tables_of(reports):
        _table(_section(main, layout.title), layout)
    if reports[0]["auc"] is not None:
        rows = outcomes.where(outcomes.rows["pred"] >= 0).rows
        _curves(SubElement(body, "main"), reports[0], rows["label"] == 1, rows["score"])
    if mistakes:
        section = _section(body, "The most confident mistakes")
        for mistake in mistakes:
            _mistake(SubElement(section, "blockquote"), mistake)
    _text(body, "p", reports[0]["signature"], "aside")
    return ("<!doctype html>\n" + tostring(page, "unicode", method="html") + "\n").encode()


def _text(parent: Element, tag: str, text: str, style: str = "", **attributes: str) -> None:
    SubElement(parent, tag, attributes | ({"class": style} if style else {})).text = visible(text)


def _section(parent: Element, title: str) -> Element:
    section = SubElement(parent, "section")
    _text(section, "h2", title)
    return section


def _table(parent: Element, layout: Layout) -> None:
    table = SubElement(parent, "table")
    for tag, rows in (("th", [layout.headings]), ("td", layout.rows)):
        for row in rows:
            line = SubElement(table, "tr")
            for value in row:
                _text(line, tag, spelled(value))


def _curves(parent: Element, report: Report, positive: Array, scores: Array) -> None:
    each = class_metrics(sweep(positive, scores)[1])
    curve = np.stack((each["recall"][:, 1], each["precision"][:, 1]), axis=1)
    chance = float(positive.mean())
    _chart(
        _section(parent, "Precision and recall; the dot is the model's threshold"),
        ("recall", "precision"),
        curve=curve[np.unique(np.linspace(0, len(curve) - 1, 300).astype(int))].tolist(),
        guide=[(0, chance), (1, chance)],
        dots=[(report["recall"], report["precision"])],
    )
    # Bins of equal size, so that no point rests on a handful of utterances.
    bins = np.array_split(np.argsort(scores, kind="stable"), min(10, len(scores) // 10 + 1))
    points = [(scores[rows].mean(), positive[rows].mean()) for rows in bins]
    section = _section(parent, "Calibration")
    _chart(section, ("mean score", "share positive"), points, [(0, 0), (1, 1)], points)


def _chart(
    parent: Element, axes: tuple[str, str], curve: Points, guide: Points, dots: Points
) -> None:
    def place(x: float, y: float) -> tuple[str, str]:
        return f"{_LEFT + x * _WIDTH:.1f}", f"{_BOTTOM - y * _HEIGHT:.1f}"

    def line(points: Points, style: str) -> None:
        spelled_points = " ".join(",".join(place(*point)) for point in points)
        SubElement(svg, "polyline", {"class": style, "points": spelled_points})

    def caption(text: str, x: float, y: float, turned: bool = False) -> None:
        transform = f"translate({' '.join(place(x, y))}) rotate({-90 * turned})"
        _text(svg, "text", text, transform=transform, **{"text-anchor": "middle"})

    svg = SubElement(parent, "svg", viewBox="0 0 350 270", role="img")
    for tick in np.linspace(0, 1, 6):
        line([(tick, 0), (tick, 1)], "grid")
        line([(0, tick), (1, tick)], "grid")
        caption(f"{tick:.1f}", tick, -0.07)
        caption(f"{tick:.1f}", -0.05, tick - 0.015)
    caption(axes[0], 0.5, -0.15)
    caption(axes[1], -0.115, 0.5, turned=True)
    line(guide, "guide")
    line(curve, "curve")
    for x, y in (place(*dot) for dot in dots):
        SubElement(svg, "circle", cx=x, cy=y, r="4")


def _mistake(parent: Element, mistake: Report) -> None:
    def said(utterance: dict[str, Any]) -> str:
        speaker = f"{utterance['speaker']}: " if utterance.get("speaker") else ""
        return normalise(f"{speaker}{utterance.get('text', '')}")

    context = mistake.get("context") or []
    earlier = [{"text": text} for text in (context if isinstance(context, list) else [context])]
    for utterance in (earlier + mistake["before"])[-2:]:
        _text(parent, "p", said(utterance), "aside")
    _text(parent, "p", said(mistake))
    verdict = f"labelled {class_name(mistake['label'])}, predicted {class_name(mistake['pred'])}"
    _text(parent, "p", f"{verdict}, score {spelled(mistake['score'])}", "aside")
