PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
COMPILE := $(UV) pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11

.PHONY: run test lint lock

test: lint  ## Lint, then run every test against a private MariaDB
	scripts/install-mariadb
	$(BIN)/pytest --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	TIDELINE_STATE=target/lint $(BIN)/sqlfluff lint $(wildcard models tests analyses)

lock: $(UV)  ## Resolve the locked environments again after a change of dependencies
	$(COMPILE) pyproject.toml --group dev -o requirements/dev.lock
	$(COMPILE) pyproject.toml --constraint requirements/dev.lock -o requirements/main.lock

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0

.venv/.main: pyproject.toml requirements/main.lock | $(UV)
	$(UV) pip install --quiet --python .venv --requirement requirements/main.lock
	$(UV) pip install --quiet --python .venv --no-deps --editable .
	touch $@

.venv/.dev: requirements/dev.lock .venv/.main
	$(UV) pip install --quiet --python .venv --requirement requirements/dev.lock
	touch $@
