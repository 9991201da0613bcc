from typing import Annotated

from typer import Argument, Option

from figtool import progress
from figtool.cli import options
from figtool.errors import UsageError


def command(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH", help="The folder of en_core_web_sm, or your own lexicon files."),
    ] = None,
    role: Annotated[
        str | None,
        Option("--role", metavar="NAME", help="Which lexicon the file is, as `info` names it."),
    ] = None,
    encoding: Annotated[
        str | None,
        Option("--encoding", metavar="NAME", help="The files' encoding, if not their makers'."),
    ] = None,
    forget: Annotated[
        list[str] | None,
        Option("--forget", metavar="NAME", help="Stop using this lexicon for new models."),
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Download the English tagger, or install a tagger or lexicons that you have.

    Example: figtool setup NRC-Emotion-Lexicon-Wordlevel-v0.92.txt
    """
    from pathlib import Path

    from figtool.language import install, resources
    from figtool.language.readers import ROLES

    folders = [Path(path) for path in paths or () if Path(path).is_dir()]
    files = [path for path in paths or () if not Path(path).is_dir()]
    if (role or encoding) and not files:
        raise UsageError("--role and --encoding describe a lexicon file; name one")
    for name in filter(None, [role, *(forget or ())]):
        install.check_role(name)
    # All are read before any is stored, so that a bad file changes nothing.
    read = [install.read_lexicon(path, role, encoding) for path in files]
    if len(lexicons := dict(read)) < len(read):
        raise UsageError("two of these files are the same kind of lexicon; join them or name one")
    for folder in folders:
        progress.note(f"installed {resources.TAGGER} in {install.install_tagger(folder)}")
    for name in forget or ():
        resources.forget(name)
        progress.note(f"new models will not use your {name}; older ones still can")
    for name, entries in lexicons.items():
        earlier, fingerprint = resources.installed(name).get(name), resources.store(name, entries)
        instead = "" if earlier in (None, fingerprint) else f" instead of {earlier}"
        progress.note(
            f"installed {ROLES[name].title} as {name} ({len(entries):,} entries, fingerprint "
            f"{fingerprint}); new models will use it{instead}"
        )
    if paths or forget:
        return
    if found := resources.tagger_location():
        progress.note(f"{resources.TAGGER} is already in {found}")
    else:
        progress.note(f"downloading {resources.TAGGER} (12 MB) with spaCy's downloader")
        progress.note(f"installed {resources.TAGGER} in {install.download_tagger()}")
