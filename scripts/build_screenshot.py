"""Redraws docs/show.svg, the README's picture of `figtool show`."""

import io
import re
from pathlib import Path

from rich.console import Console

import figtool
from figtool.cli.script import Script
from figtool.records import Scenes

ROOT = Path(__file__).parent.parent

if __name__ == "__main__":
    labelled = figtool.load().label(figtool.parse(ROOT / "examples/scene.txt"), explain=True)
    console = Console(file=io.StringIO(), record=True, width=92, force_terminal=True)
    for line in Script(console).lines(Scenes.of(labelled)):
        console.print(line, soft_wrap=True)
    picture = console.export_svg(title="figtool show")
    (ROOT / "docs/show.svg").write_text(
        re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    )
