"""Finding one's way round the built site in Chromium, from file:// and from a server's sub-path."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tools.cells import read_cells
from tools.notebooks import select, tagged
from tools.script import SCRIPTS, script_text

PHONE, DESKTOP = 390, 1280
FIRST = select()[0].stem
each_base = pytest.mark.parametrize("base", ["file", "sub-path"], indirect=True)


@contextmanager
def watched_tab(browser, base):
    """Fails at its end on any script error, failed load or request to another site."""
    problems = []
    page = browser.new_page(base_url=base, reduced_motion="reduce")

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith((base, "blob:")), refuse)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda log: log.type == "error" and problems.append(log.text))
    yield page
    page.close()
    assert not problems


def settle(page):
    """Wait for the maths, and for the scripts that answer a change of size."""
    page.wait_for_load_state()
    page.evaluate("""async () => {
        await window.MathJax?.startup?.promise;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }""")


def assert_in_sight(element):
    """On the screen, and not under the header or a drawer."""
    settle(element.page)
    assert element.evaluate("""e => {
        const box = e.getClientRects()[0];
        return e.contains(document.elementFromPoint(box.x + 3, box.y + box.height / 2));
    }""")


def serious_findings(page):
    """The elements that break each of axe-core's serious or critical rules."""
    # Highlighted code would take most of the time, and a file:// page may not fetch its styles.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, {"exclude": [".code-line"]}, options).response["violations"]
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in serious}


@pytest.fixture(scope="module")
def server(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}/{site.name}/"
        httpd.shutdown()


@pytest.fixture
def base(request, site, server):
    return server if getattr(request, "param", "file") == "sub-path" else f"{site.as_uri()}/"


@pytest.fixture
def visit(browser, base):
    with watched_tab(browser, base) as page:

        def visit(address, width=DESKTOP):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(address)
            return page

        yield visit


@each_base
def test_the_front_page_opens_with_the_pad_and_no_code(visit):
    page = visit("index.html")
    page.wait_for_url("**/book/intro.html")
    pad = page.locator("article :is(pre, img, .mnist-figure)").first
    assert pad.get_attribute("data-figure") == "pad"
    expect(pad.get_by_text("Reads").first).to_be_visible()
    buttons = page.locator(".ways-to-start").first.locator("a")
    for width in (DESKTOP, PHONE):
        page.set_viewport_size({"width": width, "height": 664})
        expect(pad.locator("canvas").first).to_be_in_viewport(ratio=0.5)
        expect(buttons.first).to_be_in_viewport(ratio=1)
    assert buttons.all_text_contents()[:2] == ["Start reading", "Run locally"]
    assert buttons.first.get_attribute("href") == f"{FIRST}.html"


def test_a_phones_drawers_open_and_close_after_a_tap(visit):
    page = visit("book/intro.html", PHONE)
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open] a[href='02_dropout.html']").click()
    page.wait_for_url("**/book/02_dropout.html")
    settle(page)
    page.locator(".secondary-toggle:visible").click()
    link = page.locator("dialog[open] .toc-h2 > a").nth(2)
    section = link.get_attribute("href")
    link.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert_in_sight(page.locator(f"{section} > h2"))
    expect(page.locator(section)).to_be_focused()


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_headers_buttons_show_the_focus_and_keep_it(visit, width):
    page = visit("book/tf1_to_keras.html", width)
    page.keyboard.press("Tab")
    for button in page.locator(".bd-header-article button:visible").all():
        button.press("Enter")
        page.keyboard.press("Escape")
        expect(button).to_be_focused()
        expect(button).to_have_css("outline-style", "solid")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_button_that_shows_on_scrolling_back_is_legible(visit, theme):
    page = visit("book/running.html", PHONE)
    page.emulate_media(color_scheme=theme)
    for top in (1000, 900):
        page.evaluate("top => scrollTo(0, top)", top)
        settle(page)
    expect(page.locator("#pst-back-to-top")).to_be_visible()
    assert serious_findings(page) == {}


def test_a_tap_opens_a_chart_whole_and_back_closes_it(visit):
    visit("book/glossary.html")
    page = visit(f"book/{FIRST}.html", PHONE)
    chart, enlarged = page.locator(".cell_output img").last, page.locator("dialog[open] img")
    chart.click()
    assert enlarged.evaluate("i => i.src") == chart.evaluate("i => i.src")
    expect(enlarged).to_be_in_viewport(ratio=1)
    enlarged.click()
    expect(enlarged).to_have_js_property("width", chart.evaluate("i => i.naturalWidth"))
    close = page.get_by_role("button", name="Close").bounding_box()
    assert close["y"] + close["height"] <= enlarged.bounding_box()["y"]
    page.go_back()
    expect(enlarged).to_have_count(0)
    assert_in_sight(chart)

    page.locator("a.enlarge").last.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(enlarged).to_have_count(1)
    page.keyboard.press("Escape")
    expect(enlarged).to_have_count(0)
    assert page.url.endswith(f"{FIRST}.html"), "an arrow key turned the page"
    page.wait_for_function("!history.state?.enlarged")
    page.go_back()
    assert page.url.endswith("glossary.html")


