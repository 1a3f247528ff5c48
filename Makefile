PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
COMPILE := $(UV) pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11

.PHONY: run bench test lint lock serving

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

bench: .venv/.main  ## Time the daily job beside its peers; ARGS=--help lists the choices
	scripts/install-mariadb
	PYTHONPATH=benchmarks:tests/python $(BIN)/python -m daily $(ARGS)

test: lint serving/.venv/.ready  ## Lint, then run every test against a private MariaDB
	scripts/install-mariadb
	$(BIN)/pytest --numprocesses 2

serving: .venv/.main serving/.venv/.ready  ## Build and test the reader views in TIDELINE_SERVING_URL
	$(BIN)/python serving/run.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	TIDELINE_STATE=target/lint $(BIN)/sqlfluff lint $(wildcard models tests analyses)

.PHONY: install-spark test-spark bench-spark

install-spark: .venv/.spark  ## Add Spark to .venv, for dbt build --target spark
	scripts/install-java

test-spark: .venv/.dev install-spark  ## Compare Spark with DuckDB, on a local cluster
	scripts/install-mariadb
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/python/spark

bench-spark: install-spark  ## Time each source on a local cluster, at two sizes
	PYTHONPATH=benchmarks/outages $(BIN)/python benchmarks/on_spark.py $(ARGS)

.PHONY: install superset superset-bundle docs test-superset

install: .venv/.main  ## Set up .venv, and no more

# Analysts see your own state folder, or the one that `make run` made if you have none.
SHOWN_STATE = $(or $(TIDELINE_STATE),$(wildcard state),demo/state)

superset: superset/.venv/.ready  ## Serve the dashboards on loopback
	superset/.venv/bin/python superset/serve.py "$(SHOWN_STATE)" --port $(or $(PORT),8088)

superset-bundle: .venv/.main  ## Write the dashboards and datasets for a Superset of your own
	rm -rf dist/superset
	$(BIN)/python superset/bundle.py "$(SHOWN_STATE)" dist/superset

# The column types come from an empty warehouse, so the real one may be busy.
docs: export TIDELINE_DATA := target/docs/data
docs: export TIDELINE_STATE := target/docs/state
docs: export DBT_TARGET_PATH := target/docs
docs: export DBT_PROFILES_DIR := profiles
docs: .venv/.main  ## Serve the lineage graph and every description on loopback
	rm -rf target/docs/state && mkdir -p target/docs/data
	$(BIN)/dbt build --quiet --empty --exclude-resource-type test
	$(BIN)/dbt docs generate --quiet
	$(BIN)/dbt docs serve --host 127.0.0.1 --port $(or $(PORT),8080) --no-browser

test-superset: .venv/.browser superset/.venv/.ready  ## Test Superset and the docs in a browser
	scripts/install-chromium
	$(BIN)/pytest tests/python/usage/browser

superset/.venv/.ready: requirements/superset.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python '>=3.11,<3.13' superset/.venv
	$(UV) pip install --quiet --python superset/.venv --requirement requirements/superset.lock
	touch $@

.venv/.browser: requirements/browser.lock .venv/.dev
	$(UV) pip install --quiet --python .venv --requirement requirements/browser.lock
	touch $@

lock: $(UV)  ## Resolve the locked environments again after a change of dependencies
	$(COMPILE) requirements/superset.in -o requirements/superset.lock
	$(COMPILE) pyproject.toml --group dev -o requirements/dev.lock
	$(COMPILE) --group browser --constraint requirements/dev.lock -o requirements/browser.lock
	$(COMPILE) pyproject.toml --constraint requirements/dev.lock -o requirements/main.lock
	$(COMPILE) pyproject.toml --extra spark --constraint requirements/dev.lock -o requirements/spark.lock
	$(COMPILE) requirements/serving.in -o requirements/serving.lock

# If dbt cannot run on this Python, uv finds or downloads one that it can.
$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0
	$(BIN)/python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' \
	    || $(UV) venv --quiet --allow-existing --python '>=3.11,<3.14' .venv

.venv/.main: pyproject.toml requirements/main.lock | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python .venv --requirement requirements/main.lock
	$(UV) pip install --quiet --compile-bytecode --python .venv --no-deps --editable .
	touch $@

.venv/.dev: requirements/dev.lock .venv/.main
	$(UV) pip install --quiet --compile-bytecode --python .venv --requirement requirements/dev.lock
	touch $@

.venv/.spark: requirements/spark.lock .venv/.main
	$(UV) pip install --quiet --compile-bytecode --python .venv --requirement requirements/spark.lock
	touch $@

serving/.venv/.ready: requirements/serving.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python serving/.venv
	$(UV) pip install --quiet --compile-bytecode --python serving/.venv --requirement requirements/serving.lock
	touch $@
