"""What the build makes for the site from other sources: the script, the wheel, the reference."""

import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from rich import box
from rich.console import Console
from rich.table import Table

import helpers
from tools import ROOT, script
from tools.address import Address
from tools.environment import SUPPORTED
from tools.notebooks import reader_copy
from tools.sphinx_ext import body, reference
from tools.sphinx_ext.wheel import current_wheel


def test_the_script_is_its_opening_and_the_tagged_cells_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(script, "ROOT", tmp_path)
    path, tag = tmp_path / f"{script.PAGE}.ipynb", {"tags": ["script"]}
    path.parent.mkdir()
    cells = [new_code_cell(code, metadata=tag) for code in ("a = 1\n", "b = 2")]
    others = [new_code_cell("c = 3"), new_markdown_cell("Text", metadata=tag)]
    nbformat.write(new_notebook(cells=[cells[0], *others, cells[1]]), path)
    assert script.script_text().split("\n\n")[1:] == [
        "import keras",
        "(images, labels), (test_images, test_labels) = keras.datasets.mnist.load_data()",
        "a = 1",
        "b = 2\n",
    ]
    nbformat.write(new_notebook(cells=others), path)
    with pytest.raises(LookupError, match="no code cell tagged script"):
        script.script_text()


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


def test_the_reference_has_every_name_and_does_not_import_tensorflow():
    code = "import sys; from tools.sphinx_ext.reference import reference"
    code += "; print(ascii(reference({'Data': 'data'}))); assert 'tensorflow' not in sys.modules"
    text = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert [name for name in helpers.__all__ if f"### `{name}`" not in text] == []
    assert text.index("Split.first(count)") < text.index("## Other names")
    assert "helpers.repeat(train, seeds=(0, 1, 2)" in text


def test_a_docstring_stays_plain_text_but_for_its_code():
    text = "N*28*28, <b>, $1 or $2, __init__, [a](b) and `x[*y]`"
    html = BeautifulSoup(MarkdownIt().render(reference.markdown(text)), "html.parser")
    assert [tag.name for tag in html.find_all()] == ["p", "code"]
    assert html.p.text == text.replace("`", "")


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
