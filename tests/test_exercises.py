"""Every worked solution runs, taken from the notebook's own text, and shows what it says."""

import re
from functools import lru_cache
from unittest import mock

import numpy as np
import pytest

import helpers
from tools.cells import read_cells, run_cells

ONE, TWO, THREE = "01_init_adam_decay", "02_dropout", "03_cnn"
PLAUSIBLE_BUT_WRONG = {
    (ONE, "post_rate"): lambda step: 0.01 * 0.575 ** (step / 600),
    (ONE, "leaky_std"): lambda n, slope: np.sqrt(2 / (n * (1 + slope))),
    (TWO, "epoch_to_keep"): lambda losses, patience: np.argmin(losses),
    (TWO, "dropout_backward"): lambda slope, rate, dice: slope * (dice >= rate),
    (THREE, "map_width"): lambda size, kernel, pad, stride: 1 + (size + 2 * pad - kernel) / stride,
    (THREE, "safe_cross_entropy"): lambda z, label: -np.log(np.exp(z[label]) / np.exp(z).sum()),
}


def text_of(notebook):
    return "\n".join(cell.source for cell in read_cells(notebook) if cell.cell_type == "markdown")


def solutions(notebook):
    return re.findall(r"Solution</summary>\s+```python\n(.*?)```", text_of(notebook), re.DOTALL)


def solution(notebook, name):
    (code,) = [code for code in solutions(notebook) if re.search(rf"^(def )?{name}\b", code, re.M)]
    return code


@pytest.mark.maintainer
@pytest.mark.parametrize("notebook", [ONE, TWO, THREE])
def test_each_exercise_has_a_hint_a_solution_and_a_test(notebook):
    count = len(re.findall(r"^\*\*\d\. ", text_of(notebook), re.MULTILINE))
    tested = [key for key in [*PLAUSIBLE_BUT_WRONG, *EXPERIMENTS] if key[0] == notebook]
    assert count >= 4
    assert count == text_of(notebook).count("Hint</summary>") == len(solutions(notebook))
    assert count == len(tested)


@pytest.mark.maintainer
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("notebook", "name"), PLAUSIBLE_BUT_WRONG)
def test_the_checker_tells_blank_from_right_from_wrong(notebook, name, capsys):
    (cell,) = [cell for cell in read_cells(notebook) if cell.source.startswith(f"def {name}(")]
    scope = {"helpers": helpers, "np": np}
    exec(cell.source, scope)
    assert "not attempted yet" in capsys.readouterr().out

    checking = cell.source.split("\n\n\n", 1)[1]
    exec(solution(notebook, name) + checking, scope)
    assert "correct in all" in capsys.readouterr().out

    exec(checking, scope | {name: PLAUSIBLE_BUT_WRONG[notebook, name]})
    assert re.search("not right yet.*was expected", capsys.readouterr().out)


@lru_cache(maxsize=1)
def chapter(notebook):
    tags = {ONE: ["recipe", "deep", "ladder"], TWO: ["recipe"], THREE: ["scratch", "small"]}[
        notebook
    ]
    scope = run_cells(notebook, "setup", *tags)
    if notebook == TWO:
        scope["plain"] = helpers.repeat(scope["train"], seeds=[0])
    if notebook == THREE:
        scope["small"] = helpers.compare(scope["train_small"], scope["bodies"], seeds=[0])
    return scope


def wrong(scope, runs):
    return helpers.mistakes(runs, scope["mnist"].validation).mean()


def random_labels_are_memorised(scope):
    plain, dropped = (runs[0].history for runs in scope["memorised"].values())
    return plain["accuracy"][-1] > 0.5 > dropped["accuracy"][-1] and plain["val_accuracy"][-1] < 0.2


def other_penalties_do_not_help(scope):
    weak, strong = (wrong(scope, runs) for runs in scope["strengths"].values())
    return abs(weak - wrong(scope, scope["plain"])) < 30 and strong > weak + 15


EXPERIMENTS = {
    (ONE, "zeros"): lambda scope: 2500 < wrong(scope, scope["zeros"]) < 4300,
    (ONE, "rescued"): lambda scope: wrong(scope, scope["rescued"]) < 1500,
    (ONE, "decayed_sgd"): lambda scope: 100 < wrong(scope, scope["decayed_sgd"]) < 135,
    (ONE, "only_wide"): lambda scope: 66 < wrong(scope, scope["only_wide"]) < 95,
    (TWO, "memorised"): random_labels_are_memorised,
    (TWO, "strengths"): other_penalties_do_not_help,
    (THREE, "negative"): lambda scope: scope["negative_wrong"].min() > 1000,
    (THREE, "pooled"): lambda scope: scope["changed"][0] > 0.2 and scope["changed"][1] < 1e-6,
}


@pytest.mark.slow
@pytest.mark.parametrize(("notebook", "name"), EXPERIMENTS)
def test_an_experiment_shows_what_its_solution_says(notebook, name):
    scope = chapter(notebook)
    with mock.patch("matplotlib.pyplot.show"):
        exec(solution(notebook, name), scope)
    assert EXPERIMENTS[notebook, name](scope)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (lambda x: x[0], "has shape (), but (2,) was expected"),
        (lambda x: [1, 3], "element [1] is 3, but 2 was expected"),
        (lambda x: [1, np.nan], "element [1] is nan"),
        (lambda x: 1 / 0, "raised ZeroDivisionError"),
        (lambda x: x.pop() and x + [2], "correct in all 2 cases"),
    ],
)
def test_the_checker_names_the_fault(answer, verdict, capsys):
    case = (([1, 2],), [1, 2])
    helpers.check(answer, {"one": case, "the same again": case})
    assert verdict in capsys.readouterr().out
