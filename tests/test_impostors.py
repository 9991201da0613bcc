import random
import runpy
import tracemalloc
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT, run, toy_scenes, toy_texts

import figtool
from figtool.errors import UsageError
from figtool.features.block import Block, Group
from figtool.models import impostors
from figtool.models.impostors.contest import count_beaten, match_chances
from figtool.models.impostors.similarity import MEASURES, similarities
from figtool.models.impostors.terms import Terms, vectors
from figtool.pipeline.featurize import featurize, make_batch
from figtool.records import Scenes

pytestmark = pytest.mark.filterwarnings("error")
literal = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks" / "impostors_literal.py"))
PAPER = {"weighting": "tf", "mutual": False, "pool": 0}


def babble(count, seed=0):
    rng = random.Random(seed)
    words = "sí no qué bien mal ya claro vaya BUENO jaja , . !! ¿ … 😂".split()
    return [
        {"text": " ".join(rng.choices(words, k=rng.randint(0, 9))), "label": int(i % 3 == 0)}
        for i in range(count)
    ]


def train(records, **settings):
    return figtool.train(records, method="impostors", settings=settings, jobs=1)


def raw_scores(model, records):
    return impostors.decide(model.state, make_batch(Scenes.of(records), model.recipe))


@pytest.mark.parametrize("measure", MEASURES)
def test_measures_follow_their_definitions(measure):
    rows = [{"a": 2, "b": 1}, {"b": 3, "c": 0.5, "a": 1}, {"d": 1}, {}]
    block = vectors(Block.of_values(rows))
    expected = [[literal.measure(measure, a, b) for b in rows] for a in rows]
    assert similarities(block, block, measure) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("k", "n", "delta"), [(1, 1, 0.5), (2, 2, 0.5), (3, 2, 0.5), (3, 4, 0)])
def test_match_chances_count_every_possible_draw(k, n, delta):
    draws = list(product(combinations(range(4), n), repeat=k))
    expected = [
        np.mean([sum(max(drawn) < beaten for drawn in rounds) / k > delta for rounds in draws])
        for beaten in range(5)
    ]
    assert match_chances(4, k, n, delta) == pytest.approx(expected)


@pytest.mark.parametrize("least", [0, 85, 95, 100])
def test_screening_loses_no_count_that_matters(least):
    rng = np.random.default_rng(0)
    known, others, between = (rng.random(s, np.float32) for s in ((9, 700), (9, 100), (700, 100)))
    every = ((known**2)[:, :, None] * np.float32(1 - 1e-6) > others[:, None] * between).sum(axis=2)
    beaten = count_beaten(known, others, between, least)
    assert (every == least).any()
    assert ((beaten == every) | ((beaten == 0) & (every < least))).all()


def test_a_tie_is_not_a_win():
    sides = np.arange(1, 30)
    for a, b in product(sides, sides):
        similar = (np.float32([[value]]) for value in (1 / (a * b), 1 / a**2, 1 / b**2))
        assert count_beaten(*similar) == 0


@pytest.mark.parametrize(
    ("measures", "k", "n", "delta"),
    [
        (["euclidean"] * 3, 4, 1, 0.5),
        (["cosine", "jaccard", "dice"], 3, 2, 0.4),
        (["minmax", "tanimoto", "cosine"], 2, 4, 0.0),
    ],
)
def test_scores_are_the_mean_of_the_papers_sampled_loop(measures, k, n, delta):
    examples, texts, weights, repeats = babble(24), babble(5, seed=1), [0.5, 0.3, 0.2], 300
    model = train(examples, **PAPER, weights=weights, measures=measures, k=k, n=n, delta=delta)
    documents = literal.documents(featurize(Scenes.of(examples + texts), model.recipe))
    sim = literal.weighted(weights, measures)
    table = [[sim(a, b) for b in documents] for a in documents]
    others, ironic = ([i for i, r in enumerate(examples) if r["label"] == c] for c in (0, 1))
    given = (ironic, others, lambda a, b: table[a][b], k, n, delta, random.Random(0))
    sampled = [
        np.mean([literal.general_impostors(text, *given) for _ in range(repeats)])
        for text in range(len(examples), len(documents))
    ]
    assert np.ptp(sampled) > 0.1
    error = 0.5 / np.sqrt(repeats * len(ironic))  # the most that a standard error can be
    assert raw_scores(model, texts)[:, 1] == pytest.approx(sampled, abs=2.5 * error)


def test_a_score_depends_on_no_seed_batch_position_or_training_order():
    examples, texts = babble(90), babble(20, seed=1)
    model = train(examples, n=3, pool=25)
    together = raw_scores(model, texts)
    assert len(set(together[:, 1])) > 10
    assert (together == np.vstack([raw_scores(model, [text]) for text in texts])).all()
    assert (together == raw_scores(model, texts[::-1])[::-1]).all()
    other = figtool.train(examples[::-1], method="impostors", settings={"n": 3, "pool": 25}, seed=5)
    assert (together == raw_scores(other, texts)).all()
    assert (together != raw_scores(train(examples, n=3, pool=0), texts)).any()


