"""Reports as tables on a terminal and as JSONL elsewhere."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from figtool import jsonl
from figtool.cli.messages import visible
from figtool.jsonl import Record
from figtool.streams import open_output

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

View = Callable[[list[Record]], Iterable["RenderableType"]]


def write_report(rows: list[Record], view: View, output: str | None, as_json: bool) -> None:
    if as_json or output not in (None, "-") or not os.isatty(1):
        with open_output(output) as stream:
            stream.write(jsonl.dump_lines(rows))
        return
    from rich.console import Console

    console = Console(highlight=False)
    for number, part in enumerate(view(rows)):
        if number:
            console.line()
        console.print(part)


def cell(value: Any, style: str = "") -> "Text":
    """Any value as plain text: rich would read a bare string as markup."""
    from rich.text import Text

    return value if isinstance(value, Text) else Text(visible(spelled(value)), style)


def spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, list):
        return ", ".join(map(spelled, value))
    if isinstance(value, dict):
        return ", ".join(f"{key} {spelled(item)}" for key, item in value.items())
    return "" if value is None else str(value)


def table(title: str, headings: Sequence[Any], rows: Iterable[Sequence[Any]]) -> "Table":
    from rich import box
    from rich.table import Table

    listed = list(rows)
    drawn = Table(
        title=cell(title, "bold") if title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        show_header=any(heading != "" for heading in headings),
        min_width=min(len(title), 78),
    )
    for column, heading in enumerate(headings):
        numeric = column > 0 and all(isinstance(row[column], int | float | None) for row in listed)
        drawn.add_column(cell(heading), justify="right" if numeric else "left", overflow="fold")
    for row in listed:
        drawn.add_row(*map(cell, row))
    return drawn


def bar(share: float | None, width: int = 20) -> "Text":
    eighths = round(min(max(share or 0, 0), 1) * width * 8)
    return cell("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip(), "cyan")
