PYTHON ?= python3
# `make lab TORCH=` leaves PyTorch out; only its lessons need it.
TORCH ?= torch==2.13.0
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --dist loadscope
CXX_FILES = $(shell git ls-files '*.h' '*.cpp' ':!lessons' ':!notebooks')

.PHONY: setup lab test lint outputs benchmarks no-scratch

setup: .venv/installed
	$(BIN)/ascendc-hub doctor

# The stamp holds the TORCH that it was made with, so that asking for another installs again.
ifneq ($(filter-out $(shell cat .venv/installed 2>/dev/null),$(TORCH)),)
.PHONY: .venv/installed
endif

.venv/installed: pyproject.toml hub_kernel_ext/views/templates/views.css $(shell find labextension -type f)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(TORCH) --editable '.[dev]'
	echo $(TORCH) > $@

lab: setup
	$(BIN)/ascendc-hub lab $(LAB_OPTIONS)

# The lessons write this folder, and their stored outputs are those of a learner who does not have it yet.
no-scratch:
	rm -rf notebooks/scratch

test: setup no-scratch
	$(PYTEST) --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg notebooks tests

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	find ascendc_sim/src -name '*.cpp' | xargs -P 2 -n 8 $(CXX) -std=c++17 -fsyntax-only -Wall -Wextra -Werror \
		-Iascendc_sim/src -Iascendc_sim/include

outputs: setup no-scratch
	$(BIN)/ascendc-hub explain --markdown > docs/findings.md
	$(BIN)/python -m ascendc_sim.api_table
	$(BIN)/ascendc-hub refresh notebooks/*.ipynb

benchmarks: setup
	$(BIN)/python -m benchmarks