def test_blocks_bound_memory_and_change_no_score(monkeypatch):
    model, texts = train(babble(12), pool=0), babble(30, seed=1)
    examples = Scenes.of(babble(1500))
    y, params = np.array(examples.column("label")), model.card["params"]
    model.state = impostors.fit(make_batch(examples, model.recipe), y, np.ones(len(y)), params)
    scores, peaks = [], []
    for cells in (1 << 21, 1 << 16):
        monkeypatch.setattr(impostors, "BLOCK_CELLS", cells)
        tracemalloc.start()
        scores.append(raw_scores(model, texts))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert scores[1] == pytest.approx(scores[0])
    assert peaks[1] < peaks[0] / 3


def test_shared_work_gives_each_candidate_its_own_scores():
    examples, texts = babble(40), babble(10, seed=1)
    changes = [{}, {"n": 2}, {"measures": ["dice"]}, {"weights": [1, 0, 1], "n": 2}, {"keep": 3}]
    models = [train(examples, **change) for change in changes]
    batch = make_batch(Scenes.of(texts), models[0].recipe)
    shared = impostors.decide_each(models[0].state, batch, [m.card["params"] for m in models])
    assert len({scores.tobytes() for scores in shared}) == len(changes)
    assert (np.array(shared) == [raw_scores(model, texts) for model in models]).all()


def test_a_zero_weight_drops_its_group():
    examples, texts = babble(40), babble(10, seed=1)
    words = figtool.train(examples, method="impostors", features="impostor.words")
    assert (raw_scores(train(examples, weights="1,0,0"), texts) == raw_scores(words, texts)).all()


def test_term_weights_and_selection():
    rows = [["all", "no"], ["all", "no", "both"], ["all", "yes", "both"], ["all", "yes"]]
    training, y = vectors(Block.of_names(rows)), np.array([0, 0, 1, 1])
    probe = Block.of_names([["all"], ["both"], ["yes"], ["new"]])

    def weights(weighting, keep=0):
        return Terms(training, y, Group(), weighting, keep).weigh(probe).totals().tolist()

    assert weights("tf") == [1, 1, 1, 1]
    assert weights("idf") == pytest.approx(1 + np.log([1, 5 / 3, 5 / 3, 5]))
    assert weights("class")[2] > weights("class")[1] > weights("class")[0]
    assert weights("tf", keep=1) == [0, 0, 1, 0]


@pytest.mark.parametrize("theta", [0.2, 0.4])
def test_a_theta_that_is_set_decides(theta):
    model, texts = train(babble(60), **PAPER, n=2, theta=theta), babble(40, seed=1)
    expected = raw_scores(model, texts)[:, 1] > theta
    assert 0 < expected.sum() < len(texts)
    assert [record["pred"] for record in model.label(texts)] == expected.tolist()


@pytest.mark.parametrize("features", ["impostor", "ngrams,turns"])
def test_learns_from_scenes_with_unlabelled_and_empty_turns(features):
    examples = [*toy_scenes(12), {"text": "", "label": 0}, {"text": "No label."}]
    model, texts = figtool.train(examples, method="impostors", features=features), toy_texts(20, 1)
    assert [r["pred"] for r in model.label([*texts, ""])] == [r["label"] for r in texts] + [0]


def test_three_classes():
    examples = toy_texts(30) + [{"text": f"¿Dónde está el {i}?", "label": 2} for i in range(8)]
    found = train(examples).label(["¿Dónde está?", "Yay, no soup!", "It is fine."], explain=True)
    assert [record["pred"] for record in found] == [2, 1, 0]
    assert found[0]["why"][0]["example"].startswith("¿Dónde")


def test_measurements_of_either_sign():
    def measured(value):
        return {"text": "", "features": {"mine": {"mood": value}}, "label": int(value < 0)}

    model = train([measured(value) for value in range(-10, 11)])
    assert [record["pred"] for record in model.label([measured(-4.5), measured(4.5)])] == [1, 0]


@pytest.mark.parametrize(
    "setting",
    "weights=1,1 weights=0,0,0 weights=2,-1,0 weights=a,b,c weights=1,nan,0 measures=sine "
    "measures=dice,dice weighting=x k=0 k=5000 n=0 delta=1 theta=2".split(),
)
def test_bad_settings(setting):
    name, value = setting.split("=")
    with pytest.raises(UsageError, match=f"{name} cannot be"):
        train(toy_texts(12), **{name: value})


def test_explains_by_ironic_examples_and_says_that_it_holds_them(tmp_path):
    examples, path = toy_texts(30), tmp_path / "model.joblib"
    trained = run("train", "--method", "impostors", "--lang", "en", "-o", path, stdin=examples)
    assert "holds training text" in trained.err
    assert run("info", path).records[0]["holds_text"]
    texts = [examples[0], {"text": ""}]
    found, empty = run("label", "--model", path, "--explain", stdin=texts).records
    assert found["why"][0]["example"] == examples[0]["text"]
    weights, nearest = ([reason[key] for reason in found["why"]] for key in ("weight", "example"))
    assert weights == sorted(weights, reverse=True)
    assert len(set(nearest) & {r["text"] for r in examples if r["label"]}) == 3
    assert empty["why"] == []
    assert not any(r["text"].encode() in path.read_bytes() for r in examples if not r["label"])
