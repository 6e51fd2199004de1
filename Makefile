PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
READY = $(VENV)/installed

# `make refresh globe` names a notebook, not a second target.
ifeq (refresh,$(firstword $(MAKECMDGOALS)))
NOTEBOOKS := $(wordlist 2,$(words $(MAKECMDGOALS)),$(MAKECMDGOALS))
$(eval $(NOTEBOOKS):;@:)
.PHONY: $(NOTEBOOKS)
.DEFAULT_GOAL := refresh
endif

.PHONY: book test lint refresh figures pins

book: $(READY)
	$(BIN)/breadwater build _build/html

test: $(READY)
	$(BIN)/python -m pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

refresh: $(READY)
	$(BIN)/python -m breadwater.refresh $(NOTEBOOKS)

figures: $(READY)
	$(BIN)/python -m breadwater.figures

pins: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --upgrade --no-annotate \
		--custom-compile-command "make pins" requirements.in --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('The book needs Python 3.11 or later. Name one: make PYTHON=python3.13')"
	@echo "Setting up $(VENV). The first time, this takes a few minutes."
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --disable-pip-version-check --quiet -r requirements.txt
	touch $@
