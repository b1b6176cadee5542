# Short names for the CMake presets. `make` alone builds the optimised program, build/bin/cairn.
.PHONY: all demo test sanitize lint format bench clean

SOURCES = $(shell find src tests bench -name '*.cpp' -o -name '*.hpp')
WERROR ?= OFF

all:
	@scripts/install-dependencies build
	@test -f build/build.ninja || cmake --preset release
	@cmake --build build --target cairn

demo: all
	@scripts/demo

test:
	@scripts/install-dependencies build test
	cmake --preset release -DCAIRN_TESTS=ON -DCAIRN_WERROR=$(WERROR)
	cmake --build build
	ctest --test-dir build --output-on-failure --no-tests=error -j $(shell nproc)

sanitize:
	@scripts/install-dependencies build test lint
	cmake --preset sanitize
	cmake --build build-sanitize --target cairn cairn_tests
	ctest --test-dir build-sanitize --output-on-failure --no-tests=error -j $(shell nproc)

lint:
	@scripts/install-dependencies build test lint
	cmake --preset sanitize
	@clang-format-19 --dry-run --Werror $(SOURCES)
	shellcheck .ci/run scripts/*
	@printf '%s\n' $(filter %.cpp,$(SOURCES)) | xargs -P $(shell nproc) -n 4 clang-tidy-19 --quiet -p build-sanitize

format:
	@clang-format-19 -i $(SOURCES)

bench:
	@scripts/install-dependencies build test
	cmake --preset release -DCAIRN_TESTS=ON
	cmake --build build --target cairn cairn_bench
	build/bin/cairn_bench

clean:
	rm -rf build build-sanitize
