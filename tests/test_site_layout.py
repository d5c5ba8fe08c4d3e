"""How each page looks in Chromium on a phone, on a desktop and on paper. It is loaded once."""

import re

import pytest
from matplotlib import rc_context, rcParams
from matplotlib.font_manager import FontProperties
from PIL import Image
from test_site_browser import DESKTOP, PHONE, serious_findings, settle, watched_tab

from helpers.runtime import STYLE
from tools.notebooks import pages

# What is left of the paper inside margins of 20 mm, in CSS pixels.
PAPERS = {"A4": (642, 971), "Letter": (664, 904)}
SMALLEST_LABEL = 9  # CSS pixels
SMALLEST_FORMULA = 0.8  # of its own size

CUT_OFF = """article => {
    const edge = Math.min(article.getBoundingClientRect().right, innerWidth) + 1;
    const blocks = article.querySelectorAll("div, p, pre, table, img, mjx-container > svg");
    return [...blocks]
        .filter((e) => e.checkVisibility())
        .filter((e) => e.getBoundingClientRect().right > edge || e.scrollWidth > e.clientWidth + 1)
        .map((e) => `${e.localName}: ${(e.alt ?? e.textContent).trim().slice(0, 60)}`);
}"""
SHRUNK_FORMULAS = """(all, smallest) => all
    .filter((svg) => svg.getBoundingClientRect().width < smallest * svg.width.baseVal.value)
    .map((svg) => svg.parentElement.textContent)"""
BROKEN_WORDS = """cells => cells.flatMap((cell) => {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    for (let text; (text = walker.nextNode());) {
        if (text.parentElement.closest(".math")) continue;
        for (const word of text.data.matchAll(/[A-Za-z]+|[0-9][0-9.,]*/g)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map((r) => r.y)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
})"""
# Contrast as the accessibility guidelines define it, against the nearest opaque background.
FAINT_TEXT = """(all, least) => {
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const light = (colour) => channels(colour).slice(0, 3).reduce(
        (sum, value, at) => sum + [0.2126, 0.7152, 0.0722][at] * (value / 255) ** 2.2, 0.05);
    const behind = (e) => {
        if (!e || matchMedia("print").matches) return "rgb(255, 255, 255)";
        const colour = getComputedStyle(e).backgroundColor;
        return (channels(colour)[3] ?? 1) === 1 ? colour : behind(e.parentElement);
    };
    return all.filter((e) => e.checkVisibility() && e.textContent.trim()).filter((e) => {
        const [a, b] = [getComputedStyle(e).color, behind(e)].map(light);
        return Math.max(a / b, b / a) < least;
    }).map((e) => e.textContent.slice(0, 40));
}"""
TEXT = "p, td, th, pre, pre span, mjx-container"


@pytest.fixture(scope="module", params=pages())
def loaded(request, browser, site):
    with watched_tab(browser, f"{site.as_uri()}/") as page:
        page.emulate_media(color_scheme="dark")
        page.goto(f"{request.param}.html")
        yield page


@pytest.fixture
def show(loaded):
    def show(width, media="screen", unfolded=True):
        loaded.set_viewport_size({"width": width, "height": 800})
        loaded.emulate_media(media=media)
        light_dom(loaded, "details", "(all, open) => all.forEach((d) => d.open = open)", unfolded)
        settle(loaded)
        return loaded

    return show


def light_dom(page, selector, function, argument=None):
    """Playwright's own selectors would reach into the interactive figures, tested apart."""
    found = "[...document.querySelector('article').querySelectorAll(selector)]"
    call = f"([selector, argument]) => ({function})({found}, argument)"
    return page.evaluate(call, [selector, argument])


def test_maths_and_figures_are_drawn(show):
    page = show(DESKTOP)
    assert page.locator("article .math:not(:has(mjx-container svg))").all_text_contents() == []
    # MathJax marks bad TeX as an error, and draws an unknown command in red.
    assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0
    assert light_dom(page, "img", "all => all.every((i) => i.naturalWidth && i.width <= 600)")
    prose = page.evaluate("""() => {
        const article = document.querySelector("article").cloneNode(true);
        article.querySelectorAll("pre, code, script, style").forEach((node) => node.remove());
        return article.textContent;
    }""")
    assert not re.findall(r"\$[^$\n]+\$|\$\$|```|:::", prose), "maths or Markdown is shown raw"


def test_axe_core_finds_nothing_serious(show):
    assert serious_findings(show(PHONE)) == {}


def test_the_dark_theme_keeps_text_legible_and_figures_on_white(show):
    page = show(DESKTOP)
    assert page.locator("html").get_attribute("data-theme") == "dark"
    assert light_dom(page, TEXT, FAINT_TEXT, 3) == []
    looks = (
        "all => all.map((i) => getComputedStyle(i)).map((s) => `${s.backgroundColor} ${s.filter}`)"
    )
    assert set(light_dom(page, "img", looks)) <= {"rgb(255, 255, 255) none"}


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_nothing_hides_its_right_end_and_no_word_breaks_in_a_table(show, width):
    page = show(width)
    assert page.locator("article").evaluate(CUT_OFF) == []
    # The theme gives the article a scroll bar of its own, which hides overflow from the page.
    for selector in ("html", ".bd-article-container"):
        assert page.locator(selector).evaluate("e => e.scrollWidth - e.clientWidth") <= 1, selector
    assert light_dom(page, "th, td", BROKEN_WORDS) == []
    assert width == PHONE or page.locator("table.stacked").count() == 0


def test_formulas_are_short_enough_for_a_phone(show):
    shrunk = light_dom(show(PHONE), "mjx-container > svg", SHRUNK_FORMULAS, SMALLEST_FORMULA)
    assert shrunk == [], "break these into lines, with `aligned`"


def test_chart_labels_are_legible_on_a_phone(show, site):
    with rc_context(fname=STYLE):
        kinds = ["font.size", "axes.labelsize", "xtick.labelsize", "legend.fontsize"]
        points = min(FontProperties(size=rcParams[kind]).get_size_in_points() for kind in kinds)
    shown = "all => all.map((i) => [i.getAttribute('src'), i.alt, i.width])"
    small = {}
    for source, alt, width in light_dom(show(PHONE), "img", shown):
        with Image.open(site / "book" / source) as picture:
            inches = picture.width / picture.info["dpi"][0]
        if (label := points / 72 * width / inches) < SMALLEST_LABEL:
            small[alt[:50]] = f"{label:.1f} px, {inches:.1f} inches wide"
    assert small == {}


@pytest.mark.parametrize("paper", PAPERS)
def test_it_prints_dark_on_white_and_whole(show, paper):
    width, height = PAPERS[paper]
    page = show(width, "print", unfolded=False)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    try:
        assert light_dom(page, TEXT, FAINT_TEXT, 4) == []
        assert page.locator("article").evaluate(CUT_OFF) == []
        empty = "all => all.filter((d) => d.checkVisibility()).map((d) => d.textContent)"
        assert light_dom(page, "details:not([open])", empty) == []
        split = """(all, height) => all
            .filter((e) => getComputedStyle(e).breakInside !== "avoid" || e.offsetHeight > height)
            .map((e) => e.dataset.figure ?? e.outerHTML.slice(0, 200))"""
        assert light_dom(page, ".mnist-figure, img, div.math, tr", split, height) == []
    finally:
        page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("html").get_attribute("data-theme") == "dark"
    assert page.locator("article details[open]:not([class])").count() == 0
