from typing import Annotated

from typer import Option

from figtool.cli import options
from figtool.cli.inputs import reading


def command(
    files: options.Files = None,
    model: Annotated[
        str, Option("--model", metavar="MODEL", help="A model file, or a bundled model's name.")
    ] = "sarcasm",
    text: Annotated[
        str, Option("--text", metavar="FIELD", help="The field that holds the words.")
    ] = "text",
    threshold: Annotated[
        float | None,
        Option("--threshold", metavar="P", help="The least score that counts as positive."),
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Add why: the strongest evidence.")] = False,
    prefix: options.Prefix = None,
    overwrite: options.Overwrite = False,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Add pred and score to each utterance.

    Example: figtool parse reviews.csv | figtool label | jq -c 'select(.pred)'
    """
    from figtool.pipeline.featurize import piece_size
    from figtool.pipeline.label import Labeller
    from figtool.pipeline.model import load
    from figtool.streams import open_output

    labeller = Labeller(load(model), text, threshold, prefix, overwrite, explain)
    if getattr(labeller.model.learner, "USES_ALL_CORES", False):
        jobs = 1
    with reading(files, output, on_error, rejects) as reader, open_output(output) as stream:
        for data in reader.map(labeller.label_lines, jobs, piece_size(labeller.model.recipe)):
            stream.write(data)
            stream.flush()