def test_neither_a_tooltip_nor_an_enlarged_chart_is_printed(visit):
    page = visit(f"book/{FIRST}.html")
    for opener, cover in ((".theme-switch-button", ".tooltip"), ("a.enlarge", "dialog[open]")):
        page.emulate_media(media="screen")
        page.locator(f"{opener}:visible").first.press("Enter")
        expect(page.locator(cover)).to_be_visible()
        page.emulate_media(media="print")
        assert page.locator(cover).evaluate("e => getComputedStyle(e).display") == "none"


@pytest.mark.parametrize(
    ("base", "query", "shown", "width"),
    [
        ("file", "keep_prob", "keep_prob", DESKTOP),
        ("file", "He initialization", "he initialisation", PHONE),
        ("sub-path", "What is dropout?", "dropout", DESKTOP),
    ],
    indirect=["base"],
)
def test_search_gives_an_excerpt_and_lands_on_the_marked_passage(visit, query, shown, width):
    page = visit("search.html", width)
    page.locator(".bd-search-container input").fill(query)
    page.keyboard.press("Enter")
    result = page.locator("#search-results li").first
    assert shown in result.inner_text().lower()
    assert 20 < len(result.locator(".context").inner_text()) < 300
    expect(result.locator("mark").first).to_be_visible()
    result.locator("a").click()
    page.wait_for_url("**/book/*")
    mark = page.locator(":target mark").first
    assert mark.inner_text().lower() in shown
    assert_in_sight(mark)


def test_search_opens_a_folded_passage(visit, site):
    html = BeautifulSoup((site / "book" / "tf1_to_keras.html").read_bytes(), "html.parser")
    passage = html.select_one(".tag_claims .highlight")["id"]
    page = visit(f"book/tf1_to_keras.html?q=assert#{passage}")
    assert_in_sight(page.locator("details :target mark").first)


@pytest.mark.parametrize("query", ["zzyzx", "(*[", "<img src=x> zzyzx"])
def test_search_says_when_it_finds_nothing(visit, query):
    page = visit(f"search.html?q={query}")
    expect(page.get_by_role("status")).to_contain_text("No section")
    expect(page.locator(".bd-search-container input")).to_have_value(query)


def test_a_glossary_term_leads_to_its_section(visit):
    page = visit("book/glossary.html", PHONE)
    page.locator("article td").get_by_role("link", name="Overfitting").first.click()
    assert_in_sight(page.locator("section:target > :is(h2, h3, h4)"))


def test_wrapped_code_is_copied_as_it_was_written(visit):
    page = visit("book/tf1_to_keras.html", PHONE)
    page.evaluate("addEventListener('copy', (event) => window.copied = event.target.value)")
    page.locator(".tag_claims summary").click()
    page.locator(".tag_claims .copybtn").click()
    claims = next(cell for cell in read_cells("tf1_to_keras") if tagged(cell, "claims"))
    assert page.evaluate("copied") == claims.source


def saved(link):
    with link.page.expect_download() as download:
        link.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


@each_base
def test_the_download_button_saves_the_notebook(visit, site):
    page = visit("book/tf1_to_keras.html")
    page.locator(".dropdown-download-buttons > button").click()
    name, content = saved(page.locator("a.btn-download-source-button"))
    assert name == "tf1_to_keras.ipynb"
    assert content == (site / "_sources" / "book" / name).read_bytes()
    assert json.loads(content)["cells"]


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_link_to_a_script_saves_it(visit, name):
    link = visit(f"{SCRIPTS[name]}.html").get_by_role("link", name=name).first
    assert saved(link) == (name, script_text(name).encode())


def test_running_the_book_offers_what_its_routes_need(visit, site):
    page = visit("book/running.html")
    text = page.locator("article").inner_text()
    if page.locator("a[href$='.whl']").count() == 0:
        assert "git clone" in text and "Open in Colab" in text
        return
    assert not [route for route in ("git clone", "make ", "Open in Colab") if route in text]
    wheel, content = saved(page.locator("a[href$='.whl']").first)
    assert content == (site / "book" / wheel).read_bytes()
    name, content = saved(page.get_by_role("link", name="requirements.txt"))
    assert f"-r {name}" in text
    assert f"./{wheel}" in content.decode().splitlines() and b"jupyterlab==" in content
