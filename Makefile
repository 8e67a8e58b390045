PYTHON ?= python3
BIN := .venv/bin
LIGHT := .venv/.light
MEDIAMTX := .venv/tools/bin/mediamtx
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest -q --numprocesses 2 --dist loadfile --no-loadscope-reorder
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

.PHONY: demo test test-slow test-all lint docs browsers

demo: $(LIGHT)
	@test -f demo/questions.json || $(BIN)/readreel dataset synth demo --clips 1 --seed 1
	$(BIN)/readreel ask demo/videos/drive_000.mp4 "What is the speed limit?" --evidence demo/evidence

test: $(INSTALLED)
	$(PYTEST) -m "not slow"

test-slow: $(INSTALLED) browsers $(MEDIAMTX)
	$(PYTEST) -m slow

test-all: $(INSTALLED) browsers $(MEDIAMTX)
	$(PYTEST)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(INSTALLED)
	$(BIN)/python docs/write_commands.py

# The browser tests drive Debian's Chromium and Firefox.
browsers:
	command -v chromium && command -v firefox-esr || { $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -qqy --no-install-recommends chromium firefox-esr fonts-dejavu-core; }

# The tests of live video stream through conda-forge's mediamtx.
$(MEDIAMTX): | $(BIN)/pip
	micromamba create --yes --quiet --prefix $(CURDIR)/.venv/tools --channel conda-forge mediamtx

$(BIN)/pip:
	@$(PYTHON) -m venv .venv

$(LIGHT): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing readreel into .venv"
	@$(PIP_INSTALL) .
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing readreel with every extra into .venv (several gigabytes with PyTorch's CUDA)"
	@$(PIP_INSTALL) ".[dev]"
	@touch $@ $(LIGHT)
