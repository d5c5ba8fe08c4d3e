"""How a reader uses each figure: shared by the tests of the helpers and of the built site.

There are no tests here. The file's name makes pytest explain a failed assertion.
"""

import re
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True}
PATIENCE = 120_000  # milliseconds to wait for training, on a busy computer
NO_WORKERS = "<meta http-equiv=Content-Security-Policy content=\"worker-src 'none'\">"


def arc(x, y, x_radius, y_radius, start, stop):
    angles = np.radians(np.linspace(start, stop, 14))
    return list(zip(x + x_radius * np.cos(angles), y + y_radius * np.sin(angles), strict=True))


# Strokes in a unit square, with y downwards.
DIGITS = {
    0: [arc(0.5, 0.5, 0.32, 0.5, -90, -450)],
    1: [[(0.55, 0), (0.45, 1)]],
    2: [[*arc(0.48, 0.27, 0.3, 0.27, -170, 40), (0.15, 0.97), (0.9, 0.95)]],
    3: [arc(0.45, 0.24, 0.3, 0.24, -150, 90) + arc(0.45, 0.74, 0.34, 0.26, -90, 150)],
    4: [[(0.25, 0), (0.12, 0.55), (0.85, 0.52)], [(0.7, 0), (0.65, 1)]],
    5: [[(0.85, 0), (0.3, 0.03), (0.25, 0.42), *arc(0.45, 0.7, 0.32, 0.3, -110, 150)]],
    6: [arc(0.7, 0.7, 0.48, 0.7, -95, -180) + arc(0.5, 0.74, 0.28, 0.26, 180, -180)],
    7: [[(0.1, 0.03), (0.85, 0), (0.42, 1)]],
    8: [arc(0.53, 0.23, 0.25, 0.23, 90, 450), arc(0.47, 0.73, 0.27, 0.27, -90, 270)],
    9: [[*arc(0.48, 0.25, 0.27, 0.25, 0, -360), (0.62, 1)]],
}


@contextmanager
def opened(browser, path, **options):
    """The file in a new offline page, which must raise no script error."""
    errors = []
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        yield page
    assert not errors, errors


