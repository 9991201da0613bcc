"""The manners of a Unix filter, on bad input and in a hostile world."""

import gzip
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import FIGTOOL, lines, run, toy_texts

GOOD = b'{"text":"The soup is fine."}\n'
MANY = lines(toy_texts(1000)) * 150


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*FIGTOOL, *map(str, arguments)], **pipes | options)


def workers_of(process):
    """Feeds a process until it has forked."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    for _ in range(200):
        process.stdin.write(MANY[: MANY.index(b"\n", 500_000) + 1])
        process.stdin.flush()
        if len(found := children.read_text().split()) == 2:
            return list(map(int, found))
    raise AssertionError("no workers were started")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b'{"text": "cut', "broken JSON"),
        (b'{"text":"caf\xe9"}', "not UTF-8"),
        (b'{"body":"x"}', "no `text` field (found: body)"),
        (b'{"text":null}', "`text` is null"),
        (b'{"text":7}', "`text` is a number"),
        (b'{"text":"a","context":7}', "`context` must be"),
        (b'{"utterances":"x"}', "list of objects"),
        (b'{"text":"a","score":5}', "--as NAME"),
        (b"[", "figtool parse"),
        (b"id,text", "figtool parse"),
        (b'{"text":"a","x":' + b"[" * 5000 + b"]" * 5000 + b"}", "nested"),
    ],
    ids=range(11),
)
def test_a_bad_line_is_named_after_the_earlier_ones_are_written(line, words):
    done = run("label", stdin=GOOD + b"\n" + line + b"\n" + GOOD)
    assert (done.code, done.out.count(b"\n")) == (1, 1)
    assert done.err.startswith("figtool: stdin:3: ")
    assert words in done.err


def test_line_numbers_hold_across_chunks_and_workers():
    done = run("label", "--jobs", 2, stdin=MANY + b"oops\n" + MANY)
    assert done.out.count(b"\n") == 150_000
    assert "stdin:150001:" in done.err


def test_skipping_keeps_the_rejects(tmp_path):
    done = run("label", "--rejects", tmp_path / "bad", stdin=GOOD + b"one\n" + GOOD + b"{}\n")
    assert len(done.records) == 2
    assert (tmp_path / "bad").read_bytes() == b"one\n{}\n"
    assert "skipped 2 bad records" in done.err


def test_files_as_people_save_them():
    messy = b"\xef\xbb\xbf" + GOOD[:-1] + b"\r\n \r\n\xef\xbb\xbf" + GOOD + GOOD[:-1]
    assert run("label", stdin=messy).out == run("label", stdin=gzip.compress(GOOD * 3)).out != b""
    odd = '{"text":"a\u2028b \\ud83d","label":NaN}\n{"utterances":[]}\n{"text":""}\n'
    done = run("label", stdin=odd, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert (done.code, done.out.count(b"\n"), done.out.count(b'"pred"')) == (0, 3, 2)
    assert run("label") == (0, b"", "")


def test_nan_from_pandas_is_no_label():
    done = run("train", "--folds", 2, stdin=lines(toy_texts(12)) + b'{"text":"x","label":NaN}\n')
    assert run("eval", stdin=done.out).records[0]["n"] == 12


def test_truncated_gzip_is_an_error_after_what_could_be_read(tmp_path):
    (tmp_path / "in").write_bytes(gzip.compress(GOOD * 50)[:-6])
    done = run("label", tmp_path / "in")
    assert (done.code, "truncated" in done.err, done.out.count(b"\n")) == (1, True, 50)


def test_a_line_that_never_ends_is_refused():
    assert "longer than 64 MB" in run("label", "/dev/zero").err
    assert "longer than 64 MB" in run("label", stdin=gzip.compress(b" " * (70 << 20), 1)).err


def test_as_overwrite_text_and_threshold(toy_model):
    def label(*options):
        record = {"body": "The soup is fine.", "score": 5}
        return run("label", "--model", toy_model, "--text", "body", *options, stdin=[record])

    assert list(label("--as", "a").records[0]) == ["body", "score", "a_pred", "a_score"]
    done = label("--overwrite")
    assert (done.out.count(b'"score"'), done.records[0]["pred"]) == (1, 0)
    assert label("--overwrite", "--threshold", done.records[0]["score"]).records[0]["pred"] == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "nope",
        "label --nope",
        "train --method nope",
        "featurize --features turns.nope",
        "train --set c",
    ],
)
def test_bad_usage(arguments):
    done = run(*arguments.split())
    assert (done.code, done.err.count("\n")) == (2, 1)


def test_output_is_the_same_for_any_jobs_file_or_pipe(tmp_path):
    (tmp_path / "in").write_bytes(MANY)
    expected = run("label", stdin=lines(toy_texts(1000))).out * 150
    assert run("label", "--jobs", 1, tmp_path / "in").out == expected
    assert run("label", "--jobs", 3, "-o", "/dev/stdout", stdin=MANY).out == expected


def test_label_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *FIGTOOL[1:], "label"]
    imported = subprocess.run(command, input=GOOD, capture_output=True, check=True).stderr.decode()
    names = {line.split("|")[-1].strip() for line in imported.splitlines()}
    assert "numpy" in names
    assert not names & {"scipy", "sklearn", "spacy", "nltk", "joblib", "rich", "pydantic", "queue"}


@pytest.mark.parametrize("command", ["label", "featurize", "show"])
def test_one_line_gets_its_answer_at_once(command):
    with start(command, bufsize=0) as process:
        for _ in range(2):
            process.stdin.write(GOOD)
            assert select.select([process.stdout], [], [], 60)[0]
            assert b"soup" in process.stdout.readline()


def test_workers_answer_without_waiting_for_more_input(tmp_path):
    with (tmp_path / "out").open("wb") as out, start("label", "--jobs", 2, stdout=out) as process:
        workers_of(process)
        process.stdin.write(b'{"text":"the last"}\n')
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while b"the last" not in (tmp_path / "out").read_bytes()[-100:]:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_a_closed_pipe_is_silent(tmp_path):
    (tmp_path / "in").write_bytes(MANY)
    with start("label", tmp_path / "in") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_or_a_killed_worker_leaves_the_old_output_and_nothing_else(tmp_path, number):
    (tmp_path / "out").write_text("old")
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with start("label", "--jobs", 2, "-o", tmp_path / "out", **default) as process:
        workers = workers_of(process)
        if number == signal.SIGKILL:
            os.kill(workers[0], number)
            assert b"worker process was killed" in process.communicate(MANY, 60)[1]
            assert process.returncode == 1
        else:
            process.send_signal(number)
            assert (process.wait(60), process.stderr.read()) == (128 + number, b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert not any(os.path.exists(f"/proc/{pid}") for pid in workers)


@pytest.mark.parametrize(
    ("output", "words"), [("/dev/full", "No space"), ("/proc/self/out", "/proc/self/out: ")]
)
def test_an_output_that_cannot_be_written(output, words):
    done = run("label", "-o", output, stdin=GOOD)
    assert (done.code, words in done.err) == (1, True)


def test_fifos(tmp_path):
    for name in ("in", "out"):
        os.mkfifo(tmp_path / name)
    with (
        start("label", tmp_path / "in", "-o", tmp_path / "out"),
        (tmp_path / "out").open("rb") as out,
    ):
        (tmp_path / "in").write_bytes(GOOD)
        assert b'"pred"' in out.read()


def test_an_output_keeps_its_permissions_and_is_never_an_input(tmp_path):
    path = tmp_path / "private"
    path.touch(0o600)
    assert run("label", "-o", path, stdin=GOOD).code == 0
    assert path.stat().st_mode & 0o777 == 0o600
    assert run("label", "--overwrite", path, "-o", path).code == 2
    with (
        path.open("ab") as appended,
        start("label", "--overwrite", path, stdout=appended) as process,
    ):
        assert process.wait(60) == 2
