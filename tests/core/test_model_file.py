import os
import pickle
import zlib

import joblib
import pytest
from conftest import run
from sklearn.linear_model import LogisticRegression

import figtool
from figtool.models import file


class Command:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def resealed(path, **changes):
    pickler = pickle.Pickler(buffer := file.io.BytesIO(), protocol=4)
    pickler.fast = True
    pickler.dump(joblib.load(path) | changes)
    return file.seal(buffer.getvalue())


def test_joblib_opens_a_model(toy_model):
    assert joblib.load(toy_model)["format"] == 1


def test_any_flipped_bit_or_cut_is_refused(toy_model):
    data = toy_model.read_bytes()
    for place in [*range(0, len(data), len(data) // 50), len(data) - 1]:
        flipped = data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]
        for damaged in (flipped, data[:place]):
            with pytest.raises(figtool.FigtoolError):
                file.decode(damaged, "m")


def test_foreign_files_are_refused_with_nothing_run(toy_model, tmp_path):
    trap = pickle.dumps(Command(tmp_path / "ran"), 4)
    huge = {"__array__": "<f8", "shape": [1 << 20, 1 << 20], "zlib": zlib.compress(b"")}
    cases = [
        (trap, "not a figtool model"),
        (file.seal(trap), "more than plain data"),
        (pickle.dumps(LogisticRegression(), 4), "not a figtool model"),
        (toy_model.read_bytes()[:-40], "truncated or damaged"),
        (resealed(toy_model, format=2), "upgrade figtool"),
        (resealed(toy_model, state=huge), "claims arrays"),
        (resealed(toy_model, decision=3), "not a figtool model"),
    ]
    for data, words in cases:
        (tmp_path / "m").write_bytes(data)
        done = run("label", "--model", tmp_path / "m", stdin=[{"text": "Hi."}])
        assert (done.code, done.out, words in done.err) == (1, b"", True), done.err
    assert not (tmp_path / "ran").exists()


def test_the_card_names_strong_words_but_never_rare_ones(toy_model):
    card = run("info", toy_model).records[0]
    assert (card["method"], card["labelled"], card["positive"]) == ("linear", 240, 1)
    assert {"yay", "broke", "love"} & {reason.get("text") for reason in card["strongest"]["1"]}
    records = [{"text": "so great" if i % 2 else "a bus", "label": i % 2} for i in range(20)]
    assert b"hunter" not in figtool.train([*records, {"text": "hunter", "label": 1}]).to_bytes()
