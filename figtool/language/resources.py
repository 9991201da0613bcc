"""The data folder, and users' own lexicons in it: stored by content hash and never replaced."""

import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path

import orjson

from figtool.errors import FigtoolError
from figtool.language.readers import ROLES, Lexicon
from figtool.streams import replacing


def data_folder() -> Path:
    if chosen := os.environ.get("FIGTOOL_DATA"):
        return Path(chosen).expanduser()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/figtool"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "figtool"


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
