"""The playground's controls, in Chromium."""

import pytest
from playwright.sync_api import expect
from test_interactive_steps import (
    NO_WORKERS,
    PATIENCE,
    PHONE,
    check_on_screen,
    curves,
    draw,
    find,
    ink,
    showing,
    step_of,
    wait_for_steps,
)

from helpers.data import load_mnist
from helpers.interactive import playground

pytestmark = pytest.mark.slow
LINK = '<a href="#the-playground" title="A rate that is too high">Load it</a>'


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
    expect(figure.get_by_role("status").first).to_contain_text(text, timeout=PATIENCE)


def test_leaves_room_on_a_3_mb_page(source):
    assert len(source.encode()) < 1_700_000


def test_opens_with_an_untrained_network_and_learns_when_run(figure):
    scores = figure.locator(".runs td:last-child")
    expect(figure.locator(".tiles canvas")).to_have_count(10, timeout=PATIENCE)
    assert float(scores.text_content().rstrip("%")) < 25
    figure.get_by_label("Steps").select_option("200")
    figure.get_by_label("Subtract the starting weights").check()
    expect(scores).to_contain_text("%")
    assert not ink(figure.locator(".tiles canvas").first).any()
    press(figure, "Run")
    wait_for_state(figure, "Finished: validation accuracy 9")
    assert float(scores.text_content().rstrip("%")) > 90
    changes = [ink(tile).reshape(28, 28) for tile in figure.locator(".tiles canvas").all()]
    assert max(change[10:18, 10:18].mean() for change in changes) > 0.1
    assert not any(change[0, 0] for change in changes)  # that pixel never has ink
    assert [len(points.split()) for points in curves(figure)] == [26] * 4

    ticks = figure.get_by_role("img", name="Accuracy").locator(".y-tick")
    expect(ticks.first).to_have_text("0")
    figure.get_by_label("Zoom in").check()
    assert float(ticks.first.text_content()) > 70

    figure.get_by_label("Optimiser").select_option("SGD")  # the pad keeps the trained network
    figure.get_by_text("Draw for this network").click()
    for digit in (0, 2):
        draw(figure, digit)
        expect(figure.locator(".verdict")).to_contain_text(f"Run 1 reads {digit}")


def test_copies_the_present_settings_as_keras(figure):
    figure.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    figure.get_by_text("Show as Keras").click()
    figure.get_by_label("Optimiser").select_option("Momentum")
    press(figure, "Copy")
    expect(figure.locator(".copied")).to_have_text("Copied.")
    assert "momentum=0.9" in figure.page.evaluate("navigator.clipboard.readText()")


def test_runs_stay_until_cleared(figure):
    rows = figure.locator(".runs tbody tr")
    press(figure, "High rate")
    for _ in range(7):
        press(figure, "Rate 30")
        wait_for_state(figure, "Diverged")
    figure.get_by_label("Steps").select_option("200")
    for preset in ["High rate", "Free play", "High rate"]:
        press(figure, preset)
    expect(rows).to_contain_text([*(f"{n} Rate 30Diverged" for n in range(1, 8)), "8 Rate 0.01"])
    press(figure, "Clear chart")
    expect(rows).to_have_count(1)


def test_a_button_keeps_the_readers_changes_and_rows_give_what_was_used_and_differs(figure):
    press(figure, "Small weights")
    figure.get_by_label("Steps").select_option("200")
    press(figure, "He")
    wait_for_state(figure, "Finished")
    figure.get_by_label("Units").select_option("10")
    figure.get_by_label("Hidden layers").select_option("0")
    press(figure, "Gaussian 0.01")
    wait_for_state(figure, "Finished")
    expect(figure.locator(".runs td:first-child")).to_have_text(
        ["1 He; Hidden layers: 5", "2 Gaussian 0.01; Hidden layers: 0"]
    )
    expect(figure.get_by_role("img", name="Loss").locator(".badge")).to_have_text(list("1122"))


def test_the_page_answers_while_the_largest_network_trains(figure):
    for label, option in {"Hidden layers": "10", "Units": "200", "Steps": "5,000"}.items():
        figure.get_by_label(label).select_option(option)
    press(figure, "Run")
    wait_for_steps(figure)
    assert len(figure.page.workers) == 1
    expect(figure.locator(".count")).to_contain_text(" left", timeout=PATIENCE)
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
    figure.get_by_label("Steps").select_option("200")
    press(figure, "Gaussian 0.01")
    wait_for_state(figure, "no better than guessing")
    for label, option in {"Hidden": "10", "Starting": "Gaussian 1", "Learning": "0.0001"}.items():
        figure.locator(".menus").get_by_label(label).select_option(option)
    press(figure, "Run")
    wait_for_state(figure, "Try smaller starting weights")


def test_a_link_or_the_address_loads_a_preset(figure):
    page, chosen = figure.page, figure.locator("[aria-pressed=true]")
    page.goto(f"{page.url}#weights-that-are-too-small")
    expect(chosen).to_have_text("Small weights")
    page.reload()
    expect(figure.get_by_label("Hidden layers")).to_have_value("5")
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
    with showing(browser, source, head=NO_WORKERS) as page:
        expect(page.locator("[role=alert]")).to_contain_text("did not let the training start")


def test_a_failure_inside_the_worker_reaches_the_reader(browser, source):
    with showing(browser, source.replace("new DecompressionStream", "new Absent")) as page:
        expect(page.get_by_role("alert")).to_contain_text("Absent is not defined")


def test_on_a_phone_a_loaded_experiment_runs_in_sight(browser, source):
    with showing(browser, source + LINK, **PHONE) as page:
        page.get_by_text("Settings", exact=True).tap()
        page.get_by_role("link").tap()
        parts = page.locator(".trials, .progress, .panels section")
        expect(parts).to_have_count(4)
        check_on_screen(*parts.all())
