"""Installs en_core_web_sm into this Python's environment, unless it is there.

It comes from conda-forge if micromamba or conda is on the PATH, else from `figtool setup`.
The environment is the place because the tests ignore the user's data folder.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from figtool.language.resources import TAGGER, tagger_location


def from_conda_forge(conda, scratch):
    prefix = scratch / "conda"
    command = [conda, "create", "--yes", "--quiet", "--prefix", prefix, "--no-deps"]
    channel = ["--override-channels", "--channel", "conda-forge", f"spacy-model-{TAGGER}=3.8"]
    subprocess.run([*command, *channel])
    return next((path.parent for path in prefix.glob(f"**/{TAGGER}-3*/config.cfg")), None)


def main():
    own_copy = tagger_location()
    # `figtool setup` writes to the data folder, and a model there is also found as a package.
    os.environ["FIGTOOL_DATA"] = sysconfig.get_path("purelib")
    if tagger_location():
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        conda = shutil.which("micromamba") or shutil.which("conda")
        source = own_copy or (conda and from_conda_forge(conda, Path(scratch)))
        command = [sys.executable, "-m", "figtool", "setup", *([source] if source else [])]
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main())
