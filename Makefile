PYTHON ?= python3
BIN := .venv/bin

# Container images often set this, and each program that a test starts would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint format bench simulate

run: .venv/installed
	$(BIN)/anthill serve --demo

test: .venv/installed-dev
	-sh tests/install-programs.sh
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright

format: .venv/installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: .venv/installed-dev
	$(BIN)/python -m tests.bench

simulate: .venv/installed-dev
	$(BIN)/python -m tests.simulation --seeds 1000

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
