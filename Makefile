PYTHON ?= python3
# `make lab TORCH=` leaves PyTorch out; only its lessons need it.
TORCH ?= torch==2.13.0
# `make lab HUB_LANG=zh` gives the Chinese edition, and the workspace then keeps it.
ifdef HUB_LANG
export ASCENDC_HUB_LANG = $(HUB_LANG)
endif
MESSAGES ?= build/messages.pot
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --dist loadscope --durations 15
CXX_FILES = $(shell git ls-files '*.h' '*.cpp' ':!lessons' ':!notebooks' ':!tests/released')
QUICK_TESTS := words manual/test_entries.py workbench notebook runtime runs views timing instructions cube checker/test_cases.py \
	front_end/test_spellings.py simulator/test_cpp_globals.py simulator/test_cpp_layers.py simulator/test_cpp_words.py
SANITIZED_TESTS := instructions cube library checker timing operators runtime views workbench catalogue simt reg vec \
	simulator/test_sanitizers.py
AARCH64_TESTS := instructions cube library checker timing simt reg vec operators/test_projects.py simulator/test_coupled_chips.py

.PHONY: setup wheels lab test test-all test-aarch64 sanitize quick lint outputs benchmarks messages translations \
	compile-commands no-scratch

# With warnings as errors. A learner's build, as in `make lab`, must not stop at a newer compiler's warning.
test test-all quick outputs benchmarks: export ASCENDC_SIM_BUILD = strict
outputs: export ASCENDC_HUB_LANG = en
sanitize: export ASCENDC_SIM_BUILD = sanitized
# The tests build more than a learner's cache keeps, and would build much of it twice.
test test-all sanitize: export ASCENDC_HUB_CACHE_BYTES = 8e9
test test-all sanitize: export ASCENDC_HUB_CACHE_ENTRIES = 20000

setup: .venv/installed
	$(BIN)/ascendc-hub doctor

# The stamp holds the TORCH that it was made with, so that asking for another installs again.
ifneq ($(filter-out $(shell cat .venv/installed 2>/dev/null),$(TORCH)),)
.PHONY: .venv/installed
endif

.venv/installed: pyproject.toml hub_kernel_ext/views/templates/views.css $(shell find labextension/built -type f)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(TORCH) --editable '.[dev]'
	echo $(TORCH) > $@

# For a machine without a network. An editable install is built with hatchling and editables.
wheels:
	$(PYTHON) -m pip download --quiet --dest wheels $(TORCH) '.[dev]' editables

lab: setup
	$(BIN)/ascendc-hub lab $(addprefix --lang ,$(HUB_LANG)) $(LAB_OPTIONS)

# The lessons write this folder, and their stored outputs are those of a learner who does not have it yet.
no-scratch:
	rm -rf notebooks/scratch notebooks/*/scratch

test: CHOSEN = -m "not exhaustive"
test test-all: setup no-scratch
	$(PYTEST) $(CHOSEN) --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg notebooks tests

# A contributor's loop: the linters, and the tests from a cell to its picture.
quick: lint setup
	$(PYTEST) $(addprefix tests/,$(QUICK_TESTS))

# The tests that exercise the simulator's library, with it under ASan and UBSan. After `make test`, cells are cached.
# Calibration repeats, at full size, instructions that the others try.
sanitize: setup
	$(PYTEST) --ignore-glob '*/test_calibration*.py' $(addprefix tests/,$(SANITIZED_TESTS))

# The simulator's tests, cross-compiled and under qemu-user. On Debian: apt install qemu-user g++-aarch64-linux-gnu
test-aarch64: .venv/installed build/aarch64/usr/bin/python3
	AARCH64_ROOT="$(CURDIR)/build/aarch64" CXX="$(CURDIR)/tests/aarch64/g++" PYTHONPATH="$(CURDIR)/tests/aarch64" \
		$(PYTEST) $(addprefix tests/,$(AARCH64_TESTS))

build/aarch64/usr/bin/python3:
	tests/aarch64/prepare.sh build/aarch64

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)

outputs: setup no-scratch
	$(BIN)/ascendc-hub explain --markdown > docs/findings.md
	$(BIN)/python -m ascendc_sim.api_table
	$(BIN)/python -m hub_kernel_ext.backends.manual.book docs/api
	$(BIN)/python -m figures
	$(BIN)/ascendc-hub refresh notebooks/*.ipynb $(patsubst notebooks/%,notebooks/zh/%,$(wildcard notebooks/*.ipynb))

benchmarks: setup
	$(BIN)/python -m benchmarks

messages: .venv/installed
	mkdir -p $(dir $(MESSAGES))
	$(BIN)/pybabel --quiet extract --mapping-file pyproject.toml --project ascendc-hub --no-default-keywords \
		-k tr -k trn:1,2 -k trc:1c,2 -k tr_later --output-file $(MESSAGES) hub_kernel_ext ascendc_sim/manual

translations: .venv/installed
	$(BIN)/python -m translations

compile-commands: .venv/installed
	$(BIN)/python -m ascendc_sim.build build
