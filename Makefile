PYTHON ?= python3
BIN := .venv/bin
# The tests run on the CPU; this release has a small CPU build wherever pip is offered one.
TORCH ?= torch==2.13.0

.PHONY: demo test lint reference

demo: .venv/.demo
	$(BIN)/figtool parse examples/scene.txt | $(BIN)/figtool label --explain | $(BIN)/figtool show

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: .venv/.demo
	$(BIN)/python scripts/build_reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	-$(BIN)/python scripts/get_tagger.py  # the demo itself can do without
	touch $@

.venv/.dev: .venv/.demo
	$(BIN)/pip install --quiet --editable '.[ja,neural,cluster,dev]' '$(TORCH)'
	$(BIN)/python scripts/get_tagger.py
	touch $@
