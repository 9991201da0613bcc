from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import run, toy_scenes
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from figtool.evaluation.corpus_stats import corpus_reports
from figtool.evaluation.predictions import Fields, Predictions
from figtool.evaluation.report import reports
from figtool.records import Scenes


def evaluate(records, positive=None, **named):
    fields = Fields(**named)
    halves = (Predictions.of(part, fields) for part in (records[:3], records[3:]))
    return list(reports(Predictions.joined(halves, fields), fields, positive))


def rows(labels, predictions, scores=None, **columns):
    columns |= {"label": labels, "pred": predictions} | ({"score": scores} if scores else {})
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10)), max_size=30))
def test_two_classes_match_scikit_learn(pairs):
    y, tenths = zip(*[(0, 3), (1, 7), *pairs], strict=True)
    scores, predicted = [t / 10 for t in tenths], [int(t > 5) for t in tenths]
    report = evaluate(rows(y, predicted, scores))[0]
    expected = {
        "n": len(y),
        "positive": 1,
        "accuracy": metrics.accuracy_score(y, predicted),
        "precision": metrics.precision_score(y, predicted),
        "recall": metrics.recall_score(y, predicted),
        "f1": metrics.f1_score(y, predicted),
        "auc": metrics.roc_auc_score(y, scores),
        "average_precision": metrics.average_precision_score(y, scores),
        "kappa": metrics.cohen_kappa_score(y, predicted),
    }
    assert {name: report[name] for name in expected} == pytest.approx(expected)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), max_size=30))
def test_many_classes_match_scikit_learn(pairs):
    y, predicted = zip(*[("a", "b"), ("c", "c"), *pairs], strict=True)
    report = evaluate(rows(y, predicted))[0]
    expected = metrics.classification_report(y, predicted, output_dict=True, zero_division=0)
    assert report["macro_f1"] == pytest.approx(expected["macro avg"]["f1-score"])
    for ours, theirs in (("f1", "f1-score"), ("precision", "precision"), ("recall", "recall")):
        assert report[f"weighted_{ours}"] == pytest.approx(expected["weighted avg"][theirs])
        assert report["classes"]["a"][ours] == pytest.approx(expected["a"][theirs])
    assert [list(r.values()) for r in report["confusion"].values()] == metrics.confusion_matrix(
        y, predicted
    ).tolist()
    assert report["baseline"]["accuracy"] == pytest.approx(max(map(y.count, "abc")) / len(y))


def test_intervals_resample_scenes_not_utterances():
    right = [i < 80 for i in range(100)]
    lone = rows([1] * 100, list(map(int, right)))
    error = 1.96 * np.sqrt(0.8 * 0.2 / 100)
    assert evaluate(lone)[0]["interval"]["accuracy"] == pytest.approx(
        [0.8 - error, 0.8 + error], abs=0.015
    )
    assert evaluate([{"utterances": [u] * 9} for u in lone])[0]["interval"][
        "accuracy"
    ] == pytest.approx([0.8 - error, 0.8 + error], abs=0.015)


def test_true_is_the_datas_positive_class_and_null_is_counted_apart():
    labels = ["SARCASM", "NOT_SARCASM", "sarcasm", "SARCASM", None]
    report = evaluate(rows(labels, [True, False, False, None, True], [0.9, 0.1, 0.4, None, 0.9]))[0]
    assert (report["n"], report["no_verdict"], report["positive"]) == (3, 1, "SARCASM")
    assert (report["precision"], report["recall"], report["auc"]) == (1, 0.5, 1)


def test_scores_follow_the_positive_class():
    assert evaluate(rows([0, 1], [0, 1], [0.2, 0.9]), positive="0")[0]["auc"] == 1


def test_slices_take_the_field_from_the_scene():
    scenes = [
        {"show": show, "utterances": rows([0, 1], [0, hit])} for show, hit in (("a", 1), ("b", 0))
    ]
    assert [(r.get("value"), r["recall"]) for r in evaluate(scenes, by="show")] == [
        (None, 0.5),
        ("a", 1),
        ("b", 0),
    ]


def test_the_paired_test():
    y = [0, 1] * 50
    ours, theirs = [1 - y[0], *y[1:]], y[:80] + [1 - label for label in y[80:]]
    found = evaluate(rows(y, ours, b_pred=theirs), against="b")[0]["against"]
    assert (found["only_pred_right"], found["only_against_right"]) == (20, 1)
    assert found["difference"]["accuracy"] == pytest.approx(0.19)
    assert found["p_value"]["accuracy"] < 0.01
    assert evaluate(rows(y, ours, b=ours), against="b")[0]["against"]["p_value"]["accuracy"] == 1


