import random

import numpy as np
import pytest
from conftest import run, toy_scenes, toy_texts
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

import figtool
from figtool.features.block import Block, Group
from figtool.models import linear_fit
from figtool.pipeline.calibration import fit_decision
from figtool.pipeline.cross_validate import cross_validate
from figtool.pipeline.featurize import make_batch
from figtool.pipeline.folds import assign_folds, balance_weights, group_scenes
from figtool.pipeline.recipe import parse_recipe
from figtool.pipeline.train import Trainer
from figtool.records import Scenes


def accuracy(records):
    turns = [u for r in records for u in r.get("utterances", [r])]
    return np.mean([u["pred"] == u["label"] for u in turns])


def noise(count, seed=0):
    rng = random.Random(seed)
    return [
        {"text": " ".join(f"w{rng.randrange(3000)}" for _ in range(6)), "label": rng.randrange(2)}
        for _ in range(count)
    ]


def test_the_solver_agrees_with_liblinear(monkeypatch):
    monkeypatch.setattr(linear_fit, "TOLERANCE", 1e-5)
    records = noise(60) + toy_texts(60)
    batch = make_batch(Scenes.of(records), parse_recipe("ngrams.word"))
    y, ones = np.array([r["label"] for r in records], np.float32), np.ones(2000, np.float32)
    parts = [
        linear_fit.Part(batch.blocks[name], group, ones) for name, group in batch.groups.items()
    ]
    design = linear_fit.Design(parts, y, 1 - y, np.ones(len(y)))
    dense = np.transpose(
        [design.predict(unit) for unit in np.eye(len(design.scales), dtype=np.float32)]
    )
    reference = LinearSVC(C=1.5, fit_intercept=False, tol=1e-9).fit(dense, y).coef_[0]
    ours = linear_fit.minimise(design, 2 * y - 1, np.full(len(y), 3.0), np.zeros(len(y)))
    assert ours == pytest.approx(reference, abs=1e-3)


def test_calibration_agrees_with_logistic_regression():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=5000)
    y = (rng.random(5000) < 1 / (1 + np.exp(2 - 1.5 * margins))).astype(int)
    scores = np.stack((0 * margins, margins), axis=1)
    reference = LogisticRegression(C=1e6).fit(margins[:, None], y).predict_proba(margins[:, None])
    assert fit_decision(scores, y, "f1").apply(scores).probabilities == pytest.approx(
        reference, abs=0.01
    )
    chosen = {
        aim: fit_decision(scores, y, aim).apply(scores).classes
        for aim in ("f1", "accuracy", "none")
    }
    assert f1_score(y, chosen["f1"]) > f1_score(y, chosen["accuracy"]) + 0.05
    assert (chosen["accuracy"] == y).mean() > (chosen["f1"] == y).mean()
    assert (chosen["none"] == (margins > 0))[np.abs(margins) > 0.002].all()


@pytest.mark.parametrize(("count", "least"), [(2, 0.6), (6, 0.7), (20, 0.95), (120, 1)])
def test_few_examples_give_a_sensible_model(count, least):
    assert accuracy(figtool.train(toy_texts(count)).label(toy_texts(60, seed=1))) >= least


def test_one_long_scene_is_calibrated():
    model = figtool.train([{"utterances": toy_texts(60)}])
    assert model.card["held_out"]["n"] == 60
    assert accuracy(model.label([{"utterances": toy_texts(30, seed=1)}])) == 1


def test_many_classes_keep_their_spelling():
    names = {"Pun": "lettuce romaine calm", "Irony": "oh what a joy", "Plain": "the bus leaves"}
    records = [
        {"text": f"{text} {i}", "label": name} for i in range(9) for name, text in names.items()
    ]
    for out in figtool.train([*records, {"text": "rare", "label": "Odd"}]).label(records[:3]):
        assert out["pred"] == out["label"]
        assert out["probs"][out["pred"]] == out["score"]
        assert sum(out["probs"].values()) == pytest.approx(1, abs=1e-3)


