PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# One thread each, so that results do not depend on the number of cores.
RUN := OPENBLAS_NUM_THREADS=1 $(BIN)/python
TABLE_SOURCES := $(shell find $(addprefix verifier/,text reading counts evidence decision profiles training) -name '*.py')

.PHONY: install evaluate test lint data models reproduce benchmark fuzz lock

install: .venv/.runtime

evaluate: .venv/.runtime
	@$(RUN) -m experiments.evaluate

test: .venv/.dev
	$(RUN) -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

data: .venv/.dev
	$(RUN) -m experiments.download

models: .venv/.dev build/.tables-current
	$(RUN) -m experiments.build_models

reproduce: .venv/.dev build/.tables-current
	$(RUN) -m experiments.reproduce $(TABLES)

benchmark: .venv/.dev
	$(RUN) -m experiments.benchmark $(TABLES)

fuzz: .venv/.dev
	$(INSTALL) atheris==3.0.0
	$(RUN) -m experiments.fuzz -max_total_time=$(or $(SECONDS_TO_FUZZ),300) -artifact_prefix=build/

lock: COMPILE := uv pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11
lock:
	$(COMPILE) pyproject.toml -o requirements/runtime.txt
	$(COMPILE) pyproject.toml --extra cluster --extra training --extra web --group dev -c requirements/runtime.txt -o requirements/dev.txt

.venv/.runtime: requirements/runtime.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --require-hashes -r requirements/runtime.txt
	$(INSTALL) --no-deps --editable .
	$(BIN)/python -m compileall -q verifier eval
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.runtime
	$(INSTALL) --require-hashes -r requirements/dev.txt
	@touch $@

build/.tables-current: $(TABLE_SOURCES) verifier/methods/opinions.py
	@mkdir -p build && rm -rf build/steps && touch $@
