"""The playground's controls, in Chromium."""

import pytest
from playwright.sync_api import expect
from test_interactive_steps import PATIENCE, curves, find, ink, showing, step_of, wait_for_steps

from helpers.data import load_mnist
from helpers.interactive import playground

pytestmark = pytest.mark.slow
LINK = '<a href="#playground" title="A rate that is too high">Load it</a>'


@pytest.fixture(scope="module")
def source():
    return playground(load_mnist()).data


@pytest.fixture
def figure(browser, source):
    with showing(browser, source + LINK) as page:
        yield find(page, "playground")


def press(figure, name):
    figure.get_by_role("button", name=name, exact=True).click()


def wait_for_state(figure, text):
    expect(figure.get_by_role("status")).to_contain_text(text, timeout=PATIENCE)


def test_leaves_room_on_a_3_mb_page(source):
    assert len(source.encode()) < 1_700_000


def test_opens_with_an_untrained_network_and_learns_when_run(figure):
    scores = figure.locator(".runs td:last-child")
    expect(figure.locator(".tiles canvas")).to_have_count(10, timeout=PATIENCE)
    assert float(scores.text_content().rstrip("%")) < 25
    figure.get_by_label("Steps").select_option("200")
    figure.get_by_label("Only what has changed").check()
    expect(scores).to_contain_text("%")
    assert not ink(figure.locator(".tiles canvas").first).any()
    press(figure, "Run")
    wait_for_state(figure, "Finished.")
    assert float(scores.text_content().rstrip("%")) > 90
    changes = [ink(tile).reshape(28, 28) for tile in figure.locator(".tiles canvas").all()]
    assert max(change[10:18, 10:18].mean() for change in changes) > 0.1
    assert not any(change[0, 0] for change in changes)  # that pixel never has ink
    assert [len(points.split()) for points in curves(figure)] == [26] * 4

    ticks = figure.get_by_role("img", name="Accuracy").locator(".y-tick")
    expect(ticks.first).to_have_text("0")
    figure.get_by_label("Zoom in").check()
    assert float(ticks.first.text_content()) > 70


def test_earlier_runs_stay_until_cleared_and_are_named_by_what_differs(figure):
    figure.get_by_label("Steps").select_option("5,000")
    press(figure, "Run")
    wait_for_steps(figure)
    figure.get_by_label("Optimiser").select_option("SGD")
    figure.get_by_label("Optimiser").select_option("Momentum")
    rows = figure.locator(".runs tbody tr")
    expect(rows).to_contain_text(["Optimiser: Adam; stopped at step", "Optimiser: Momentum"])
    expect(rows).to_have_count(2)
    expect(figure.locator("polyline.earlier")).to_have_count(4)
    press(figure, "Clear chart")
    expect(rows).to_have_count(1)


def test_the_page_answers_while_the_largest_network_trains(figure):
    for label, option in {"Hidden layers": "10", "Units": "200", "Steps": "5,000"}.items():
        figure.get_by_label(label).select_option(option)
    press(figure, "Run")
    wait_for_steps(figure)
    assert len(figure.page.workers) == 1
    press(figure, "Pause")
    wait_for_state(figure, "Paused")
    paused_at = step_of(figure)
    press(figure, "Run")
    wait_for_steps(figure, beyond=paused_at)
    expect(figure.locator(".runs tbody tr")).to_have_count(1)


def test_a_run_that_fails_says_how(figure):
    press(figure, "High rate")
    figure.locator(".trials button").last.click()
    wait_for_state(figure, "Diverged")
    expect(figure.locator(".runs")).to_contain_text("Diverged at step")
    expect(figure.get_by_role("img", name="Loss")).to_contain_text("diverged")
    assert "NaN" not in figure.locator(".card").inner_html()
    press(figure, "Small weights")
    press(figure, "Gaussian 0.01")
    wait_for_state(figure, "no better than guessing")


def test_a_link_or_the_address_loads_a_preset(figure):
    page, chosen = figure.page, figure.locator("[aria-pressed=true]")
    page.goto(f"{page.url}#weights-that-are-too-small")
    expect(chosen).to_have_text("Small weights")
    page.reload()
    expect(figure.get_by_label("Starting weights")).to_have_value("Gaussian 0.01")
    press(figure, "Run")
    wait_for_steps(figure)
    page.evaluate("""() => new Promise((done) => {
        addEventListener("hashchange", () => done());
        location.hash = "overfitting-and-its-cure";
    })""")
    expect(chosen).to_have_text("Small weights")  # the reader's run is safe
    page.get_by_role("link").click()
    expect(chosen).to_have_text("High rate")
    expect(figure.locator(".trials button").first).to_be_focused()


def test_says_so_where_workers_are_forbidden(browser, source):
    policy = "<meta http-equiv=Content-Security-Policy content=\"worker-src 'none'\">"
    with showing(browser, source, head=policy) as page:
        expect(page.locator(".question")).to_contain_text("did not let the training start")
