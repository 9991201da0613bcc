import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import orjson
import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
FIGTOOL = [sys.executable, "-m", "figtool"]


class Run(NamedTuple):
    code: int
    out: bytes
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [orjson.loads(line) for line in self.out.split(b"\n") if line]


def lines(records):
    return b"".join(orjson.dumps(record) + b"\n" for record in records)


def run(*arguments, stdin=b"", **options):
    """Runs figtool as a user would. `stdin` is bytes, text or a list of records."""
    if not isinstance(stdin, bytes):
        stdin = stdin.encode() if isinstance(stdin, str) else lines(stdin)
    command = [*FIGTOOL, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=300, **options)
    err = done.stderr.decode(errors="replace")
    assert "Traceback" not in err, err
    return Run(done.returncode, done.stdout, err)


def toy_texts(count=120, seed=0):
    """Lone texts whose wording gives the label away."""
    rng = random.Random(seed)
    things = "train printer meeting soup laptop parcel hotel lecture".split()
    plain = ["The {} was on time.", "I think the {} is fine.", "We talked about the {} today."]
    mocking = ["Oh great, the {} broke again!", "Wow, I just love this awful {}...", "Yay, no {}!"]
    return [
        {
            "id": i,
            "text": rng.choice([plain, mocking][label]).format(rng.choice(things)),
            "label": label,
        }
        for i in range(count)
        for label in [int(i % 3 == 0)]
    ]


def toy_scenes(count=30, seed=0):
    rng = random.Random(seed)
    turns = [
        {"speaker": rng.choice(["Ada", "Bo", "Cy"]), "text": r["text"], "label": r["label"]}
        | ({"actions": ["sighs"]} if rng.random() < 0.2 else {})
        for r in toy_texts(count * 4, seed)
    ]
    return [{"id": i, "utterances": turns[4 * i : 4 * i + 4]} for i in range(count)]


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    import figtool

    path = tmp_path_factory.mktemp("model") / "toy.joblib"
    figtool.train(toy_scenes() + toy_texts()).save(path)
    return path


@pytest.fixture(autouse=True)
def no_user_data(monkeypatch, tmp_path):
    """Lexicons that the developer has installed must not change a result."""
    monkeypatch.setenv("FIGTOOL_DATA", str(tmp_path / "figtool-data"))
