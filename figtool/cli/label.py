from typing import Annotated

from typer import Option

from figtool.cli import options
from figtool.cli.filtering import run_filter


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
    sentiment: Annotated[
        bool, Option("--sentiment", help="Add the surface and the intended sentiment.")
    ] = False,
    settings: options.Settings = None,
    prefix: options.Prefix = None,
    overwrite: options.Overwrite = False,
    output: options.Output = None,
    output_dir: options.OutputDir = None,
    resume: options.Resume = False,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Add pred and score to each utterance.

    Example: figtool parse reviews.csv | figtool label | jq -c 'select(.pred)'
    """
    from figtool.cli.inputs import refuse_inputs_as_outputs
    from figtool.pipeline.label import Labeller
    from figtool.pipeline.model import load, model_path

    refuse_inputs_as_outputs([model_path(model)], output, rejects)
    chosen = options.parse_settings(settings)
    job = Labeller(load(model), text, threshold, prefix, overwrite, explain, sentiment, chosen)
    if getattr(job.model.learner, "USES_ALL_CORES", False):
        jobs = 1
    run_filter(job, files, output, output_dir, resume, scheduler, on_error, rejects, jobs)
