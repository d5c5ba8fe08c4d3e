"""What every committed notebook must be like. docs/writing-a-chapter.md gives the reasons."""

import ast
import re
from statistics import median

import pytest

from tools.notebooks import code_cells, read, select, tagged

NOTEBOOKS = {path.stem: read(path) for path in select()}
CHAPTERS = ["01_init_adam_decay", "02_dropout", "03_cnn"]
PLAIN_KERAS = sorted(NOTEBOOKS.keys() - {"playground", "going_further"})
each_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
pytestmark = pytest.mark.maintainer


def is_folded(cell):
    return tagged(cell, "hide-input") or tagged(cell, "hide-cell")


@each_notebook
def test_it_has_no_outputs_and_keeps_its_assertions_in_a_last_folded_cell(name):
    cells = NOTEBOOKS[name].cells
    assert not any(cell.get("outputs") for cell in cells), "clear the outputs before committing"
    if name != "playground":  # whose claims are tested in a browser
        assert tagged(cells[-1], "claims") and tagged(cells[-1], "hide-cell")
    assert not any(re.search(r"^\s*assert ", cell.source, re.M) for cell in cells[:-1])


@each_notebook
def test_nothing_in_it_breaks_on_colab(name):
    for cell in NOTEBOOKS[name].cells:
        assert not re.search(r"^(```|:::)\{|\{[a-z:]+\}`|^\(.*\)=$", cell.source, re.M), "MyST"
        assert "compat.v1" not in cell.source


@each_notebook
def test_cells_fold_alike_on_the_site_in_jupyterlab_and_on_colab(name):
    for cell in code_cells(NOTEBOOKS[name]):
        in_lab = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        on_colab = cell.metadata.get("cellView") == "form" and cell.source.startswith("# @title ")
        assert is_folded(cell) == in_lab == on_colab, cell.source


@each_notebook
def test_visible_cells_are_short(name):
    cells = code_cells(NOTEBOOKS[name])
    lengths = [len(cell.source.splitlines()) for cell in cells if not is_folded(cell)] or [0]
    assert median(lengths) <= 8 and max(lengths) <= 25, lengths


@pytest.mark.parametrize("name", PLAIN_KERAS)
def test_training_cells_can_be_pasted_into_another_project(name):
    training = [cell.source for cell in code_cells(NOTEBOOKS[name]) if ".fit(" in cell.source]
    assert training
    for source in training:
        used = set(re.findall(r"helpers\.(\w+)", source)) - {"plot_curves"}
        assert not used or source.startswith("def run_long"), source
        assert ".build(" not in source


@pytest.mark.parametrize("function", ["train", "train_in_steps", "warm_cosine", "mean_mistakes"])
def test_a_function_that_notebooks_repeat_has_one_form(function):
    forms = [
        ast.unparse(node)
        for notebook in NOTEBOOKS.values()
        for cell in code_cells(notebook)
        for node in ast.parse(cell.source).body
        if getattr(node, "name", None) == function
    ]
    assert len(forms) >= 2 and len(set(forms)) == 1


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_little_machinery(name):
    cells = [cell for cell in code_cells(NOTEBOOKS[name]) if not tagged(cell, "post")]
    code = "\n".join(cell.source for cell in cells if not is_folded(cell))
    assert len(re.findall(r"^def (?:run|train)", code, re.M)) <= 4
    assert "lambda" not in code
