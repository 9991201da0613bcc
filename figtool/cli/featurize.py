from figtool.cli import options
from figtool.cli.filtering import run_filter


def command(
    files: options.Files = None,
    features: options.Features = "ngrams,turns",
    lang: options.Lang = None,
    settings: options.Settings = None,
    output: options.Output = None,
    output_dir: options.OutputDir = None,
    resume: options.Resume = False,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Add features to each utterance.

    Example: figtool featurize --features turns scenes.jsonl
    """
    from figtool.pipeline.featurize import Featurizer
    from figtool.pipeline.recipe import configure, parse_recipe

    recipe, _ = configure(parse_recipe(features or ""), options.parse_settings(settings), lang)
    run_filter(
        Featurizer(recipe), files, output, output_dir, resume, scheduler, on_error, rejects, jobs
    )
