"""Charts and tables of whatever histories a reader has."""

import itertools
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

import helpers
from helpers.runtime import STYLE

DIGITS = helpers.Split(np.zeros((4, 28, 28, 1), "float32"), np.array([1, 1, 1, 5]))
ALL_SPLITS = SimpleNamespace(validation=DIGITS, test=DIGITS)


def model(answer):
    def outputs(images, training):
        return np.tile(abs(np.arange(10) - answer) * -1.0, (len(images), 1))

    outputs.trainable_weights = []
    return outputs


def run(answer=1, **history):
    return SimpleNamespace(
        history=history,
        epoch=list(range(len(history["loss"]))),
        params={"steps": 10},
        model=model(answer),
    )


@pytest.fixture
def drawn(monkeypatch):
    """Calls a plot helper, and returns the figure once it has been rendered."""
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().canvas.draw())
    with plt.style.context(STYLE):
        yield lambda plot, *arguments, **options: plot(*arguments, **options) or plt.gcf()
    plt.close("all")


def points(axes):
    return [line.get_xydata().tolist() for line in axes.lines]


def test_curves_show_the_mean_over_seeds_of_any_length_against_steps(drawn):
    runs = [run(loss=[4, 2], val_loss=[5, 3]), run(loss=[2, 2, 1], val_loss=[3, 3, 2])]
    (axes,) = drawn(helpers.plot_curves, {"a": runs}, "Title").axes
    assert points(axes) == [[[10, 3], [20, 2], [30, 1]], [[10, 4], [20, 3], [30, 2]]]


@pytest.mark.parametrize("wrap", [lambda r: r, lambda r: [r], lambda r: {"name": r}])
def test_one_epoch_of_one_history_is_a_visible_point(drawn, wrap):
    one = run(loss=[0.5], sparse_categorical_accuracy=[0.9])
    loss, accuracy = drawn(helpers.plot_curves, wrap(one), "Title", x="epoch").axes
    assert (points(loss), points(accuracy)) == ([[[1, 0.5]]], [[[1, 0.9]]])
    assert loss.lines[0].get_marker() == "o" and accuracy.get_ylim()[0] < 0.9


def test_a_diverged_run_is_marked_and_left_out_of_the_mean(drawn):
    lost = run(answer=0, loss=[1, np.nan])
    results = {"some": [run(loss=[3, 1]), lost], "all": [lost]}
    figure = drawn(helpers.plot_curves, results, "Title")
    assert points(figure.axes[0]) == [[[10, 3], [20, 1]]]
    legend = [text.get_text() for text in figure.legends[0].texts]
    assert legend[:2] == ["some: 1 diverged", "all: diverged"]
    bars = drawn(helpers.plot_mistakes, results, DIGITS, "Title").axes[0]
    assert [text.get_text() for text in bars.texts] == ["Mean", "1\n1 diverged", "diverged"]
    table = helpers.score_table(results, ALL_SPLITS).data
    assert "1; 1 diverged" in table and "75.00%" in table and table.count(">diverged<") == 3
    at_once = run(loss=[np.nan], val_loss=[np.nan], accuracy=[0.1])
    assert drawn(helpers.plot_curves, at_once, "Title").legends[0].texts[0].get_text() == "diverged"


def test_a_model_with_nan_outputs_has_diverged():
    assert helpers.spread([model(np.nan), model(5)], tuple(DIGITS)) == "3; 1 diverged"


def test_validation_is_drawn_at_the_epochs_that_had_it(drawn):
    sparse = run(loss=[1] * 8, val_loss=[3, 2])
    (axes,) = drawn(helpers.plot_curves, sparse, "Title", x="epoch", validation_freq=3).axes
    assert points(axes)[1] == [[3, 3], [6, 2]]
    with pytest.raises(ValueError, match="2 values for 8 epochs.*validation_freq"):
        drawn(helpers.plot_curves, sparse, "Title")


def test_the_accuracy_panel_shows_all_of_the_accuracy_and_nothing_else(drawn):
    rising = [0.2] + [0.99] * 15
    results = {"a": run(loss=rising, acc=rising), "b": run(loss=[1], accuracy=[0.5])}
    accuracy = drawn(helpers.plot_curves, results, "Title").axes[1]
    assert [line.get_ydata()[0] for line in accuracy.lines] == [0.2, 0.5]
    assert accuracy.get_ylim()[0] < 0.2
    assert len(drawn(helpers.plot_curves, run(loss=[1], top_5_accuracy=[1]), "Title").axes) == 1


