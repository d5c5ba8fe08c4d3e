"""Every worked solution runs, taken from the notebook's own text, and gives what it says."""

import re
from functools import cache

import keras
import numpy as np
import pytest

import helpers
from tools.cells import read_cells, run_cells
from tools.notebooks import tagged

DEFINITIONS = {  # the tags of the cells that a page's solutions need
    "first_network": "recipe",
    "01_init_adam_decay": "recipe",
    "02_dropout": "recipe",
    "03_cnn": "recipe",
    "going_further": "quick",
    "your_own_data": "recipe",
    "adapting": "recipe model",
    "debugging": "recipe",
}
PLAUSIBLE_BUT_WRONG = {
    "count_parameters": lambda sizes: np.dot(sizes[:-1], sizes[1:]),
    "post_rate": lambda step: 0.01 * 0.575 ** (step / 600),
    "leaky_std": lambda n, slope: np.sqrt(2 / (n * (1 + slope))),
    "epoch_to_keep": lambda losses, patience: np.argmin(losses),
    "dropout_backward": lambda slope, rate, dice: slope * (dice >= rate),
    "map_width": lambda size, kernel, pad, stride: 1 + (size + 2 * pad - kernel) / stride,
    "safe_cross_entropy": lambda z, label: -np.log(np.exp(z[label]) / np.exp(z).sum()),
    "batch_normalise": lambda x, gamma, beta: gamma * (x - x.mean()) / x.std() + beta,
    "recall": lambda labels, guesses, c: np.mean(labels[guesses == c] == c),
    "answer_or_refuse": lambda p, least: np.where(p.max(axis=1) > least, p.argmax(axis=1), -1),
}


def text_of(notebook):
    return "\n".join(cell.source for cell in read_cells(notebook) if cell.cell_type == "markdown")


def solutions(notebook):
    """Each solution's code, and the words after it."""
    pattern = r"Solution</summary>\s+```python\n(.*?)```(.*?)</details>"
    return re.findall(pattern, text_of(notebook), re.DOTALL)


def each_solution(written):
    return [
        pytest.param(notebook, code, words, id=f"{notebook}-{number}")
        for notebook in DEFINITIONS
        for number, (code, words) in enumerate(solutions(notebook), 1)
        if code.startswith("def ") == written
    ]


@pytest.mark.maintainer
@pytest.mark.parametrize("notebook", DEFINITIONS)
def test_each_exercise_has_a_hint_and_a_solution_and_one_is_a_challenge(notebook):
    exercises = text_of(notebook).partition("## Exercises")[2]
    titles = re.findall(r"^\*\*\d\. (.*?)\*\*", exercises, re.MULTILINE)
    assert "Challenge." in titles
    assert len(titles) == text_of(notebook).count("Hint</summary>") == len(solutions(notebook))


@pytest.mark.maintainer
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("notebook", "code", "words"), each_solution(written=True))
def test_the_checker_tells_blank_from_right_from_wrong(notebook, code, words, capsys):
    name = re.match(r"def (\w+)", code)[1]
    exercises = [cell for cell in read_cells(notebook) if tagged(cell, "exercise")]
    (cell,) = [cell for cell in exercises if cell.source.startswith(f"def {name}(")]
    scope = {"helpers": helpers, "np": np}
    exec(cell.source, scope)
    assert "not attempted yet" in capsys.readouterr().out

    checking = cell.source.split("\n\n\n", 1)[1]
    exec(code + checking, scope)
    assert "correct in all" in capsys.readouterr().out

    exec(checking, scope | {name: PLAUSIBLE_BUT_WRONG[name]})
    assert re.search("not right yet.*was expected", capsys.readouterr().out)


@cache
def definitions(notebook):
    return run_cells(notebook, "setup", *DEFINITIONS[notebook].split())


@pytest.mark.slow
@pytest.mark.parametrize(("notebook", "code", "words"), each_solution(written=False))
def test_an_experiment_prints_numbers_in_the_ranges_that_it_states(notebook, code, words, capsys):
    scope = dict(definitions(notebook))
    keras.utils.set_random_seed(0)
    exec(code, scope)
    printed = [int(n) for n in re.findall(r": \[?(\d+)", capsys.readouterr().out)]
    ranges = re.findall(r"\*\*(\d+) to (\d+)\*\*", words.replace(",", ""))
    assert printed
    for number, (low, high) in zip(printed, ranges, strict=True):
        assert int(low) <= number <= int(high)


@pytest.mark.slow
def test_the_broken_programs_are_broken(capsys):
    programs = re.findall(r"```python\n([^`]*)```\s+<details><summary>Hint", text_of("debugging"))
    assert len(programs) == len(solutions("debugging"))
    for code in programs:
        keras.utils.set_random_seed(0)
        exec(code, dict(definitions("debugging")))
        assert int(re.findall(r": (\d+)%", capsys.readouterr().out)[-1]) < 75, code
