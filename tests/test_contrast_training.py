"""Training `contrast`, and the feature sets `phrases` and `field`."""

import pytest
from conftest import toy_scenes

import figtool
from figtool.errors import RecordError, UsageError
from figtool.language import resources
from figtool.pipeline.featurize import featurize
from figtool.pipeline.recipe import configure, parse_recipe
from figtool.records import Scenes

REVIEWS = [
    {"text": "It is wonderful. It bulged.", "label": 1},
    {"text": "It is wonderful. It lasted.", "label": 0},
] * 10


def train(records, **options):
    return figtool.train(records, **{"method": "contrast", "jobs": 1} | options)


def polarities(model, *texts):
    return [answer["polarity"] for answer in model.label(texts)]


def featurized(records, features):
    return featurize(Scenes.of(records), configure(parse_recipe(features), {}, None)[0])


def test_polarities_are_learned_from_sarcasm_labels_and_negation_flips_them(tmp_path):
    train(REVIEWS).save(tmp_path / "model")
    model = figtool.load(tmp_path / "model")
    assert polarities(model, "It bulged.", "It did not bulge.") == ["negative", "positive"]
    mocking, plain = model.label(
        ["It is superb. It bulged.", "It is superb. It lasted."], explain=True
    )
    assert (mocking["pred"], mocking["polarity"], plain["pred"]) == (1, "sarcasm", 0)
    assert [(r["text"], r["polarity"]) for r in mocking["why"]] == [
        ("superb", "positive"),
        ("bulged", "negative"),
    ]


def test_polarity_labels_override_the_dictionary():
    texts = {"positive": "It is wicked.", "negative": "It is soggy.", "neither": "It is a box."}
    model = train([{"text": text, "label": label} for label, text in texts.items()] * 8)
    answers = model.label(texts.values())
    assert [a["pred"] for a in answers] == [a["polarity"] for a in answers] == list(texts)


def test_learned_document_frequencies_break_ties():
    records = [{"text": "It is atrocious.", "label": 0}] * 9 + [{"text": "A box.", "label": 1}] * 9
    text = "It is good. It is atrocious."
    assert polarities(figtool.load("contrast-en"), text) == ["negative"]
    assert polarities(train(records), text) == ["positive"]


@pytest.mark.parametrize(
    "settings, sarcastic",
    [
        ({}, [True, False, False]),
        ({"scope": "sentence"}, [False, True, False]),
        ({"scope": "both", "weigh": False}, [True, True, False]),
        ({"iws": True}, [True, False, True]),
    ],
)
def test_the_options_of_the_rule(settings, sarcastic):
    texts = "It is superb. It crashed.", "I love it when it crashes. It worked. It helped. It won."
    found = polarities(train(REVIEWS[:4], settings=settings), *texts, "Wow, really nice.")
    assert [polarity == "sarcasm" for polarity in found] == sarcastic


@pytest.mark.parametrize(
    "options", [{"settings": {"scope": "page"}}, {"lang": "es"}, {"features": "ngrams"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        train(REVIEWS[:4], **options)


def test_scenes_with_empty_and_unlabelled_turns_and_stored_features_change_nothing():
    records = [*toy_scenes(6), {"text": "", "label": 0}, {"text": "面白くない。"}]
    stored = featurized(records, "phrases")
    model = train(records)
    assert model.label(records) == train(stored).label(records)
    assert model.label(records) == [model.label([record])[0] for record in records]


def test_a_trained_model_keeps_the_dictionaries_that_it_was_trained_with():
    resources.store("polarity", {"beige": -1})
    model = train(REVIEWS[:4])
    resources.store("polarity", {"beige": 1})
    assert polarities(model, "It is beige.") == ["negative"]


def test_the_features_of_a_review():
    [record] = featurized([{"text": "Wow, really nice. It doesn't work."}], "phrases")
    expected = {
        "sentiment:nice": 1,
        "negated-situation:work": 1,
        "positive:work": 1,
        "rule:sentiment-score": 1,
        "rule:situation-score": -1,
        "rule:contrast": 1,
        "rule:interjection": 1,
        "sequence:positive sentiment, then not positive situation": 1,
    }
    assert expected.items() <= record["features"]["phrases"].items()


@pytest.mark.parametrize(
    "stars, knots",
    [
        *((five, {"5": 1}) for five in (5, "5.0", " ５ ")),
        (4.5, {"4": 0.5, "5": 0.5}),
        (-950, {"-1000": 0.5, "-900": 0.5}),
        (0, {"0": 1}),
        *((unknown, {}) for unknown in (None, "")),
    ],
)
def test_a_field_is_crossed_with_the_polarity(stars, knots):
    [record] = featurized([{"text": "It is awful.", "stars": stars}], "field.stars")
    assert record["features"]["field"] == {
        f"stars:{knot}{cross}": share
        for knot, share in knots.items()
        for cross in ("", " with negative text")
    }


@pytest.mark.parametrize("fields", [{"stars": "five"}, {"stars": [5]}, {"star": 5}])
def test_a_field_that_is_absent_or_no_number_is_an_error(fields):
    with pytest.raises(RecordError, match="`stars`"):
        featurized([{"text": "Fine."} | fields], "field.stars")


def test_a_linear_model_learns_that_stars_and_words_disagree():
    records = [
        {"text": text, "stars": stars, "label": int((stars == 5) != praise)}
        for praise, text in ((True, "It is superb."), (False, "It is awful."))
        for stars in (1, 5)
    ]
    model = train(records * 6, method="linear", features="ngrams,phrases,field.stars")
    assert [answer["pred"] for answer in model.label(records)] == [1, 0, 0, 1]
