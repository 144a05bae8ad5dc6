PYTHON ?= python3
STACK := .stack
PORT := 8000
BIN := .venv/bin

.PHONY: install servers parser browser demo stack lint test test-all

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,spacy]'
	touch $@

# The report's test drives Chromium, and is skipped where that is missing and cannot be installed.
browser:
	command -v chromedriver || ! command -v apt-get || [ "$$(id -u)" != 0 ] || \
		(apt-get update -qq && apt-get install -qq --no-install-recommends chromium chromium-driver)

servers: install
	$(BIN)/python tests/opensearch.py
	$(BIN)/python tests/redis_server.py

parser: install
	$(BIN)/python tests/spacy_model.py

demo: install
	$(BIN)/luchs demo

stack: servers
	$(BIN)/python deploy/stack.py $(STACK) $(PORT)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint servers parser browser
	$(BIN)/pytest

test-all: lint servers parser browser
	$(BIN)/pytest -m ''
