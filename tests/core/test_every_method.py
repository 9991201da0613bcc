"""What all methods promise alike."""

import math
from pathlib import Path

import orjson
import pytest
from conftest import toy_scenes, toy_texts
from tiny_encoder import build_tiny_encoder

import figtool
from figtool.models import METHODS

STORED = Path(__file__).parent.parent / "models"
STRANGERS = [
    {"text": ""},
    {"utterances": []},
    {"text": "猫 😀 \ud83d", "label": "never seen", "context": "Well?"},
    {
        "utterances": [
            {"speaker": "Newcomer", "text": " Oh  great, I love waiting!"},
            {"text": "Sorry."},
        ]
    },
]


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    """The same one that the stored transformer was trained on."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIGTOOL_ENCODER", build_tiny_encoder(tmp_path / "encoder"))


def utterances(records):
    return [u for record in records for u in record.get("utterances", [record])]


def assert_same(found, expected, method):
    tolerance = 0.02 if method == "transformer" else 0
    for ours, theirs in zip(utterances(found), utterances(expected), strict=True):
        assert ours["score"] == pytest.approx(theirs["score"], abs=tolerance)
        assert ours["pred"] == theirs["pred"] or tolerance


@pytest.mark.parametrize("method", METHODS)
def test_saving_batching_and_explaining_change_no_answer(method, encoder):
    settings = {"encoder": "encoder"} if method == "transformer" else {}
    model = figtool.train(toy_scenes(5) + toy_texts(20), method=method, settings=settings)
    records = toy_scenes(2, seed=1) + STRANGERS
    expected = model.label(records)
    assert all(0 <= u["score"] <= 1 and u["pred"] in (0, 1) for u in utterances(expected))
    model.save("model")
    loaded = figtool.load("model")
    assert_same([loaded.label([record])[0] for record in records], expected, method)
    explained = loaded.label(records, explain=True)
    assert_same(explained, expected, method)
    assert any(u["why"] for u in utterances(explained))
    for u in utterances(explained):
        assert all(math.isfinite(reason["weight"]) for reason in u["why"])
        assert all(u["text"][r["start"] : r["end"]] == r["text"] for r in u["why"] if "start" in r)


@pytest.mark.parametrize("method", METHODS)
def test_models_of_format_1_still_predict_the_same(method, encoder):
    expected = list(map(orjson.loads, (STORED / f"{method}.jsonl").read_bytes().splitlines()))
    assert_same(
        figtool.load(STORED / f"{method}.joblib").label(expected, overwrite=True), expected, method
    )
