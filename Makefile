# Every target sets up what it needs in .venv, so a fresh clone needs only Python and a C compiler.

PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
PIP := $(VENV)/bin/python -m pip --quiet --disable-pip-version-check
BUILD_TOOLS := 'setuptools>=77' 'cffi>=1.16' 'cmake>=3.21'

C_FILES := $(shell find $(wildcard csrc examples tests benchmarks) -name '*.[ch]')
C_BUILD := $(filter csrc/%,$(C_FILES)) csrc/CMakeLists.txt $(wildcard csrc/cmake/*) setup.py \
  $(wildcard build_support/*.py)

.PHONY: demo build test sanitize races arm fuzz fuzz-akb coverage compare bench lint lint-python lint-web lint-c format clean
.PHONY: cross wasm windows-hashes
.PHONY: blender docs dist sdist wheel-native check-dist windows promise test-lowest

demo: build
	$(VENV)/bin/animkit run --html build/demo.html

build: $(VENV)/.built

# glibc overwrites freed memory, so that a CFFI object which was dropped too early shows.
test: $(VENV)/.extra-test
	MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 $(VENV)/bin/python -m pytest $(ARGS)

# The oldest release that pyproject.toml allows of each dependency, with the newest of theirs.
LOWEST := build/lowest
IN_LOWEST = PATH="$(CURDIR)/$(LOWEST)/bin:$$PATH" VIRTUAL_ENV="$(CURDIR)/$(LOWEST)"

test-lowest: $(LOWEST)/.dependencies
	rm -rf build/lib.* animkit.egg-info
	$(IN_LOWEST) uv pip install --quiet --no-build-isolation --no-deps --reinstall .
	$(IN_LOWEST) PYTHONSAFEPATH=1 pytest $(ARGS)

$(LOWEST)/.dependencies: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(IN_LOWEST) pip install --quiet --disable-pip-version-check uv
	$(IN_LOWEST) uv pip install --quiet --resolution lowest-direct --upgrade $(BUILD_TOOLS) \
	  --requirements pyproject.toml $(addprefix --extra ,bench coverage notebooks test)
	touch $@

# Builds the library and the driver in build/<target>, instrumented for that target.
define instrumented_build
$(VENV)/bin/cmake -S csrc -B build/$@ -DANIMKIT_CHECKS=$@ -DANIMKIT_DRIVER=ON \
  -DCMAKE_C_COMPILER=$(1) >/dev/null
$(VENV)/bin/cmake --build build/$@ --parallel 4 >/dev/null
endef

# A preloaded libanimkit takes the place of the package's own, which stays as it is.
INSTRUMENTED = $(CURDIR)/build/$@/libanimkit.so
SUITE = ANIMKIT_DRIVER=$(CURDIR)/build/$@/driver/driver $(VENV)/bin/python -m pytest --capture=sys

# Python does not free everything at exit, so leaks are checked on the driver alone. The sanitizer
# needs libstdc++ from the start, or matplotlib's exceptions crash it.
sanitize: $(VENV)/.extra-test
	$(call instrumented_build,gcc)
	build/$@/driver/driver random 1 500 >/dev/null
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
	  LD_PRELOAD="$$(gcc -print-file-name=libasan.so) libstdc++.so.6 $(INSTRUMENTED)" $(SUITE) $(ARGS)

# GCC's ThreadSanitizer cannot start under the address randomisation of recent kernels.
races: $(VENV)/.tools
	$(call instrumented_build,gcc)
	setarch --addr-no-randomize build/$@/crowd 4
	setarch --addr-no-randomize build/$@/crowd 4 host

# Writes the hashes of the crowd and of the driver's scripts, from the programs in the folder $(1).
# $(2) runs them, and $(3) ends their names.
hashes = { $(2) $(1)/crowd$(3) 2 && $(2) $(1)/crowd$(3) 3 host && \
  $(2) $(1)/driver/driver$(3) random 1 200; } >$(1)/hashes

define same_hashes
$(hashes)
diff --strip-trailing-cr build/native/hashes $(1)/hashes
@echo "Both print $$(head -n 1 build/native/hashes) for the crowd, and agree on the driver's scripts."
endef

DRIVER := $(filter-out %/fuzz.c,$(wildcard tests/c/driver/*.c))
WITH_PACKAGE = -O1 -Icsrc/include animkit/libanimkit.* -Wl,-rpath,"$(CURDIR)/animkit" -lm -pthread

.DELETE_ON_ERROR:
build/native/hashes: $(VENV)/.built $(filter tests/c/%,$(C_FILES))
	mkdir -p $(@D)/driver
	$(CC) tests/c/crowd.c $(WITH_PACKAGE) -o $(@D)/crowd
	$(CC) $(DRIVER) $(WITH_PACKAGE) -o $(@D)/driver/driver
	$(call hashes,$(@D))

# Builds the library and the driver in the folder $(1), with the CMake options $(2).
define cross_build
$(SAME_CGLM) $(VENV)/bin/cmake -S csrc -B $(1) -DANIMKIT_DRIVER=ON -DANIMKIT_WERROR=ON $(2) >/dev/null
$(VENV)/bin/cmake --build $(1) --parallel 4 >/dev/null
endef

arm: build/native/hashes
	@command -v aarch64-linux-gnu-gcc >/dev/null && command -v qemu-aarch64 >/dev/null || { \
	  echo "make $@ needs: apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"; exit 1; }
	$(call cross_build,build/arm,-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
	  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc)
	$(call same_hashes,build/arm,ANIMKIT_SIMD=neon qemu-aarch64 -L /usr/aarch64-linux-gnu)

cross: $(addprefix cross-,x86_64-windows-gnu aarch64-macos.11.0 x86_64-macos.11.0 wasm32-wasi)

cross-%: $(VENV)/.extra-cross
	$(call cross_build,build/$*,--toolchain cmake/zig.cmake -DZIG_TARGET=$*)

wasm: cross-wasm32-wasi build/native/hashes
	$(call same_hashes,build/wasm32-wasi,$(VENV)/bin/python tests/platforms/wasi.py)

# Wine looks for the DLL along WINEPATH. Its choice of instruction set must be this machine's.
windows-hashes: FOLDER := build/x86_64-windows-gnu
windows-hashes: RUN := WINEPREFIX="$(CURDIR)/build/wine" WINEPATH="$(CURDIR)/$(FOLDER)" \
  WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" wine
windows-hashes: cross-x86_64-windows-gnu build/native/hashes
	@command -v wine >/dev/null || { echo "make $@ needs: apt-get install wine wine64"; exit 1; }
	$(call same_hashes,$(FOLDER),$(RUN),.exe)
	$(RUN) $(FOLDER)/crowd.exe 1 2>&1 | grep "$$(build/native/crowd 1 2>&1 >/dev/null)"

define fuzz_build
@ls "$$(clang -print-runtime-dir)"/libclang_rt.fuzzer* >/dev/null || { \
  echo "make $@ needs Clang and libFuzzer: apt-get install clang libclang-rt-dev llvm"; exit 1; }
$(call instrumented_build,clang)
endef

FUZZ_SECONDS ?= 600
fuzz: $(VENV)/.tools
	$(fuzz_build)
	mkdir -p build/$@/corpus
	head -c 240200 /dev/urandom | split -b 1201 - build/$@/corpus/random-
	build/$@/driver/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=1201 -timeout=30 \
	  -artifact_prefix=build/$@/ -print_final_stats=1 $(ARGS) build/$@/corpus

fuzz-akb: build
	$(fuzz_build)
	$(VENV)/bin/python tests/formats/akb_samples.py build/$@/corpus
	build/$@/baked/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=30 \
	  -malloc_limit_mb=256 -artifact_prefix=build/$@/ -print_final_stats=1 $(ARGS) build/$@/corpus

coverage: $(VENV)/.extra-test $(VENV)/.extra-coverage
	$(call instrumented_build,gcc)
	find build/$@ -name '*.gcda' -delete
	LD_PRELOAD=$(INSTRUMENTED) $(SUITE) $(ARGS)
	$(VENV)/bin/gcovr build/$@ --filter csrc/ --merge-mode-functions=merge-use-line-min \
	  --txt build/$@/lines.txt --print-summary --fail-under-line 95

compare: $(VENV)/.extra-test
	PYTHONPATH=tests $(VENV)/bin/python -m model.long_run $(ARGS)

bench: $(VENV)/.extra-bench
	$(VENV)/bin/cmake -S benchmarks -B build/bench >/dev/null
	$(VENV)/bin/cmake --build build/bench >/dev/null
	$(VENV)/bin/python benchmarks/run.py $(ARGS)

# Exported clips, imported by Blender. The Knight comes from ANIMKIT_TEST_DATA.
blender: $(VENV)/.extra-test
	@command -v blender >/dev/null || { echo "make $@ needs: apt-get install blender python3-numpy"; exit 1; }
	$(VENV)/bin/python -m pytest -s tests/blender/check_import.py $(ARGS)

# Later builds take cglm from where the first found it, so that it is fetched once at most.
SAME_CGLM = CGLM_INCLUDE_DIR="$$(sed -n 's/^CGLM_INCLUDE_DIR:PATH=//p' build/editable/CMakeCache.txt | \
  grep . || echo "$$CGLM_INCLUDE_DIR")"

CROSS_WHEELS := $(addprefix wheel-,win_amd64 macosx_11_0_arm64 macosx_11_0_x86_64)

dist: $(CROSS_WHEELS) wheel-native
	@ls dist/*

# setuptools would add whatever an old egg-info lists.
sdist: $(VENV)/.extra-test
	rm -rf dist animkit.egg-info
	mkdir -p build
	$(SAME_CGLM) $(VENV)/bin/python -m build --sdist --no-isolation >build/dist.log || { \
	  cat build/dist.log; exit 1; }

# Each wheel is built from the sdist, and with the cglm in it.
FROM_SDIST = env -u CGLM_INCLUDE_DIR -u CGLM_LICENSE $(PIP) wheel --no-build-isolation --no-deps \
  --no-cache-dir --wheel-dir dist dist/*.tar.gz

wheel-native: sdist
	$(FROM_SDIST)

wheel-%: sdist $(VENV)/.extra-cross
	ANIMKIT_PLATFORM=$* CMAKE_ARGS="-DANIMKIT_WERROR=ON $(CMAKE_ARGS)" $(FROM_SDIST)

# Always optimised: otherwise zig links its own run-time checks into the DLL.
wheel-win_amd64: CMAKE_ARGS :=

check-dist: dist
	$(VENV)/bin/python -m pytest -n 2 --dist loadfile tests/release/check_*.py $(ARGS)

# The suite on the installed wheel, whose DLL the driver loads too.
WINE := build/windows-python

windows: $(WINE)/.ready wheel-win_amd64 windows-hashes
	$(WINE)/python -m pip install --quiet --no-index --no-deps --force-reinstall \
	  --no-warn-script-location dist/*-win_amd64.whl
	PYTHONSAFEPATH=1 WINEPATH="$(CURDIR)/$(WINE)/cpython/Lib/site-packages/animkit" \
	  ANIMKIT_DRIVER="$(CURDIR)/build/x86_64-windows-gnu/driver/driver.exe" \
	  $(WINE)/python -m pytest $(ARGS) </dev/null

$(WINE)/.ready: tests/wine/set_up.sh pyproject.toml | $(VENV)/.extra-cross
	tests/wine/set_up.sh $(WINE)
	touch $@

# A warning, such as a broken link, fails the build.
docs: $(VENV)/.extra-docs
	rm -rf build/site build/site-pages
	$(VENV)/bin/python docs/site/pages.py build/site-pages
	$(VENV)/bin/sphinx-build --quiet --fail-on-warning --conf-dir docs/site \
	  --doctree-dir build/site-pages/.doctrees build/site-pages build/site
	@echo "Open build/site/index.html"

promise: $(VENV)/.extra-test
	PYTHONPATH=tests $(VENV)/bin/python -m release.promise $(ARGS)

lint: lint-python lint-web lint-c

lint-python: $(VENV)/.extra-lint $(VENV)/.extra-test
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/lint-imports --no-cache --no-logo
	$(VENV)/bin/mypy

DENO := DENO_NO_UPDATE_CHECK=1 $(VENV)/bin/deno
WEB := animkit/inspector/web animkit/studio/web

lint-web: $(VENV)/.extra-lint
	$(DENO) lint --quiet --rules-include=eqeqeq,no-eval $(WEB)
	$(DENO) fmt --line-width=100 --check $(WEB)

# How many program states clang-tidy's analyzer explores in a function. This is Clang's default.
ANALYZER_NODES ?= 225000
TIDY_ARGS = -I$(CURDIR)/csrc/include -I$(CURDIR)/csrc \
  -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

# Unoptimised, for speed. CI gets the optimiser's warnings from the package's build.
lint-c: $(VENV)/.extra-lint
	@$(VENV)/bin/clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/cmake -S csrc -B build/lint -DANIMKIT_WERROR=ON -DANIMKIT_BENCHMARKS=ON \
	  -DANIMKIT_DRIVER=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_FLAGS_RELEASE=
	$(VENV)/bin/cmake --build build/lint --parallel 4 >/dev/null
	@echo $(filter %.c,$(C_FILES)) | xargs -n 4 -P 4 $(VENV)/bin/clang-tidy --quiet -p build/lint \
	  $(addprefix --extra-arg=,$(TIDY_ARGS))

format: $(VENV)/.extra-lint
	$(VENV)/bin/ruff check --quiet --fix-only .
	$(VENV)/bin/ruff format --quiet .
	$(DENO) fmt --line-width=100 --quiet $(WEB)
	@$(VENV)/bin/clang-format -i $(C_FILES)

clean:
	rm -rf $(VENV) build dist animkit.egg-info animkit/*.so animkit/*.so.* animkit/*.dylib \
	  animkit/*.dll animkit/*.pyd

$(VENV)/.tools:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install $(BUILD_TOOLS)
	touch $@

$(VENV)/.built: $(VENV)/.tools pyproject.toml $(C_BUILD)
	$(PIP) install --no-build-isolation --editable .
	touch $@

# pip finds animkit installed, and adds the extra without building it again.
.PRECIOUS: $(VENV)/.extra-%
$(VENV)/.extra-%: pyproject.toml | $(VENV)/.built
	$(PIP) install 'animkit[$*]'
	touch $@
