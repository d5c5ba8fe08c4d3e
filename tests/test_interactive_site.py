"""The interactive figures on the built pages, opened as files with no network."""

import pytest
from playwright.sync_api import expect
from test_interactive_steps import (
    CHECKS,
    DIGITS,
    PHONE,
    check_fits,
    check_on_screen,
    draw,
    find,
    is_dark,
    opened,
    probabilities,
)

PAGES = {
    "weight_scale": "book/01_init_adam_decay.html",
    "dropout": "book/02_dropout.html",
    "pad": "book/going_further.html",
    "convolution": "book/03_cnn.html",
    "playground": "book/playground.html",
}


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("theme", "device"), [("light", {}), ("dark", PHONE)])
def test_figure_works_on_its_page(browser, site, name, theme, device):
    with opened(browser, site / PAGES[name], color_scheme=theme, **device) as page:
        figure = find(page, name)
        CHECKS[name](figure)
        check_fits(figure)
        assert is_dark(figure) == (theme == "dark")
        assert page.url.endswith(PAGES[name]), "an arrow key turned the page"


def test_a_section_of_the_playgrounds_page_loads_its_experiment(browser, site):
    with opened(browser, site / PAGES["playground"]) as page:
        chosen = find(page, "playground").locator("[aria-pressed=true]")
        page.goto(f"{page.url}#overfitting-and-its-cure")
        expect(chosen).to_have_text("Overfitting")
        page.locator("#a-rate-that-is-too-high").get_by_role("link", name="Load").click()
        expect(chosen).to_have_text("High rate")
        check_on_screen(*page.locator(".trials, .progress").all())


def test_the_books_cnn_reads_drawn_digits(browser, site):
    with opened(browser, site / PAGES["pad"]) as page:
        figure, misread = find(page, "pad"), []
        for digit in DIGITS:
            draw(figure, digit)
            if probabilities(figure)[0].argmax() != digit:
                misread.append(digit)
        assert len(misread) <= 1, misread
