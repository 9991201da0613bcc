"""The commands and their options as plain data, read from the Typer app."""

import inspect
from typing import Any, NamedTuple, get_args

import typer

from figtool.choices import Balance
from figtool.cli.main import build_app
from figtool.features import FEATURE_SETS
from figtool.formats import FORMATS
from figtool.models import METHODS
from figtool.pipeline.model import bundled_models


class Parameter(NamedTuple):
    flags: list[str]  # none for an argument
    value: str  # the name of its value; empty for a switch
    help: str
    choices: list[str]
    default: Any

    @property
    def takes_files(self) -> bool:
        return self.value in ("FILE", "DIR", "PATH", "MODEL")


class Command(NamedTuple):
    name: str
    summary: str
    details: list[str]
    examples: list[str]
    parameters: list[Parameter]


def commands() -> list[Command]:
    """The program itself, with an empty name, and then each command."""
    program: Any = typer.main.get_command(build_app())
    return [_command(name, found) for name, found in {"": program, **program.commands}.items()]


def _command(name: str, found: Any) -> Command:
    summary, *rest = (" ".join(part.split()) for part in inspect.cleandoc(found.help).split("\n\n"))
    examples = [part.removeprefix("Example: ") for part in rest if part.startswith("Example: ")]
    details = [part for part in rest if not part.startswith("Example: ")]
    asking = Parameter(["-h", "--help"], "", "Show the help.", [], None)
    return Command(name, summary, details, examples, [*map(_parameter, found.params), asking])


def _parameter(found: Any) -> Parameter:
    is_option = found.param_type_name == "option"
    value = "" if is_option and found.is_flag else found.metavar or found.name.upper()
    fixed = list(getattr(found.type, "choices", ()))
    named = {
        "METHOD": list(METHODS),
        "SETS": list(FEATURE_SETS),
        "FORMAT": list(FORMATS),
        "BALANCE": list(get_args(Balance)),
        "MODEL": bundled_models(),
        "CODE": ["en", "es", "ja"],
    }
    flags = list(found.opts) if is_option else []
    default = found.default if value else None
    return Parameter(
        flags, "|".join(fixed) or value, found.help or "", fixed or named.get(value, []), default
    )
