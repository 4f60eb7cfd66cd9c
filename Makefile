PYTHON ?= python3
BIN := .venv/bin
# The tests and recipes that need the public corpora find them here; without them those tests skip.
COREF_DATA ?= $(abspath $(wildcard ../shared/data))
export COREF_DATA

.PHONY: run test demo

run: .venv/installed
	$(BIN)/accelerate launch --quiet run_coref.py --bf16 $(ARGS)

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	$(BIN)/pytest $(ARGS)

demo: .venv/installed
	$(BIN)/python space/app.py

.venv/installed: requirements.txt pyproject.toml
	@echo "Installing into .venv, which takes a few minutes the first time."
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(BIN)/pip install -qq --disable-pip-version-check -r requirements.txt -e .
	@touch $@
