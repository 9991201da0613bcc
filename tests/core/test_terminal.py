"""Explanations, views and `annotate`, through a real terminal where one matters."""

import math
import os
import re

import orjson
import pexpect
import pytest
from conftest import FIGTOOL, lines, run, toy_scenes, toy_texts
from rich.cells import cell_len

import figtool
from figtool.cli.messages import progress_line
from figtool.pipeline import explain


def spawn(*arguments, **environment):
    env = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "NO_COLOR")}
    env |= {"TERM": "xterm", **environment}
    command = [*FIGTOOL, *map(str, arguments)]
    return pexpect.spawn(
        command[0], command[1:], encoding="utf-8", timeout=120, env=env, dimensions=(24, 80)
    )


def uncoloured(screen):
    return re.sub(r"\x1b\[[\d;]*m", "", screen)


def test_the_parts_of_a_linear_decision_add_up(toy_model, monkeypatch):
    monkeypatch.setattr(explain, "MOST_REASONS", 1000)
    model = figtool.load(toy_model)
    scene = {
        "utterances": [{"speaker": "Ada", "text": "Oh great, the soup broke!"}, {"text": "Yes."}]
    }
    out = model.label([scene], explain=True)[0]["utterances"][0]
    assert sum(r["weight"] for r in out["why"]) == pytest.approx(
        math.log(out["score"] / (1 - out["score"])), abs=0.02
    )
    assert {"turns.speaker:ada", "great", "broke"} <= {
        r.get("cue") or r["text"] for r in out["why"]
    }
    # With every word listed, the rest is what a text with no words gets, scaled for length.
    assert abs(out["why"][-1]["weight"]) < sum(abs(r["weight"]) for r in out["why"][:-1])


def test_offsets_point_into_the_original_text(toy_model):
    text = "  cafe\u0301\n\nI  don’t love 😀 this   broke!!!"
    why = figtool.load(toy_model).label([text], explain=True)[0]["why"]
    words = [reason for reason in why if "text" in reason]
    assert all(text[r["start"] : r["end"]] == r["text"] for r in words)
    assert {"love", "broke"} <= {r["text"] for r in words} <= {*text.split(), "broke", "!!!"}


SCENE = {
    "id": "s1",
    "setting": "A kitchen.",
    "utterances": [
        {"speaker": "Bo", "text": "Soup?", "pred": False, "score": 0.1, "label": 0},
        {
            "speaker": "Ada",
            "text": "Smells [bold]perfect[/s]\x1b[2J",
            "actions": ["coughs"],
            "pred": True,
            "score": 0.93,
            "label": 1,
            "why": [{"text": "Smells", "start": 0, "end": 6, "weight": 2.0}],
        },
        {"speaker": "Bo", "text": "Thanks.", "pred": False, "score": 0.45, "label": 1},
        {"text": "素晴らしい😀" * 20, "pred": False, "score": 0.1},
    ],
}


def test_show_in_a_pipe():
    assert run("show", "--only", "hits", stdin=[SCENE]).out.decode().split("\n")[1:] == [
        "Scene s1 A kitchen.",
        "        Bo: Soup?",
        "* 0.93  Ada: (coughs) Smells [bold]perfect[/s]\\x1b[2J",
        "        why: Smells +2.0",
        "",
    ]
    for only in ("errors", "unsure"):
        assert run("show", "--only", only, stdin=[SCENE]).out.endswith(
            b"0.45  Bo: Thanks.  [wrong: labelled 1]\n"
        )


def test_show_on_a_terminal(tmp_path):
    (tmp_path / "in").write_bytes(lines([SCENE]))
    screen = spawn("show", tmp_path / "in").read()
    assert "\x1b[1;4;31mSmells" in screen
    assert "\x1b[2J" not in screen
    assert 70 < max(map(cell_len, uncoloured(screen).splitlines())) <= 80
    assert "31m" not in spawn("show", tmp_path / "in", NO_COLOR="1").read()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("eval", "At other thresholds"),
        ("stats", "█"),
        ("compare", "always 0"),
        ("train", "not for a terminal"),
    ],
)
def test_reports_are_tables_on_a_terminal(tmp_path, toy_model, command, expected):
    (tmp_path / "in").write_bytes(lines(figtool.load(toy_model).label(toy_scenes(10))))
    assert expected in uncoloured(spawn(command, tmp_path / "in").read())


def test_info_on_a_terminal():
    assert "Strongest features" in spawn("info", "sarcasm").read()
    assert "svm-hmm" in spawn("info").read()


def test_waiting_on_a_terminal_gives_a_hint():
    child = spawn("label")
    child.expect("reading from the terminal")
    child.sendeof()
    assert child.wait() == 0


def test_progress_gives_rate_and_time_left():
    assert progress_line("Reading", 20e6, 620e6, 2) == "Reading 20/620 MB, 10 MB/s, 0:01:00 left"


def test_annotate_saves_each_answer_and_carries_on(tmp_path):
    records = [
        {"id": i, "text": f"{r['text']} #{i}", "pred": 1} for i, r in enumerate(toy_texts(20))
    ]
    (tmp_path / "in").write_bytes(lines(records))
    command = ["annotate", tmp_path / "in", "-o", tmp_path / "out"]

    def saved():
        found = list(map(orjson.loads, (tmp_path / "out").read_bytes().splitlines()))
        assert [{k: v for k, v in r.items() if k != "label"} for r in found] == records
        return {r["id"]: r["label"] for r in found if "label" in r}

    def asked(child):
        child.expect(r"#(\d+)")
        number = int(child.match[1])
        child.expect("uit")
        return number

    child = spawn(*command)
    shown = [asked(child)]
    for key in "ynsy":
        child.send(key)
        shown.append(asked(child))
    assert saved() == {shown[0]: 1, shown[1]: 0, shown[3]: 1}
    child.send("u")
    assert asked(child) == shown[3]
    child.close(force=True)
    assert saved() == {shown[0]: 1, shown[1]: 0}

    child = spawn(*command, "-n", 1)
    last = asked(child)
    child.send("n")
    child.expect("has 3 labels")
    assert saved() == {shown[0]: 1, shown[1]: 0, last: 0}
    assert "other texts" in run("annotate", "-o", tmp_path / "out", stdin=toy_texts(3)).err
