PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint test-newest test-editors test-kenlm test-rescorer test-installation vsix model test-model

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q ngram_lsp
	touch $@

demo: $(INSTALLED)
	$(BIN)/ngram-lsp complete "Thank you very "
	$(BIN)/ngram-lsp complete "I look forward to hea"
	$(BIN)/ngram-lsp check docs/sample.txt || test $$? -eq 1

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The newest Python and libraries, with warnings as errors, but for one that Hypothesis gives itself.
test-newest:
	micromamba create -y -q -p $(CURDIR)/.tools/newest --override-channels -c conda-forge python pip
	.tools/newest/bin/pip install --quiet --editable '.[dev]'
	PYTHONWARNINGS=error .tools/newest/bin/pytest -W error -W 'ignore:It looks like `register_random`'

test-editors: $(INSTALLED)
	tests/editors/install .tools
	$(BIN)/pytest -m editors tests/editors

test-kenlm: $(INSTALLED)
	tests/kenlm/install .tools/kenlm
	KENLM_HOME=$(CURDIR)/.tools/kenlm $(BIN)/pytest -m kenlm tests/kenlm

# In an environment of its own, so that `make test` stays without the extra.
RESCORER ?= $(HOME)/.cache/ngram-lsp-tests/SmolLM2-135M-Q8_0.gguf
test-rescorer:
	$(PYTHON) -m venv .tools/rescorer
	CMAKE_ARGS=-DLLAVA_BUILD=OFF .tools/rescorer/bin/pip install --quiet --editable '.[dev,rescore]'
	PYTHON=$(PYTHON) models/rescorer/prepare "$(RESCORER)"
	RESCORER="$(RESCORER)" .tools/rescorer/bin/pytest -m rescorer tests/rescoring

test-installation: $(INSTALLED)
	$(BIN)/pytest -m installation tests/test_installation.py

vsix:
	cd editor-clients/vscode && npm ci && npm run package

model: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[model]'
	$(BIN)/python models/english/build.py "$(or $(CORPUS),$(error Give CORPUS=FOLDER))" $(if $(WORK),--work "$(WORK)")

test-model: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[model]'
	$(BIN)/python models/english/small.py
