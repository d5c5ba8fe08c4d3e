"""The build, tried on a tiny stand-in book whose notebooks log each of their runs."""

import compileall
import os
import shutil
import subprocess
import sys

import filelock
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import FINISHED, ROOT

pytestmark = pytest.mark.slow

FIRST = "01_init_adam_decay"
TOC = f"format: jb-book\nroot: book/intro\nchapters:\n- file: book/{FIRST}\n- file: book/other\n"
INTRO = (
    "# Front\n\n```{ways-to-start}\n```\n\n```{clone-command}\n```\n\n"
    ":::{with-address}\nHas one\n:::\n\n:::{without-address}\nHas none\n:::\n\n"
    f"```{{run-figure}} {FIRST} front\n```\n"
)
PROGRESS = """
import helpers, PIL.Image
from IPython.display import Image, display
progress = display({"text/plain": "9 s left"}, raw=True, display_id=True)
progress.update({}, raw=True)
"""
SQUARE = "Image(PIL.Image.new('L', (8, 8), helpers.SHADE)._repr_png_())"


class Book:
    def __init__(self, root):
        self.root, self.log = root, ""
        self.site = root / "_build" / "html"

    def write(self, name, text):
        (self.root / name).write_text(text, encoding="utf-8")

    def notebook(self, stem, code="", text="", alt="A square"):
        figure = {"tags": ["front"], "mystnb": {"image": {"alt": alt}}}
        cells = [
            new_markdown_cell(f"# {stem}\n\n[front](intro.md#front) [other](other.ipynb) {text}"),
            new_code_cell("above_the_install_cell = 1"),
            new_code_cell('REPOSITORY = ""', metadata={"tags": ["install"]}),
            new_code_cell(PROGRESS),
            new_code_cell(""),
            new_code_cell(SQUARE, metadata=figure),
            new_code_cell(
                f"with open('../runs', 'a') as log:\n    print({stem!r}, file=log)\n{code}"
            ),
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.root / "book" / f"{stem}.ipynb")

    def run(self, *arguments, address="", jobs="", fails_with=None):
        """Run Python with these arguments, and return the notebooks that it executed."""
        self.write("runs", "")
        env = os.environ | {"PYTHONPATH": str(self.root), "BOOK_REPOSITORY": address}
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root,
            env=env | {"GITHUB_REPOSITORY": "", "JOBS": jobs, "PYTHONIOENCODING": "utf-8"},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        log = self.log = done.stdout + done.stderr
        assert (done.returncode != 0) == bool(fails_with), log
        assert (fails_with or "") in log
        assert "Traceback (most recent call last):" not in log and "encryption" not in log
        return sorted((self.root / "runs").read_text().split())

    def execute(self, *names, **keywords):
        return self.run("-m", "tools.execute", *names, **keywords)

    def build(self, *options, **keywords):
        main = "from jupyter_book.cli.main import main; main()"
        return self.run("-c", main, "build", ".", *options, **keywords)

    def page(self, stem):
        return BeautifulSoup((self.site / "book" / f"{stem}.html").read_bytes(), "html.parser")

    def front_figure(self):
        return self.page("intro").select_one(".run-figure img")


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path / "my 书")
    for folder in ("tools", "book/_static"):
        shutil.copytree(ROOT / folder, book.root / folder)
    for file in ("_config.yml", "conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / file, book.root)
    (book.root / "helpers").mkdir()
    book.write("helpers/__init__.py", "SHADE = 0")
    book.write("helpers/README.md", "Read by no notebook.")
    book.write("book/Untitled.ipynb", "A reader's own, and broken.")
    book.write("_toc.yml", TOC)
    book.write("book/intro.md", INTRO)
    book.notebook(FIRST)
    book.notebook("other")
    return book


def test_each_notebook_runs_once_and_again_only_when_its_outputs_could_change(book):
    sources = {path: path.read_bytes() for path in book.root.glob("book/*.ipynb")}
    assert book.build("-W") == [FIRST, "other"]
    assert (book.site / FINISHED).exists()
    assert book.execute() == [] and f"nothing changed since they passed: {FIRST}, other" in book.log
    assert sources == {path: path.read_bytes() for path in sources}
    assert len(book.page(FIRST).select(".cell_output")) == 1  # the figure; no progress display
    assert "colab" not in str(book.page("intro").article) + str(book.page(FIRST).body).lower()
    assert "Has none" in book.page("intro").text and "Has one" not in book.page("intro").text
    old_figure = book.front_figure()["src"]

    book.notebook(FIRST, text="New words", alt="New alt text")
    book.notebook("other", code="print('new code')")
    assert book.build("-W") == ["other"]
    assert "New words" in book.page(FIRST).text
    assert book.front_figure()["alt"] == "New alt text"

    book.write("helpers/__init__.py", "SHADE = 255")
    assert book.build("-W") == [FIRST, "other"]
    assert book.front_figure()["src"] != old_figure
    assert len(list(book.site.glob("_images/*"))) == 1

    for entry in book.root.glob("_build/runs/*.ipynb"):
        entry.write_text('{"cells": [')  # as an interrupted build would leave it
    assert book.execute() == [FIRST, "other"]


def test_a_file_reruns_only_the_notebooks_that_read_it(book):
    book.write("helpers/extra.py", "")
    book.write("helpers/pad.js", "")
    book.write("book/photo.txt", "")
    compileall.compile_dir(book.root / "helpers", quiet=1)  # so that extra.py itself is not opened
    book.notebook(FIRST, code="import helpers.extra")
    book.notebook("other", code="open('../helpers/pad.js').read(), open('photo.txt').read()")
    book.execute()
    for name, affected in {
        "helpers/README.md": [],
        "helpers/extra.py": [FIRST],
        "helpers/pad.js": ["other"],
        "book/photo.txt": ["other"],
    }.items():
        book.write(name, "# edited")
        assert book.execute() == affected, name


def test_a_run_is_not_cached_if_its_input_changed_meanwhile(book):
    book.notebook("other", code="open(helpers.__file__, 'a').write('0')")
    book.execute("other", fails_with="__init__.py changed while it ran")


def test_notebooks_run_side_by_side_and_report_progress(book):
    wait_for_both = (
        "import time\nfor _ in range(600):\n"
        "    if len(open('../runs').readlines()) == 2: break\n"
        "    time.sleep(0.1)\n"
        "else: raise TimeoutError\n"
        "time.sleep(1)"
    )
    book.notebook(FIRST, code=wait_for_both)
    book.notebook("other", code=wait_for_both)
    main = "import tools.execute as e; e.SECONDS_BETWEEN_REPORTS = 0.1; "
    book.run("-c", main + "e.bring_up_to_date(e.select())", jobs="2")
    assert "other: 4 of 5 cells done" in book.log


def test_bare_nbmake_runs_the_whole_book_every_time_and_no_other_notebook(book):
    book.execute()
    assert book.run("-m", "pytest", "--nbmake") == [FIRST, "other"]


def test_what_stops_a_build_is_named_without_a_traceback(book):
    book.execute(jobs="many", fails_with="JOBS must be a whole number")
    with filelock.FileLock(book.root / "_build" / "lock"):
        book.build(fails_with="Another build is running")
    book.write("book/other.ipynb", "<<<<<<< HEAD")
    book.build(fails_with="other.ipynb is not a readable notebook")


def test_an_interrupted_rebuild_is_not_marked_as_finished(book):
    book.build()
    stop = "import jupyter_book.cli.main as m, os, sphinx.builders as b; "
    stop += "b.Builder.write = lambda *_: print('cut off', flush=True) or os._exit(1); m.main()"
    book.run("-c", stop, "build", ".", fails_with="cut off")
    assert not (book.site / FINISHED).exists()


def test_a_failing_cell_fails_nbmake_and_the_build_and_is_never_cached(book):
    book.notebook(FIRST, code="raise ValueError('on ' + 'purpose')")
    book.execute(FIRST, fails_with="on purpose")
    book.run("-m", "tools.cache", f"build/executed/{FIRST}.ipynb", fails_with="was not cached")
    book.run("-m", "tools.cache", "book/other.ipynb", fails_with="was not cached")
    assert book.build(fails_with="on purpose") == [FIRST, "other"]
    shutil.rmtree(book.root / "_build")
    book.run("-m", "tools.cache", "build/executed/other.ipynb")
    assert book.execute("other") == []


def test_stderr_stays_off_the_page_and_fails_a_strict_build(book):
    book.notebook("other", code="import sys; print('log ' + 'line', file=sys.stderr)")
    book.build()
    assert "log line" not in book.page("other").text
    book.build("-W", "--keep-going", fails_with="stderr")


def test_an_address_reaches_buttons_and_copies_without_its_credentials(book):
    book.build("-W", address="https://user:s3cr3t@github.com/owner/name.git")
    colab = "https://colab.research.google.com/github/owner/name/blob/gh-pages/"
    copy = f"_sources/book/{FIRST}.ipynb"
    assert book.page(FIRST).select_one("a.btn-colab")["href"] == colab + copy
    assert book.page("intro").select(".ways-to-start a")[2]["href"] == colab + copy
    assert "git clone https://github.com/owner/name.git" in book.page("intro").text
    text, _, install = nbformat.read(book.site / copy, as_version=4).cells[:3]
    assert install.source == 'REPOSITORY = "https://github.com/owner/name.git"'
    assert "(https://owner.github.io/name/book/intro.html#front)" in text.source
    assert f"({colab}_sources/book/other.ipynb)" in text.source
    assert "Has one" in book.page("intro").text and "Has none" not in book.page("intro").text
    assert not list(book.site.rglob("*.whl"))
    links = [a["href"] for stem in ("intro", "other") for a in book.page(stem).select("a[href]")]
    opened = {link.removeprefix(colab) for link in links if "colab.research" in link}
    assert len(opened) == 2 and all((book.site / name).is_file() for name in opened)
    assert not any(b"s3cr3t" in p.read_bytes() for p in book.site.rglob("*") if p.is_file())
