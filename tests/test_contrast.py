"""The untrained rule, its dictionaries and `--sentiment`. The reviews are model-written."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from conftest import run

import figtool
from figtool.language import japanese, resources
from figtool.language.polarity import bundled_table, interjection_rule
from figtool.pipeline.sentiment import sentiments
from figtool.records import Scenes

SENTIMENTS = {
    "en": {"positive": "It is wonderful.", "negative": "It is awful.", "neither": "It is a box."},
    "ja": {"positive": "素晴らしいです。", "negative": "最悪です。", "neither": "これは箱です。"},
}
SITUATIONS = {
    "en": {"positive": "It worked.", "negative": "It crashed.", "neither": "It arrived."},
    "ja": {"positive": "助かりました。", "negative": "壊れました。", "neither": "届きました。"},
}
TABLE = {
    "positive": {"positive": "positive", "negative": "sarcasm", "neither": "positive"},
    "negative": {"positive": "sarcasm", "negative": "negative", "neither": "negative"},
    "neither": {"positive": "positive", "negative": "negative", "neither": "neither"},
}
model = cache(lambda lang: figtool.load(f"contrast-{lang}"))


def label(text, **options):
    return model("ja" if japanese.is_japanese(text) else "en").label([text], **options)[0]


def evidence(text):
    return [(r["lemma"], r["kind"], r["polarity"]) for r in label(text, explain=True)["why"]]


@pytest.mark.parametrize("lang, sentiment, situation", list(product(SENTIMENTS, TABLE, TABLE)))
def test_every_cell_of_the_table(lang, sentiment, situation):
    answer = label(f"{SENTIMENTS[lang][sentiment]} {SITUATIONS[lang][situation]}")
    assert answer["polarity"] == TABLE[sentiment][situation]
    assert answer["pred"] is (answer["polarity"] == "sarcasm") is (answer["score"] > 0.5)


@pytest.mark.parametrize(
    "text, polarity",
    [
        ("It is good. It is atrocious.", "negative"),
        ("It is bad. It is exquisite.", "positive"),
        ("It is good. It is good. It is atrocious.", "positive"),
        ("It is good. It is not good.", "neither"),
        ("良いです。劣悪です。", "negative"),
        ("悪いです。秀逸です。", "positive"),
        ("良いです。良いです。劣悪です。", "positive"),
        ("良いです。良くないです。", "neither"),
    ],
)
def test_the_rarer_phrase_breaks_a_tie_whatever_else_is_in_the_stream(text, polarity):
    assert label(text)["polarity"] == polarity
    lang, crowd = ("en", "It is atrocious.") if text.isascii() else ("ja", "劣悪です。")
    assert model(lang).label([crowd] * 3 + [text])[-1] == label(text)


def test_praise_around_throwing_it_away_as_in_figure_3():
    text = "実に面白い。窓から投げ捨てました。クソゲーに感謝！！皆さんありがとう"
    command = "label --model contrast-ja --explain".split()
    [answer] = run(*command, stdin=[{"text": text}]).records
    assert (answer["pred"], answer["polarity"]) == (True, "sarcasm")
    assert [(r["text"], r["kind"], r["polarity"]) for r in answer["why"]] == [
        ("面白い", "sentiment", "positive"),
        ("投げ捨てました", "situation", "negative"),
        ("クソゲーに", "sentiment", "negative"),
        ("感謝", "sentiment", "positive"),
        ("ありがとう", "sentiment", "positive"),
    ]
    assert all(text[r["start"] : r["end"]] == r["text"] for r in answer["why"])


POLARITIES = {
    "positive": [
        *"面白かった おもしろいです 悪くない 問題ありません 問題なし 壊れにくい".split(),
        "感謝しかない",
        *"おいしくなくはない きれいじゃないですか 申し分ありません クソ面白い 神ゲーでした".split(),
        *("Not bad.", "No problems at all.", "It never crashes.", "I couldn't be happier."),
        *(
            "It is not only good.",
            "Great Product",
            "It is top-notch.",
            "It came without damage.",
            "It isn’t awful.",
        ),
    ],
    "negative": [
        *"面白くない 面白くありませんでした 満足できません 清潔感がない 良いとは言えない".split(),
        *"使えない 役に立たなかった 値段が少し高い すごく悪い ｸｿｹﾞｰです 壊れやすい".split(),
        *("It is not good.", "I don't think it is good.", "It doesn't work.", "I threw it away."),
        *("It is pretty bad.", "Terrible support.", "I don't like it.", "It isn't a good phone."),
    ],
    "neither": [
        "",
        "...",
        "使う",
        "桜を見た。",
        "朝食があればいいのに。",
        "We drove past Great Falls today.",
    ],
}


@pytest.mark.parametrize("text, polarity", [(t, p) for p in POLARITIES for t in POLARITIES[p]])
def test_negation_inflection_and_names(text, polarity):
    assert label(text)["polarity"] == polarity


def test_a_japanese_phrase_with_a_name_is_dropped():
    assert evidence("最高でした。") == [("最高", "sentiment", "positive")]
    assert evidence("東京最高。") == []


@pytest.mark.parametrize("text", ["I love it when it crashes.", "Great, it broke after a day."])
def test_contrast_within_one_sentence(text):
    assert label(text)["polarity"] == "sarcasm"


def test_a_phrase_has_its_kind_and_shows_its_negation():
    assert evidence("I love it. I enjoyed it.") == [
        ("love", "sentiment", "positive"),
        ("enjoy", "situation", "positive"),
    ]
    assert evidence("つまらなかった。") == [("つまらない", "sentiment", "negative")]
    [reason] = label("It is  not good.", explain=True)["why"]
    assert (reason["text"], reason["negated"]) == ("not good", True)


def test_a_stronger_contrast_scores_higher():
    texts = [
        "It is wonderful. It worked.",
        "It is a box.",
        "It is wonderful. It is superb. It is bad. It crashed.",
        "It is wonderful. It is superb. It crashed. It leaked.",
    ]
    scores = [answer["score"] for answer in model("en").label(texts)]
    assert scores == sorted(set(scores))


def test_long_reviews_are_parsed_in_pieces():
    text = "素晴らしいです。" + "ー" * 17_000 + "。壊れました。"  # more bytes than Sudachi accepts
    answer = label(text, explain=True)
    assert answer["polarity"] == "sarcasm"
    assert answer["why"][-1]["start"] == text.index("壊れ")
    assert label("It is wonderful. " + "Antidisestablishmentarianism. " * 350 + "It crashed.")[
        "pred"
    ]


def test_the_interjection_rule():
    assert interjection_rule(["INTJ", "PUNCT", "ADJ"])
    assert interjection_rule(["INTJ", "PRON", "ADV", "VERB"])
    assert not interjection_rule(["INTJ", "PRON", "VERB"])
    assert not interjection_rule(["ADV", "ADJ", "INTJ"])


def test_the_japanese_dictionary_is_large_and_each_entry_is_found():
    from figtool.language.phrases_ja import _keys, dictionary

    table, known = bundled_table("ja"), dictionary(())
    assert len(table) >= 1500
    assert [e for e, sign in table.items() if known.entries[_keys(e)[0]].polarity != sign] == []


def test_installed_dictionaries_apply_to_the_untrained_models():
    assert evidence("箱が膨らんだ。") == evidence("It bulged.") == []
    resources.store("tohoku-wago", {"膨らむ": 1, "気 が 抜ける": -1})
    resources.store("tohoku-nouns", {"感謝": 0})
    assert evidence("箱が膨らんだ。") == [("膨らむ", "situation", "positive")]
    assert label("気が抜けました。")["polarity"] == "negative"
    assert label("感謝です。")["polarity"] == "positive"
    resources.store(
        "polarity", {"膨らむ": -1, "おもしろい": 0, "Bulge": -1, "break": 1, "doesn’t fit": -1}
    )
    assert evidence("箱が膨らんだ。") == [("膨らむ", "situation", "negative")]
    assert evidence("面白かった。") == []
    assert label("It bulged.")["polarity"] == "negative"
    assert evidence("It doesn't fit.")[0][0] == "doesn’t fit"
    assert label("It broke.")["polarity"] == "positive"


@pytest.mark.parametrize(
    "text, sarcastic, surface, intended",
    [
        ("It is wonderful. It crashed.", True, "positive", "negative"),
        ("It is wonderful.", False, "positive", "positive"),
        ("It is awful. It worked.", True, "negative", "positive"),
        ("It is awful.", True, "negative", "positive"),
        ("It is awful. It crashed.", True, "negative", "negative"),
        ("素晴らしいです。壊れました。", True, "positive", "negative"),
        ("最悪です。すっかりハマりました。", True, "negative", "positive"),
        ("最悪です。", False, "negative", "negative"),
        ("", True, "neither", "neither"),
    ],
)
def test_surface_and_intended_sentiment(text, sarcastic, surface, intended):
    scenes = Scenes.of([{"text": t} for t in ("Lovely ¯\\_(ツ)_/¯", text, "iPhoneは最高")])
    praise = {"surface": "positive", "intended": "positive"}
    found = sentiments(scenes, np.array([False, sarcastic, False]))
    assert found == [praise, {"surface": surface, "intended": intended}, praise]


def test_the_untrained_rule_takes_options():
    assert label("Wow, really nice.")["polarity"] == "positive"
    assert label("Wow, really nice.", settings={"iws": "true"})["pred"] is True
    assert label("わあ、素晴らしい。", settings={"iws": "true"})["pred"] is True
