import sys
from typing import Annotated, Literal

from typer import Argument

from figtool.cli import options


def command(
    shell: Annotated[
        Literal["bash", "zsh", "fish"], Argument(metavar="SHELL", help="bash, zsh or fish.")
    ],
    quiet: options.Quiet = False,
) -> None:
    """Print a shell's completion script.

    Example: figtool completions fish > figtool.fish
    """
    from figtool.cli.reference import commands
    from figtool.cli.shells import SCRIPTS

    sys.stdout.write(SCRIPTS[shell](commands()))
