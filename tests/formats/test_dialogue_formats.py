"""Transcripts, screenplays, subtitles and chats, each told by its content alone."""

import json
import re

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

import figtool
from figtool.formats import FORMATS


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    path = tmp_path_factory.mktemp("parse") / "input"

    def parsed(text, **options):
        path.write_bytes(text.encode())
        return list(figtool.parse(path, **options))

    return parsed


def script(records):
    """Scenes as lines of `Speaker|words|action|…`."""
    return [
        [
            "|".join([u.get("speaker", ""), u["text"], *u.get("actions", [])])
            for u in r["utterances"]
        ]
        for r in records
    ]


CASES = {
    "brackets": (
        "[Scene: A shed.]\nAda: (holds a pot (cracked) up) Lovely. [sighs)\nBo (late): Sorry :) I ran :(\n",
        [["Ada|Lovely.|holds a pot (cracked) up|sighs", "Bo|Sorry :) I ran :(|late"]],
    ),
    "names and furniture": (
        "Written by: Some One\n\nSCENE 1: A dock\nDr. Vale: Row.\n\x1b[32mGuard #2: Me?\x1b[0m\nAda and Bo: Yes!\n"
        "COMMERCIAL BREAK\n(Scene: A boat.)\nDr. Vale: Faster.\n",
        [["Dr. Vale|Row.", "Guard #2|Me?", "Ada and Bo|Yes!"], ["Dr. Vale|Faster."]],
    ),
    "wrapped turns": (
        "Ada: We open at\n9:15 or so, see\nhttps://example.org/hours\n\nBo: One thing: no.\n\nAda: Fine.\n",
        [
            [
                "Ada|We open at 9:15 or so, see https://example.org/hours",
                "Bo|One thing: no.",
                "Ada|Fine.",
            ]
        ],
    ),
    "full-width colon": (
        "太郎：（笑う）最高だね。\n花子：そう？\n太郎：うん。\n",
        [["太郎|最高だね。|笑う", "花子|そう？", "太郎|うん。"]],
    ),
    "html": (
        "<html><style>a{b:c}</style><p>[Scene: A lift.]<p><b>A</b>da: It&#146;s\nstuck.<br>Bo: R&amp;D<!-- x: y -->",
        [["Ada|It’s stuck.", "Bo|R&D"]],
    ),
    "screenplay": (
        "4    INT. LIFT - DAY                    4\n\n     The lights die.\n\n"
        "                    ADA (V.O.)\n               (calm)\n          WHAT A TREAT\n          this is\n"
        "                    (MORE)\n\n                                             7.\n\n"
        "                    ADA (CONT'D)\n          for us.\n\n                                   CUT TO:\n\n"
        "     EXT. ROOF - DAY\n\n                    BO\n          42\n     Bo waves.\n",
        [["ADA|WHAT A TREAT this is for us.|calm"], ["BO|42"]],
    ),
    "fountain": (
        "Title: Lifts\n\n# Act one\n\nINT. LIFT - DAY #1#\n\nADA\n*Such* fun.\n[[cut?]]\nReally.\n\n/* BO\nGone. */\n\n"
        "> FADE OUT\n\n.ROOF\n\n@deVries ^\n(waves)\nUp here.\n",
        [["ADA|Such fun. Really."], ["deVries|Up here.|waves"]],
    ),
    "srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n<i>- Ready?</i>\n- No.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n\n"
        "3\n00:05:00,000 --> 00:05:02,000\n{\\an8}ADA: (sighs) It is\n-5 outside. Note: cold.\n",
        [["|Ready?", "|No.", "|No."], ["ADA|It is -5 outside. Note: cold.|sighs"]],
    ),
    "srt with times in its words": (
        "1\n00:00:01,000 --> 00:00:02,000\nAt 10:30:00,5 or 11:00:00,5\n\n2\n00:00:03 --> 00:00:04\n1984\n\n3\n00:00:05,000 --> 00:00:06,000\nOk\n",
        [["|At 10:30:00,5 or 11:00:00,5", "|1984", "|Ok"]],
    ),
    "vtt with voices": (
        "WEBVTT\n\nNOTE a remark\n\nx/1\n0:0:1.5 --> 0:0:2.0\n<v.loud Vale, Ada>1 &lt; 2\nsurely</v><v Bo>Yes</v>\n",
        [["Vale, Ada|1 < 2 surely", "Bo|Yes"]],
    ),
    "vtt with names": (
        "WEBVTT\n\n1\n00:01.000 --> 00:02.000\nAda Vale: Hello?\n\n2\n00:02.000 --> 00:03.000\nBo: You are muted.\n",
        [["Ada Vale|Hello?", "Bo|You are muted."]],
    ),
    "rolling captions": (
        "WEBVTT\n\n"
        + "".join(
            f"00:0{i}.000 --> 00:0{i + 1}.000\n{t}\n\n"
            for i, t in enumerate([" \none", "one\ntwo", "two\n ", "two\nthree"])
        ),
        [["|one", "|two", "|three"]],
    ),
    "ass": (
        "[Script Info]\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Comment: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,later\nDialogue: 0,0:00:01.00,0:00:02.00,A,Ada,0,0,0,,{\\b1}Oh, joy,\\Nrain.\n",
        [["Ada|Oh, joy, rain."]],
    ),
    "whatsapp on android, month first": (
        '1/2/25, 11:50\u202fPM - Ada changed the subject to "Plan: B"\n1/2/25, 11:58\u202fPM - Ada: List (short)\nTea: no\n'
        "1/3/25, 12:01\u202fAM - Bo: <Media omitted>\n1/3/25, 12:02\u202fAM - Bo: ok\n1/3/25, 12:02\u202fPM - Ada: Well?\n",
        [["Ada|List (short) Tea: no", "Bo|ok"], ["Ada|Well?"]],
    ),
    "whatsapp on ios, day first": (
        "[01.02.25, 23:58:00] Club: \u200eMessages are encrypted.\n[01.02.25, 23:59:00] Ada: Hi \u200e<This message was edited>\n"
        "\u200e[02.02.25, 00:01:00] Bo: \u200eimage omitted\n[02.02.25, 00:02:00] ~\u202fBo: Hello\n",
        [["Ada|Hi", "Bo|Hello"]],
    ),
    "slack": (
        json.dumps(
            [
                {"type": "message", "ts": "1.0", "subtype": "channel_join", "text": "joined"},
                {
                    "type": "message",
                    "ts": "2.0",
                    "user": "U1",
                    "text": "a &lt; <https://example.org|b>",
                    "user_profile": {"real_name": "Ada"},
                },
                {"type": "message", "ts": "99999.0", "user": "U2", "text": "thanks <@U1>"},
            ]
        ),
        [["Ada|a < b"], ["U2|thanks @Ada"]],
    ),
    "messages": (
        '{"messages":[{"role":"system","content":"Be kind."},{"role":"user","content":[{"type":"text","text":"Hi"}]},{"role":"assistant","content":null}]}\n',
        [["user|Hi"]],
    ),
    "convokit": (
        "\n".join(
            json.dumps(
                {
                    "id": i,
                    "conversation_id": c,
                    "reply-to": None,
                    "speaker": "s",
                    "text": t,
                    "timestamp": -i,
                }
            )
            for i, (c, t) in enumerate([("a", "second"), ("b", "other"), ("a", "first"), ("a", "")])
        ),
        [["s|first", "s|second"], ["s|other"]],
    ),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["unix", "windows"]
)
def test_each_kind(parse, case, saved):
    text, expected = CASES[case]
    assert script(parse(saved(text))) == expected


