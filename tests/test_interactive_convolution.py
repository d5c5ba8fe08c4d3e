"""The convolution figure in Chromium, and its numbers against Keras."""

import numpy as np
import pytest
from playwright.sync_api import expect
from test_interactive_steps import PHONE, box_in_view, find, ink, number, numbers, showing

from helpers.data import Split
from helpers.interactive import explore_convolution

# Ink up to the edges, or no kind of padding would differ from another.
IMAGE = np.random.default_rng(0).choice([0, 0.2, 0.4, 0.6, 0.8, 1], (1, 28, 28, 1))
WEIGHTS = np.array([[1, -2, 0.5], [3, 0, -1], [-1.5, 2, 4]])
# Presses Step at every position, and gives the sum shown at each.
EVERY_SUM = """(host, count) => Array.from({length: count}, () => {
    host.shadowRoot.querySelector(".step").click();
    return [".place", ".sum"].map((name) => host.shadowRoot.querySelector(name).textContent);
})"""


@pytest.fixture
def figure(browser):
    with showing(browser, explore_convolution(Split(IMAGE, np.array([3]))).data, **PHONE) as page:
        yield find(page, "convolution")


def tap(figure, picture, x, y):
    box = box_in_view(figure.locator(f"{picture} canvas"))
    figure.page.touchscreen.tap(box["x"] + x * box["width"], box["y"] + y * box["height"])


@pytest.mark.slow
def test_every_sum_and_the_map_match_keras_at_each_stride_and_padding(figure):
    import keras

    for box, weight in zip(figure.get_by_role("spinbutton").all(), WEIGHTS.flat, strict=True):
        box.fill(str(weight))
    for stride in (1, 2, 3):
        for index, padding in enumerate(["valid", "same"]):
            figure.get_by_label("Stride").select_option(str(stride))
            figure.get_by_label("Padding").select_option(index=index)
            layer = eval(figure.locator("code").text_content(), {"Conv2D": keras.layers.Conv2D})
            assert (layer.strides, layer.padding) == ((stride, stride), padding)
            layer.build(IMAGE.shape)
            layer.set_weights([WEIGHTS[..., None, None]])
            expected = np.squeeze(layer(IMAGE))
            shown = dict(figure.evaluate(EVERY_SUM, expected.size))
            sums = [
                number(shown[f"Row {row}, column {column} of the feature map"])
                for row, column in np.ndindex(expected.shape)
            ]
            np.testing.assert_allclose(sums, expected.ravel(), atol=1e-4)
            figure.get_by_role("button", name="Fill").click()
            strengths = np.abs(expected.ravel()) / np.abs(expected).max()
            np.testing.assert_allclose(ink(figure.locator(".map canvas")), strengths, atol=0.01)


def test_a_tap_shows_the_patch_under_it_and_the_products(figure):
    tap(figure, ".source", 20.5 / 28, 5.5 / 28)
    patch = IMAGE[0, 4:7, 19:22, 0]
    assert numbers(figure.locator(".patch span")) == pytest.approx(patch.ravel())
    assert numbers(figure.locator(".products span")) == pytest.approx((patch * [-1, 0, 1]).ravel())
    digit, window = (figure.locator(f".source {s}").bounding_box() for s in ("canvas", ".window"))
    assert 28 * (window["x"] - digit["x"]) / digit["width"] == pytest.approx(19, abs=0.1)

    figure.get_by_label("Padding").select_option("Zeros (same)")
    tap(figure, ".map", 0.01, 0.01)
    corner = np.pad(IMAGE[0, :2, :2, 0], (1, 0))
    assert numbers(figure.locator(".patch span")) == pytest.approx(corner.ravel())


def test_typing_replaces_a_tapped_weight_and_the_products_add_up_to_the_sum(figure):
    figure.get_by_label("Filter", exact=True).select_option("Blur")
    for box in figure.get_by_role("spinbutton").all():
        box.tap()
        figure.page.keyboard.type("0.11")
        expect(box).to_have_value("0.11")
    products = numbers(figure.locator(".products span"))
    assert products == pytest.approx(0.11 * np.array(numbers(figure.locator(".patch span"))))
    assert numbers(figure.locator(".sum")) == pytest.approx([sum(products)])


def test_a_bad_weight_is_named_and_changes_nothing(figure):
    before = figure.locator(".sum").text_content()
    for text in ["", "1e99", "0.333"]:
        figure.get_by_role("spinbutton").first.fill(text)
        expect(figure.get_by_role("alert")).to_be_visible()
        expect(figure.locator(".sum")).to_have_text(before)
    figure.get_by_label("Filter", exact=True).select_option("Blur")
    expect(figure.get_by_role("alert")).to_be_hidden()
