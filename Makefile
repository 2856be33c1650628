PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: report test lint pins pictures

report: $(READY)
	$(BIN)/snakemake --cores 8 report

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# pip installs torch, so that the build it is configured to find (CPU or CUDA) is the one used.
$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv torch
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--constraint requirements.txt --editable ".[dev,cluster]"
	$(BIN)/python -m compileall -q src
	touch $@

# Record the versions that are installed now.
pins:
	$(BIN)/uv pip freeze --quiet --python $(BIN)/python --exclude-editable \
		| sed 's/+cpu$$//' > requirements.txt

# The workflow's picture. Needs Graphviz.
pictures: $(READY)
	$(BIN)/snakemake report --rulegraph --config "audits={blind: {suspect: reseeded, reference: base}}" \
		| dot -Tpng -Gdpi=70 > docs/rules.png
