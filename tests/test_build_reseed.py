"""`make reseed` must change each kind of random number that the notebooks draw."""

import sys
from concurrent.futures import ThreadPoolExecutor

import keras
import nbformat
import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from tools import reseed
from tools.notebooks import code_cells, read

DRAWS = """
keras.utils.set_random_seed(0)
weights = keras.layers.Dense(9).kernel_initializer((9,)).numpy()
split = train_test_split(range(99))[0]
throws = np.random.default_rng(0).random(9)
"""


def draws(notebook):
    scope = {"keras": keras, "np": np, "train_test_split": train_test_split}
    for cell in code_cells(read(notebook)):
        exec(cell.source, scope)
    return [list(scope[name]) for name in ("weights", "split", "throws")]


def test_keras_scikit_learn_and_numpy_all_draw_other_numbers(tmp_path, monkeypatch):
    source = tmp_path / "page.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(DRAWS)]), source)
    usual = draws(source)
    assert draws(source) == usual

    reseeded = []
    monkeypatch.setattr(reseed, "COPIES", tmp_path / "copies")
    monkeypatch.setattr(reseed, "select", lambda names: [source])
    monkeypatch.setattr(reseed, "nbmake", lambda copy, env: reseeded.extend(draws(copy)) or True)
    monkeypatch.setattr(reseed, "job_pool", ThreadPoolExecutor)
    monkeypatch.setattr(sys, "argv", ["reseed"])
    # The copy replaces these two, and monkeypatch puts them back.
    monkeypatch.setattr(keras.utils, "set_random_seed", keras.utils.set_random_seed)
    monkeypatch.setattr(np.random, "default_rng", np.random.default_rng)
    with pytest.raises(SystemExit):
        reseed.main()
    assert all(new != old for new, old in zip(reseeded, usual, strict=True))
