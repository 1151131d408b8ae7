PYTHON ?= python3
CORES ?= 8
BIN := .venv/bin

.PHONY: all setup test lint docs pins

all: setup
	$(BIN)/snakemake --cores $(CORES)

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"harmspectrum needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing the pinned packages into .venv (a minute or two, once)"
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# The tests start hundreds of jobs, and without bytecode each would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# The references, and the rule graph, which needs Graphviz.
docs: setup
	$(BIN)/python docs/generate.py
	$(BIN)/snakemake --rulegraph \
		| gvpr -c 'N[label == "@(all|report|draw_*)"] { delete($$G, $$) }' \
		| dot -Tpng -Gdpi=80 -o docs/rules.png

# Run it after changing the dependencies in pyproject.toml.
pins: setup
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --no-header --quiet --output-file requirements.txt
