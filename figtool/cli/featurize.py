from figtool.cli import options
from figtool.cli.inputs import reading


def command(
    files: options.Files = None,
    features: options.Features = "ngrams,turns",
    lang: options.Lang = None,
    settings: options.Settings = None,
    output: options.Output = None,
    on_error: options.OnError = None,
    rejects: options.Rejects = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Add features to each utterance.

    Example: figtool featurize --features turns scenes.jsonl
    """
    from figtool import jsonl
    from figtool.pipeline.featurize import featurize, piece_size
    from figtool.pipeline.recipe import configure, parse_recipe
    from figtool.records import Scenes
    from figtool.streams import open_output

    recipe, _ = configure(parse_recipe(features or ""), options.parse_settings(settings), lang)

    def featurize_lines(lines: list[bytes]) -> bytes:
        return jsonl.dump_lines(featurize(Scenes.of(jsonl.load_records(lines)), recipe))

    with reading(files, output, on_error, rejects) as reader, open_output(output) as stream:
        for data in reader.map(featurize_lines, jobs, piece_size(recipe)):
            stream.write(data)
            stream.flush()
