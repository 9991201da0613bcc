import gzip
import io
import json
import select
import subprocess
import zipfile

import pytest
import xlsxwriter
from conftest import FIGTOOL, run
from hypothesis import given
from hypothesis import strategies as st

import figtool
from figtool.formats.export import write_sheet

CLEAN = [
    {"id": "007", "text": "Fine, thanks", "label": "0"},
    {"id": "15839201744556728331", "text": "N/A", "label": "1"},
]


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    path = tmp_path_factory.mktemp("parse") / "input"

    def parsed(data, **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(figtool.parse(path, **options))

    return parsed


def workbook(*sheets):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        for rows in sheets:
            page = book.add_worksheet()
            for number, row in rows.items():
                page.write_row(number, 0, row)
    return stream.getvalue()


SAVED = {
    "csv": 'id,text,label\n007,"Fine, thanks",0\n15839201744556728331,N/A,1',
    "excel": "\ufeffMy export;;\r\n;;\r\nID;Text ;LABEL\r\n007;Fine, thanks;0\r\n;;\r\n15839201744556728331;N/A;1\r\nTotal;;1\r\n",
    "bars": "id|tweet|label\n007|Fine, thanks|0\n15839201744556728331|N/A|1\n",
    "utf-16": "id\ttext\tlabel\r\n007\tFine, thanks\t0\r\n15839201744556728331\tN/A\t1\r\n".encode(
        "utf-16"
    ),
    "gzip": gzip.compress("\n".join(map(json.dumps, CLEAN)).encode()),
    "array": json.dumps(CLEAN, indent=2),
    "object": json.dumps(
        {r["id"]: {"text": r["text"], "label": r["label"]} for r in CLEAN}, indent=1
    ),
    "pandas": json.dumps({name: {"0": CLEAN[0][name], "1": CLEAN[1][name]} for name in CLEAN[0]}),
    "xlsx": workbook(
        {
            0: ["Title"],
            2: list(CLEAN[0]),
            3: ["007", "Fine, thanks", 0],
            4: [CLEAN[1]["id"], "N/A", 1],
        }
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved(parse, way):
    assert parse(SAVED[way]) == CLEAN


def test_columns_by_number_name_or_path(parse):
    assert parse("9\tSo fun\t1\n", text="2", label="3") == [
        {"id": 1, "column1": "9", "text": "So fun", "label": "1"}
    ]
    assert parse('{"a":{"b":"Hi"},"score":5}\n', text="a.b") == [
        {"id": 1, "a": {"b": "Hi"}, "original_score": 5, "text": "Hi"}
    ]
    assert parse("__label__yes so fun\n") == [{"id": 1, "text": "so fun", "label": "yes"}]
    assert parse(b"text\ncaf\xe9\n", encoding="latin-1")[0]["text"] == "café"


def test_a_stray_quote_swallows_nothing(parse):
    texts = ['"Fast, they said', "plain", 'a 5" nail', '"Quiet" room']
    assert [
        r["text"] for r in parse("text\tlabel\n" + "".join(f"{t}\t1\n" for t in texts))
    ] == texts


def test_interleaved_rows_make_scenes(parse):
    scenes = parse('talk,who,text\n1,A,"two\nlines"\n2,B,b\n1,C,c\n', scene="talk", speaker="who")
    assert [[(u["speaker"], u["text"]) for u in s["utterances"]] for s in scenes] == [
        [("A", "two\nlines"), ("C", "c")],
        [("B", "b")],
    ]


def bomb():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "x")
        archive.infolist()[0].file_size = 1 << 31
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a,b\n1,2\n", "--text NAME or NUMBER from: 1 'a', 2 'b'"),
        ('a;b\n1;"x, y"\n2;z, w\n', "from: 1 'a', 2 'b'"),
        ('id,text\n1,fine\n2,"open\n3,lost\n', "input:3: a quote opens"),
        ("id,text\n1,fine\n2,too,many\n", "input:3: the row has 3 cells"),
        ('{"text":"a"}\n{"text":\n', "input:2: broken JSON"),
        (workbook({0: ["text"], 1: ["a"]}, {0: ["text"]}), "--sheet"),
        (workbook({0: ["text"], 1_000_000: [None] * 16000 + ["far"]}), "spans over"),
        (bomb(), "unpacks to over"),
        (SAVED["xlsx"][:-30], "not a sound XLSX"),
    ],
    ids=range(9),
)
def test_faults_are_named(parse, data, cause):
    with pytest.raises(figtool.FigtoolError) as raised:
        parse(data)
    assert cause in str(raised.value)


def test_bad_rows_can_be_kept_aside(tmp_path):
    done = run(
        "parse", "--rejects", tmp_path / "bad", stdin="id,text\n1,fine\n2,too,many\n3,good\n"
    )
    assert [record["id"] for record in done.records] == ["1", "3"]
    assert (tmp_path / "bad").read_text() == "2,too,many\n"


def test_several_files_have_sources_and_distinct_ids(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("text,source\nHello,web\n")
    first, second = run("parse", "a", "b", cwd=tmp_path).records
    assert first == {"id": "a:1", "text": "Hello", "source": "a", "original_source": "web"}
    assert second["id"] == "b:1"


def test_a_slow_producer_gets_each_line_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*FIGTOOL, "parse"], **pipes) as process:
        for _ in range(2):
            process.stdin.write(b"So much fun.\n")
            assert select.select([process.stdout], [], [], 60)[0]
            assert b"So much fun." in process.stdout.readline()


cells = st.text(st.sampled_from("=+-@'\"a1 ,;\t\n[é😀"), max_size=6) | st.sampled_from(
    ["007", "1e5", "_x000D_"]
)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
@given(first=cells, second=cells)
def test_a_sheet_comes_back_as_it_went(parse, kind, first, second):
    turns = [
        {"speaker": "Ada", "text": first, "actions": ["sighs"], "label": "1"},
        {"text": second},
    ]
    records = [
        {"id": "s", "setting": "A shed.", "utterances": turns},
        {"id": "t", "text": second, "context": [first, "b"], "stars": "5"},
    ]
    write_sheet(records, kind, stream := io.BytesIO())
    assert parse(stream.getvalue()) == records


def test_a_formula_stays_text():
    record = [{"text": "=1+1", "=head": "@x"}]
    sheet = run("show", "--format", "csv", stdin=record).out
    assert sheet == "\ufefffigtool_row,text,label,'=head\r\n1,'=1+1,,'@x\r\n".encode()
    book = zipfile.ZipFile(io.BytesIO(run("show", "--format", "xlsx", stdin=record).out))
    assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")
