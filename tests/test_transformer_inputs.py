import numpy as np
import pytest
from tiny_encoder import build_tiny_encoder

from figtool.models import transformer
from figtool.models.transformer.encoder import Encoder
from figtool.models.transformer.inputs import Passage, layout_for, passages_of
from figtool.models.transformer.occlusion import MOST_SPANS, spans_of
from figtool.models.transformer.training import plan_batches
from figtool.records import Scenes

SCENE = {
    "utterances": [
        {"speaker": "Ada", "text": "The soup broke."},
        {"speaker": "Bo", "text": "Great.", "actions": ["sighs"]},
    ]
}
LONE = {"text": "Yay!", "context": ["No train."]}


def layout_of(*records, start=None):
    return layout_for(Scenes.of(list(records)), transformer.PARAMS, start)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return Encoder.named(build_tiny_encoder(tmp_path_factory.mktemp("encoder")))


def test_neighbours_come_from_the_same_record_only():
    assert passages_of(Scenes.of([SCENE, LONE]), layout_of(SCENE)) == [
        ("", "Ada:", "The soup broke.", "Bo (sighs): Great."),
        ("Ada: The soup broke.", "Bo (sighs):", "Great.", ""),
        ("No train.", "", "Yay!", ""),
    ]


def test_what_training_never_showed_is_left_out():
    scenes = Scenes.of([SCENE])
    assert passages_of(scenes, layout_of({"text": "Hi"}))[1] == ("", "", "Great.", "")
    assert passages_of(scenes, layout_of(LONE))[1] == ("The soup broke.", "", "Great.", "")
    assert layout_of(LONE, start=layout_of(SCENE)) == layout_of(SCENE)


def test_each_part_keeps_the_tokens_nearest_the_turn(encoder):
    passage = Passage("we think no train", "Ada:", "oh " + "soup " * 99 + "yay !", "i love it")
    (found,) = encoder.tokenise([passage], {"tokens": 6, "before": 2, "after": 1})
    tokens = encoder.tokenizer.convert_ids_to_tokens(found.ids)
    assert " ".join(tokens) == "[CLS] no train [SEP] ada : oh soup yay ! [SEP] i [SEP]"
    assert " ".join(tokens[found.start : found.end]) == "ada : oh soup yay ! [SEP]"


def test_inputs_fit_the_encoder_and_special_tokens_stay_text(encoder):
    long = "[SEP] " * 500
    layout = dict.fromkeys(("tokens", "before", "after"), 9999)
    (found,) = encoder.tokenise([Passage(long, "", long, long)], layout)
    assert len(found.ids) == 64
    assert found.ids.count(encoder.tokenizer.sep_token_id) == 3


@pytest.mark.parametrize(
    ("text", "lang", "english"),
    [
        ("Oh great, the train is late again.", "", True),
        ("Qué bien, otra vez llega tarde el tren de las ocho.", "", False),
        ("また電車が遅れて最高ですね", "", False),
        ("Oh great, the train is late again.", "es", False),
    ],
)
def test_the_default_encoder_follows_the_language(text, lang, english):
    name = transformer.default_encoder(Scenes.of([{"text": text}]), lang)
    assert name == ("FacebookAI/roberta-base" if english else "FacebookAI/xlm-roberta-base")


def test_words_and_phrases_to_leave_out():
    text = "Don't you 'love' it?! 最高だね"
    words = [text[start:end] for start, end in spans_of(text)]
    assert words == ["Don't", "you", "'", "love", "'", "it", "?!", "最高", "だね"]
    phrases = spans_of("word " * 1000)
    assert len(phrases) <= MOST_SPANS
    assert (phrases[0][0], phrases[-1][1]) == (0, 4999)


def test_draws_times_loss_weights_give_back_the_weights():
    weights = np.repeat([0.5, 1.0, 30.0], [400, 90, 10])
    params = transformer.PARAMS | {"seed": 0, "epochs": 100}
    batches, shares = plan_batches(np.arange(500) % 37, weights, params)
    ratios = np.bincount(np.concatenate(batches)) * shares / weights
    assert ratios == pytest.approx(ratios.mean(), rel=0.1)
    assert sum(map(len, batches)) < 0.3 * 100 * len(weights)
    assert max(map(len, batches)) == params["batch_size"]
