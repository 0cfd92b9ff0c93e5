PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt

.PHONY: demo test bench docs pin

demo: .venv/base
	PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/demo.sh

test: .venv/dev
	$(BIN)/python scripts/install_chromium.py
	$(BIN)/python scripts/install_spacy_model.py
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

# ONLY names some of the modules in benchmarks/, as in `make bench ONLY=engine`.
bench: .venv/dev .venv/peers
	$(BIN)/python scripts/install_spacy_model.py
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ONLY)

docs: .venv/base
	$(BIN)/python -m ontolike.measures.manual > docs/measures.md

pin: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --all-extras --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/base: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/dev .venv/peers: .venv/%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[$*]"
	touch $@
