import math

import pytest
from conftest import run, toy_texts
from hypothesis import given
from hypothesis import strategies as st

import figtool
from figtool.errors import FigtoolError, UsageError
from figtool.features.affect_words import sources
from figtool.language import resources, tagger, words
from figtool.pipeline.featurize import featurize
from figtool.pipeline.recipe import configure, parse_recipe
from figtool.records import Scenes


def affect(*texts):
    recipe = configure(parse_recipe("affect"), {}, None)[0]
    records = featurize(Scenes.of([{"text": text} for text in texts]), recipe)
    return [record["features"]["affect"] for record in records]


def mean(values):
    return sum(values) / len(values)


TEXT = 'The cheerful waiter quickly hated a very ugly soup, sadly... "Disgusting!" Nobody laughed.'
# Looked up word by word in wordfreq, pyspellchecker and nltk's WordNet and SentiWordNet.
WRITTEN = [7.73, 3.6, 3.61, 5.0, 4.2, 7.36, 6.0, 4.42, 4.15, 4.18, 4.23, 4.95, 4.24]
SPOKEN = [7.67, 3.5, 3.69, 4.57, 4.56, 7.47, 6.24, 4.51, 4.18, 3.49, 4.06, 5.41, 4.03]
SYNSETS = [2, 2, 3, 2, 4, 4, 4, 3, 1, 1, 4]  # of the words other than `the` and `a`
RARER = [2, 0, 7, 1, 3, 10, 0, 4, 12, 3, 0]
COMMONER = [0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0]
ADJECTIVES = [
    (0.75 + 0.625 / 2) / (1 + 1 / 2),
    (0.375 + 0.75 / 2 + 0.5 / 3 + 0.625 / 4) / (1 + 1 / 2 + 1 / 3 + 1 / 4),
    1.0,
]
ADVERBS = [0, (0.5 + 0.25 / 2) / (1 + 1 / 2), (0.625 + 0.25 / 2 + 0.875 / 3) / (1 + 1 / 2 + 1 / 3)]
EXPECTED = {
    "structure:characters": 90,
    "structure:words": 13,
    "structure:word-length-mean": mean([3, 8, 6, 7, 5, 1, 4, 4, 4, 5, 10, 6, 7]),
    "structure:verbs": 2,
    "structure:nouns": 3,
    "structure:adjectives": 3,
    "structure:adverbs": 3,
    "structure:verb-share": 2 / 13,
    "structure:noun-share": 3 / 13,
    "structure:adjective-share": 3 / 13,
    "structure:adverb-share": 3 / 13,
    "structure:commas": 1,
    "structure:full-stops": 1,
    "structure:ellipses": 1,
    "structure:exclamation-marks": 1,
    "structure:quotation-marks": 2,
    "structure:adjective-total": sum(ADJECTIVES),
    "structure:adjective-mean": mean(ADJECTIVES),
    "structure:adjective-max": 1,
    "structure:adjective-gap": 1 - mean(ADJECTIVES),
    "structure:adverb-total": sum(ADVERBS),
    "structure:adverb-mean": mean(ADVERBS),
    "structure:adverb-max": ADVERBS[2],
    "structure:adverb-gap": ADVERBS[2] - mean(ADVERBS),
    "frequency:mean": mean(WRITTEN),
    "frequency:rarest": 3.6,
    "frequency:gap": 7.73 - 3.6,
    "written-spoken:written-mean": mean(WRITTEN),
    "written-spoken:spoken-mean": mean(SPOKEN),
    "written-spoken:gap": mean(WRITTEN) - mean(SPOKEN),
    "synonyms:lower-mean": mean(RARER),
    "synonyms:lower-gap": 12 - mean(RARER),
    "synonyms:greater-mean": mean(COMMONER),
    "synonyms:greater-gap": 1 - mean(COMMONER),
    "ambiguity:synset-mean": mean(SYNSETS),
    "ambiguity:synset-max": 4,
    "ambiguity:synset-gap": 4 - mean(SYNSETS),
}
# A plain example of each emotion.
FEELINGS = {
    "emolex-surprise": "amazement",
    "emolex-anger": "rage",
    "emolex-trust": "confide",
    "emolex-positive": "excellent",
    "emolex-negative": "awful",
    "emolex-anticipation": "anticipate",
    "emolex-joy": "bliss",
    "emolex-fear": "afraid",
    "emolex-disgust": "revulsion",
    "emolex-sadness": "sorrow",
    "senticnet-anger": "fury",
    "senticnet-disgust": "disgust",
    "senticnet-fear": "terror",
    "senticnet-joy": "glad",
    "senticnet-sadness": "grief",
    "senticnet-surprise": "astonishment",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_measure_has_the_value_worked_out_from_its_sources(name):
    assert affect(TEXT)[0][name] == pytest.approx(EXPECTED[name], abs=1e-3)


@pytest.mark.parametrize("name", FEELINGS)
def test_an_emotion_counts_its_words(name):
    word = FEELINGS[name]
    felt, plain = affect(f"{word.title()} and {word} at the table.", "It is at the table.")
    assert felt[f"emotion:{name}"] == 2
    assert f"emotion:{name}" not in plain


def test_there_are_exactly_53_features():
    found = affect(TEXT + " " + " ".join(FEELINGS.values()))[0]
    assert set(found) == {*EXPECTED, *(f"emotion:{name}" for name in FEELINGS)}
    assert len(found) == 53


def test_each_part_of_speech_is_counted_under_its_own_name():
    found = affect("Big red dogs and cats chase small birds quickly near rivers.")[0]
    counts = {"verb": 1, "noun": 4, "adjective": 3, "adverb": 1}
    for part, count in counts.items():
        assert found[f"structure:{part}s"] == count
        assert found[f"structure:{part}-share"] == pytest.approx(count / 11, abs=1e-6)


def test_mentions_urls_and_hashtags_go_but_their_lookalikes_stay():
    tweet, plain = affect("@ann_1 So good #Fun#420Day https://x.example/a?b=1 !", "So good !")
    assert tweet == plain
    kept = "We are #1 in C# at bo@mail.example"
    assert affect(kept)[0]["structure:characters"] == len(kept)


def test_marks_in_numbers_and_ellipses_are_not_counted_twice():
    found = affect("It cost 1,000.50, so… no . . . never.... “Fine”, I said. Bye.")[0]
    marks = ("commas", "full-stops", "ellipses", "quotation-marks")
    assert [found[f"structure:{mark}"] for mark in marks] == [2, 2, 3, 2]


def test_texts_without_words():
    empty, tag, mark = affect("", "#only", "!")
    assert empty == tag == {}
    assert mark == {"structure:characters": 1, "structure:exclamation-marks": 1}


@given(st.text(max_size=40))
def test_any_text_has_finite_values_that_do_not_depend_on_its_batch(text):
    alone = affect(text)[0]
    assert all(map(math.isfinite, alone.values()))
    assert affect(TEXT, text, "gonna go")[1] == alone


def test_lemmas_are_spacys_own_whatever_came_before():
    words._known.clear()
    tagged = words.tag([TEXT, "The geese were flying higher."])
    docs = tagger.english().pipe([TEXT, "The geese were flying higher."])
    expected = [(token.tag_, token.lemma_.lower()) for doc in docs for token in doc]
    assert [tagged.words[place][2:] for place in tagged.places] == expected
    after = words.tag(["let's"]).words
    words._known.clear()
    words.tag(["let"])
    assert words.tag(["let's"]).words == after


@pytest.mark.parametrize("text", ["Fine soup. " * 1000, "soup " * 2100 + "x", "x" * 10_050])
def test_a_long_text_is_analysed_whole(text):
    (doc,) = tagger.analyse(tagger.english(), [text], ["attribute_ruler", "lemmatizer"])
    assert doc.text == text
    assert all(token.tag_ for token in doc)


def test_own_lexicons_replace_the_open_ones():
    resources.store("emolex", {"soup": ["fear", "trust"], "hate": ["anger"]})
    resources.store("emosenticnet", {"waiter": ["joy"]})
    resources.store("anc-written", {"soup": 1, "the": 999})
    resources.store("anc-spoken", {"soup": 9, "a": 8991})
    found, soup = affect(TEXT, "soup")
    emotions = {name[8:]: value for name, value in found.items() if name.startswith("emotion:")}
    assert emotions == {"emolex-fear": 1, "emolex-trust": 1, "emolex-anger": 1, "senticnet-joy": 1}
    resources.store("anc-spoken", {"soup": 9, "a": 891})
    other = affect("soup")[0]
    assert soup["frequency:mean"] == soup["written-spoken:written-mean"] == 6  # 1 in 1,000
    assert (other["written-spoken:spoken-mean"], other["written-spoken:gap"]) == (7, -1)


def test_a_model_keeps_the_lexicon_that_it_was_trained_on(tmp_path, monkeypatch):
    fingerprint = resources.store("emolex", {"broke": ["anger"], "fine": ["joy"]})
    model = figtool.train(toy_texts(30), features="affect.emotion", jobs=1)
    before = list(model.label(toy_texts(12)))
    resources.store("emolex", {"fine": ["anger"]})
    assert list(model.label(toy_texts(12))) == before
    monkeypatch.setenv("FIGTOOL_DATA", str(tmp_path / "elsewhere"))
    sources.cache_clear()  # as in a new process
    with pytest.raises(FigtoolError, match=f"EmoLex with fingerprint {fingerprint}.*figtool setup"):
        list(model.label(toy_texts(12)))


def test_other_languages_are_refused():
    with pytest.raises(UsageError, match="English"):
        configure(parse_recipe("affect"), {}, "es")


def test_label_without_a_tagged_set_imports_no_spacy(toy_model, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run("label", "--model", toy_model, stdin=[{"text": "Hi."}])
    assert done.code == 0
    assert "numpy" in done.err
    assert "spacy" not in done.err
