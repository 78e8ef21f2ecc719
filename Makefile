PYTHON ?= python3
BIN := .venv/bin
FUZZ_SECONDS ?= 600

.PHONY: demo test bench fuzz goldens picture

demo: .venv/has-core
	$(BIN)/rltrace run sarsa-lecture.yaml

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check rltrace tests
	$(BIN)/mypy
	$(BIN)/pytest

# ONLY=replay, planning, simulate, marking, fairness, commands or growth runs one part.
bench: .venv/has-bench
	$(BIN)/python -m tests.bench $(ONLY)

fuzz: .venv/has-fuzz
	$(BIN)/python -m tests.fuzz $(FUZZ_SECONDS)

goldens: .venv/has-core
	$(BIN)/rltrace check --update scenarios

picture: .venv/has-core
	$(BIN)/python docs/picture.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
