PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint licences messages

run: .venv/.installed
	@exec $(BIN)/legalai serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m tests.services $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	LEGALAI_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports --no-cache

licences: .venv/.installed-dev
	@$(BIN)/python tests/ops/test_licences.py

# Collects new strings into the .po files and causes.json, and compiles the .po files. Needs GNU gettext.
messages: .venv/.installed
	for domain in django djangojs; do \
		LEGALAI_HOME=.venv/lint-home $(BIN)/legalai makemessages --locale zh_Hans --domain $$domain \
			--no-location --no-obsolete --no-wrap --ignore tests --ignore benchmarks || exit 1; \
	done
	$(BIN)/python legalai/locale/collect_causes.py
	LEGALAI_HOME=.venv/lint-home $(BIN)/legalai compilemessages --ignore .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "LegalAI needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	@touch $@
