"""The built site's files: links, figures, downloads, size and noise."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

import helpers
from tools import ROOT
from tools.notebooks import pages, select
from tools.sphinx_ext.assets import MATHJAX

PAGES = pages()
TITLE = "Training Neural Networks on MNIST"
NOISE = re.compile(
    r"WARNING|\w+Warning:|\b[IWE]\d{4} \d\d:|\.cc:\d+\]|retracing|[ms]s/step|━━━━|\x1b|\x08"
    r"|<[\w.]+ (object )?at 0x|<Figure size|Traceback \(most"
)
EPOCH_LINE = re.compile(r"^\d+/\d+ - \d+s - \d+[mu]?s/step", re.MULTILINE)  # of verbose=2
each_page = pytest.mark.parametrize("name", PAGES)


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture
def path(site, name):
    return site / f"{name}.html"


def test_the_site_is_under_30_mb(site):
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) < 30e6


def test_github_pages_will_serve_folders_with_an_underscore(site):
    assert (site / ".nojekyll").exists()


def test_every_page_of_the_book_is_in_the_contents():
    sources = [*select(), *(ROOT / "book").glob("*.md")]
    assert {f"book/{source.stem}" for source in sources} == set(PAGES)


@each_page
def test_page_is_under_3_mb_with_its_figures(path):
    figures = {path.parent / img["src"] for img in parse(path).select("img[src^='../']")}
    assert sum(file.stat().st_size for file in {path, *figures}) < 3e6


@each_page
def test_page_loads_no_large_script_that_it_can_do_without(path):
    page = parse(path)
    scripts = [urlsplit(script["src"]).path for script in page.select("script[src]")]
    large = [Path(src).name for src in scripts if (path.parent / src).stat().st_size > 100e3]
    assert large == ([MATHJAX] if page.select("article .math") else [])


@each_page
def test_a_folded_cell_shows_its_title(path):
    for folded in parse(path).select("details.hide"):
        title = folded.pre.text.splitlines()[0].removeprefix("# @title ")
        assert title in folded.summary.text and not folded.summary.get("aria-label")


@each_page
def test_title_footer_and_favicon_are_the_books_own(path):
    page = parse(path)
    assert TITLE in page.title.text
    assert TITLE in page.select_one(".bd-footer-content").text
    assert page.select_one("link[rel~=icon]")["href"].endswith("favicon.svg")
    for default in ("Jupyter Book community", "executablebooks/jupyter-book"):
        assert default not in str(page)


@each_page
def test_previous_and_next_follow_the_contents(path, name):
    at = PAGES.index(name)
    for link, beside in ((".left-prev", PAGES[:at][-1:]), (".right-next", PAGES[at + 1 :][:1])):
        found = [a["href"] for a in parse(path).select(link)]
        assert found == [f"{Path(page).name}.html" for page in beside]


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_links_and_anchors_lead_somewhere(site, path):
    for element in parse(path).select("[href], [src]"):
        link = element.get("href", element.get("src"))
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        assert target.is_file() and target.is_relative_to(site), link
        if url.fragment:
            assert parse(target).find(id=unquote(url.fragment)), link


def test_every_glossary_term_links_to_a_section_of_another_page(site):
    dead_ends = []
    for row in parse(site / "book" / "glossary.html").select("article tbody tr"):
        links = [urlsplit(link["href"]) for link in row.select("a[href*='.html#']")]
        if not any(parse(site / "book" / to.path).find("section", id=to.fragment) for to in links):
            dead_ends.append(row.td.text)
    assert dead_ends == []


def test_the_reference_describes_every_name_of_helpers(site):
    entries = parse(site / "book" / "helpers.html").select("section > dl.py")
    described = sorted(entry.dt["id"] for entry in entries if entry.dd.p)
    assert described == sorted(f"helpers.{name}" for name in helpers.__all__)


@each_page
def test_figures_have_real_alt_text(path):
    for image in parse(path).select("article img"):
        assert len(image.get("alt", "").split()) >= 4, image["src"][:100]


@each_page
def test_no_log_noise_or_progress_display(path):
    page = parse(path)
    assert not page.select(".cell_output :is(.stderr, .traceback, progress, [role=progressbar])")
    for output in page.select(".cell_output"):
        assert output.find(True), "an empty output box"
        text, cell = output.get_text(), output.find_parent(class_="cell")
        if cell and "verbose=2" in cell.get_text():
            text = EPOCH_LINE.sub("", text)
        assert not NOISE.search(text)


@pytest.mark.parametrize("name", [f"book/{notebook.stem}" for notebook in select()])
def test_notebook_can_be_downloaded_without_outputs(path):
    link = parse(path).select_one("a.btn-download-source-button")["href"]
    assert link.endswith(f"{path.stem}.ipynb")
    cells = json.loads((path.parent / link).read_text(encoding="utf-8"))["cells"]
    assert cells and not any(cell.get("outputs") for cell in cells)


def test_no_markdown_source_or_empty_index_is_published(site):
    assert [*site.rglob("*.md"), *site.glob("*index.html")] == [site / "index.html"]
