"""What pip does not install: the tagger, and users' own lexicons, kept by content hash."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from figtool.errors import FigtoolError
from figtool.language.readers import ROLES, Lexicon
from figtool.streams import replacing

TAGGER = "en_core_web_sm"


def data_folder() -> Path:
    if chosen := os.environ.get("FIGTOOL_DATA"):
        return Path(chosen).expanduser()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/figtool"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "figtool"


def pipeline_in(folder: Path) -> Path | None:
    """The tagger's own folder: this one, or the one inside its package or unpacked archive."""
    nested = ("", f"{TAGGER}*/", f"{TAGGER}*/{TAGGER}*/", f"{TAGGER}*/{TAGGER}/{TAGGER}*/")
    found = (path for inside in nested for path in sorted(folder.glob(f"{inside}config.cfg")))
    return next((path.parent for path in found), None)


def tagger_location() -> Path | None:
    """In the data folder, or else installed as a package."""
    package = find_spec(TAGGER)
    folders = [data_folder() / TAGGER, *((package and package.submodule_search_locations) or ())]
    return next(filter(None, (pipeline_in(Path(folder)) for folder in folders)), None)


def status() -> list[dict[str, Any]]:
    """A row for the tagger and for each role, as `figtool info` shows them."""
    path, current = tagger_location(), installed(*ROLES)
    where = f"in {path}" if path else "missing; run `figtool setup`"
    rows = [{"name": TAGGER, "about": f"The English tagger: {where}", "installed": bool(path)}]
    for name, role in ROLES.items():
        state = f"your copy, {current[name]}" if name in current else role.absent
        about = f"{role.title[0].upper()}{role.title[1:]}: {state}"
        rows.append({"name": name, "about": about, "installed": name in current})
    return [
        {"kind": "resource", **row, "fingerprint": current.get(str(row["name"]))} for row in rows
    ]


def installed(*roles: str) -> dict[str, str]:
    """The fingerprint that a new model would use, for each of these roles that has one."""
    pointers = {role: _folder(role) / "current" for role in roles}
    return {role: path.read_text().strip() for role, path in pointers.items() if path.exists()}


def lexicon(role: str, fingerprint: str) -> Lexicon:
    """A stored lexicon, as its reader in `readers.ROLES` gave it. Do not change it."""
    if not re.fullmatch("[0-9a-f]{16}", str(fingerprint)):
        raise FigtoolError(f"{fingerprint!r} is not a fingerprint; install the {role} file again")
    return _stored(role, _folder(role) / f"{fingerprint}.json")


def store(role: str, entries: Lexicon) -> str:
    """Keeps a lexicon, makes it the one for new models, and gives its fingerprint."""
    data = orjson.dumps(entries, option=orjson.OPT_SORT_KEYS)
    fingerprint = _fingerprint(data)
    _folder(role).mkdir(parents=True, exist_ok=True)
    for name, content in ((f"{fingerprint}.json", data), ("current", fingerprint.encode())):
        with replacing(str(_folder(role) / name)) as temporary:
            Path(temporary).write_bytes(content)
    return fingerprint


def forget(role: str) -> None:
    """New models go back to the stand-in. The copies stay, for the models that use them."""
    (_folder(role) / "current").unlink(missing_ok=True)


def _folder(role: str) -> Path:
    return data_folder() / "lexicons" / role


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def _stored(role: str, path: Path) -> Lexicon:
    data = path.read_bytes() if path.exists() else b""
    if _fingerprint(data) != path.stem:
        raise FigtoolError(
            f"this needs the copy of {ROLES[role].title} with fingerprint {path.stem}, which is "
            f"{'damaged in' if data else 'not in'} {data_folder()}; "
            "install that file with `figtool setup FILE`"
        )
    entries: Lexicon = orjson.loads(data)
    return entries
