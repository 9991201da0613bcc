"""Options that several commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

from figtool.choices import Aim
from figtool.cli import messages
from figtool.errors import UsageError


def _silence(wanted: bool) -> bool:
    messages.quiet |= wanted
    return wanted


def parse_settings(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise UsageError(f"--set {pair} has no value; write --set KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs or ())


Files = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="Inputs, plain or gzip; standard input if none, or for -."),
]
Output = Annotated[
    str | None,
    Option("-o", "--output", metavar="FILE", help="Write here, completely or not at all."),
]
Quiet = Annotated[
    bool, Option("-q", "--quiet", help="No notes or progress, only errors.", callback=_silence)
]
OnError = Annotated[
    Literal["stop", "skip"] | None,
    Option("--on-error", help="At a bad record: stop (the default), or report it and go on."),
]
Rejects = Annotated[
    str | None, Option("--rejects", metavar="FILE", help="Skip bad records, and keep them here.")
]
Jobs = Annotated[
    int | None, Option("--jobs", metavar="N", min=1, help="Processes; by default one a core.")
]
Json = Annotated[bool, Option("--json", help="Write JSONL even on a terminal.")]
Prefix = Annotated[
    str | None, Option("--as", metavar="NAME", help="Write NAME_pred, NAME_score and so on.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace fields that are already there.")]
Features = Annotated[
    str | None,
    Option("--features", metavar="SETS", help="Feature sets or their groups: SET,SET.group,..."),
]
Lang = Annotated[
    str | None, Option("--lang", metavar="CODE", help="The texts' language, such as en, es or ja.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A setting of the method or of a feature set."),
]
Optimize = Annotated[Aim, Option("--optimize", help="What the threshold is chosen for.")]
GroupField = Annotated[
    str | None,
    Option("--group", metavar="FIELD", help="Records that share this field stay in one fold."),
]
Rank = Annotated[
    str | None,
    Option("--rank", metavar="FIELD", help="Labels are ordered within each value of this field."),
]
Positive = Annotated[
    str | None, Option("--positive", metavar="LABEL", help="The positive class of two.")
]
Start = Annotated[
    str | None, Option("--from", metavar="MODEL", help="Adapt this bundled or earlier model.")
]
Tune = Annotated[bool, Option("--tune", help="Choose the method's settings by cross-validation.")]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="Seeds folds and sampling.")]
By = Annotated[
    str | None, Option("--by", metavar="FIELD", help="Also report each value of this field.")
]
OutputDir = Annotated[
    str | None,
    Option("--output-dir", metavar="DIR", help="Write one output here for each input file."),
]
Resume = Annotated[
    bool, Option("--resume", help="With --output-dir, skip outputs that are already up to date.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
