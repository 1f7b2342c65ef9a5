PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/regiondisc $(FLAGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(FLAGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

BENCHMARKS ?= accuracy crowded areas surveys false_alarms nulls intervals speed measures algorithms explore reading combining exports dashboard
bench: .venv/installed-dev .venv/installed-bench
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit 1; done

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit("regiondisc needs Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[raster,postgis,netcdf]"
	touch $@

.venv/installed-%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@
