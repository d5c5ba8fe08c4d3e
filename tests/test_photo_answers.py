"""`show_answers`, and the scoring behind its title."""

import digit_pictures as pictures
import matplotlib.pyplot as plt
import numpy as np
import pytest
from digit_pictures import DIGITS, SHEET
from matplotlib.text import Text
from PIL import Image

from helpers import show_answers
from helpers.photo.scoring import score


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A picture of 721 above 041, and the digits' centres."""
    rows, rng = [DIGITS.images[:3], DIGITS.images[3:6]], np.random.default_rng(0)
    return pictures.save_page(tmp_path_factory.mktemp("page"), rows, SHEET, rng)


@pytest.fixture
def show(page, monkeypatch):
    def show(*arguments, path=page[0]):
        shown = []
        monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))
        assert show_answers(path, *arguments) is None
        return shown[0]

    yield show
    plt.close("all")


def test_each_digit_gets_a_box_and_its_answer(page, show):
    figure = show([np.array([7, 2, 1]), "041"])
    (axes,) = figure.axes
    assert figure.get_suptitle() == "6 digits found and read"
    assert [text.get_text() for text in axes.texts] == list("721041")
    np.testing.assert_allclose([box.get_center() for box in axes.patches], page[1], atol=3)


def test_an_mnist_image_is_shown_as_it_is_loaded(tmp_path, show):
    Image.fromarray(np.uint8(255 * DIGITS.images[61, ..., 0])).save(tmp_path / "a.png")
    assert show(["8"], path=tmp_path / "a.png").get_suptitle() == "1 digit found and read"


def test_wrong_answers_are_marked_without_colour(show):
    figure = show(["727", "041"], ["7 2 1", " 041"])
    (axes,) = figure.axes
    assert figure.get_suptitle() == "5 of 6 read correctly"
    assert [text.get_text() for text in axes.texts] == ["7", "2", "7✗", "0", "4", "1"]
    assert [box.get_linestyle() for box in axes.patches] == ["-", "-", "--", "-", "-", "-"]


def test_another_layout_is_explained_in_legible_text(show):
    figure = show(["721", "041"], ["57210", "4", "", "1"])
    assert figure.get_suptitle() == "6 of 7 read correctly"
    assert "Found 2 rows, but you typed 3" in figure.get_supxlabel()
    assert "Not found, and counted as wrong: 1 digit" in figure.get_supxlabel()
    assert figure.get_figwidth() <= 5.6
    assert min(text.get_size() for text in figure.findobj(Text) if text.get_text()) >= 11


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([["721"]], r"have \[3, 3\] digits.*have \[3\]"),
        ([[7, 2, 1, 0, 4, 1]], "list of rows"),
        ([[np.full((3, 10), 0.1)] * 2], "only the digits"),
        ([["721", "041"], ["721", "O41"]], "`truth`.*'O'"),
    ],
)
def test_answers_that_do_not_fit_are_refused(show, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        show(*arguments)


@pytest.mark.parametrize(
    "answers, truth, correct, missed, invented, total",
    [
        (["1234"], ["2341"], 0, 0, 0, 4),
        (["1245"], ["12345"], 4, 1, 0, 5),
        (["121345"], ["12345"], 5, 0, 1, 6),
        (["12", "345"], ["123", "45"], 4, 1, 1, 6),
        (["1", "0723", "0123", "0123"], ["0123"] * 3, 11, 0, 1, 13),
        ([], ["12"], 0, 2, 0, 2),
        (["12"], [], 0, 0, 2, 2),
    ],
)
def test_missed_and_invented_digits_are_mistakes(answers, truth, correct, missed, invented, total):
    result = score(answers, truth)
    assert (result.correct, result.missed) == (correct, missed)
    assert (result.invented, result.total) == (invented, total)
