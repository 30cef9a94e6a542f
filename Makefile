PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
# pip does this for any other install. Under PYTHONDONTWRITEBYTECODE, each run would compile anew.
COMPILE := $(BIN)/python -m compileall -q scanner

.PHONY: demo test bench fuzz docs lint format schemas replacements check-replacements

demo: $(VENV)/.demo
	$(BIN)/python docs/demo/run.py

test: $(VENV)/.test
	$(COMPILE)
	$(BIN)/pytest --numprocesses auto --dist worksteal

bench: $(VENV)/.bench
	$(BIN)/python -m bench $(ARGS)

fuzz: $(VENV)/.fuzz
	$(BIN)/python -m fuzz $(ARGS)

docs: $(VENV)/.runtime
	$(BIN)/python docs/generate.py

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.lint
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

schemas: $(VENV)/.runtime
	$(BIN)/python -m scanner.workflows.schemas schemas

# Planning can call the cloud, so a provider runs with loopback as its only network.
replacements: $(VENV)/.test
	unshare -rn $(BIN)/python -m tools.replacements $(ARGS)

check-replacements: $(VENV)/.test
	unshare -rn $(BIN)/python -m tools.replacements.check $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	$(COMPILE)
	touch $@

$(VENV)/.demo: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[query]'
	$(COMPILE)
	touch $@ $(VENV)/.runtime

$(VENV)/.test: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[test]'
	$(COMPILE)
	touch $@ $(VENV)/.runtime $(VENV)/.demo

$(VENV)/.bench: $(VENV)/.test
	$(INSTALL) '.[bench]'
	touch $@

$(VENV)/.fuzz: $(VENV)/.runtime
	$(INSTALL) '.[fuzz]'
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) '.[lint]'
	touch $@