def test_series_differ_without_colour(drawn):
    values = {name: np.arange(1, 41) for name in "abcdefgh"}
    runs = {name: run(loss=row) for name, row in values.items()}
    for figure in (
        drawn(helpers.plot_curves, runs, "Title"),
        drawn(helpers.plot_lines, range(40), {"y": values}, "Title", "x"),
    ):
        for lines in (figure.axes[0].lines, figure.legends[0].get_lines()[:8]):
            assert len({line.get_marker() for line in lines}) == 8


@pytest.mark.parametrize(
    ("x", "axis", "ticks"),
    [
        ([0.0001, 3], {"xscale": "log"}, "0.0001 0.001 0.01 0.1 1"),
        ([10, 1000], {"xscale": "log"}, "10 20 50 100 200 500 1,000"),
        ([0, 0.8], {}, "0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8"),
        ([1, 3], {}, "1 2 3"),
    ],
)
def test_ticks_are_plain_numbers(drawn, x, axis, ticks):
    (axes,) = drawn(helpers.plot_lines, x, {"y": {"a": [1, 2]}}, "Title", "x", **axis).axes
    low, high = axes.get_xlim()
    shown = [text for text in axes.get_xticklabels() if low <= text.get_position()[0] <= high]
    assert [text.get_text() for text in shown] == ticks.split()


def test_score_table_gives_the_mean_and_range():
    table = helpers.score_table({"guess": [run(1, loss=[1]), run(5, loss=[1])]}, ALL_SPLITS).data
    assert "2 (1 to 3)" in table and "50.00%" in table


@pytest.mark.parametrize("form", [np.array, list, lambda y: np.c_[y], lambda y: np.eye(3)[y]])
def test_confusion_rows_are_the_true_classes(drawn, form):
    names = ["cat", "dog", "hen"]
    (axes,) = drawn(helpers.plot_confusion, form([1, 1]), [2, 2], "Title", names).axes
    assert [(count.get_position(), count.get_text()) for count in axes.texts] == [((2, 1), "2")]
    assert [text.get_text() for text in axes.get_yticklabels()] == names


def overlap(texts):
    boxes = [text.get_window_extent() for text in texts]
    return any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("classes", [2, 12, 40])
def test_class_names_do_not_overlap(drawn, classes):
    names, labels = [f"Gray_Leaf_Spot_{n}" for n in range(classes)], np.arange(5000) % classes
    axes = drawn(helpers.plot_confusion, labels, labels[::-1], "Title", names).axes[0]
    assert not any(map(overlap, [axes.get_xticklabels(), axes.get_yticklabels(), axes.texts]))
    grid = drawn(helpers.show_images, np.ones((12, 9, 9)), (names * 6)[:12], "Title").axes
    assert not overlap(axes.title for axes in grid if axes.get_visible())


@pytest.mark.parametrize("scale", [np.uint8(255), 255.0, 1.0])
def test_colours_are_kept(drawn, scale):
    flags = np.tile(np.eye(3, dtype=np.uint8), (2, 5, 1, 1))
    (strip,) = drawn(helpers.show_rows, {"flags": flags * scale}, "Title").axes[0].images
    np.testing.assert_array_equal(strip.get_array(), np.hstack(flags))
    (first,) = drawn(helpers.show_images, flags * scale, "ab", "Title").axes[0].images
    np.testing.assert_array_equal(first.get_array(), flags[0])


def test_many_images_are_cut_short_and_the_title_says_so(drawn, monkeypatch):
    monkeypatch.setattr("helpers.pictures.MOST_IMAGES", 3)
    figure = drawn(helpers.show_images, np.ones((1354, 2, 2)), range(1354), "Title")
    assert len(figure.axes) == 3 and "the first 3 of 1,354" in figure.get_suptitle()


def test_text_stays_text(drawn):
    name = r"$5 \nonsense^ $6"  # as maths, this would raise when it is drawn
    drawn(helpers.plot_curves, {name: run(loss=[1])}, name)
    drawn(helpers.plot_mistakes, {name: run(loss=[1])}, DIGITS, name)
    drawn(helpers.plot_lines, [1, 2], {name: {name: [1, 2], "b": [2, 1]}}, name, name)
    drawn(helpers.show_images, DIGITS.images[:1], [name], name)
    drawn(helpers.plot_confusion, [0], [1], name, [name, name])
    drawn(helpers.show_rows, {name: DIGITS.images}, name)
    table = helpers.table(["<b>"], [["<b>"]]).data
    assert "&lt;b&gt;" in table and "<b>" not in table


def test_too_few_captions_are_refused():
    with pytest.raises(ValueError, match="4 images and 1 captions"):
        helpers.show_images(DIGITS.images, ["one"], "Title")
