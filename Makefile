# Short names for the CMake presets. `make` alone builds the optimised program, build/bin/cairn.
.PHONY: all install package demo test test-package sanitize-build sanitize threads fuzz lint format bench compare-cvc5 clean

SOURCES = $(shell find cmake include src tests bench fuzz -name '*.cpp' -o -name '*.hpp' -o -name 'cairn.h') \
          $(wildcard src/cc/models/*.[ch]) src/report/programs/harness_runtime.c
WERROR ?= OFF
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# From version 22 on, clang-tidy passes over the headers of libraries. TIDY=19 also works, and is slower.
TIDY ?= 22
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)
# Without this, ccache keeps nothing that uses a precompiled header.
export CCACHE_SLOPPINESS ?= pch_defines,time_macros,include_file_ctime,include_file_mtime

# A new build/ goes file by file, so that an edit rebuilds little, unless it is made only to be used. After that it stays
# as it is, so that a `cmake -B build -D...` lasts, until UNITY=ON or UNITY=OFF changes it.
PRESET = develop
install demo: PRESET = release
package bench: UNITY = ON
CONFIGURE = $(if $(UNITY),cmake --preset $(if $(filter ON,$(UNITY)),release,develop),\
                 test -f build/build.ninja || cmake --preset $(PRESET))

all:
	@scripts/install-dependencies build
	@$(CONFIGURE)
	@cmake --build build --target cairn cairn_library

install: all
	cmake --install build --prefix "$(PREFIX)" --strip

package: all
	@scripts/install-dependencies package
	@rm -rf build/package
	cpack --config build/CPackConfig.cmake -B build/package

demo: all
	@scripts/demo

test:
	@scripts/install-dependencies build test
	@$(CONFIGURE)
	cmake -B build -DCAIRN_TESTS=ON -DCAIRN_WERROR=$(WERROR)
	cmake --build build
	ctest --test-dir build --output-on-failure --no-tests=error -j $(JOBS)

test-package: package
	@scripts/install-dependencies test
	tests/install/run build/package/*.deb

sanitize-build:
	@scripts/install-dependencies build test lint
	cmake --preset sanitize
	cmake --build build-sanitize --target cairn cairn_tests cairn_api_tests

# The tests that are left out take minutes here, or repeat others with a C program that is compiled in another way.
sanitize: sanitize-build
	CAIRN_SEED_FACTOR=$${CAIRN_SEED_FACTOR:-0.25} ctest --test-dir build-sanitize --output-on-failure --no-tests=error \
	  --exclude-regex '(^|/)Large|Exercise.PrintsTheSameWith' -j $(JOBS)

threads:
	@scripts/install-dependencies build test lint
	cmake --preset threads
	cmake --build build-threads --target cairn_api_tests
	build-threads/bin/cairn_api_tests

# FUZZ="smtlib viper" chooses fuzzers, and FUZZ_SECONDS the time for each.
fuzz:
	@scripts/install-dependencies build test lint
	cmake --preset fuzz
	cmake --build build-fuzz --target fuzzers
	scripts/fuzz $(FUZZ)

lint:
	@scripts/install-dependencies build test lint clang-tidy-$(TIDY)
	@scripts/install-ruff
	cmake --preset lint
	@clang-format-19 --dry-run --Werror $(SOURCES)
	shellcheck .ci/run tests/install/run scripts/*
	cd integrations/benchexec && export PATH="$$PATH:$(CURDIR)/build-tools/bin" && \
	  set -- cairn.py ../../tests/mutants/check.py && ruff check --no-cache --config pyproject.toml "$$@" && \
	  ruff format --no-cache --config pyproject.toml --check "$$@" && mypy --cache-dir=/dev/null "$$@"
	tsc --noEmit --allowJs --checkJs --strict --target es2020 src/report/page/page.js
	clang-tidy-$(TIDY) --quiet src/cc/models/core.c src/cc/models/rest.c -- -std=gnu17 -ffreestanding -nostdinc
	run-clang-tidy-$(TIDY) -quiet -j $(JOBS) -p build-lint

format:
	@clang-format-19 -i $(SOURCES)

bench:
	@scripts/install-dependencies build test
	@$(CONFIGURE)
	cmake -B build -DCAIRN_TESTS=ON
	cmake --build build --target cairn cairn_bench
	build/bin/cairn_bench

# FORMULAS=1000 sets the number of random formulas.
compare-cvc5:
	@scripts/install-dependencies build test compare
	@$(CONFIGURE)
	cmake -B build -DCAIRN_TESTS=ON
	cmake --build build --target cairn compare_cvc5
	build/bin/compare_cvc5 $(FORMULAS)

clean:
	rm -rf build build-sanitize build-threads build-fuzz build-lint build-tools
