import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

from figtool import progress
from figtool.cli import options
from figtool.cli.inputs import reading
from figtool.errors import UsageError

if TYPE_CHECKING:
    from rich.console import Console

    from figtool.pipeline.annotate import Annotation

_ANSWERS = {"y": True, "n": False, "s": None}
_QUIT = ("q", "\x04", "")


def command(
    files: options.Files = None,
    count: Annotated[
        int, Option("-n", metavar="N", min=1, help="Stop after this many answers.")
    ] = 100,
    output: options.Output = None,
    start: Annotated[
        str, Option("--from", metavar="MODEL", help="The linear model to start from, or none.")
    ] = "sarcasm",
    positive: options.Positive = None,
    seed: options.Seed = 0,
    quiet: options.Quiet = False,
) -> None:
    """Label lines by single keys, the most informative first.

    Example: figtool annotate -n 300 scenes.jsonl -o labelled.jsonl
    """
    from figtool.pipeline.annotate import Annotation, carry_on
    from figtool.pipeline.corpus import read_scenes
    from figtool.pipeline.reading import Reader
    from figtool.pipeline.train import Trainer

    if output in (None, "-") or (os.path.exists(output) and not os.path.isfile(output)):
        raise UsageError("annotate saves after every answer; name a file with -o FILE")
    trainer = Trainer(
        "linear", start=None if start == "none" else start, positive=positive, seed=seed
    )
    with reading(files, output, None, None) as reader:
        scenes = read_scenes(reader)
    if os.path.exists(output):
        scenes = carry_on(scenes, read_scenes(Reader([output])), output)
    annotation = Annotation(scenes, trainer)
    with _terminal() as (console, read_key):
        annotation.save(output)
        row = annotation.next_row()
        while row is not None and annotation.answered < count:
            _ask(console, annotation, row, count)
            while (key := read_key()) not in (*_ANSWERS, *_QUIT, *["u"][: len(annotation.history)]):
                pass
            if key in _QUIT:
                break
            if key == "u":
                row = annotation.undo()
                annotation.save(output)
            else:
                annotation.answer(row, _ANSWERS[key])
                annotation.save(output)
                row = annotation.next_row()
    labels = int((annotation.y >= 0).sum())
    progress.note(f"{output} has {labels:,} labels; next: figtool train {output} -o model.joblib")


@contextmanager
def _terminal() -> Iterator[tuple["Console", Callable[[], str]]]:
    """The terminal itself, a key at a time, so that the records can come through a pipe."""
    import termios
    import tty

    from rich.console import Console

    try:
        device = os.open("/dev/tty", os.O_RDWR)
    except OSError:
        raise UsageError(
            "annotate needs a terminal; to label elsewhere, use `figtool show --format xlsx`"
        ) from None
    with open(device, "w", encoding="utf-8") as screen:
        settings = termios.tcgetattr(device)
        tty.setcbreak(device, termios.TCSANOW)
        try:
            console = Console(file=screen, highlight=False)
            yield console, lambda: os.read(device, 1).decode("latin-1").lower()
        finally:
            termios.tcsetattr(device, termios.TCSADRAIN, settings)


def _ask(console: "Console", annotation: "Annotation", row: int, count: int) -> None:
    from rich.text import Text

    from figtool.cli.script import hanging, speech

    scenes, scene = annotation.scenes, annotation.scene_of[row]
    first, end = max(scenes.offsets[scene], row - 3), min(scenes.offsets[scene + 1], row + 2)
    console.line()
    console.rule(Text(f"{annotation.answered + 1} of {count}"), align="left", style="dim")
    earlier = [{"text": text} for text in scenes.contexts[row][-3:]]
    for utterance in earlier + scenes.utterances[first:end]:
        asked = utterance is scenes.utterances[row]
        words = speech({key: value for key, value in utterance.items() if key != "why"})
        words.stylize("bold" if asked else "dim")
        console.print(hanging(console, Text("> " if asked else "  "), words), soft_wrap=True)
    console.print(Text("[y]es  [n]o  [s]kip  [u]ndo  [q]uit", "cyan"))
