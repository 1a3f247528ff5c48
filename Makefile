# Any Python 3, which is only used to get uv.
export PYTHON ?= python3
# The newest Python that each environment runs on, then others that will do.
PYTHON_VERSION := 3.14
SERVING_PYTHONS := 3.13 3.12 3.11
SUPERSET_PYTHONS := 3.12 3.11

BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python .venv --no-deps
# A project made by `tideline init` has the package as a wheel, and a checkout has its source.
WHEEL := $(wildcard .tideline/*.whl)

.PHONY: run serving check-serving install install-s3 install-spark superset superset-bundle docs

# The demo drops every TIDELINE_ setting, so its synthetic data cannot reach a real server.
DEMO := env $(addprefix -u ,$(filter TIDELINE_%,$(.VARIABLES))) TIDELINE_DATA=demo/data TIDELINE_STATE=demo/state

run: .venv/.main  ## Build synthetic data, and deliver it to SQLite
	@rm -rf demo
	@$(BIN)/tideline sample demo/data
	@$(DEMO) $(BIN)/dbt build --profiles-dir profiles
	@$(DEMO) $(BIN)/dbt run-operation summary --profiles-dir profiles --quiet
	@printf '%s\n' '' 'The newest day is in demo/state/serving.sqlite, and the marts are in the warehouse. Try:' '' \
	    '  TIDELINE_STATE=demo/state $(BIN)/dbt show --profiles-dir profiles --quiet --inline \' \
	    '    "select ip, proxy from marts.ip_records join marts.ip_proxies using (proxies_id)"'

serving: .venv/.main serving/.venv/.ready  ## Build and test the reader views in TIDELINE_SERVING_URL
	$(BIN)/python serving/run.py

check-serving: .venv/.main serving/.venv/.ready  ## Test the delivered tables, with SELECT alone
	$(BIN)/python serving/run.py test --select source:serving

install-spark: .venv/.spark  ## Add Spark to .venv, for dbt build --target spark
	scripts/install-java

install: .venv/.main  ## Set up .venv, and no more

install-s3: .venv/.s3  ## Add s3fs to .venv, for a TIDELINE_DATA on S3

# Analysts see your own state folder, or the one that `make run` made if you have none.
SHOWN_STATE = $(or $(TIDELINE_STATE),$(wildcard state),demo/state)

superset: superset/.venv/.ready  ## Serve the dashboards on loopback
	superset/.venv/bin/python superset/serve.py "$(SHOWN_STATE)" --port $(or $(PORT),8088)

superset-bundle: .venv/.main  ## Write the dashboards and datasets for a Superset of your own
	rm -rf dist/superset
	$(BIN)/python superset/bundle.py "$(SHOWN_STATE)" dist/superset

# The column types come from an empty warehouse, so the real one may be busy. Sample files are
# listed and left unread, so that the models that read files compile to their whole query.
docs: export TIDELINE_DATA := target/docs/data
docs: export TIDELINE_STATE := target/docs/state
docs: export DBT_TARGET_PATH := target/docs
docs: export DBT_PROFILES_DIR := profiles
docs: .venv/.main  ## Serve the lineage graph and every description on loopback
	rm -rf target/docs/data target/docs/state
	$(BIN)/tideline sample target/docs/data --rows 100
	$(BIN)/dbt build --quiet --empty --exclude-resource-type test
	$(BIN)/dbt run --quiet --select 'stg_*__files'
	$(BIN)/dbt docs generate --quiet
	$(BIN)/dbt docs serve --host 127.0.0.1 --port $(or $(PORT),8080) --no-browser

VENV := .venv/.python-$(PYTHON_VERSION)

$(VENV):
	scripts/make-venv .venv $(PYTHON_VERSION) '>=$(PYTHON_VERSION)'
	touch $@

.venv/.main: $(or $(WHEEL),pyproject.toml) requirements/main.lock $(VENV)
	$(INSTALL) --requirement requirements/main.lock
	$(INSTALL) --reinstall $(or $(WHEEL),--editable .)
	$(if $(WHEEL),,$(BIN)/python -m compileall -q src)
	touch $@

.venv/.s3 .venv/.spark: .venv/.%: requirements/%.lock .venv/.main
	$(INSTALL) --requirement $<
	touch $@

serving/.venv/.ready: requirements/serving.lock | $(VENV)
	scripts/make-venv serving/.venv $(SERVING_PYTHONS)
	$(UV) pip sync --quiet --compile-bytecode --python serving/.venv $<
	touch $@

superset/.venv/.ready: requirements/superset.lock | $(VENV)
	scripts/make-venv superset/.venv $(SUPERSET_PYTHONS)
	$(UV) pip sync --quiet --python superset/.venv $<
	touch $@

# Development. `tideline init` leaves out all that follows.

COMPILE := $(UV) pip compile --quiet --universal --generate-hashes --no-header $(ARGS)
COMPILE_MAIN := $(COMPILE) --python-version $(PYTHON_VERSION) --override requirements/dbt.in

.PHONY: bench bench-feed bench-dumps test test-slow lint test-spark bench-spark test-superset lock

bench: .venv/.dev  ## Time each kind of work beside a script; ARGS=--help lists the choices
	scripts/install-mariadb
	scripts/install-postgresql
	PYTHONPATH=benchmarks:tests/python $(BIN)/python -m ratios $(ARGS)

bench-feed: .venv/.main  ## Time the feed, with what the server and a reader see meanwhile
	scripts/install-mariadb
	scripts/install-postgresql
	PYTHONPATH=benchmarks:tests/python $(BIN)/python -m daily $(ARGS)

bench-dumps: .venv/.main  ## Time a dump's history (ARGS=history), or the feed declared as a dump (declared)
	PYTHONPATH=tests/python $(BIN)/python benchmarks/dump_engine.py $(ARGS)

test: lint serving/.venv/.ready  ## Lint, then test against a private MariaDB and PostgreSQL
	scripts/install-mariadb
	scripts/install-postgresql
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -m 'not slow'

test-slow: .venv/.dev serving/.venv/.ready  ## Test whole installs, upgrades and schedules
	scripts/install-mariadb
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	TIDELINE_STATE=target/lint $(BIN)/sqlfluff lint --processes 2 $(wildcard models tests analyses)

test-spark: .venv/.dev install-spark  ## Compare Spark with DuckDB, on a local cluster
	scripts/install-mariadb
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(or $(ARGS),tests/python/spark)

bench-spark: install-spark  ## Time each source on a local cluster, at two sizes
	PYTHONPATH=benchmarks/outages $(BIN)/python benchmarks/on_spark.py $(ARGS)

test-superset: .venv/.browser superset/.venv/.ready  ## Test Superset and the docs in a browser
	scripts/install-chromium
	$(BIN)/pytest tests/python/browser

.venv/.dev: requirements/dev.lock .venv/.main
	$(INSTALL) --requirement requirements/dev.lock
	touch $@

.venv/.browser: requirements/browser.lock .venv/.dev
	$(INSTALL) --requirement requirements/browser.lock
	touch $@

lock: $(VENV)  ## Resolve the locked environments again; ARGS=--upgrade takes the latest releases
	$(COMPILE_MAIN) pyproject.toml --extra s3 --group dev -o requirements/dev.lock
	$(COMPILE_MAIN) --group browser --constraint requirements/dev.lock -o requirements/browser.lock
	$(COMPILE_MAIN) pyproject.toml --constraint requirements/dev.lock -o requirements/main.lock
	$(COMPILE_MAIN) pyproject.toml --extra s3 --constraint requirements/dev.lock -o requirements/s3.lock
	$(COMPILE_MAIN) pyproject.toml --extra spark --constraint requirements/dev.lock -o requirements/spark.lock
	$(COMPILE) --python-version $(lastword $(SERVING_PYTHONS)) requirements/serving.in -o requirements/serving.lock
	$(COMPILE) --python-version $(lastword $(SUPERSET_PYTHONS)) requirements/superset.in -o requirements/superset.lock
