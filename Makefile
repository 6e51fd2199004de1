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

.PHONY: book test quick lint refresh figures pins benchmark

book: $(READY)
	$(BIN)/breadwater build _build/html

test: $(READY)
	$(BIN)/python -m pytest

quick: $(READY)
	$(BIN)/python -m pytest tests -m "not slow"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm ci --silent
	npx eslint .

refresh: $(READY)
	$(BIN)/breadwater refresh $(NOTEBOOKS)

figures: $(READY)
	$(BIN)/breadwater figures

# Both stacks need Python 3.13. `make benchmark PARTS=exact` runs one part.
benchmark: $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python 3.13 .venv-current
	$(BIN)/uv venv --quiet --allow-existing --python 3.13 .venv-colab
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-current -r requirements.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-colab -r requirements-colab.txt
	.venv-current/bin/python -m benchmarks --also .venv-colab/bin/python $(PARTS)

pins: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --upgrade --no-annotate \
		--custom-compile-command "make pins" requirements.in --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit('The book needs Python 3.11 to 3.14. Name one: make PYTHON=python3.13')"
	@$(PYTHON) -c "import platform, sys; (sys.platform, platform.machine()) != ('darwin', 'x86_64') or sys.exit('Numba has no wheels for Intel Macs. Use the notebooks on Colab.')"
	@echo "Setting up $(VENV). The first time, this takes a few minutes."
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --disable-pip-version-check --quiet -r requirements.txt
	touch $@
