PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit test thorough lint benchmarks

audit: .venv/.installed
	$(BIN)/auditor check

test: .venv/.installed
	$(BIN)/pytest -n auto --dist worksteal --durations 10

thorough: .venv/.installed
	$(BIN)/pytest -n auto -m thorough
	$(BIN)/python -m tests.soundness 2000
	$(BIN)/python -m tests.soundness 10000 --quick
	$(BIN)/python -m tests.tex.trial 250
	$(BIN)/auditor calibrate

lint: .venv/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.installed
	$(BIN)/python -m benchmarks

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
