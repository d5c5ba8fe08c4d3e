# The Python that creates .venv, and the one that imitates Colab's.
PYTHON ?= python3
COLAB_PYTHON ?= python3.13
PORT ?= 8000
BIN := .venv/bin

.PHONY: book test check lint notebooks site pytest reseed bench lab serve wheel colab colab-wheel clean environment
.NOTPARALLEL:

book: environment
	$(BIN)/jupyter-book build .

test: export REQUIRE_SITE = 1
test: lint notebooks site pytest

check: lint
	$(BIN)/python -m pytest -n auto -m "not slow"

lint: export DENO_NO_UPDATE_CHECK = 1
lint: environment
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check

# Runs the notebooks under nbmake, as `book` and `site` do: those with no current outputs.
notebooks: environment
	$(BIN)/python -m tools.execute $(NOTEBOOKS)

site: environment
	$(BIN)/jupyter-book build . --warningiserror --keep-going

pytest: environment
	$(BIN)/python -m pytest -n auto

reseed: environment
	$(BIN)/python -m tools.reseed $(NOTEBOOKS)

bench: environment
	$(BIN)/python -m benchmarks $(ROWS)
	$(if $(ROWS),,$(BIN)/python -m benchmarks.playground)

lab: environment
	$(BIN)/python -m jupyterlab book

serve: environment _build/html/.finished
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

_build/html/.finished:
	$(MAKE) book

wheel: environment
	$(BIN)/python -m build

colab: environment
	$(BIN)/python -m tools.colab --python "$(COLAB_PYTHON)" $(NOTEBOOKS)

colab-wheel: environment
	$(BIN)/python -m tools.colab --python "$(COLAB_PYTHON)" --wheel $(NOTEBOOKS)

clean:
	rm -rf _build build dist

environment:
	@"$(PYTHON)" -m tools.environment
