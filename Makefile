PYTHON ?= python3
PYTEST_FLAGS ?=
BIN := $(CURDIR)/.venv/bin
READY := .venv/.installed

export PATH := $(BIN):$(PATH)
# Without bytecode caches every process that the tests start takes twice as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test coverage lint verify benchmark

install: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/gradelab demo

test: $(READY)
	$(BIN)/pytest -n 3 --dist loadfile $(PYTEST_FLAGS)

coverage: $(READY)
	$(MAKE) test PYTEST_FLAGS='--cov --cov-report=term:skip-covered'

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

verify: $(READY)
	$(BIN)/gradelab build --check
	$(BIN)/gradelab verify

benchmark: $(READY)
	$(BIN)/python -m benchmarks
