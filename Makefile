PYTHON ?= python3
BIN := .venv/bin

.PHONY: install opensearch demo lint test test-all

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

opensearch: install
	$(BIN)/python tests/opensearch.py

demo: install
	$(BIN)/luchs demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint opensearch
	$(BIN)/pytest

test-all: lint opensearch
	$(BIN)/pytest -m ''
