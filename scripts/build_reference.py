"""Rewrites man/ and completions/ from the command line's own definitions."""

from pathlib import Path

from figtool.cli import shells
from figtool.cli.manual import command_page, records_page
from figtool.cli.reference import commands

ROOT = Path(__file__).parent.parent


def files() -> dict[str, str]:
    every = commands()
    return {
        **{f"man/man1/{f'figtool-{c.name}'.strip('-')}.1": command_page(c, every) for c in every},
        "man/man5/figtool-records.5": records_page((ROOT / "docs/records.md").read_text("utf-8")),
        "completions/figtool.bash": shells.bash(every),
        "completions/_figtool": shells.zsh(every),
        "completions/figtool.fish": shells.fish(every),
    }


if __name__ == "__main__":
    for name, text in files().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text)
