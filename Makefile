# `make run` and `make test` need only Python 3.11+ and make.

PYTHON ?= python3
CORES ?= all
CONFIG ?=
BIN := .venv/bin

.PHONY: run setup originals test test-slurm lint

run: setup
	$(BIN)/annobench run --cores $(CORES) $(if $(CONFIG),--configfile "$(CONFIG)")

# INSTALL_R=no leaves the system's packages alone.
setup: .venv/installed $(if $(shell command -v sbatch),.venv/slurm)
	@INSTALL_R="$(INSTALL_R)" sh envs/setup-r.sh $(BIN)/python

# The R tools that Huang et al. ran, from CRAN and Bioconductor, or from the mirrors in R_REPOSITORIES.
originals: setup
	$(BIN)/python -m annobench.methods.rbridge.originals envs/r-packages.tsv $(R_REPOSITORIES)

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Starts a one-node Slurm, runs the smoke workflow on it, and stops it. Needs root.
test-slurm: setup .venv/slurm
	sh tests/slurm/one-node.sh $(BIN)/pytest tests/slurm

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow

.venv/slurm: envs/slurm.txt .venv/installed
	$(BIN)/python -m pip install --quiet --no-deps --requirement envs/slurm.txt
	@touch $@

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "annobench needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@
