PYTHON ?= python3
BIN := .venv/bin
# The set-up compiles no bytecode, since most modules are never imported. Those that are should keep theirs.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint benchmark

demo: .venv/installed
	$(BIN)/cilogic check examples/sem1.ci --only markov,faithful,lons_consistent
	$(BIN)/cilogic enumerate examples/sem1.ci --dags
	$(BIN)/cilogic prove "markov(G) implies (lons_consistent(G) iff theorem_1_conditions(G))" -n 5

test: .venv/installed
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --disable-pip-version-check --editable ".[dev]"
	touch $@
