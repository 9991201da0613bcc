import re

import pytest
from conftest import lines, run, toy_scenes, toy_texts
from hypothesis import given
from hypothesis import strategies as st

import figtool
from figtool.language.identify import foreign_rows
from figtool.language.tokens import Tokens, hash_names
from figtool.pipeline.featurize import featurize
from figtool.pipeline.recipe import parse_recipe
from figtool.records import Scenes, normalise_all

texts = st.text(max_size=20) | st.text(st.sampled_from("abA é.!\n猫😀"), max_size=12)
turn = st.fixed_dictionaries(
    {"text": texts},
    optional={
        "speaker": st.sampled_from(["Ada", "Bo", "", "Zed"]),
        "actions": st.lists(texts, max_size=2),
        "context": st.lists(texts, max_size=2),
    },
)
streams = st.lists(
    turn | st.fixed_dictionaries({"utterances": st.lists(turn, max_size=4)}), max_size=4
)


def features(records, sets):
    return featurize(Scenes.of(records), parse_recipe(sets))


def answers(records):
    return [(u["pred"], u["score"]) for r in records for u in r.get("utterances", [r])]


@given(st.lists(st.text(st.sampled_from("abÉ1_ ,!'"), max_size=15), max_size=4))
def test_tokens_match_a_regular_expression(batch):
    tokens = Tokens(normalise_all(list(batch)))
    expected = [t for text in batch for t in ["\n", *re.findall(r"\w+|\S", text.lower())]]
    assert tokens.spellings() == expected
    assert tokens.hashes.tolist() == hash_names(expected).tolist()


def test_scripts_without_spaces_split_by_character_and_marks_stay_in_their_word():
    assert Tokens(["猫だ हिन्दी Don’t"]).spellings()[1:] == ["猫", "だ", "हिन्दी", "don", "'", "t"]


def test_ngram_counts():
    found = features([{"text": "ha ha"}], "ngrams.word,ngrams.char4")[0]["features"]["ngrams"]
    assert sorted(v for name, v in found.items() if name.startswith("word:")) == [1, 2]
    assert sum(v for name, v in found.items() if name.startswith("char4:")) == 8


def test_turns():
    scene = [
        {"speaker": "Ada", "text": "Nice soup?"},
        {"speaker": "Bo", "text": "Nice soup.", "actions": ["Coughs"]},
        {"speaker": "Bo", "text": "Wow"},
    ]
    found = features([{"utterances": scene}], "turns")[0]["utterances"][1]["features"]["turns"]
    assert set(found) == {
        *("speaker:bo", "previous-speaker:ada", "next-speaker:bo", "floor:xxSSx", "actions:coughs"),
        *("previous:nice", "previous:soup", "previous:?", "previous-end:?", "next:wow"),
        *("next-start:wow", "length:9+", "previous-length:9+", "next-length:1+"),
        *("place:middle", "echo:60%+"),
    }


def test_the_last_turn_of_a_context_is_the_previous_turn():
    found = features([{"text": "Sure", "context": ["Old", "Ready"]}], "turns.previous")
    assert found[0]["features"] == {"turns": {"previous:ready": 1}}


@given(streams, streams)
def test_labels_depend_on_neither_the_batch_nor_featurize(toy_model, first, second):
    model = figtool.load(toy_model)
    together = model.label(first + second)
    assert together == model.label(first) + model.label(second)
    assert answers(model.label(features(first, "ngrams,turns") + second)) == answers(together)


def test_stored_features_are_used_until_the_text_changes(toy_model):
    model = figtool.load(toy_model)
    plain, mocking = features([{"text": "It is fine."}, {"text": "Oh great, it broke!"}], "ngrams")
    assert model.label([plain | {"features": mocking["features"]}])[0]["pred"] == 1
    assert model.label([mocking | {"text": plain["text"]}])[0]["pred"] == 0


def test_train_adopts_the_recipe_of_the_records():
    model = figtool.train(features(toy_scenes(), "ngrams.word"))
    assert {name: spec.groups for name, spec in model.recipe.items()} == {"ngrams": ["word"]}


def test_a_set_of_ones_own_is_learned_and_then_required(tmp_path):
    records = [
        {"text": "Same.", "label": i % 2, "features": {"mine": {"year": 2000 + i % 2}}}
        for i in range(40)
    ]
    model = figtool.train(records)
    assert "ngrams" in model.recipe
    assert [r["pred"] for r in model.label(records[:2])] == [0, 1]
    model.save(tmp_path / "m")
    done = run("label", "--model", tmp_path / "m", stdin=lines([records[0], *toy_texts(1)]))
    assert (done.code, done.out.count(b"\n")) == (1, 1)
    assert "stdin:2: a record lacks `features.mine`" in done.err


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Qué bien, otra vez se ha roto el tren de la mañana.", {0: "es"}),
        ("電車がまた遅れています。ありがとう。", {0: "ja"}),
        ("Der Zug hat schon wieder Verspätung und ich bin müde.", {0: None}),
        ("Отлично, опять этот понедельник.", {0: None}),
        *(
            (text, {})
            for text in (
                "",
                "ok",
                "lol 😂",
                "la la la la",
                "¯\\_(ツ)_/¯",
                "The café con leche was cold",
            )
        ),
    ],
)
def test_only_plainly_foreign_text_is_called_foreign(text, found):
    assert foreign_rows(Tokens([text]), "en") == found


def test_mood_tells_a_word_beside_praise_from_the_word_alone():
    def shared_with_plain(text):
        found = features([{"text": "the bus"}, {"text": text}], "mood.word")
        return len(set.intersection(*(set(r["features"]["mood"]) for r in found)))

    assert shared_with_plain("take the bus") == 3  # with the boundary
    assert shared_with_plain("love the bus") == shared_with_plain("hate the bus") == 0


@given(streams)
def test_mood_depends_on_its_own_text_alone(records):
    assert features(records, "mood") == [features([record], "mood")[0] for record in records]
