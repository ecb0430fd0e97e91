PYTHON ?= python3
BIN := .venv/bin
# The tests start thousands of Pythons, and each would compile the kit again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test sweeps torch lint audit bench

demo: .venv/kit
	$(BIN)/leafgrade demo

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder -ra

sweeps: .venv/dev
	$(BIN)/pytest grader/tests/sandbox/test_same_on_wasm.py grader/tests/sample_test/test_parity.py --whole-sweeps

torch: .venv/dev .venv/torch
	$(BIN)/pytest -n 2 grader/tests/labs/against_torch

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

audit: .venv/kit
	for lab in reference/*.py; do $(BIN)/leafgrade audit --lab $$(basename $$lab .py) || exit; done

bench: .venv/bench
	$(BIN)/python grader/benchmarks/speed.py
	$(BIN)/python grader/benchmarks/review_app.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/kit: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/bench .venv/torch: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
