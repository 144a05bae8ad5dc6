PYTHON ?= python3
STACK := .stack
PORT := 8000
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
TORCH := torch==2.13.0

.PHONY: install servers parser browser demo stack bench lint test test-all test-stanza

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,spacy]'
	touch $@ .venv/core-installed

# The demo needs neither the tests' tools nor a parser.
.venv/core-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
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

demo: .venv/core-installed
	$(BIN)/luchs demo

stack: servers
	$(BIN)/python deploy/stack.py $(STACK) $(PORT)

bench: parser
	$(if $(DATA),,$(error Name the folder that docs/benchmarks.md describes: make bench DATA=folder))
	@PYTHONPATH=tests:benchmarks:$$PYTHONPATH $(BIN)/python -m table '$(DATA)' --rows '$(ROWS)' \
		$(if $(WORK),--work '$(WORK)') $(if $(SCALE),--scale '$(SCALE)')

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint servers parser browser
	$(PYTEST)

test-all: lint servers parser browser
	$(PYTEST) -m 'not stanza'

# PyTorch is large, so Stanza gets an environment of its own.
.venv-stanza/installed: pyproject.toml
	$(PYTHON) -m venv .venv-stanza
	.venv-stanza/bin/pip install --quiet $(TORCH)
	.venv-stanza/bin/pip install --quiet --editable '.[dev,stanza]'
	touch $@

test-stanza: .venv-stanza/installed
	.venv-stanza/bin/python tests/redis_server.py
	.venv-stanza/bin/mypy --cache-dir .venv-stanza/mypy
	.venv-stanza/bin/pytest -m stanza tests/luchs/test_stanza.py
