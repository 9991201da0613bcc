"""The docs, man pages, completions and layout agree with the code."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from conftest import ROOT, run

from figtool.cli.reference import commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LAYERS = ["cli", "pipeline", "evaluation", "models", "features", "language", "formats"]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, code in blocks(page):
        shell = ["bash", "-e", "-o", "pipefail"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*shell, "-c", code], cwd=tmp_path, env=env, capture_output=True, input=b""
        )
        closed_early = done.returncode == 141 and "| head" in code
        assert done.returncode == 0 or closed_early, f"{code}\n{done.stderr.decode()}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_imports_point_down():
    def layer(name):
        return LAYERS.index(name) if name in LAYERS else len(LAYERS)

    for path in (ROOT / "figtool").rglob("*.py"):
        own = path.relative_to(ROOT / "figtool").parts[0]
        if own in ("__init__.py", "__main__.py"):  # the two ways in
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                for alias in node.names:
                    parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                    assert parts[0] != "figtool" or layer([*parts, ""][1]) >= layer(own), path
            if isinstance(node, ast.Call) and own != "cli":
                assert ast.unparse(node.func) not in ("print", "exit", "sys.exit"), path


def test_man_pages_and_completions_are_current():
    expected = runpy.run_path(str(ROOT / "scripts/build_reference.py"))["files"]()
    paths = [*ROOT.glob("man/*/*"), *ROOT.glob("completions/*")]
    found = {str(path.relative_to(ROOT)): path.read_text() for path in paths}
    assert found == expected, "run `make reference`"
    assert run("completions", "zsh").out.decode() == found["completions/_figtool"]


def test_every_command_has_an_example():
    assert [command.name for command in commands() if not command.examples] == []
    assert b"Example: " in run("label", "-h").out


def needs(program):
    """CI installs these, so there a missing one fails instead."""
    absent = not (shutil.which(program) or os.environ.get("CI"))
    return pytest.mark.skipif(absent, reason=f"{program} is not installed")


@needs("mandoc")
def test_man_pages_pass_lint():
    done = subprocess.run(["mandoc", "-T", "lint", *ROOT.glob("man/*/*")], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


SHELLS = {
    "bash": ("bash --norc", "source completions/figtool.bash"),
    "zsh": ("zsh -f", "fpath=(completions $fpath); autoload compinit; compinit -u -D"),
}
COMPLETED = {
    "figtool featu": "featurize",
    "figtool label --thre": "--threshold",
    "figtool train --method sea": "searn",
    "figtool train --features busch": "buschmeier",
    "figtool parse --format whats": "whatsapp",
    "figtool label --model irony-": "irony-es",
    "figtool label pyproj": "pyproject.toml",
}


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in SHELLS])
def test_tab_completes_in_the_real_shell(shell):
    program, setup = SHELLS[shell]
    env = os.environ | {"TERM": "dumb", "HISTFILE": os.devnull}
    child = pexpect.spawn(program, cwd=ROOT, env=env, encoding="utf-8", timeout=60)
    child.sendline(f'{setup}; figtool() {{ echo "got:$*"; }}; echo rea""dy')
    child.expect("ready")
    for typed, word in COMPLETED.items():
        child.sendline(typed + "\t")
        child.expect(r"got:(.*?)\r")
        assert child.match[1].split()[-1] == word
    child.close(force=True)


@needs("fish")
def test_fish_completes():
    for typed, word in COMPLETED.items():
        script = f"source completions/figtool.fish; complete -C '{typed}'"
        offered = subprocess.check_output(
            ["fish", "--no-config", "-c", script], cwd=ROOT, text=True
        )
        assert word in offered.split()
