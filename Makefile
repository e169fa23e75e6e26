PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test test-kafka lint bench

demo: .venv/installed
	$(BIN)/talktree demo

test: .venv/installed-test
	$(BIN)/python -m pytest -m "not kafka"

test-kafka: .venv/installed-test
	$(BIN)/python -m pytest -m kafka

lint: .venv/installed-lint node_modules
	@# Without these links mypy and import-linter would pass while skipping four packages.
	@for part in models recorder stream web; do test talktree/$$part/__init__.py -ef $$part/__init__.py \
		|| { echo "talktree/$$part must link to ../$$part"; exit 1; }; done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check

bench: .venv/installed-test
	$(BIN)/python -m benchmarks.live $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "talktree needs Python 3.14")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[$*]"
	touch $@ .venv/installed

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
