# Every target sets up .venv by itself.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: setup run test lint lint-cpp gate mutate bench schema api-list

run: .venv/.run
	$(BIN)/harness run cases/

setup: .venv/.dev

test: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

CPP := backends/ascendc/cpp
CPP_FLAGS := -std=c++17 -Wall -Wextra -Werror -fopenmp-simd $(addprefix -I,$(wildcard $(CPP)/*/src $(CPP)/*/include))

# Each source is built by g++ and by clang-tidy's clang, with warnings as errors.
lint-cpp: $(addprefix build/lint/,$(shell find $(CPP) harness/comparison harness/tensors -name '*.cpp'))
	git ls-files '*.cpp' '*.h' | xargs clang-format --dry-run --Werror

build/lint/%.cpp: %.cpp .clang-tidy $(shell find $(CPP) -name '*.h')
	@g++ -fsyntax-only $(CPP_FLAGS) $<
	@clang-tidy --quiet $< -- $(CPP_FLAGS) -fno-caret-diagnostics
	@mkdir -p $(@D) && touch $@

gate: .venv/.run
	$(BIN)/harness run cases/ --config configs/ci.yaml --backend emu --quiet
	$(BIN)/harness audit cases/ --min-score 100 --edges

# Lists the one-line changes to verdict code that no table test notices. ONLY='*.merge.*' narrows it.
mutate: .venv/.dev
	rm -rf build/mutants
	nice $(BIN)/mutmut run --max-children 1 $(if $(ONLY),'$(ONLY)')
	$(BIN)/mutmut results

bench: .venv/.dev
	for benchmark in benchmarks/bench_*.py; do $(BIN)/python $$benchmark || exit; done

schema: .venv/.run
	$(BIN)/python -m harness.cases.schema

api-list: .venv/.run
	$(BIN)/python -m harness.backends.ascendc.api_list docs/ascendc.md

.venv/.run: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	$(BIN)/python -m compileall -q harness backends
	touch $@

.venv/.dev: .venv/.run
	$(PIP) -e '.[dev,ray,pypto]'
	touch $@
