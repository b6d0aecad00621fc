PYTHON ?= python3
PYTEST_FLAGS ?=
MARKERS ?= not slow
BIN := $(CURDIR)/.venv/bin
READY := .venv/.installed
# For the other Pythons that tests need.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gradelab

export PATH := $(BIN):$(PATH)
# Without bytecode caches every process that the tests start takes twice as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-all test-colab test-readme test-windows hosts coverage lint verify benchmark

install: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/gradelab demo

test: $(READY)
	$(BIN)/pytest -n 3 --dist loadfile -m '$(MARKERS)' $(PYTEST_FLAGS)

test-all: $(READY)
	$(MAKE) test MARKERS=

test-colab: $(READY)
	tests/bundles/install-colab $(CACHE)/colab
	COLAB_PYTHON=$(CACHE)/colab/bin/python $(BIN)/pytest -n 2 $(PYTEST_FLAGS) \
		tests/gradelab/student/test_one_file.py tests/bundles/test_lessons_in_colab.py

test-readme: $(READY)
	$(BIN)/pytest $(PYTEST_FLAGS) tests/bundles/test_readme.py

test-windows: $(READY)
	tests/windows/install $(CACHE)/windows
	WINDOWS_HOME=$(CACHE)/windows $(BIN)/pytest $(PYTEST_FLAGS) tests/windows

hosts: $(READY)
	$(BIN)/pytest -n 2 tests/hosts

coverage: $(READY)
	$(MAKE) test MARKERS= PYTEST_FLAGS='--cov --cov-report=term:skip-covered'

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
