"""The build, tried on a tiny stand-in book whose notebooks log each of their runs."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import filelock
import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import FINISHED, ROOT
from tools.sources import fingerprint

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
WRITE_AND_READ_OUTPUTS = """
import subprocess, sys
open('model.keras', 'w').close()
subprocess.run([sys.executable, '-c', 'open("answers.csv", "w").close()'], check=True)
open('model.keras').read(), open('answers.csv').read()
"""
CUT_OFF = """
import os, sphinx.builders
sphinx.builders.Builder.write = lambda *_: print("cut off", flush=True) or os._exit(1)
"""
FULL_DISK = """
import sphinx.builders.html
def open_on_a_full_disk(path, *arguments, **keywords):
    if str(path).endswith("other.html"):
        raise OSError("No space left")
    return open(path, *arguments, **keywords)
sphinx.builders.html.open = open_on_a_full_disk
"""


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

    def start(self, *arguments, address="", jobs=""):
        self.write("runs", "")
        env = os.environ | {"PYTHONPATH": str(self.root), "BOOK_REPOSITORY": address}
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.root,
            env=env | {"GITHUB_REPOSITORY": "", "JOBS": jobs, "PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, fails_with=None, **settings):
        """Run Python with these arguments, and return the notebooks that it executed."""
        process = self.start(*arguments, **settings)
        log = self.log = process.communicate()[0]
        assert (process.returncode != 0) == bool(fails_with), log
        assert (fails_with or "") in log
        assert "Traceback (most recent call last):" not in log and "encryption" not in log
        return self.executed()

    def executed(self):
        return sorted((self.root / "runs").read_text().split())

    def execute(self, *names, **keywords):
        return self.run("-m", "tools.execute", *names, **keywords)

    def build(self, *options, fault="", **keywords):
        main = f"from jupyter_book.cli.main import main\n{fault}\nmain()"
        return self.run("-c", main, "build", ".", *options, **keywords)

    def may_be_published(self):
        mark = self.site / FINISHED
        return mark.exists() and mark.read_text() == fingerprint(self.root)

    def page(self, stem):
        return BeautifulSoup((self.site / "book" / f"{stem}.html").read_bytes(), "html.parser")

    def front_figure(self):
        return self.page("intro").select_one(".run-figure img")


@contextmanager
def edited(root, names):
    """Add a line to these files, new or not, and put them back afterwards."""
    paths = [root / name for name in names]
    before = {path: path.read_bytes() for path in paths if path.exists()}
    for path in paths:
        path.write_bytes(before.get(path, b"") + b"# edited")
    yield
    for path in paths:
        path.write_bytes(before[path]) if path in before else path.unlink()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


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
    book.notebook(FIRST, code=WRITE_AND_READ_OUTPUTS)
    book.write("book/_static/old.css", "")
    sources = {path: path.read_bytes() for path in book.root.glob("book/*.ipynb")}
    assert book.build("-W") == [FIRST, "other"]
    assert (book.site / "_static/old.css").exists()
    for output in ("model.keras", "answers.csv"):
        book.write(f"book/{output}", "from a run in JupyterLab")
    assert book.may_be_published()
    assert book.execute() == [] and f"nothing changed since they passed: {FIRST}, other" in book.log
    assert sources == {path: path.read_bytes() for path in sources}
    assert len(book.page("other").select(".cell_output")) == 1  # the figure; no progress display
    assert "colab" not in str(book.page("intro").article) + str(book.page(FIRST).body).lower()
    assert "Has none" in book.page("intro").text and "Has one" not in book.page("intro").text
    old_figure = book.front_figure()["src"]

    book.notebook(FIRST, code=WRITE_AND_READ_OUTPUTS, text="New words", alt="New alt text")
    (book.root / "book/_static/old.css").unlink()
    book.write("_build/runs/removed.ipynb", "")
    book.notebook("other", code="print('new code')")
    assert book.build("-W") == ["other"]
    assert "New words" in book.page(FIRST).text
    assert book.front_figure()["alt"] == "New alt text"
    assert not (book.site / "_static/old.css").exists()
    assert len(list(book.root.glob("_build/runs/*"))) == 2

    book.write("helpers/__init__.py", "SHADE = 255")
    assert book.build("-W") == [FIRST, "other"]
    assert book.front_figure()["src"] != old_figure
    assert len(list(book.site.glob("_images/*"))) == 1


def test_a_file_reruns_only_the_notebooks_that_read_it_or_its_folder(book):
    (book.root / "helpers/static").mkdir()
    for name in ("helpers/extra.py", "helpers/static/pad.js", "book/table.csv"):
        book.write(name, "")
    compileall.compile_dir(book.root / "helpers", quiet=1)  # so that extra.py itself is not opened
    book.notebook(FIRST, code="import helpers.extra")
    book.notebook("other", code="open('../helpers/static/pad.js').read(), open('table.csv').read()")
    book.execute()
    list_stale = (
        "from tools.cache import *; print([p.stem for p in select() if not with_outputs(p)])"
    )
    for name, affected in {
        "helpers/README.md helpers/static/.DS_Store book/new.md": [],
        "helpers/extra.py": [FIRST],
        "helpers/static/pad.js": ["other"],
        "helpers/static/added.css": ["other"],
        "book/table.csv": ["other"],
        "_build/runs/other.ipynb": ["other"],  # as an interrupted build would leave it
    }.items():
        with edited(book.root, name.split()):
            book.run("-c", list_stale)
        assert book.log.strip() == str(affected), name


def test_a_run_is_not_cached_if_its_input_was_replaced_meanwhile(book):
    book.write("older.py", "SHADE = 1")
    book.notebook("other", code="import os; os.replace('../older.py', helpers.__file__)")
    book.execute("other", fails_with="helpers/__init__.py changed while it ran")


@pytest.mark.skipif(sys.platform == "win32", reason="a process gets no signal when it is ended")
def test_sigterm_ends_the_kernels_and_starts_no_more(book):
    book.notebook(FIRST, code="import time; time.sleep(60)")
    build = book.start("-m", "tools.execute", jobs="1")
    while build.poll() is None and not book.executed():
        time.sleep(0.1)
    started = psutil.Process(build.pid).children(recursive=True)
    assert any("ipykernel_launcher" in process.cmdline() for process in started)
    build.terminate()
    log = build.communicate()[0]
    assert build.returncode and "Interrupted" in log and "passed" not in log
    assert book.executed() == [FIRST]
    assert not any(map(is_alive, started))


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


def test_a_site_that_is_cut_short_may_not_be_published(book):
    book.build(fault=FULL_DISK)
    assert "No space left" in book.log and not book.may_be_published()
    (book.site / FINISHED).write_text(fingerprint(book.root))
    book.build(fault=CUT_OFF, fails_with="cut off")
    assert not book.may_be_published()


def test_a_failing_cell_fails_the_build_and_is_never_cached(book):
    book.notebook(FIRST, code="raise ValueError('on ' + 'purpose')")
    book.execute(FIRST, fails_with="on purpose")
    book.site.mkdir()
    (book.site / FINISHED).write_text(fingerprint(book.root))
    assert book.build(fails_with="on purpose") == [FIRST, "other"]
    assert not book.may_be_published()
    assert book.execute("other") == []


def test_stderr_stays_off_the_page_and_fails_a_strict_build(book):
    book.notebook("other", code="import sys; print('log ' + 'line', file=sys.stderr)")
    book.build()
    assert "log line" not in book.page("other").text
    book.build("-W", "--keep-going", fails_with="stderr")
    assert not book.may_be_published()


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
