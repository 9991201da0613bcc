import math
import os
import shutil
import sys

import numpy as np
import pytest
import torch
from conftest import run, toy_scenes, toy_texts
from tiny_encoder import build_tiny_encoder, tiny_settings

import figtool
from figtool import progress
from figtool.errors import FigtoolError, UsageError
from figtool.models import transformer
from figtool.models.transformer import scoring, training
from figtool.pipeline.featurize import make_batch
from figtool.records import Scenes

TOLERANCE = 0.05  # of a score, as docs/transformer.md promises


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return tiny_settings(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def model(settings):
    return train(toy_scenes(15) + toy_texts(60), settings)


def train(records, settings, **options):
    return figtool.train(records, method="transformer", settings=settings, **options)


def scores(model, records):
    return np.array([record["score"] for record in model.label(records)])


def raw_scores(model, records):
    return transformer.decide(model.state, make_batch(Scenes.of(records), model.recipe))


def accuracy(model, records):
    return np.mean([record["pred"] == record["label"] for record in model.label(records)])


def reloaded(model, tmp_path):
    model.save(tmp_path / "model")
    return figtool.load(tmp_path / "model")


def test_it_learns_and_its_file_gives_the_same_scores(model, tmp_path):
    unseen = toy_texts(60, seed=1)
    assert accuracy(model, unseen) > 0.95
    assert reloaded(model, tmp_path).label(unseen) == model.label(unseen)


def test_the_seed_fixes_the_file(settings):
    brief = settings | {"epochs": 1}
    files = [train(toy_texts(20), brief, seed=seed).to_bytes() for seed in (0, 0, 1)]
    assert files[0] == files[1] != files[2]


def test_a_score_hardly_depends_on_its_batch(model):
    texts = ["", "[SEP] [PAD]", "Yay, no soup!", "the printer " * 50_000, "皮肉です"]
    alone = np.concatenate([scores(model, [text]) for text in texts])
    assert scores(model, texts + texts) == pytest.approx(np.tile(alone, 2), abs=TOLERANCE)


def test_three_classes_with_unlabelled_rows(settings):
    records = [r | {"label": "yay" if "Yay" in r["text"] else r["label"]} for r in toy_texts()]
    model = train([*records, {"text": "Context only."}, {"text": "", "label": 0}], settings)
    assert len(model.classes) == 3
    assert accuracy(model, records) > 0.95


@pytest.mark.parametrize(
    "cue", [{"speaker": "Ada"}, {"actions": ["sighs"]}, {"context": ["The train broke."]}]
)
def test_it_reads_more_than_the_text(settings, cue):
    records = [{"text": "Great.", "label": 1} | cue, {"text": "Great.", "label": 0}] * 20
    assert accuracy(train(records, settings), records) == 1


def test_adapters_are_merged_as_they_were_trained(model):
    state = model.state
    encoder = scoring.scorer_for(state).encoder
    adapted = encoder.network()
    training._add_adapters(adapted, {"start": state})
    ids = torch.tensor([[2, 40, 41, 42, 3]])
    with torch.no_grad():
        plain, unmerged, merged = (
            network(ids).last_hidden_state
            for network in (encoder.network(), adapted, scoring.merged(encoder, state))
        )
    assert torch.allclose(merged, unmerged, atol=1e-4)
    assert not torch.allclose(merged, plain, atol=0.1)


@pytest.mark.parametrize("capabilities", [{}, {"avx2": True}])
def test_processors_without_bfloat16_agree(model, capabilities, monkeypatch, tmp_path):
    texts = [record["text"] for record in toy_texts(30, seed=2)]
    expected, real = scores(model, texts), torch.cpu.get_capabilities()
    lesser = {name: real.get(name) for name in capabilities}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: lesser)
    assert scores(reloaded(model, tmp_path), texts) == pytest.approx(expected, abs=TOLERANCE)


def test_from_starts_where_the_model_left_off(model, settings):
    barely = {"epochs": 1, "learning_rate": 1e-7}
    adapted = figtool.train(toy_texts(20, seed=3), start=model, settings=barely)
    records = toy_scenes(3, seed=4)
    assert adapted.state["layout"] == model.state["layout"]
    assert raw_scores(adapted, records) == pytest.approx(raw_scores(model, records), abs=0.1)
    flipped = [record | {"label": 1 - record["label"]} for record in toy_texts()]
    assert accuracy(figtool.train(flipped, start=model, settings=settings), flipped) > 0.95


