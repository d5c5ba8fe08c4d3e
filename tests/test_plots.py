"""Charts and tables of whatever histories a reader has."""

from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

import helpers

DIGITS = helpers.Split(np.zeros((4, 28, 28, 1), "float32"), np.array([1, 1, 1, 5]))
ALL_SPLITS = SimpleNamespace(validation=DIGITS, test=DIGITS)


def run(answer=1, **history):
    return SimpleNamespace(
        history=history,
        epoch=list(range(len(history["loss"]))),
        params={"steps": 10},
        model=lambda images, training: np.eye(10)[[answer] * len(images)],
    )


@pytest.fixture
def drawn(monkeypatch):
    """Calls a plot helper, and returns the figure once it has been rendered."""
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().canvas.draw())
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
    assert [text.get_text() for text in bars.texts] == ["1; 1 diverged", "diverged"]
    table = helpers.score_table(results, ALL_SPLITS).data
    assert "1; 1 diverged" in table and "75.00%" in table and table.count(">diverged<") == 3
    drawn(helpers.plot_curves, lost, "Nothing to draw")


def test_score_table_gives_the_mean_and_range():
    table = helpers.score_table({"guess": [run(1, loss=[1]), run(5, loss=[1])]}, ALL_SPLITS).data
    assert "2 (1 to 3)" in table and "50.00%" in table


@pytest.mark.parametrize("form", [np.array, list, lambda y: np.c_[y], lambda y: np.eye(10)[y]])
def test_confusion_rows_are_the_true_digits(drawn, form):
    (count,) = drawn(helpers.plot_confusion, form([4, 4]), [9, 9], "Title").axes[0].texts
    assert (count.get_position(), count.get_text()) == ((9, 4), "2")


def test_text_stays_text(drawn):
    name = r"$5 \nonsense^ $6"  # as maths, this would raise when it is drawn
    drawn(helpers.plot_curves, {name: run(loss=[1])}, name)
    drawn(helpers.plot_mistakes, {name: run(loss=[1])}, DIGITS, name)
    drawn(helpers.plot_lines, [1, 2], {name: {name: [1, 2], "b": [2, 1]}}, name, name)
    drawn(helpers.show_images, DIGITS.images[:1], [name], name)
    drawn(helpers.show_rows, {name: DIGITS.images}, name)
    table = helpers.table(["<b>"], [["<b>"]]).data
    assert "&lt;b&gt;" in table and "<b>" not in table


def test_too_few_captions_are_refused():
    with pytest.raises(ValueError, match="4 images and 1 captions"):
        helpers.show_images(DIGITS.images, ["one"], "Title")
