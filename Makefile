PYTHON ?= python3
BIN := .venv/bin
# The tests and recipes that need the public corpora find them here; without them those tests skip.
COREF_DATA ?= $(abspath $(wildcard ../shared/data))
export COREF_DATA

.PHONY: run test demo

run: .venv/installed
	$(BIN)/accelerate launch run_coref.py --bf16 $(ARGS)

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest $(ARGS)

demo: .venv/installed
	$(BIN)/python space/app.py

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@
