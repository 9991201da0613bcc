"""The work of `figtool setup`: checks a tagger or a lexicon file, then takes it in."""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from itertools import islice
from pathlib import Path

import webencodings

from figtool.errors import FigtoolError, UsageError
from figtool.formats.source import Options
from figtool.language.readers import ROLES, Lexicon, Lines
from figtool.language.resources import TAGGER, data_folder, pipeline_in
from figtool.streams import open_input, source_name

DOWNLOADER = [sys.executable, "-P", "-m", "spacy", "download", TAGGER]
MAX_LEXICON_BYTES = 64 << 20
_ROWS_TO_RECOGNISE = 100


def download_tagger() -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        command = [*DOWNLOADER, "--target", scratch, "--no-deps"]  # spaCy hands these to pip
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2][:200]
            raise FigtoolError(
                f"spaCy could not download {TAGGER} ({reason}); fetch it another way, such as "
                f"conda-forge's spacy-model-{TAGGER}, and run `figtool setup FOLDER`"
            )
        return install_tagger(Path(scratch))


def install_tagger(folder: Path) -> Path:
    if (source := pipeline_in(folder)) is None:
        raise FigtoolError(f"{folder}: no spaCy model is here; name the folder of {TAGGER}")
    _check_tagger(source)
    target = data_folder() / TAGGER
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        copy = shutil.copytree(source, Path(scratch, "new"), copy_function=shutil.copyfile)
        copy.chmod(0o755)  # the copy of a read-only folder could not be moved
        if target.exists():
            target.rename(Path(scratch, "old"))
        return copy.rename(target)


def _check_tagger(folder: Path) -> None:
    import spacy

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", r"\[W095")  # made for another version of spaCy
            meta = spacy.util.get_model_meta(folder)
            if (name := f"{meta['lang']}_{meta['name']}") != TAGGER:
                raise FigtoolError(f"{folder}: this is {name}; figtool needs {TAGGER}")
            spacy.load(folder)("A test.")
    except FigtoolError:
        raise
    except Exception as error:  # spaCy's many readers each raise their own kind
        reason = str(error).strip().partition("\n")[0][:200]
        raise FigtoolError(f"{folder}: spaCy cannot load it ({reason}); fetch it again") from None


def check_role(role: str) -> None:
    if role not in ROLES:
        raise UsageError(f"no lexicon is called {role!r}; choose from {', '.join(ROLES)}")


def read_lexicon(
    path: str, role: str | None = None, encoding: str | None = None
) -> tuple[str, Lexicon]:
    """A file's role, recognised by its layout unless given, and its entries."""
    name = source_name(path)
    with open_input(path) as stream:
        data = stream.read(MAX_LEXICON_BYTES + 1)
    if len(data) > MAX_LEXICON_BYTES:
        raise FigtoolError(f"{name}: over {MAX_LEXICON_BYTES >> 20} MB, too large for a lexicon")
    role = role or _recognise(name, _decode(data[: 1 << 16], encoding or "utf-8", "replace"))
    check_role(role)
    kind = ROLES[role]
    try:
        lines = Lines(_decode(data, encoding or kind.encoding, "strict"))
    except UnicodeError:
        raise FigtoolError(
            f"{name}: the text is not {encoding or kind.encoding}; give its --encoding"
        ) from None
    try:
        entries = kind.read(lines.rows())
    except (ValueError, LookupError, StopIteration, csv.Error):
        raise FigtoolError(
            f"{name}:{lines.number or 1}: this does not fit {kind.title}; it needs {kind.layout}"
        ) from None
    if not entries:
        raise FigtoolError(f"{name}: there are no entries; it needs {kind.layout}")
    return role, entries


def _decode(data: bytes, encoding: str, errors: str) -> str:
    fallback = webencodings.Encoding(encoding, Options(encoding=encoding).codec)
    return str(webencodings.decode(data, fallback, errors)[0])


def _recognise(name: str, start: str) -> str:
    rows = list(map("\t".join, islice(Lines(start).rows(), _ROWS_TO_RECOGNISE)))

    def fits(role: str) -> bool:
        return any(re.fullmatch(ROLES[role].mark, row[:500], re.IGNORECASE) for row in rows)

    role = next(filter(fits, ROLES), None)
    if role is None:
        raise FigtoolError(
            f"{name}: not a lexicon that figtool knows; check its --encoding, or see which "
            f"layout it needs by giving --role with one of {', '.join(ROLES)}"
        )
    if not role.startswith("anc-"):
        return role
    named = [kind for kind in ("spoken", "written") if kind in Path(name).name.lower()]
    if len(named) != 1:
        raise FigtoolError(
            f"{name}: these ANC counts may be of speech or of writing; give --role anc-spoken "
            "or --role anc-written"
        )
    return f"anc-{named[0]}"
