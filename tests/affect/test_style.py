from figtool.features import style
from figtool.features.protocol import Spec
from figtool.records import Scenes


def runs(texts, group="run3"):
    scenes = Scenes.of([{"text": text} for text in texts])
    block = style.extract(scenes, Spec([group], {}, {}), True)[group]
    bounds = list(zip(block.offsets, block.offsets[1:], strict=False))
    keys = [block.keys[start:end].tolist() for start, end in bounds]
    return keys, [block.spans[start:end].tolist() for start, end in bounds]


def test_layout_counts_and_wording_does_not():
    texts = ["Big Soup #Food @ann", "Old Train #b4 @BO_1", "#Food Big Soup @ann", "big soup #F @a"]
    first, same, moved, lower = runs(texts)[0]
    assert first == same
    assert set(moved) != set(first) != set(lower)


def test_runs_stay_inside_their_text():
    texts = ["One two!", "", "Hi", "#"]
    for group, counts in {"run2": [4, 1, 2, 2], "run4": [2, 0, 0, 0]}.items():
        keys = runs(texts, group)[0]
        assert list(map(len, keys)) == counts
        assert keys == [runs([text], group)[0][0] for text in texts]


def test_spans_cover_the_words_of_a_run():
    text = "Go #team now"
    (spans,) = runs([text], "run2")[1]
    assert [text[start:end].strip() for start, end in spans] == [
        "Go",
        "Go #team",
        "#team now",
        "now",
    ]