def test_settings_directions_and_times_are_kept(parse):
    scene = parse("[Scene: A shed.]\n(Bo enters.)\nAda: Hello.\n")[0]
    assert (scene["setting"], scene["utterances"][0]["directions"]) == ("A shed.", ["Bo enters."])
    cues = (
        "1\n00:00:01,000 --> 00:00:02,000\n[thunder]\n\n2\n00:01:03,500 --> 00:01:04,000\nNice.\n"
    )
    assert parse(cues)[0]["utterances"] == [
        {"text": "Nice.", "directions": ["thunder"], "start": 63.5, "end": 64}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Oh great, another Monday.",
        "Note: this is fine.\nWell, it was, once.\nUpdate: it is not.",
        "Great, thanks\nSure, whatever\nFine, go",
        "[sigh] here we go\nWOW\nso good",
        "WOW\nso good\n\nnever again",
    ],
)
def test_prose_stays_lines(parse, text):
    assert [record["text"] for record in parse(text)] == list(filter(None, text.split("\n")))


def test_what_is_left_out_is_counted_and_listed():
    done = run("parse", "--verbose", stdin=CASES["names and furniture"][0])
    assert "stdin:1: left out" in done.err
    assert "read as transcript; scenes: 2, utterances: 4, lines left out: 2" in done.err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"caf\xe9\n", "--encoding"),
        (b"WEBVTT\n", "nothing"),
    ],
)
def test_nothing_to_read_names_the_cause(data, cause):
    done = run("parse", stdin=data)
    assert (done.code, cause in done.err) == (1, True)


pieces = st.sampled_from(
    [
        *'()[]{}<>:,"\t\n -*@',
        "\n\n",
        "Ada: ",
        "BO\n",
        "INT. ",
        "[Scene: ",
        "word",
        "    ",
        "00:00:01,000 --> 00:00:02,000\n",
        "1/2/25, 10:00 - ",
        '{"text":"a"}',
        "/*",
        "é",
    ]
)


@pytest.mark.parametrize("name", FORMATS)
@given(parts=st.lists(pieces, max_size=25))
def test_no_input_crashes_a_format(parse, name, parts):
    try:
        records = parse("".join(parts), format=name)
    except figtool.FigtoolError as error:
        assert "input" in str(error)
    else:
        assert all(isinstance(u["text"], str) for r in records for u in r.get("utterances", [r]))


LAYOUTS = {
    "transcript": ("[Scene: A room.]\n", "Ada: {}\n"),
    "fountain": ("INT. ROOM\n", "\nADA\n{}\n"),
    "screenplay": ("INT. ROOM\n", "\n" + " " * 20 + "ADA\n" + " " * 10 + "{}\n"),
    "vtt": ("WEBVTT\n", "\n00:01.000 --> 00:02.000\n<v Ada>{}\n"),
    "whatsapp": ("", "1/2/25, 10:00 - Ada: {}\n"),
}


@pytest.mark.parametrize("name", LAYOUTS)
@given(
    turns=st.lists(
        st.lists(st.sampled_from(["w", "(w", "w)", "[w]", "w:", ":)", "w,", '"w']), max_size=6),
        min_size=1,
        max_size=4,
    )
)
def test_no_spoken_word_is_lost(parse, name, turns):
    opening, turn = LAYOUTS[name]
    text = opening + "".join(turn.format(" ".join(["w", *words])) for words in turns)
    kept = " ".join(line for scene in script(parse(text, format=name)) for line in scene)
    assert len(re.findall(r"\bw\b", kept)) == len(re.findall(r"\bw\b", text))
