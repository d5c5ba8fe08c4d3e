"""`helpers.check` gives a fair verdict on whatever a reader writes."""

from functools import partial

import numpy as np
import pytest

import helpers


def add(extra, x):
    return np.add(x, extra)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (lambda x: None, "not attempted yet"),
        (lambda x: x if x[0] == 3 else None, "not right yet. For one, it returns nothing"),
        (lambda x: x if x[0] == 1 else None, "not right yet. For two, it returns nothing"),
        (print, "not right yet. For one, it prints, but must `return`"),
        (lambda x: [str(n) for n in x], "returns the text ['1', '2']"),
        (lambda x: x[0], "has shape (), but (2,) was expected"),
        (lambda x: [1, 3], "element [1] is 3, but 2 was expected"),
        (lambda x: [1, np.nan], "element [1] is nan"),
        (lambda x: 1 / 0, "raised ZeroDivisionError"),
        (partial(add, 0), "add: correct in all 2 cases"),
    ],
)
def test_it_names_the_fault(answer, verdict, capsys):
    helpers.check(answer, {"one": (([1, 2],), [1, 2]), "two": (([3, 4],), [3, 4])})
    assert verdict in capsys.readouterr().out


def test_an_answer_may_change_its_arguments(capsys):
    case = (([1, 2],), 2)
    helpers.check(lambda x: x.pop(), {"one": case, "the same again": case})
    assert "correct in all" in capsys.readouterr().out
