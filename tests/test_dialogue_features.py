import pytest
from hypothesis import given
from hypothesis import strategies as st

from figtool.language import resources
from figtool.pipeline.featurize import featurize
from figtool.pipeline.recipe import configure, parse_recipe
from figtool.records import Scenes, utterances_of


def featurized(records, sets, **settings):
    return featurize(Scenes.of(records), configure(parse_recipe(sets), settings, None)[0])


def features(record, sets, **settings):
    """Those of the record's last utterance."""
    found = utterances_of(featurized([record], sets, **settings)[0])[-1]["features"]
    return found[sets.partition(".")[0]]


def test_dialogue_has_the_papers_six_groups():
    first = {"speaker": "Ada", "text": "Awful, awful soup."}
    second = {"speaker": "Bo", "text": "Great great", "actions": ["Sighs"]}
    assert features({"utterances": [first, second]}, "dialogue") == {
        "words:great": 1,
        "actions:sighs": 1,
        "sentiment:positive": 2,
        "previous-sentiment:negative": 2,
        "speaker:bo": 1,
        "speaker-listener:bo>ada": 1,
    }
    assert features(second, "dialogue.words", counts=True) == {"words:great": 2}


@pytest.mark.parametrize(
    ("record", "group", "expected"),
    [
        (
            {"text": "", "context": ["Bad.", "Lovely."]},
            "dialogue.previous-sentiment",
            {"positive": 1},
        ),
        ({"text": "I won't."}, "dialogue.sentiment", {}),
        ({"text": "Oh, wow, a door"}, "gonzalez.interjections", {"oh": 1, "wow": 1}),
        ({"text": "What?!!"}, "gonzalez.punctuation", {"?": 1, "!": 2}),
        (
            {"text": "@bo :D", "actions": ["nods"]},
            "gonzalez.pragmatic",
            {"to user": 1, "positive emoticon": 1, "nods": 1},
        ),
        ({"text": "http://a.b a@b"}, "gonzalez.pragmatic", {}),
        ({"text": "We never"}, "gonzalez.categories", {"first person plural": 1, "negation": 1}),
        ({"text": "Great, lovely, perfect"}, "buschmeier.hyperbole", {"positive": 1}),
        ({"text": "Great awful perfect"}, "buschmeier.hyperbole", {}),
        ({"text": "A “gift”…"}, "buschmeier.quotes-ellipsis", {"quotation": 1, "ellipsis": 1}),
        ({"text": "What awful soup!!"}, "buschmeier.sentiment-punctuation", {"negative": 1}),
        ({"text": "Great awful soup!"}, "buschmeier.sentiment-punctuation", {}),
        ({"text": "Just perfect..."}, "buschmeier.sentiment-ellipsis", {"positive": 1}),
        ({"text": "Hahaha, he has LOL"}, "buschmeier.laughter", {"laughter": 2}),
    ],
)
def test_cues(record, group, expected):
    prefix = group.partition(".")[2]
    assert features(record, group) == {f"{prefix}:{name}": n for name, n in expected.items()}


def test_an_installed_liwc_dictionary_replaces_the_stand_in():
    resources.store("liwc", {"happ*": ["posemo"]})
    assert features({"text": "We happily"}, "gonzalez.categories") == {"categories:posemo": 1}


pieces = st.sampled_from(["great ", "awful ", "!", "...", '"', "ha", ":", ")", "@", "語", " "])


@given(st.lists(st.lists(pieces, max_size=6).map("".join), min_size=1, max_size=5))
def test_a_text_never_sees_its_batch(texts):
    records, sets = [{"text": text} for text in texts], "dialogue,gonzalez,buschmeier"
    assert featurized(records, sets) == [featurized([record], sets)[0] for record in records]
