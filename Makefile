PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PRODUCT := $(VENV)/.product
TOOLS := $(VENV)/.tools

.PHONY: demo test lint bench weights snapshots

demo: $(PRODUCT)  ## Grade the rule-based agent on the lite suite, against its snapshots.
	$(BIN)/pytest -v --agent "$(BIN)/python agents/radiology_rules.py"

test: $(TOOLS)
	$(BIN)/pytest -n auto

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(PRODUCT)
	$(BIN)/python benchmarks/reader.py
	$(BIN)/python benchmarks/speed.py

weights: $(TOOLS)  ## Refit the radiology weights, and accept the batches' present misses.
	$(BIN)/python tools/fit_weights.py
	$(BIN)/python -m tests.tasks.radiology.test_regression_pairs

snapshots: $(PRODUCT)  ## Accept the rule-based agent's present reports.
	for locale in en-US pt-BR; do \
	    $(BIN)/pytest -q --agent "$(BIN)/python agents/radiology_rules.py" --suite=radiology/lite.$$locale --snapshot-update \
	    || exit; \
	done

$(PRODUCT): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	touch $@

$(TOOLS): $(PRODUCT)
	$(INSTALL) ".[dev]"
	touch $@
