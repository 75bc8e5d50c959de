PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
CHECK_DBT := $(BIN)/python -c 'import sys; sys.exit(sys.version_info >= (3, 14) and "This needs dbt, which runs on Python 3.11 to 3.13" or 0)'
# Between them, these models expand every macro of macros/panels, the estimator, the commonest gold and the codings.
CENTRAL := models/lift/lift.sql models/consensus/consensus.sql models/labels/int_error_estimates.sql models/labels/int_commonest_gold.sql

.PHONY: build test test-slow lint lint-sql bench docs lock demo smoke

build: $(INSTALLED)
	$(BIN)/panel-audit build

test: $(INSTALLED)
	$(PYTEST) -m 'not slow'

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# The templater opens a warehouse, so it gets one of its own.
lint-sql: export PANEL_AUDIT_WAREHOUSE := target/lint.duckdb
lint-sql: $(INSTALLED)
	@$(CHECK_DBT)
	mkdir -p target
	$(BIN)/sqlfluff lint models analyses tests/dbt
	$(BIN)/sqlfluff lint --config .sqlfluff-macros $(CENTRAL)

bench: $(INSTALLED)
	@$(CHECK_DBT)
	$(BIN)/python benchmarks/speed.py $(BENCH)

docs: $(INSTALLED)
	$(BIN)/python docs/write_tables.py
	$(BIN)/python docs/write_commands.py

demo: $(INSTALLED)
	$(BIN)/python -m panelaudit.simulate.demo
	$(BIN)/python examples/write_judges.py
	$(BIN)/python examples/write_scores.py
	$(BIN)/python examples/write_one_judge.py
	$(BIN)/python examples/write_unlabelled.py
	$(BIN)/python examples/write_battles.py

smoke: $(INSTALLED)
	$(BIN)/python examples/smoke/run.py

lock: $(INSTALLED)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock

# Without compiled bytecode, each start takes twice as long.
$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "panel-audit needs Python 3.11 or newer")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet --constraint requirements.lock uv; }
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	$(BIN)/python -m compileall -q python
	@$(BIN)/python -c 'import sys; sys.version_info >= (3, 14) and print("The commands work on this Python, but dbt build needs 3.11 to 3.13.")'
	touch $@
