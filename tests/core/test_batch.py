import gzip
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import FIGTOOL, lines, run, toy_texts


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a.jsonl").write_bytes(lines(toy_texts(5)))
    (tmp_path / "in/deep/a.jsonl.gz").write_bytes(gzip.compress(lines(toy_texts(7))))
    return [tmp_path / "in/a.jsonl", tmp_path / "in/deep/a.jsonl.gz"]


def outputs(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and ".figtool" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


@pytest.mark.parametrize("command", ["label", "featurize", "parse"])
def test_outputs_mirror_inputs(tmp_path, inputs, command):
    assert run(command, "--output-dir", tmp_path / "out", *inputs).code == 0
    made = outputs(tmp_path / "out")
    assert sorted(made) == ["a.jsonl", "deep/a.jsonl.gz"]
    assert made["a.jsonl"].count(b"\n") == 5
    assert gzip.decompress(made["deep/a.jsonl.gz"]).count(b"\n") == 7
    assert made["deep/a.jsonl.gz"][3:8] == bytes(5)  # no name, no time


def test_resume_redoes_only_what_changed(tmp_path, inputs, toy_model):
    def redone(*options):
        paths = [tmp_path / "out/a.jsonl", tmp_path / "out/deep/a.jsonl.gz"]
        before = [path.exists() and path.stat().st_mtime_ns for path in paths]
        assert (
            run("label", "--output-dir", tmp_path / "out", "--resume", *options, *inputs).code == 0
        )
        return [path.stat().st_mtime_ns != old for path, old in zip(paths, before, strict=True)]

    assert redone() == [True, True]
    assert redone("--jobs", 1) == [False, False]
    inputs[0].write_bytes(lines(toy_texts(5, seed=1)))
    assert redone() == [True, False]
    (tmp_path / "out/deep/a.jsonl.gz").write_bytes(b"")
    assert redone() == [False, True]
    assert redone("--model", toy_model) == [True, True]
    assert redone("--model", toy_model, "--threshold", 0.9) == [True, True]


def test_a_bad_file_stops_no_other_and_rejects_survive_a_resume(tmp_path, inputs):
    inputs[0].write_bytes(b'{"text":"ok"}\nbad\n')
    command = ["label", "--output-dir", tmp_path / "out", *inputs]
    done = run(*command)
    assert (done.code, f"{inputs[0]}:2:" in done.err) == (1, True)
    assert list(outputs(tmp_path / "out")) == ["deep/a.jsonl.gz"]
    for _ in range(2):
        assert run(*command, "--resume", "--rejects", tmp_path / "bad").code == 0
        assert (tmp_path / "bad").read_bytes() == b"bad\n"


def test_an_output_that_is_an_input_is_refused_before_any_work(tmp_path, inputs):
    before = outputs(tmp_path)
    assert run("label", "--output-dir", tmp_path / "in", *inputs).code == 2
    assert outputs(tmp_path) == before


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback."""
    from distributed import Client

    dask = [str(Path(sys.executable).with_name("dask"))]
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", str(tmp_path / "scheduler.json")]
    worker = [*dask, "worker", *common, "--no-nanny", "--nthreads", "1"]
    commands = [[*dask, "scheduler", *common, "--port", "0"], worker, worker]
    processes = [subprocess.Popen(c, stderr=subprocess.DEVNULL, cwd=tmp_path) for c in commands]
    try:
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, 120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_output_though_a_worker_dies(tmp_path, cluster):
    address, workers = cluster
    files = [tmp_path / f"{i}.jsonl" for i in range(12)]
    for seed, path in enumerate(files):
        path.write_bytes(lines(toy_texts(500, seed)) * 60)
    assert run("label", "--output-dir", tmp_path / "here", *files).code == 0
    command = [
        *FIGTOOL,
        "label",
        "--scheduler",
        address,
        "--output-dir",
        tmp_path / "there",
        *files,
    ]
    with subprocess.Popen(command) as process:
        wait_until(lambda: list((tmp_path / "there").glob("*.jsonl")))
        workers[0].kill()
        assert len(list((tmp_path / "there").glob("*.jsonl"))) < len(files)
        assert process.wait(120) == 0
    assert outputs(tmp_path / "there") == outputs(tmp_path / "here")
    for arguments in (["compare", "--folds", 2], ["train", "--tune"]):
        expected = run(*arguments, stdin=toy_texts(20)).out
        assert run(*arguments, "--scheduler", address, stdin=toy_texts(20)).out == expected != b""
