import warnings

import numpy as np
import pytest
from conftest import toy_scenes, toy_texts
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import figtool
from figtool.errors import UsageError
from figtool.models import dense, mlp, svm_rbf
from figtool.pipeline.featurize import make_batch
from figtool.pipeline.recipe import parse_recipe
from figtool.records import Scenes

RING = {"gamma": 1.0, "c": 10.0}
LEARNERS = [
    pytest.param(svm_rbf, RING, id="exact"),
    pytest.param(svm_rbf, RING | {"exact_rows": 0, "landmarks": 40}, id="approximate"),
    pytest.param(mlp, {"decay": 0.0, "rate": 0.3, "epochs": 40}, id="mlp"),
]


def rings(count=200, classes=2, seed=0):
    """Classes by distance from the centre, which no straight line separates."""
    points = np.random.default_rng(seed).uniform(-1, 1, (count, 2))
    radii = np.hypot(*points.T)
    y = np.searchsorted(np.quantile(radii, np.arange(1, classes) / classes), radii)
    records = [
        {"text": "", "features": {"own": {"a": a, "b": b / 1000}}} for a, b in points.tolist()
    ]
    return make_batch(Scenes.of(records), parse_recipe("", ("own",))), y


def fit(learner, settings, batch, y, weights=None):
    params = learner.PARAMS | {"seed": 0, "rank": None} | settings
    return learner.fit(batch, y, np.ones(len(y)) if weights is None else weights, params)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_curved_classes_are_learned(learner, settings, classes):
    state = fit(learner, settings, *rings(300, classes))
    batch, y = rings(200, classes, seed=1)
    assert (learner.decide(state, batch).argmax(axis=1) == y).mean() > 0.8


@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_a_score_does_not_depend_on_its_batch(learner, settings):
    batch, y = rings(150, 3)
    state = fit(learner, settings, batch, y)
    together = learner.decide(state, batch)
    for row in (0, 63, 149):
        assert (learner.decide(state, batch.take(np.array([row])))[0] == together[row]).all()
    assert learner.decide(state, batch.take(np.zeros(0, int))).shape == (0, 3)


@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_rows_without_weight_change_nothing_not_even_the_scaling(learner, settings):
    batch, y = rings(100)
    first = batch.take(np.arange(60))
    used = np.arange(100) < 60
    padded = fit(learner, settings, batch, np.where(used, y, -1), used.astype(float))
    plain = fit(learner, settings, first, y[:60])
    assert learner.decide(padded, batch) == pytest.approx(learner.decide(plain, batch), abs=1e-3)


@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_evidence_adds_up_to_the_lead_over_an_average_text(learner, settings):
    batch, y = rings(120, 3)
    state = fit(learner, settings, batch, y)
    scores = learner.decide(state, batch)
    parts = learner.attribute(state, batch, np.full(120, 2), np.full(120, 0))["own.own"]
    leads = scores[:, 2] - scores[:, 0]
    rest = leads - np.bincount(batch.blocks["own.own"].rows, parts)
    assert rest.std() < 0.03 * leads.std()


def test_svm_rbf_predicts_as_scikit_learn_does():
    batch, y = rings()
    weights = 1 + y * 0.5
    state = fit(svm_rbf, RING, batch, y, weights)
    table = dense.training_table(batch, state["scaling"], np.arange(len(y)))
    machine = SVC(C=10, gamma=state["gamma"]).fit(table, y, weights)
    expected = machine.decision_function(table)
    assert svm_rbf.decide(state, batch)[:, 1] == pytest.approx(expected, abs=0.02)


def test_mlp_predicts_as_scikit_learn_does(monkeypatch):
    fitted, original = [], MLPClassifier.fit
    monkeypatch.setattr(MLPClassifier, "fit", lambda *given: fitted.append(original(*given)))
    batch, y = rings(16)
    state = fit(mlp, {"hidden": [5, 3], "rate": 0.1, "epochs": 12}, batch, y)
    (network,) = fitted
    table = dense.training_table(batch, state["scaling"], np.arange(len(y)))
    chances = 1 / (1 + np.exp(-mlp.decide(state, batch)[:, 1]))
    assert chances == pytest.approx(network.predict_proba(table)[:, 1], abs=1e-5)
    assert (network.learning_rate_init, network.n_iter_) == (0.1, 12)


def test_many_rows_get_a_kernel_of_fixed_size():
    state = fit(svm_rbf, {"landmarks": 20}, *rings(svm_rbf.PARAMS["exact_rows"] + 1))
    assert len(state["centres"]) == 20


@pytest.mark.parametrize("method", ["svm-rbf", "mlp"])
def test_counts_scenes_and_few_examples_through_a_model_file(method, tmp_path):
    records = [*toy_scenes(2), *toy_texts(12), {"text": "", "label": 0}, {"text": "No label."}]
    with warnings.catch_warnings(action="error"):
        model = figtool.train(records, method=method, features="ngrams,turns", jobs=1)
    model.save(tmp_path / "model")
    tests = toy_texts(30, seed=5)
    answers = figtool.load(tmp_path / "model").label(tests)
    assert np.mean([answer["pred"] == answer["label"] for answer in answers]) > 0.85


@pytest.mark.parametrize("method", ["svm-rbf", "mlp"])
def test_texts_with_no_features_at_all(method):
    records = [{"text": "", "label": i % 2} for i in range(4)]
    (answer,) = figtool.train(records, method=method, jobs=1).label(["Anything."])
    assert 0.2 < answer["score"] < 0.8


@pytest.mark.parametrize("method", ["svm-rbf", "mlp"])
def test_ranking_orders_the_levels(method):
    def record(i, level):
        return {
            "text": "",
            "label": level,
            "set": i % 4,
            "features": {"own": {"x": level + i / 99}},
        }

    records = [record(i, i % 3) for i in range(36)]
    model = figtool.train(records, method=method, features="", rank="set", jobs=1)
    answers = list(model.label([record(18, level) for level in range(3)]))
    assert [answer["pred"] for answer in answers] == [0, 1, 2]
    assert answers[0]["score"] < answers[1]["score"] < answers[2]["score"]


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        ("svm-rbf", "c=0"),
        ("svm-rbf", "gamma=0"),
        ("svm-rbf", "landmarks=0"),
        ("mlp", "hidden=4,0"),
        ("mlp", "epochs=0"),
        ("mlp", "momentum=1"),
        ("mlp", "rate=1e30"),
    ],
)
def test_bad_settings_are_named(method, setting):
    name, value = setting.split("=")
    with pytest.raises(UsageError, match=name):
        figtool.train(toy_texts(12), method=method, features="turns", settings={name: value})