@contextmanager
def showing(browser, body, head="", **options):
    """A page that holds this HTML and nothing else."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        path.write_text(f"<!doctype html><meta charset=utf-8>{head}<body>{body}", encoding="utf-8")
        with opened(browser, path, **options) as page:
            yield page


def find(page, name):
    return page.locator(f'.mnist-figure[data-figure="{name}"]')


def box_in_view(element):
    element.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
    element.hover()  # waits for the layout to settle
    return element.bounding_box()


def drag_slider(figure, fraction):
    slider, mouse = figure.get_by_role("slider"), figure.page.mouse
    box = box_in_view(slider)
    now = slider.evaluate("input => input.value / input.max")
    y = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 10 + now * (box["width"] - 20), y)
    mouse.down()
    mouse.move(box["x"] + 10 + fraction * (box["width"] - 20), y, steps=3)
    mouse.up()


def pad_points(figure, digit, size=0.7, corner=(0.15, 0.15)):
    box = box_in_view(figure.locator(".pad"))
    return [
        ((box["x"], box["y"]) + box["width"] * (corner + size * np.array(stroke))).tolist()
        for stroke in DIGITS[digit]
    ]


def draw(figure, digit, **placement):
    figure.get_by_role("button", name="Clear", exact=True).click()
    mouse = figure.page.mouse
    for stroke in pad_points(figure, digit, **placement):
        mouse.move(*stroke[0])
        mouse.down()
        for point in stroke[1:]:
            mouse.move(*point)
        mouse.up()


def probabilities(figure):
    """One row of ten for each model."""
    values = figure.get_by_role("meter").evaluate_all("bars => bars.map(b => +b.ariaValueNow)")
    return np.reshape(values, (-1, 10))


def ink(canvas):
    script = "c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
    return np.array(canvas.evaluate(script)[3::4]) / 255


def curves(figure):
    lines = figure.locator("polyline:not(.other)")
    expect(lines.first).to_be_attached()
    return lines.evaluate_all("lines => lines.map(line => line.getAttribute('points'))")


def number(text):
    return float(text.replace("−", "-"))


def numbers(cells):
    return [number(text) for text in cells.all_text_contents()]


def step_of(figure):
    return int(figure.locator(".count").text_content().split()[1].replace(",", ""))


def wait_for_steps(figure, beyond=0):
    expect(figure.locator(".count")).not_to_contain_text(f"Step {beyond:,} ", timeout=PATIENCE)
    assert step_of(figure) > beyond


def check_on_screen(*elements):
    for element in elements:
        expect(element).to_be_in_viewport(ratio=0.99)


def check_weight_scale(figure):
    signal = figure.get_by_role("status").first
    expect(figure.get_by_role("button", name="He")).to_have_attribute("aria-pressed", "true")
    drag_slider(figure, 0)
    expect(signal).to_contain_text("vanishes")
    vanishing, ticks = curves(figure), figure.locator(".y-tick").all_text_contents()
    drag_slider(figure, 1)
    expect(signal).to_contain_text("explodes")
    assert curves(figure) != vanishing
    assert figure.locator(".y-tick").all_text_contents() == ticks
    figure.get_by_role("button", name="He").click()
    expect(signal).to_contain_text("holds")
    figure.get_by_role("slider").press("Home")
    figure.get_by_role("slider").press("ArrowRight")
    expect(figure.get_by_role("slider")).to_have_value("1")
    expect(signal).to_contain_text("vanishes")


def check_dropout(figure):
    loss = figure.get_by_role("status").first
    expect(loss).to_contain_text(re.compile(r"Loss gap \d\.\d+: validation is worse"))
    without_dropout, ticks = curves(figure), figure.locator(".y-tick").all_text_contents()
    first_gap = loss.text_content()
    drag_slider(figure, 1)
    expect(loss).not_to_have_text(first_gap)
    assert curves(figure) != without_dropout
    assert figure.locator(".y-tick").all_text_contents() == ticks
    figure.get_by_role("slider").press("Home")
    expect(loss).to_have_text(first_gap)
    figure.get_by_role("slider").press("ArrowRight")
    expect(figure.get_by_role("slider")).to_have_value("1")


def check_pad(figure):
    verdict = figure.get_by_role("status").first
    expect(verdict).to_contain_text("reads 3")  # the example that it opens with
    draw(figure, 7)
    expect(verdict).to_contain_text("reads 7")
    assert max(ink(tile).max() for tile in figure.locator(".maps canvas").all()[:4]) == 1

    draw(figure, 2, size=0.35, corner=(0.03, 0.03))
    expect(verdict).to_contain_text("reads 2")
    assert ink(figure.locator(".input")).reshape(28, 28)[14:].any()
    with_centring = probabilities(figure)
    figure.get_by_role("switch").uncheck()
    assert not ink(figure.locator(".input")).reshape(28, 28)[14:].any()
    assert probabilities(figure)[-1, 2] < with_centring[-1, 2] / 2
    figure.get_by_role("switch").check()

    figure.get_by_role("button", name="Sample 0").click()
    expect(verdict).to_contain_text("reads 0")
    figure.get_by_role("button", name="Clear").click()
    expect(verdict).to_contain_text("CNN has nothing to read yet")
    assert not probabilities(figure).any()
    assert not ink(figure.locator(".input")).any()


def check_convolution(figure):
    place, feature_map = figure.locator(".place"), figure.locator(".map canvas")
    total = sum(numbers(figure.locator(".products span")))
    assert total != 0 and abs(numbers(figure.locator(".sum"))[0] - total) < 1e-6
    partly_filled = ink(feature_map)
    figure.get_by_role("button", name="Fill").click()
    assert ink(feature_map).sum() > partly_filled.sum()

    figure.get_by_label("Stride").select_option("3")
    expect(figure.locator(".map h4")).to_contain_text("9×9")
    figure.locator(".source .frame").click()
    expect(place).to_contain_text("Row 4, column 4")
    figure.locator("h3").click()
    figure.page.keyboard.press("ArrowLeft")
    expect(place).to_contain_text("Row 4, column 3")
    figure.get_by_role("spinbutton").first.press("ArrowUp")
    expect(figure.get_by_label("Filter", exact=True)).to_have_value("Your own")
    figure.get_by_role("button", name="Slide").press("Enter")
    expect(place).to_contain_text("Row 5")
    figure.get_by_role("button", name="Pause").click()


def check_playground(figure):
    state = figure.get_by_role("status")
    if figure.get_by_label("Steps").is_hidden():  # as on a phone
        figure.get_by_text("Settings", exact=True).click()
    figure.get_by_label("Steps").press("End")
    expect(figure.locator(".count")).to_have_text("Step 0 of 5,000")
    figure.get_by_role("button", name="Run").press("Enter")
    wait_for_steps(figure)
    figure.get_by_role("button", name="Pause").click()
    expect(state).to_have_text("Paused.")
    figure.get_by_role("button", name="Reset").click()
    expect(state).to_have_text("Ready to run.")
    expect(figure.locator(".runs tbody tr")).to_have_count(2)


def check_fits(figure):
    """Nothing pokes out of the figure, nor the figure out of the window, and no marks overlap."""
    card = box_in_view(figure.locator(".card"))
    assert card["x"] >= 0 and card["x"] + card["width"] <= figure.page.viewport_size["width"]
    assert figure.locator(".card").evaluate("card => card.scrollWidth <= card.clientWidth")
    marks = [mark.bounding_box() for mark in figure.locator(".mark").all()]
    for i, a in enumerate(marks):
        for b in marks[i + 1 :]:
            assert a["x"] + a["width"] <= b["x"] or abs(a["y"] - b["y"]) >= a["height"]


def is_dark(figure):
    """Whether the figure is light on dark, having checked that it is one way or the other."""
    text, background = (
        np.mean([int(part) for part in re.findall(r"\d+", colour)])
        for colour in figure.locator(".card").evaluate(
            "card => [getComputedStyle(card).color, getComputedStyle(card).backgroundColor]"
        )
    )
    assert abs(text - background) > 150
    return text > background


CHECKS = {
    "weight_scale": check_weight_scale,
    "dropout": check_dropout,
    "pad": check_pad,
    "convolution": check_convolution,
    "playground": check_playground,
}
