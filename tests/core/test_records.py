import json
import unicodedata
from decimal import Decimal

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

import figtool
from figtool import jsonl
from figtool.errors import RecordError
from figtool.labels import encode, label_key, positive_class
from figtool.pipeline.label import Labeller
from figtool.records import STABLE, normalise, normalise_all

awkward = st.text(
    st.sampled_from("ae .\n\t\xa0\u0301é\u212bか\u3099\u3000😀\ud83d\x1c\u2028"), max_size=8
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | awkward,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(st.lists(awkward | st.text(max_size=8), max_size=6))
def test_the_batch_shortcut_equals_normalising_each_text(texts):
    assert normalise_all(list(texts)) == list(map(normalise, texts))
    tidy = [text.replace("\n", "") for text in texts]
    assert normalise_all(list(tidy)) == list(map(normalise, tidy))


def test_stable_characters_neither_change_nor_combine():
    for start, end in STABLE.reshape(-1, 2).tolist():
        for character in map(chr, range(start, end)):
            assert not unicodedata.combining(character)
            assert normalise(f"a{character}か{character}") == f"a{character}か{character}"


def test_normalising():
    assert normalise("  cafe\u0301\xa0\n au  lait ") == "café au lait"


@given(values, st.booleans())
def test_any_field_passes_through(toy_model, value, in_scene):
    utterance = {"text": "Fine.", "extra": value}
    record = {"utterances": [utterance], "extra": value} if in_scene else utterance
    line = json.dumps(record).encode()
    out = json.loads(Labeller(figtool.load(toy_model)).label_lines([line])[0])
    for labelled in out.get("utterances", [out]):
        del labelled["pred"], labelled["score"]
    assert json.dumps(out).encode() == line


@pytest.mark.parametrize("command", ["label", "featurize"])
@pytest.mark.parametrize("shape", ['{"text":"a",%s}', '{"utterances":[{"text":"a"}],%s}'])
def test_long_numbers_keep_every_digit(command, shape):
    numbers = "18446744073709551616,123456789012345678901234567890,0.12345678901234567890123,1e999"
    out = run(command, stdin=shape % f'"n":[{numbers}]').out
    assert json.loads(out, parse_float=Decimal)["n"] == list(map(Decimal, numbers.split(",")))


def test_two_broken_lines_cannot_pass_as_two_records():
    with pytest.raises(RecordError):
        jsonl.load_records([b'{"text":"a"},{"text":"b","x":[1', b"2]}"])


def test_spellings_of_one_label():
    assert {label_key(x) for x in (1, 1.0, "1", "1.0", True, "Yes ", "TRUE")} == {"1"}
    assert {label_key(x) for x in (0, -0.0, "0", False, "no")} == {"0"}
    assert {label_key(x) for x in (None, "", " ", "N/A", float("nan"))} == {None}
    classes, y = encode(["Irony", "irony ", "Irony", None, "plain"])
    assert (classes, y.tolist()) == (["plain", "Irony"], [1, 1, 1, -1, 0])


@pytest.mark.parametrize(
    ("positive", "other"),
    [
        ("1", "0"),
        ("1", "-1"),
        ("sarcasm", "not_sarcasm"),
        ("spam", "non-spam"),
        ("ironic", "regular"),
        ("sarcastic", "not sarcasm"),
        ("funny", "unfunny"),
        ("humor", "0"),
    ],
)
def test_the_positive_class_is_known_by_name_even_when_commoner(positive, other):
    assert positive_class({positive: 9, other: 1}) == positive


def test_otherwise_the_positive_class_is_the_chosen_or_the_rarer():
    assert positive_class({"a": 2, "b": 9}) == "a"
    assert positive_class({"a": 2, "b": 9}, "B") == "b"
