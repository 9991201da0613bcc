import pytest

from figtool.errors import UsageError
from figtool.pipeline.featurize import featurize, make_batch
from figtool.pipeline.recipe import configure, parse_recipe
from figtool.records import Scenes


def group(name, text, lang=None, **settings):
    recipe = configure(parse_recipe(f"impostor.{name}"), settings, lang)[0]
    found = featurize(Scenes.of([{"text": text}]), recipe)[0]["features"]["impostor"]
    return {key.removeprefix(f"{name}:"): value for key, value in found.items()}


def test_words_and_marks_are_counted_apart_and_links_count_as_neither():
    text = "¡Qué bien, QUÉ bien! ¿No? https://t.co/a1 👍🏽"
    assert group("words", text) == {"qué": 2, "bien": 2, "no": 1, "👍": 1}
    assert group("punctuation", text) == dict.fromkeys("¡,!¿?", 1)
    assert group("style", text) == {"link": 1, "capitals": 1, "emoji": 1}


@pytest.mark.parametrize(
    ("lang", "text", "lemmas"),
    [("es", "Comieron gatos", ["comer", "gato"]), ("en", "Mice were", ["be", "mouse"])],
)
def test_lemmas(lang, text, lemmas):
    assert sorted(group("words", text, lang, lemmas=True)) == lemmas


def test_word_ngrams():
    assert set(group("words", "a b, c", ngrams=3)) == {"a", "b", "c", "a b", "b c", "a b c"}


@pytest.mark.parametrize(
    ("text", "style"),
    [
        ("buenííísimo", "flooding"),
        ("ya!!!", "repeated-exclamation"),
        ("¿¿ya", "repeated-question"),
        ("ya?!", "mixed-marks"),
        ("ya…", "ellipsis"),
        ("un «experto»", "quotation"),
        ("Jajaja", "laughter"),
        ("hahah", "laughter"),
        ("ya ;-)", "emoticon"),
        ("#ya", "hashtag"),
        ("@ya", "mention"),
        ("1.000", "number"),
    ],
)
def test_styles(text, style):
    assert group("style", text) == {style: 1}


@pytest.mark.parametrize("text", ["", "Y la hija de Jaime llega", "nota:Para a@b.es"])
def test_plain_text_has_no_style(text):
    assert group("style", text) == {}


def test_spans_point_at_the_words():
    scenes = Scenes.of([{"text": ""}, {"text": "www.a.es Sí, claro"}])
    block = make_batch(scenes, parse_recipe("impostor.words"), True).blocks["impostor.words"]
    assert [scenes.texts[1][start:end] for start, end in block.spans] == ["Sí", "claro"]


@pytest.mark.parametrize("settings", [{"ngrams": 0}, {"lemmas": True, "lang": "xx"}])
def test_bad_options(settings):
    with pytest.raises(UsageError):
        group("words", "hola", **settings)
