"""The interactive figures in Chromium, fed by small models and made-up curves."""

import html
import json
import re
import time
from functools import partial
from types import SimpleNamespace

import keras
import numpy as np
import pytest
from keras import layers
from playwright.sync_api import expect
from test_interactive_steps import (
    CHECKS,
    DIGITS,
    PHONE,
    box_in_view,
    check_fits,
    check_on_screen,
    draw,
    find,
    ink,
    is_dark,
    pad_points,
    probabilities,
    showing,
)

from helpers.data import Split, load_mnist
from helpers.interactive import (
    drawing_pad,
    explore_convolution,
    explore_dropout,
    explore_weight_scale,
    playground,
)
from helpers.interactive.digits import typical_digits
from helpers.interactive.export import MAX_PARAMETERS, export_models
from helpers.interactive.page import STATIC, script

STDS = np.geomspace(0.01, 0.01 * 2**6.4, 33)
MARKS = {"Xavier": STDS[17], "He": STDS[19]}
SIZES = (STDS[:, None] / MARKS["He"]) ** np.arange(20)


def sequential(*stack):
    return keras.Sequential([keras.Input((28, 28, 1)), *stack])


def classifier(*stack):
    return sequential(*stack, layers.Flatten(), layers.Dense(10))


def history(training_loss, validation_loss, epochs=12):
    """Curves that fall to the given losses, with an error rate of a quarter of the loss."""
    loss, val_loss = np.add.outer([training_loss, validation_loss], np.linspace(1, 0, epochs) ** 9)
    curves = {"loss": loss, "val_loss": val_loss}
    curves |= {"accuracy": 1 - loss / 4, "val_accuracy": 1 - val_loss / 4}
    return SimpleNamespace(history={name: list(curve) for name, curve in curves.items()})


SWEEP = {
    0.9: [history(2.0, 0.4), history(2.2, 0.5)],
    0: [history(0.01, 0.2), history(0.03, 0.28)],
    0.5: [history(0.1, 0.15), history(0.12, 0.17)],
}


@pytest.fixture(scope="module")
def mnist():
    return load_mnist()


@pytest.fixture(scope="module")
def models(mnist):
    keras.utils.set_random_seed(0)
    cnn = classifier(
        layers.Conv2D(12, 5, strides=2, padding="same", use_bias=False),
        layers.BatchNormalization(momentum=0.8),
        layers.ReLU(),
        layers.Conv2D(16, 3, activation="relu"),
        layers.MaxPooling2D(),
    )
    dense = classifier(layers.Flatten(), layers.Dense(100, activation="relu"))
    for model in (cnn, dense):
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(keras.optimizers.Adam(0.005), loss)
        model.fit(*mnist.train.first(12_000), batch_size=64, verbose=0)
    return {"small CNN": cnn, "784-100-10": dense}


@pytest.fixture(scope="module")
def samples(mnist):
    """One clear image of each digit, in order."""
    pixels = np.float32([sample["pixels"] for sample in typical_digits(mnist.test)])
    return Split(pixels.reshape(10, 28, 28, 1) / 255, np.arange(10))


@pytest.fixture(scope="module")
def sliders():
    return {
        "weight_scale": explore_weight_scale(STDS, SIZES, SIZES[:, ::-1], MARKS).data,
        "dropout": explore_dropout(SWEEP).data,
    }


@pytest.fixture(scope="module")
def figures(sliders, models, samples, mnist):
    return sliders | {
        "pad": drawing_pad(models, samples).data,
        "convolution": explore_convolution(samples).data,
        "playground": playground(mnist).data,
    }


@pytest.fixture
def page_with(browser):
    return partial(showing, browser)