def test_ranking_measures_and_ties():
    y = [2] + [1] * 9 + [0] * 20

    def measures(scores):
        report = evaluate(rows(y, y, scores, tag=["t"] * 30), rank="tag")[0]
        return report["pairwise_accuracy"], report["rank_distance"]

    assert measures([1 - i / 30 for i in range(30)]) == (1, 0)
    assert measures([i / 30 for i in range(30)]) == (0, 1)
    # Any rank is as likely: the winner is off by 49/30, a top ten by 21/30, the rest by 11/30.
    assert measures([0.5] * 30) == pytest.approx((0.5, (49 + 9 * 21 + 20 * 11) / 30 / 22))


@pytest.mark.parametrize(
    ("record", "words"), [({"label": 1}, "figtool label"), ({"pred": 1}, "`label`")]
)
def test_missing_halves_are_named(record, words):
    done = run("eval", stdin=[record])
    assert (done.code, words in done.err) == (1, True)


def test_the_page_is_whole_and_text_stays_text(tmp_path):
    attack = "<script>alert(1)</script>"
    texts = [attack, "fine", "missed <img src=x>", "good"]
    records = [
        {
            "utterances": rows(
                [0, 0, 1, 1], [1, 0, 0, 1], [0.9, 0.1, 0.2, 0.8], text=texts, who=[attack] * 4
            )
        }
    ]
    assert run("eval", "--by", "who", "--html", tmp_path / "p.html", stdin=records).records
    tags, data, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), data.append
    parser.feed((tmp_path / "p.html").read_text())
    assert (tags.count("svg"), tags.count("blockquote")) == (2, 2)
    assert not {"script", "img", "link"} & set(tags)
    assert attack in data
    assert "fine" in data  # the context of a mistake


def test_stats_counts():
    scene = [
        {"speaker": "Ada", "text": "I love this great mess", "label": 1, "actions": ["sighs"]},
        {"speaker": "Ada", "text": "Hello there.", "label": 0},
        {"speaker": "Bo", "text": "hello  there.", "label": 1},
        {
            "speaker": "Bo",
            "text": "Unlabelled",
            "sentiment": {"surface": "positive", "intended": "negative"},
        },
    ]
    whole, ada, _ = corpus_reports(Scenes.of([{"utterances": scene}]), "speaker")
    assert (whole["scenes"], whole["utterances"], whole["labelled"]) == (1, 4, 3)
    assert whole["labels"]["1"] == pytest.approx(
        {
            "n": 2,
            "share": 2 / 3,
            "words": 3.5,
            "positive_words": 1,
            "negative_words": 0.5,
            "with_actions": 0.5,
        }
    )
    assert (ada["value"], ada["labels"]["1"]["share"]) == ("Ada", 0.5)
    assert whole["sentiment"]["intended"] == {"positive": 0, "negative": 1, "neither": 0}
    assert [(leak["kind"], leak["count"]) for leak in whole["leaks"]] == [
        ("duplicates", 1),
        ("conflicts", 1),
    ]


@pytest.mark.parametrize(
    ("mark", "cue"),
    [
        ("{} #not", "#not"),
        ("{}!", "final punctuation"),
        ("so  {}", "doubled space"),
        ("So {}", "letter case"),
        ("sorted", "row order"),
        ("{}", None),
    ],
)
def test_stats_finds_each_leak_and_none_in_clean_data(mark, cue):
    y = np.random.default_rng(0).integers(0, 2, 200).tolist()
    y, mark = (sorted(y), "{}") if mark == "sorted" else (y, mark)
    records = [
        {"text": (mark if k else "{}").format(f"line {i}"), "label": k} for i, k in enumerate(y)
    ]
    found = " ".join(leak["message"] for leak in next(corpus_reports(Scenes.of(records)))["leaks"])
    assert cue in found if cue else not found


def test_stats_counts_characters_where_there_are_no_spaces():
    assert next(corpus_reports(Scenes.of([{"text": "猫だ。"}])))["words"] == 2


@pytest.mark.parametrize("records", [[], [{"text": ""}], toy_scenes(2)])
def test_stats_takes_any_corpus(records):
    assert run("stats", stdin=records).records[0]["scenes"] == len(records)
