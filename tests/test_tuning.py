import numpy as np
import pytest
from conftest import toy_texts

import figtool
from figtool.errors import UsageError
from figtool.models import impostors, linear


def tuned(records, **options):
    return figtool.train(records, tune=True, jobs=1, **options)


@pytest.fixture
def fits(monkeypatch):
    """Makes `linear` a learner that sees the answer only if c is 0.5, and lists each fit's c."""
    seen = []

    def fit(batch, y, weights, params):
        seen.append(params["c"])
        return {"c": params["c"]}

    def decide(state, batch):
        return np.eye(2)[batch.scenes.column("label")] * (state["c"] == 0.5)

    for name, member in {"fit": fit, "decide": decide, "explain": None}.items():
        monkeypatch.setattr(linear, name, member, raising=False)
    return seen


def test_the_best_value_is_fitted_and_goes_in_the_card(fits):
    model = tuned(toy_texts(30))
    assert model.card["tuned"] == {"c": 0.5}
    assert model.state["c"] == model.card["params"]["c"] == 0.5
    assert fits.count(0.02) == 10


def test_a_learner_that_uses_all_cores_is_tried_on_one_fold(fits, monkeypatch):
    monkeypatch.setattr(linear, "USES_ALL_CORES", True, raising=False)
    assert tuned(toy_texts(30)).card["tuned"] == {"c": 0.5}
    assert fits.count(0.02) == 1


def test_a_tie_keeps_the_default():
    assert tuned(toy_texts(60)).card["tuned"] == linear.PARAMS


def test_nothing_left_to_tune():
    with pytest.raises(UsageError, match="nothing left to tune"):
        tuned(toy_texts(30), settings={"c": 1})


def test_too_few_labels_to_hold_out():
    assert tuned(toy_texts(2)).card["tuned"] == {}


def test_shared_work_fits_once_a_fold_and_never_sees_the_held_out_texts(monkeypatch):
    folds, decide_each = [], impostors.decide_each

    def watched(state, batch, candidates):
        if len(candidates) > 1:
            assert not set(state["texts"]) & set(batch.scenes.texts)
            folds.append(batch.scenes.texts)
        return decide_each(state, batch, candidates)

    monkeypatch.setattr(impostors, "decide_each", watched)
    records = [r | {"text": f"{r['text']} {r['id']}"} for r in toy_texts(30)]
    model = tuned(records, method="impostors", settings={"n": 3})
    assert set(model.card["tuned"]) == {"measures", "weights", "delta", "theta"}
    assert model.card["params"]["n"] == 3
    assert len(folds) == 2 * 10
    assert sorted(sum(folds[:10], [])) == sorted(record["text"] for record in records)


def test_each_grid_starts_from_the_best_of_the_last(fits, monkeypatch):
    grids = [{"c": [0.1, 0.5]}, {"other": [0, 1]}]
    monkeypatch.setattr(linear, "grids", lambda batch: grids, raising=False)
    monkeypatch.setitem(linear.PARAMS, "other", 1)
    assert tuned(toy_texts(30)).card["tuned"] == {"c": 0.5, "other": 1}
    assert fits.count(0.1) == 10


def test_the_tuned_theta_separates_the_classes_and_can_be_set_again():
    fixed = {"measures": "cosine", "weights": "1,0,0", "n": 50, "delta": 0.5, "mutual": False}
    examples, texts = toy_texts(90), toy_texts(30, seed=1)
    model = tuned(examples, method="impostors", settings=fixed)
    assert 0 < model.card["tuned"]["theta"] < 0.4
    assert [record["pred"] for record in model.label(texts)] == [r["label"] for r in texts]
    again = figtool.train(examples, method="impostors", settings=fixed | model.card["tuned"])
    assert again.label(texts) == model.label(texts)
