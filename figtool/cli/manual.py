"""Man pages, in roff."""

import textwrap

from figtool import __version__
from figtool.cli.reference import Command, Parameter

DATE = "2027-01-02"
EXIT_CODES = {
    "0": "Success.",
    "1": "Bad data, or a missing file or resource.",
    "2": "Bad usage.",
    "130": "Interrupted by Ctrl-C.",
    "141": "The reader closed the pipe.",
    "143": "Ended by SIGTERM.",
}
ENVIRONMENT = {
    "FIGTOOL_DATA": "The folder where figtool setup keeps language resources.",
    "FIGTOOL_ENCODER": "A folder with a copy of a transformer model's encoder.",
    "NO_COLOR": "If set, nothing is coloured.",
}


def command_page(command: Command, commands: list[Command]) -> str:
    program = f"figtool {command.name}".strip()
    arguments = (
        [f"[{p.value}]" for p in command.parameters if not p.flags] if command.name else ["COMMAND"]
    )
    sections = {
        "SYNOPSIS": _paragraphs([" ".join([program, "[OPTIONS]", *arguments])]),
        "DESCRIPTION": _paragraphs([command.summary, *command.details]),
        "COMMANDS": [] if command.name else _items({c.name: c.summary for c in commands[1:]}),
        "OPTIONS": _items(dict(map(_option, command.parameters))),
        "ENVIRONMENT": [] if command.name else _items(ENVIRONMENT),
        "EXIT STATUS": _items(EXIT_CODES),
        "EXAMPLES": [".nf", *map(_escaped, command.examples), ".fi"],
    }
    related = ["figtool(1)"] if command.name else [f"figtool-{c.name}(1)" for c in commands[1:]]
    name = program.replace(" ", "-")
    return _page(name, 1, command.summary, sections, [*sorted(related), "figtool-records(5)"])


def records_page(markdown: str) -> str:
    """From docs/records.md, so that the format is described once."""
    sections: dict[str, list[str]] = {}
    lines = sections.setdefault("DESCRIPTION", [])
    for block in markdown.replace("**", "").strip().split("\n\n")[1:]:
        rows = block.split("\n")
        if block.startswith("#"):
            lines = sections.setdefault(block.strip("# ").upper(), [])
        elif block.startswith("|"):
            cells = [row.replace("`", "").strip("| ").split(" | ") for row in rows[2:]]
            lines += _items({first: " ".join(rest) for first, *rest in cells})
        elif block.startswith("```"):
            lines += [".PP"] * bool(lines) + [".nf", *map(_escaped, rows[1:-1]), ".fi"]
        else:
            lines += [".PP"] * bool(lines) + _paragraphs(
                block.replace("`", "").removeprefix("- ").split("\n- ")
            )
    return _page(
        "figtool-records",
        5,
        "The JSON Lines that figtool reads and writes.",
        sections,
        ["figtool(1)"],
    )


def _page(
    name: str, number: int, summary: str, sections: dict[str, list[str]], related: list[str]
) -> str:
    lines = [f'.TH {name.upper()} {number} {DATE} "figtool {__version__}"', ".SH NAME"]
    lines += _wrapped(f"{name} - {summary[0].lower()}{summary[1:].rstrip('.')}")
    for title, body in (sections | {"SEE ALSO": _wrapped(", ".join(related))}).items():
        lines += [f".SH {title}", *body] if body else []
    return "\n".join([*lines, ""])


def _option(parameter: Parameter) -> tuple[str, str]:
    about = parameter.help
    if parameter.default is not None:
        about += f" Default: {parameter.default}."
    if parameter.choices and not any(choice in parameter.value for choice in parameter.choices):
        about += f" Known: {', '.join(parameter.choices)}."
    return f"{', '.join(parameter.flags)} {parameter.value}".strip(), about


def _items(items: dict[str, str]) -> list[str]:
    return [
        line
        for term, text in items.items()
        for line in (".TP", f"\\fB{_escaped(term)}\\fR", *_wrapped(text))
    ]


def _paragraphs(texts: list[str]) -> list[str]:
    return [line for text in texts for line in (".PP", *_wrapped(text))][1:]


def _wrapped(text: str) -> list[str]:
    return list(map(_escaped, textwrap.wrap(" ".join(text.split()), 64, break_on_hyphens=False)))


def _escaped(text: str) -> str:
    for plain, roff in (("\\", "\\e"), ("-", "\\-"), ("'", "\\(aq"), ("`", "\\(ga")):
        text = text.replace(plain, roff)
    text = "".join(c if c.isascii() else f"\\[u{ord(c):04X}]" for c in text)
    return "\\&" + text if text.startswith(".") else text
