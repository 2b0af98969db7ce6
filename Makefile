# Every target sets up what it needs in .venv, so a fresh clone needs only Python and a C compiler.

PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
PIP := $(VENV)/bin/python -m pip --quiet --disable-pip-version-check

C_FILES := $(shell find $(wildcard csrc examples tests benchmarks) -name '*.[ch]')
C_BUILD := $(filter csrc/%,$(C_FILES)) csrc/CMakeLists.txt $(wildcard csrc/cmake/*) setup.py

.PHONY: demo build test bench lint lint-python lint-c format clean

demo: build
	$(VENV)/bin/animkit run

build: $(VENV)/.built

# glibc overwrites freed memory, so that a CFFI object which was dropped too early shows.
test: $(VENV)/.extra-test
	MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 $(VENV)/bin/python -m pytest $(ARGS)

bench: build
	$(VENV)/bin/cmake -S benchmarks -B build/bench >/dev/null
	$(VENV)/bin/cmake --build build/bench >/dev/null
	$(VENV)/bin/python benchmarks/run.py $(ARGS)

lint: lint-python lint-c

lint-python: $(VENV)/.extra-lint $(VENV)/.extra-test
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

lint-c: $(VENV)/.extra-lint
	@$(VENV)/bin/clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/cmake -S csrc -B build/lint -DANIMKIT_WERROR=ON -DANIMKIT_BENCHMARKS=ON \
	  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
	$(VENV)/bin/cmake --build build/lint --parallel 4 >/dev/null
	@echo $(filter %.c,$(C_FILES)) | xargs -n 4 -P 4 $(VENV)/bin/clang-tidy --quiet -p build/lint --extra-arg=-I$(CURDIR)/csrc/include

format: $(VENV)/.extra-lint
	$(VENV)/bin/ruff check --quiet --fix-only .
	$(VENV)/bin/ruff format --quiet .
	@$(VENV)/bin/clang-format -i $(C_FILES)

clean:
	rm -rf $(VENV) build animkit.egg-info animkit/*.so animkit/*.so.* animkit/*.dylib

$(VENV)/.tools:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install 'setuptools>=70.1' 'cffi>=1.16' 'cmake>=3.21'
	touch $@

$(VENV)/.built: $(VENV)/.tools pyproject.toml $(C_BUILD)
	$(PIP) install --no-build-isolation --editable .
	touch $@

$(VENV)/.extra-%: pyproject.toml | $(VENV)/.built
	$(PIP) install --no-build-isolation --editable '.[$*]'
	touch $@