@pytest.fixture
def pad(page_with, figures):
    with page_with(figures["pad"], **PHONE) as page:
        yield find(page, "pad")


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKS)
def test_works_on_a_phone_beside_the_other_figures(page_with, figures, name):
    with page_with("".join(figures.values()), **PHONE) as page:
        CHECKS[name](find(page, name))
        check_fits(find(page, name))


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKS)
def test_works_in_a_sandboxed_frame(page_with, figures, name):
    source = html.escape(figures[name])
    frame = f'<iframe sandbox="allow-scripts" width="900" height="690" srcdoc="{source}"></iframe>'
    with page_with(frame) as page:
        CHECKS[name](find(page.frame_locator("iframe"), name))


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKS)
def test_prints_dark_on_white_and_on_one_page(page_with, figures, name):
    def sheets(space):
        """How many sheets of Letter paper it takes, with this much space before and after it."""
        page.evaluate("space => document.body.style.setProperty('--space', space)", space)
        margins = dict.fromkeys(["top", "right", "bottom", "left"], "20mm")
        return len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter", margin=margins)))

    gap = '<div style="height: var(--space)">text</div>'
    with page_with(f'<main data-theme="dark">{gap}{figures[name]}{gap}</main>') as page:
        assert is_dark(find(page, name))
        page.emulate_media(media="print")
        assert not is_dark(find(page, name))
        assert sheets("20px") == 1
        assert sheets("700px") == 3  # split, it would share the first and the last


def test_no_two_modules_define_the_same_name():
    """They are joined into one script, where a second function would replace the first."""
    for module in STATIC.glob("*.js"):
        names = re.findall(r"^(?:async )?(?:function\*?|const) (\w+)", script(module.stem), re.M)
        assert len(names) == len(set(names)), module.name


@pytest.mark.slow
def test_two_copies_are_independent(page_with, sliders):
    with page_with(2 * sliders["dropout"]) as page:
        page.get_by_role("slider").last.press("End")
        expect(page.locator(".value")).to_have_text(["0", "0.9"])


@pytest.mark.parametrize(
    "theme", [("data-theme", "dark"), ("data-jp-theme-light", "false"), ("theme", "dark")]
)
@pytest.mark.slow
def test_follows_the_pages_theme(page_with, sliders, theme):
    with page_with(sliders["dropout"]) as page:
        assert not is_dark(find(page, "dropout"))
        page.evaluate("theme => document.body.setAttribute(...theme)", list(theme))
        assert is_dark(find(page, "dropout"))


@pytest.mark.slow
def test_callers_text_stays_text(page_with, models, mnist):
    text = '</script><b>"R&D\'s" $x$ ü'
    slider = explore_weight_scale(STDS, SIZES, SIZES, {text: STDS[9]})
    pad = drawing_pad({text: models["784-100-10"]}, mnist.test)
    with page_with(slider.data + pad.data) as page:
        expect(page.get_by_text(text, exact=True)).to_have_count(2)
        expect(page.locator(".maps")).to_be_hidden()


def test_weight_scale_states_the_factor_in_each_direction(page_with, sliders):
    with page_with(sliders["weight_scale"]) as page:
        page.get_by_role("button", name="Xavier").click()
        expect(page.locator(".readout strong")).to_have_text(
            ["The signal vanishes: ×0.76 per layer", "The gradient vanishes: ×0.76 per layer"]
        )


def test_weight_scale_says_how_far_from_he_the_reader_is(page_with, sliders):
    with page_with(sliders["weight_scale"]) as page:
        expect(page.get_by_role("status").first).to_contain_text("as strong as the first")
        page.get_by_role("slider").press("ArrowLeft")
        expect(page.locator(".value")).to_contain_text("13% below He")
        expect(page.get_by_role("status").first).to_contain_text("14 times weaker than the first")


@pytest.mark.slow
def test_dropout_keeps_training_on_the_chart_when_wrong_labels_hold_it_back(page_with):
    sweep = {0: [history(0.02, 0.9)], 0.2: [history(0.2, 0.7)], 0.5: [history(0.9, 0.5)]}
    with page_with(explore_dropout(sweep | {0.7: [history(1.4, 0.55)]}).data) as page:
        page.get_by_role("slider").press("End")
        expect(page.get_by_role("status").last).to_have_text(
            "Accuracy gap 21.3 points: validation is better"
            "Last epoch: training 65.0%, validation 86.3%."
        )