def test_named_features_add_the_linear_model(settings):
    records = toy_texts(40)
    untaught = settings | {"learning_rate": 1e-9, "epochs": 1}
    both = train(records, untaught, features="ngrams")
    assert np.abs(raw_scores(train(records, untaught), records)).max() < 1e-3
    assert (raw_scores(both, records).argmax(axis=1) == [r["label"] for r in records]).all()
    why = both.label(["Yay, no soup!"], explain=True)[0]["why"]
    assert why[0]["weight"] > 0 and "text" in why[0]
    again = figtool.train(toy_texts(20, seed=5), start=both, settings=untaught)
    assert accuracy(again, records) > 0.9


def test_explain_finds_the_telling_word(settings):
    records = [
        {"text": f"The {thing} is {word} today", "label": word == "great"}
        for thing in ("train", "soup", "hotel", "laptop") * 8
        for word in ("great", "fine")
    ] + [{"text": "The parcel is today", "label": False}] * 16
    model = train(records, settings)
    found, empty, long = model.label(["The  soup is great today", "", "great " * 900], explain=True)
    first = found["why"][0]
    assert (first["text"], first["start"], first["end"]) == ("great", 13, 18)
    total = sum(reason["weight"] for reason in found["why"])
    assert first["weight"] > 0
    assert 1 / (1 + math.exp(-total)) == pytest.approx(found["score"], abs=1e-3)
    assert [reason.get("cue") for reason in empty["why"]] == ["rest"]
    assert long["why"][-1]["cue"] == "rest"


def test_a_note_says_when_nothing_was_learned(settings, monkeypatch):
    notes = []
    monkeypatch.setattr(progress, "note", notes.append)
    long_run = settings | {"batch_size": 100, "epochs": 24}
    train(toy_texts(160), long_run)
    assert notes == []
    train([{"text": "Great.", "label": row % 2} for row in range(120)], long_run)
    assert "learned nothing" in notes[0]


def test_a_moved_or_changed_encoder(settings, tmp_path, monkeypatch):
    folder = shutil.copytree(settings["encoder"], tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)
    model = train(toy_texts(20), settings | {"encoder": "encoder", "epochs": 1})
    expected = model.label(["Yay!"])
    folder.rename(tmp_path / "moved")
    with pytest.raises(FigtoolError, match="FIGTOOL_ENCODER"):
        reloaded(model, tmp_path).label(["Yay!"])
    build_tiny_encoder(folder, seed=1)
    with pytest.raises(FigtoolError, match="not the weights"):
        reloaded(model, tmp_path).label(["Yay!"])
    monkeypatch.setenv("FIGTOOL_ENCODER", "moved")
    assert reloaded(model, tmp_path).label(["Yay!"]) == expected


def test_pickled_weights_and_an_encoders_own_code_are_refused(settings, tmp_path):
    folder = shutil.copytree(settings["encoder"], tmp_path / "encoder")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}'
    )
    with pytest.raises(FigtoolError, match="cannot load"):
        train(toy_texts(20), {"encoder": str(folder)})
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(FigtoolError, match="safetensors"):
        train(toy_texts(20), {"encoder": str(folder)})


@pytest.mark.parametrize(
    "name", ["learning_rate", "batch_size", "layers", "adapter_rank", "tokens"]
)
def test_settings_that_cannot_be_zero(name):
    with pytest.raises(UsageError, match=name):
        train(toy_texts(20), {name: 0})


def test_without_the_extra_the_error_gives_the_install_command(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for attempt in (lambda: model.label(["Hi"]), lambda: train(toy_texts(20), {})):
        with pytest.raises(FigtoolError, match=r"pip install '\.\[neural\]'"):
            attempt()


def test_the_command_line_is_quiet_and_needs_no_network(model, tmp_path):
    model.save(tmp_path / "model")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = run("label", "--model", tmp_path / "model", stdin=toy_texts(6), env=offline)
    assert [record["pred"] for record in done.records] == [1, 0, 0, 1, 0, 0]
    assert done.err == ""


def test_a_real_encoder_carries_over_to_unseen_words():
    def records(kind, words):
        return [{"text": f"That was {word}.", "label": kind} for word in words.split()]

    good = records(1, "great lovely superb wonderful brilliant perfect amazing splendid nice good")
    bad = records(0, "awful dreadful horrible nasty bad poor dismal lousy miserable rotten")
    model = train(good + bad, {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "layers": 2})
    assert model.state["encoder"]["name"] == "sentence-transformers/all-MiniLM-L6-v2"
    unseen = scores(model, records(1, "excellent fantastic") + records(0, "terrible atrocious"))
    assert unseen[:2].min() > unseen[2:].max()
