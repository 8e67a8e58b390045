PYTHON ?= python3
BIN := .venv/bin
LIGHT := .venv/.light
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest -q --numprocesses 2 --dist loadfile --no-loadscope-reorder
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

.PHONY: demo test test-slow test-all lint docs chromium

demo: $(LIGHT)
	@test -f demo/questions.json || $(BIN)/readreel dataset synth demo --clips 1 --seed 1
	$(BIN)/readreel ask demo/videos/drive_000.mp4 "What is the speed limit?" --evidence demo/evidence

test: $(INSTALLED)
	$(PYTEST) -m "not slow"

test-slow: $(INSTALLED) chromium
	$(PYTEST) -m slow

test-all: $(INSTALLED) chromium
	$(PYTEST)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(INSTALLED)
	$(BIN)/python docs/write_commands.py

# The browser tests drive Debian's Chromium.
chromium:
	command -v chromium || { $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -qqy --no-install-recommends chromium fonts-dejavu-core; }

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
