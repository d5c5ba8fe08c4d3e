"""What the build makes for the site from other sources: notebook copies, the wheel, tables."""

import shutil
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook
from rich import box
from rich.console import Console
from rich.table import Table

from tools import ROOT
from tools.address import Address
from tools.environment import SUPPORTED
from tools.notebooks import reader_copy
from tools.sphinx_ext import body
from tools.sphinx_ext.wheel import current_wheel


@pytest.mark.parametrize(
    ("repository", "published"),
    [("Ann/book", "https://ann.github.io/book"), ("Ann/Ann.github.io", "https://ann.github.io")],
)
def test_a_published_notebook_links_to_the_sites_script_and_pages(tmp_path, repository, published):
    text = new_markdown_cell("[a](train_mnist.py) [b](helpers.md#repeat)")
    nbformat.write(new_notebook(cells=[text]), tmp_path / "page.ipynb")
    assert reader_copy(tmp_path / "page.ipynb", "", Address(repository)).cells[0].source == (
        f"[a]({published}/book/train_mnist.py) [b]({published}/book/helpers.html#repeat)"
    )


def test_with_no_address_a_notebook_keeps_no_link_to_the_site(tmp_path):
    kept = "[c](03_cnn.ipynb#pooling) [d](https://example.com/a.md)"
    text = new_markdown_cell(f"x[0], [a](train_mnist.py) [`b`\nb](helpers.md#repeat) {kept}")
    nbformat.write(new_notebook(cells=[text]), tmp_path / "page.ipynb")
    assert reader_copy(tmp_path / "page.ipynb", "").cells[0].source == f"x[0], a `b`\nb {kept}"


@pytest.mark.slow
def test_the_wheel_is_built_again_only_after_a_change(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    python_only = shutil.ignore_patterns("mnist", "__pycache__")
    shutil.copytree(ROOT / "helpers", tmp_path / "helpers", ignore=python_only)
    current_wheel(tmp_path).write_text("kept")
    (tmp_path / "helpers" / "__pycache__").mkdir()
    assert current_wheel(tmp_path).read_text() == "kept"
    (tmp_path / "helpers" / "data.py").write_text("CHANGED = 1")
    with zipfile.ZipFile(current_wheel(tmp_path)) as wheel:
        assert wheel.read("helpers/data.py") == b"CHANGED = 1"


def test_running_the_book_names_the_supported_pythons():
    assert SUPPORTED in (ROOT / "book" / "running.md").read_text(encoding="utf-8")


def test_a_table_drawn_with_characters_becomes_a_real_one():
    rows = [["Layer (type)", "Param #"], ["normalise (BatchNormalization)", "<1>"], ["dense", "0"]]
    table = Table(*rows[0], box=box.HEAVY_HEAD, show_lines=True, width=36)  # so that a cell wraps
    for row in rows[1:]:
        table.add_row(*row)
    console = Console(record=True, legacy_windows=False)
    console.print(table)
    pre = console.export_html(code_format='<pre style="white-space:pre">{code}</pre>')
    page = BeautifulSoup(f'<div class="text_html">{pre}</div>', "html.parser")
    body.rebuild_rich_outputs(page)
    assert [[cell.text for cell in row] for row in page.select("tr")] == rows