def test_rank_scores_are_expected_levels():
    words = ["dull thing", "nice one", "superb gem"]
    records = [{"text": f"{words[i % 3]} {i}", "label": i % 3, "tag": i // 9} for i in range(54)]
    out = figtool.train(records, rank="tag").label(records[:3])
    assert [r["pred"] for r in out] == [0, 1, 2]
    for r in out:
        assert r["score"] == pytest.approx(r["probs"]["1"] / 2 + r["probs"]["2"], abs=2e-4)


@pytest.mark.parametrize(
    ("records", "words"),
    [([{"text": "a"}], "no labels"), ([], "no labels"), (toy_texts(9)[::3], "only one class")],
)
def test_unlearnable_data_is_refused_and_leaves_no_file(tmp_path, records, words):
    done = run("train", "-o", tmp_path / "m", stdin=records)
    assert (done.code, words in done.err, list(tmp_path.iterdir())) == (1, True, [])


def test_folds_cannot_see_their_own_group():
    twins = [record | {"pair": i} for i, record in enumerate(noise(150)) for _ in range(2)]
    leaky, grouped = (
        accuracy(cross_validate(Trainer(group=group), Scenes.of(twins), 5)[0])
        for group in (None, "pair")
    )
    assert leaky > 0.75
    assert grouped < 0.62


def test_folds_keep_order_and_feed_eval():
    done = run("train", "--folds", 3, "--as", "cv", stdin=toy_scenes())
    assert [r["id"] for r in done.records] == list(range(30))
    assert "the positive class is 1" in done.err
    assert run("eval", "--pred", "cv", stdin=done.out).records[0]["accuracy"] > 0.95


def test_a_scene_links_the_groups_of_its_utterances():
    scenes = [
        {"utterances": [{"text": "", "g": g} for g in gs]}
        for gs in ([1], [2], ["1", 3], [3], [None])
    ]
    assert group_scenes(Scenes.of(scenes), "g").tolist() == [0, 1, 0, 0, 2]


def test_as_many_groups_as_folds_gives_one_each():
    assert sorted(assign_folds(np.array([[9, 0], [0, 3], [5, 5], [1, 0]]), 4, 0)) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("balance", "totals"),
    [("over", [7, 7]), ("under", [3, 3]), ("weight", [5, 5]), ("none", [7, 3])],
)
def test_balance(balance, totals):
    y = np.array([0] * 7 + [1] * 3 + [-1])
    weights = balance_weights(y, balance, 0)
    assert np.bincount(y[:-1], weights[:-1]) == pytest.approx(totals)
    assert weights[-1] == 0


def test_the_same_data_gives_the_same_bytes_for_any_jobs():
    records = noise(400) + toy_texts(300)
    assert (
        run("train", "--jobs", 1, stdin=records).out
        == run("train", "--jobs", 3, stdin=records).out
        != b""
    )


def test_adapting_keeps_old_knowledge_and_adds_new(toy_model):
    new = [
        {
            "text": f"{['parcel arrived', 'bravo geniuses'][i % 2]} {i}",
            "label": ["calm", "ironic"][i % 2],
        }
        for i in range(12)
    ]
    model = figtool.train(new, start=toy_model)
    assert accuracy(model.label(new)) == 1
    old = model.label(toy_texts(60, seed=2))
    assert min(r["score"] for r in old if r["label"]) > max(
        r["score"] for r in old if not r["label"]
    )


def test_compare_equals_cross_validation_and_names_the_best():
    records = toy_scenes(12) + noise(30)
    sets = "ngrams.word,turns.speaker"
    rows = run("compare", "--features", sets, "--ablate", "--folds", 3, stdin=records).records
    assert [row["features"] for row in rows] == ["ngrams.word", "turns.speaker", sets]
    assert [row["best"] for row in rows].count(True) == 1
    assert not rows[1]["best"]
    alone = run(
        "eval", stdin=run("train", "--features", sets, "--folds", 3, stdin=records).out
    ).records[0]
    assert (rows[2]["confusion"], rows[2]["auc"]) == (alone["confusion"], alone["auc"])


def test_compare_on_a_holdout_or_a_test_file(tmp_path):
    assert run("compare", "--holdout", 0.2, stdin=toy_texts(100)).records[0]["n"] == 20
    flipped = [r | {"label": 1 - r["label"], "half": r["id"] % 2} for r in toy_texts(12, seed=3)]
    (tmp_path / "test").write_bytes(figtool.jsonl.dump_lines(flipped))
    rows = run("compare", "--test", tmp_path / "test", "--by", "half", stdin=toy_texts()).records
    assert [(row["n"], row["accuracy"]) for row in rows] == [(12, 0), (6, 0), (6, 0)]
    assert run("compare", "--set", "nope=1", stdin=toy_texts()).code == 2


def test_fitting_leaves_the_features_as_they_were():
    block = Block.of_values([{"z": 1, "a": 2}, {"a": 7, "z": 5}])
    linear_fit.Part(block, Group(), np.ones(9))
    assert block.values.tolist() == [1, 2, 7, 5]


def test_a_huge_corpus_is_fitted_one_at_a_time_unless_jobs_are_given(monkeypatch):
    monkeypatch.setattr("figtool.pipeline.train._ENTRIES_AT_ONCE", 1000)
    corpus = Trainer().corpus(Scenes.of(toy_texts(600)), parse_recipe("ngrams"))
    assert (Trainer().workers_for(corpus), Trainer(jobs=3).workers_for(corpus)) == (1, 3)
