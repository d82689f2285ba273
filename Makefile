PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo lab test slow-test lint benchmark

setup: .venv/installed

demo: setup
	$(BIN)/autograder demo

lab: setup
	-test -d release || $(BIN)/autograder build
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab --allow-root

test: .venv/installed-for-tests
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

slow-test: .venv/installed-for-tests
	$(BIN)/pytest -n auto --dist loadfile -m slow

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: setup
	$(BIN)/python benchmarks/grading.py

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@