def test_dropout_states_the_mean_gap_and_one_bad_rate_does_not_set_the_axes(page_with, sliders):
    with page_with(sliders["dropout"]) as page:
        expect(page.locator(".readout strong")).to_have_text(
            ["Loss gap 0.220: validation is worse", "Accuracy gap 5.5 points: validation is worse"]
        )
        page.get_by_role("slider").press("End")
        loss = page.get_by_role("status").first
        expect(loss).to_contain_text(re.compile(r"is better.*2\.100 \(off the chart\)"))
        ticks = page.get_by_role("img", name="Loss").locator(".y-tick").all_text_contents()
        assert 0.45 < float(ticks[-1]) < 1.5


@pytest.mark.slow
def test_pad_reads_drawn_digits(pad):
    misread = []
    for digit in DIGITS:
        draw(pad, digit)
        if probabilities(pad)[0].argmax() != digit:
            misread.append(digit)
    assert len(misread) <= 1, misread


@pytest.mark.slow
def test_centring_gives_mnists_form_at_any_size(pad, mnist):
    images = []
    for size, corner in [(0.9, (0.05, 0.05)), (0.2, (0.75, 0.1))]:
        draw(pad, 7, size=size, corner=corner)
        images.append(ink(pad.locator(".input")).reshape(28, 28))
    large, small = images
    assert np.abs(large - small).max() < 0.2
    assert 19 <= (small > 0.3).any(axis=1).sum() <= 21
    centre = [np.average(range(28), weights=small.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx([14, 14], abs=0.2)
    sevens = mnist.test.images[mnist.test.labels == 7]
    assert small.sum() == pytest.approx(sevens.sum() / len(sevens), rel=0.25)


@pytest.mark.slow
def test_pad_reads_a_finger_while_it_draws(pad):
    (stroke,) = pad_points(pad, 3)
    scrolled = pad.page.evaluate("scrollY")
    device = pad.page.context.new_cdp_session(pad.page)
    for index, (x, y) in enumerate(stroke):
        touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        device.send("Input.dispatchTouchEvent", touch)
    expect(pad.get_by_role("status").first).to_contain_text("small CNN reads 3")
    assert pad.page.evaluate("scrollY") == scrolled


@pytest.mark.slow
def test_a_tap_on_clear_counts_straight_after_a_quick_stroke(pad):
    box, now = box_in_view(pad.locator(".pad")), time.time()
    device = pad.page.context.new_cdp_session(pad.page)
    for index, kind in enumerate(["touchStart", *8 * ["touchMove"], "touchEnd"]):
        finger = [{"x": box["x"] + 100, "y": box["y"] + 20 + 24 * index}]
        touch = {"type": kind, "touchPoints": [] if kind == "touchEnd" else finger}
        device.send("Input.dispatchTouchEvent", touch | {"timestamp": now + 0.008 * index})
    clear = pad.get_by_role("button", name="Clear").bounding_box()
    pad.page.touchscreen.tap(clear["x"] + 20, clear["y"] + 15)
    expect(pad.get_by_role("status").first).to_contain_text("nothing to read")


@pytest.mark.slow
def test_a_dot_is_ink_and_a_right_click_is_not(pad):
    pad.get_by_role("button", name="Clear").click()
    pad.locator(".pad").click(button="right")
    assert not probabilities(pad).any()
    pad.locator(".pad").click()
    assert probabilities(pad).sum(axis=1) == pytest.approx([1, 1])


@pytest.mark.slow
def test_keyboard_picks_moves_and_clears_a_sample(pad, models, samples):
    image = samples.images[4:5]

    def assert_shows(pixels):
        expected = [keras.ops.softmax(model(pixels))[0] for model in models.values()]
        np.testing.assert_allclose(probabilities(pad), expected, atol=1e-3)

    pad.get_by_role("button", name="Sample 4").press("Enter")
    for _ in range(3):
        pad.page.keyboard.press("ArrowRight")
    assert_shows(image)
    pad.get_by_role("switch").press("Space")
    assert_shows(np.pad(image, [(0, 0), (0, 0), (3, 0), (0, 0)])[:, :, :28])
    pad.get_by_role("button", name="Clear").press("Enter")
    assert not probabilities(pad).any()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["ArrowLeft", "ArrowDown"])
@pytest.mark.parametrize("is_drawn", [True, False])
def test_ink_stops_at_the_edge_even_after_a_click_on_the_text(pad, key, is_drawn):
    if is_drawn:
        draw(pad, 3, size=0.5, corner=(0.25, 0.25))
    pad.get_by_role("switch").uncheck()
    before = ink(pad.locator(".input"))
    pad.locator("h3").click()
    for _ in range(30):
        pad.page.keyboard.press(key)
    after = ink(pad.locator(".input")).reshape(28, 28)
    assert (after[:, 0] if key == "ArrowLeft" else after[-1]).any()
    assert after.sum() == pytest.approx(before.sum(), rel=0.1)


@pytest.mark.slow
def test_drawing_replaces_the_opening_example_but_adds_to_a_chosen_sample(pad, samples):
    def dot_in_the_corner():
        pad.locator(".pad").click(position={"x": 15, "y": 15})
        return ink(pad.locator(".input"))

    pad.get_by_role("switch").uncheck()
    dot = dot_in_the_corner()
    assert dot.any() and not dot.reshape(28, 28)[5:].any()
    pad.get_by_role("button", name="Sample 0").click()
    both = np.maximum(samples.images[0].ravel(), dot)
    np.testing.assert_allclose(dot_in_the_corner(), both, atol=0.01)

    pad.get_by_role("switch").check()
    centred = ink(pad.locator(".input")).reshape(28, 28)
    assert 19 <= np.ptp(centred.any(axis=1).nonzero()) + 1 <= 21
    centre = [np.average(range(28), weights=centred.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx([14, 14], abs=0.6)


@pytest.mark.slow
def test_a_phone_shows_every_answer_with_the_pad_under_a_pages_opening(page_with, figures):
    with page_with(f'<p style="height: 280px"></p>{figures["pad"]}', **PHONE) as page:
        check_on_screen(page.locator(".pad"), *page.get_by_role("status").all())
        expect(page.locator(".keys")).to_be_hidden()


def test_a_phone_shows_the_dropout_slider_with_both_readouts(page_with, sliders):
    with page_with(sliders["dropout"], **PHONE) as page:
        check_on_screen(page.get_by_role("slider"), *page.get_by_role("status").all())


def every_option():
    """An untrained model with each supported layer and option, ending in a softmax."""
    keras.utils.set_random_seed(0)
    model = sequential(
        layers.RandomRotation(0.1),
        keras.Sequential([layers.RandomZoom(0.2), layers.Rescaling(2.0, offset=-0.5)]),
        layers.Pipeline([layers.RandomTranslation(0.1, 0.1), layers.RandomShear(0.2)]),
        layers.RandomFlip(),
        layers.RandomContrast(0.5),
        layers.GaussianNoise(0.5),
        layers.Conv2D(4, (4, 3), strides=(2, 1), padding="same"),
        layers.BatchNormalization(scale=False),
        layers.MaxPooling2D(3, strides=2, padding="same"),
        layers.Activation("relu"),
        layers.Conv2D(5, 2, strides=2, use_bias=False),
        layers.BatchNormalization(center=False, epsilon=0.1),
        layers.SpatialDropout2D(0.5),
        layers.Dense(3),
        layers.Flatten(),
        layers.Dropout(0.5),
        layers.Dense(10, activation="softmax", use_bias=False),
    )
    random = np.random.default_rng(0)
    for weight in model.weights:
        if weight.ndim == 1:  # they start as zeros and ones, which would hide a mistake
            weight.assign(random.uniform(0.2, 1, weight.shape))
    return model


@pytest.mark.slow
def test_probabilities_match_keras(page_with, models, mnist):
    images = mnist.test.images[:200]
    expected = {name: keras.ops.softmax(model(images)) for name, model in models.items()}
    models = {**models, "every option": every_option()}
    expected["every option"] = models["every option"](images, training=False)
    run = """([steps, images]) => {
        const predict = loadNetwork(JSON.parse(steps));
        return JSON.parse(images).map((image) => predict(image).probabilities);
    }"""
    pixels = json.dumps(images.reshape(200, -1).tolist())  # far faster to send as one string
    with page_with(f"<script>{script('network')}</script>") as page:
        for model in export_models(models):
            actual = page.evaluate(run, [json.dumps(model["steps"]), pixels])
            np.testing.assert_allclose(actual, expected[model["name"]], atol=1e-3, rtol=0)


@pytest.mark.slow
def test_feature_maps_are_the_first_layer_after_its_activation(pad, models, samples):
    maps = samples.images[5:6]
    for layer in models["small CNN"].layers[:3]:
        maps = layer(maps)
    expected = np.reshape(maps, (-1, 12)).T
    pad.get_by_role("button", name="Sample 5").click()
    shown = [ink(tile) for tile in pad.locator(".maps canvas").all()]
    np.testing.assert_allclose(shown, expected / expected.max(axis=1, keepdims=True), atol=0.01)


class Dense(layers.Dense):
    """Has a supported layer's name, but could compute anything."""


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (layers.AveragePooling2D(2, name="odd"), "AveragePooling2D"),
        (layers.Conv2D(2, 3, dilation_rate=2, name="odd"), "dilation_rate"),
        (layers.Conv2D(2, 3, groups=2, name="odd"), "groups"),
        (layers.Conv2D(2, 3, activation="tanh", name="odd"), "tanh"),
        (layers.MaxPooling2D(data_format="channels_first", name="odd"), "data_format"),
        (layers.BatchNormalization(axis=1, name="odd"), "axis"),
        (layers.ReLU(max_value=6, name="odd"), "max_value"),
        (layers.Activation("softmax", name="odd"), "softmax"),
        (layers.Rescaling(np.nan, name="odd"), "not finite"),
        (layers.RandomCrop(20, 20, name="odd"), "size of the image"),
        (Dense(2, name="odd"), "kind of layer"),
    ],
)
def test_names_the_layer_that_it_cannot_run(layer, cause):
    with pytest.raises(ValueError, match=f"layer 'odd'.*{cause}"):
        export_models({"mine": classifier(layers.Conv2D(2, 3), layer)})


def test_refuses_models_that_do_not_suit_the_pad():
    image = keras.Input((28, 28, 1))
    for model, cause in [
        (keras.Model(image, layers.Dense(10)(layers.Flatten()(image))), "Sequential"),
        (keras.Sequential([layers.Dense(10)]), "built"),
        (sequential(layers.Flatten(), layers.Dense(26)), r"\(26,\)"),
        (classifier(layers.Flatten(), layers.Dense(600)), "Too large"),
    ]:
        with pytest.raises(ValueError, match=cause):
            export_models({"mine": model})


@pytest.mark.slow
def test_the_largest_pad_is_little_over_a_megabyte(mnist):
    model = classifier(layers.Flatten(), layers.Dense(MAX_PARAMETERS // 796))
    assert len(drawing_pad({"wide": model}, mnist.test).data.encode()) < 1_200_000


@pytest.mark.parametrize(
    ("figure", "arguments", "cause"),
    [
        (explore_weight_scale, (STDS[::-1], SIZES, SIZES, MARKS), "rising"),
        (explore_weight_scale, (STDS, SIZES.T, SIZES, MARKS), "activations must be 33"),
        (explore_weight_scale, (STDS, SIZES, 0 * SIZES, MARKS), "gradients must be positive"),
        (explore_weight_scale, (STDS, SIZES, SIZES, {"far": 5}), "'far'"),
        (explore_dropout, ({0: SWEEP[0], 0.5: []},), "each with a history"),
        (explore_dropout, ({**SWEEP, 0.2: [history(1, 1, epochs=3)]},), "same two or more"),
        (explore_dropout, ({**SWEEP, 0.2: [history(1, np.nan)]},), "'val_loss' is not finite"),
    ],
)
def test_sliders_name_what_is_wrong_with_their_data(figure, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        figure(*arguments)
