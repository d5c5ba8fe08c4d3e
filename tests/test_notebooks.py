"""What every committed notebook must be like."""

import re

import pytest

from tools.cells import read_cells
from tools.notebooks import select

NOTEBOOKS = [path.stem for path in select()]
pytestmark = pytest.mark.maintainer


@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_it_has_no_outputs_and_ends_with_folded_claims(notebook):
    cells = read_cells(notebook)
    assert not any(cell.get("outputs") for cell in cells), "clear the outputs before committing"
    assert {"claims", "hide-cell"} <= set(cells[-1].metadata["tags"])
    assert not any(re.search(r"^\s*assert ", cell.source, re.M) for cell in cells[:-1])


@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_nothing_in_it_breaks_on_colab(notebook):
    for cell in read_cells(notebook):
        assert not re.search(r"^(```|:::)\{|\{[a-z:]+\}`|^\(.*\)=$", cell.source, re.M), "MyST"
        assert "compat.v1" not in cell.source
