from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from figtool.cli import options

if TYPE_CHECKING:
    from rich.console import RenderableType


def command(
    model: Annotated[
        str | None, Argument(metavar="MODEL", help="A model file, or a bundled model's name.")
    ] = None,
    as_json: options.Json = False,
    output: options.Output = None,
    quiet: options.Quiet = False,
) -> None:
    """Show a model's card, or the methods, feature sets, models and resources at hand.

    Example: figtool info sarcasm
    """
    from figtool.cli.inputs import refuse_inputs_as_outputs
    from figtool.cli.tables import write_report
    from figtool.pipeline.inventory import describe_model, inventory
    from figtool.pipeline.model import load

    if model is None:
        write_report(inventory(), _inventory_view, output, as_json)
    else:
        refuse_inputs_as_outputs([model], output)
        write_report([describe_model(load(model))], _card_view, output, as_json)


def _inventory_view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import table

    for kind, members in groupby(rows, itemgetter("kind")):
        yield table(f"{kind.capitalize()}s", ["", ""], map(itemgetter("name", "about"), members))


def _card_view(rows: list[dict[str, Any]]) -> Iterator["RenderableType"]:
    from figtool.cli.tables import table

    card = dict(rows[0])
    strongest = card.pop("strongest", {})
    card["recipe"] = {name: f"({', '.join(s['groups'])})" for name, s in card["recipe"].items()}
    listed = {
        name: card.pop(name)
        for name, value in list(card.items())
        if value and isinstance(value, list) and isinstance(value[0], dict)
    }
    yield table("", ["", ""], [item for item in card.items() if item[1] not in (None, {})])
    for name, items in listed.items():
        yield table(name.capitalize(), list(items[0]), [[*map(i.get, items[0])] for i in items])
    if strongest:
        names = [[r.get("text") or r["cue"] for r in reasons] for reasons in strongest.values()]
        yield table("Strongest features", ["class", ""], zip(strongest, names, strict=True))
