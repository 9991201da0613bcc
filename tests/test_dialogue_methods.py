import random

import numpy as np
import pytest
from conftest import toy_scenes, toy_texts
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import figtool
from figtool.errors import UsageError
from figtool.features.block import Block, Group
from figtool.models import nb, svm
from figtool.models.protocol import Batch
from figtool.records import Scenes, utterances_of

pytestmark = pytest.mark.filterwarnings("error")
each_method = pytest.mark.parametrize("method", ["nb", "svm", "svm-hmm", "searn"])


def turns(records):
    return [utterance for record in records for utterance in utterances_of(record)]


def accuracy(model, records):
    return np.mean([u["pred"] == u["label"] for u in turns(model.label(records)) if "label" in u])


def ordered_scenes(classes, step, seed):
    """Only the first turn's words tell its label; each later label is the last plus `step`."""
    rng, scenes = random.Random(seed), []
    for _ in range(60):
        first = rng.randrange(classes)
        texts = [f"cue{first}"] + rng.choices(["well", "so", "right then"], k=rng.randint(4, 9))
        labels = [(first + step * turn) % classes for turn in range(len(texts))]
        scenes.append(
            {"utterances": [{"text": t, "label": k} for t, k in zip(texts, labels, strict=True)]}
        )
    return scenes


@pytest.mark.parametrize(("classes", "step"), [(2, 0), (2, 1), (3, 1)])
def test_only_sequence_labellers_solve_a_task_of_order(classes, step):
    training, test = (ordered_scenes(classes, step, seed) for seed in (0, 1))
    found = {
        method: accuracy(figtool.train(training, method=method, jobs=1), test)
        for method in ("svm", "svm-hmm", "searn")
    }
    assert found["svm"] < 0.7 and min(found["svm-hmm"], found["searn"]) > 0.97, found


@each_method
@pytest.mark.parametrize("balance", ["weight", "over", "under", "none"])
def test_learns_from_scenes_lone_texts_and_unlabelled_turns(method, balance):
    records = toy_scenes() + toy_texts(20) + [{"text": ""}, {"utterances": []}]
    for utterance in turns(records)[::5]:
        utterance.pop("label", None)
    model = figtool.train(records, method=method, balance=balance, jobs=1)
    assert accuracy(model, toy_scenes(seed=1) + toy_texts(seed=2)) > 0.95


@each_method
@pytest.mark.parametrize("features", ["gonzalez", "buschmeier", "ngrams,turns"])
def test_twenty_examples_of_other_features_are_learned_and_explained(method, features):
    model = figtool.train(toy_texts(20), method=method, features=features, jobs=1)
    assert accuracy(model, toy_texts(20)) == 1
    why = model.label([toy_texts(1)[0]["text"]], explain=True)[0]["why"]
    assert any("text" in reason and reason["weight"] > 0 for reason in why)


@each_method
def test_scores_depend_on_the_scene_alone(method):
    model = figtool.train(toy_scenes(), method=method, jobs=1)
    records = [*toy_scenes(3, 1), {"utterances": toy_texts(300)}, *toy_texts(3), {"text": ""}]
    assert model.label(records) == [model.label([record])[0] for record in records]


@each_method
def test_no_features_at_all_is_no_fault(method):
    model = figtool.train([{"text": "", "label": i % 2} for i in range(8)], method=method, jobs=1)
    assert 0.3 < model.label(["Anything."])[0]["score"] < 0.7


@pytest.mark.parametrize(
    ("method", "key", "value"),
    [("nb", "alpha", 0), ("svm", "c", 0), ("svm-hmm", "tolerance", 0), ("searn", "beta", 2)],
)
def test_bad_settings_are_refused(method, key, value):
    with pytest.raises(UsageError, match=key):
        figtool.train(toy_texts(20), method=method, settings={key: value}, jobs=1)


def table_batch(measures):
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    table = rng.poisson(1 + 2 * np.eye(3, 5)[y]) + measures * np.array([0, 0, 0, 500, -4.5])
    blocks = {"t.t": Block.of_table(list("abcde"), table, False)}
    batch = Batch(Scenes.of([{"text": ""}] * 90), blocks, {"t.t": Group(measures=measures)})
    return batch, table, y, rng.integers(1, 4, 90).astype(float)


@pytest.mark.parametrize(("measures", "peer"), [(False, MultinomialNB), (True, GaussianNB)])
def test_nb_matches_scikit_learn(measures, peer):
    batch, table, y, weights = table_batch(measures)
    state = nb.fit(batch, y, weights, {"alpha": 1.0, "smoothing": 1e-9})
    expected = peer().fit(table, y, weights).predict_joint_log_proba(table)
    assert nb.log_likelihoods(state, batch) == pytest.approx(expected, abs=1e-4)


def test_svm_standardises_measures():
    batch, table, y, weights = table_batch(True)
    scaled = StandardScaler().fit_transform(table) / np.sqrt(5)
    peer = LinearSVC(loss="hinge", max_iter=100_000, random_state=0).fit(scaled, y, weights)
    state = svm.fit(batch, y, weights, {"c": 1.0, "seed": 0})
    assert svm.decide(state, batch) == pytest.approx(peer.decision_function(scaled), abs=0.1)


def test_an_outlier_does_not_flatten_nb_scores():
    rng = random.Random(0)
    values = [rng.gauss(4 * (i % 2), 1 + i % 2) for i in range(200)]
    records = [
        {"text": "", "label": i % 2, "features": {"mine": {"x": x}}}
        for i, x in enumerate([300, *values[1:]])
    ]
    records[0]["label"] = 1
    model = figtool.train(records, method="nb", optimize="none", jobs=1)
    low, high = model.label([{"text": "", "features": {"mine": {"x": x}}} for x in (0, 12)])
    assert high["score"] - low["score"] > 0.3
