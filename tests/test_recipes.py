"""The book's recipes take exactly the steps that they are asked for, and save and load."""

import subprocess
import sys
from functools import cache
from unittest import mock

import keras
import numpy as np
import pytest

import helpers
from benchmarks.tune_rates import CONTESTS
from tools.cells import run_cells
from tools.script import script_text

ONE, TWO, THREE, EPILOGUE = "01_init_adam_decay", "02_dropout", "03_cnn", "going_further"
pytestmark = pytest.mark.slow
LOAD_ALL = """
import sys, pathlib, keras, numpy as np
for path in pathlib.Path().glob("*.keras"):
    model, saved = keras.models.load_model(path), np.load(path.with_suffix(".npz"))
    np.testing.assert_allclose(model(saved["x"], training=False), saved["y"], rtol=1e-4, atol=1e-4)
    print(model.loss is not None and "helpers" not in sys.modules)
"""


@cache
def cells(notebook):
    tags = ["quick", "best"] if notebook == EPILOGUE else ["recipe", "post"]
    return run_cells(notebook, "setup", *tags)


@pytest.mark.parametrize(
    ("notebook", "code", "steps"),
    [
        (ONE, "train(build_network('zeros'), 'sgd', x_train[:6150], y_train[:6150], 2)", 124),
        (ONE, "train_post()", 3 * 7),
        (TWO, "run_long()", 61),
        (THREE, "train_post()", 3 * 7),
        (EPILOGUE, "train_quick(steps=27)", 27),
        (EPILOGUE, "train_dense(steps=61)", 61),
    ],
)
def test_any_step_count_is_exact(notebook, code, steps):
    odd = {"POST_ROUNDS": 3, "STEPS_PER_ROUND": 7, "LONG_STEPS": 61}
    with mock.patch.dict(cells(notebook), odd, x_val=cells(notebook)["x_val"][:64]) as scope:
        scope["y_val"] = scope["y_val"][:64]
        assert eval(code, scope).model.optimizer.iterations.numpy() == steps


def every_recipe():
    for notebook, contests in CONTESTS.items():
        for function, recipes in contests.items():
            for options in cells(notebook)[recipes].values():
                yield cells(notebook)[function], options
        yield cells(notebook)["train_post"], {}
    yield cells(TWO)["run_long"], {}
    for function in ("train_quick", "train_dense", "train_best"):
        yield cells(EPILOGUE)[function], {}


def test_every_model_loads_in_a_new_process_with_plain_keras(tmp_path):
    models = [run_cells("first_network", "setup", "recipe")["model"]]
    with mock.patch.object(keras.Sequential, "fit", autospec=True) as fit:
        for train, options in every_recipe():
            train(**options)
            models.append(fit.call_args.args[0])
            fit.reset_mock()  # which holds a copy of the images
    x = helpers.load_mnist().test.images[:2]
    for number, model in enumerate(models):
        model.optimizer.build(model.trainable_weights)  # as training would
        model.save(tmp_path / f"{number}.keras")
        np.savez(tmp_path / f"{number}.npz", x=x, y=model(x, training=False))
    verdicts = subprocess.check_output([sys.executable, "-c", LOAD_ALL], cwd=tmp_path, text=True)
    assert verdicts.split() == ["True"] * len(models)


def test_the_script_runs_alone_from_keras_s_data_to_a_saved_model(tmp_path):
    (images, labels), (test_images, test_labels) = helpers.load_raw_mnist()
    # The script sets 5,000 aside, so this leaves it 2,000 to train on.
    np.savez(tmp_path / "data", images[:7000], labels[:7000], test_images, test_labels)
    (tmp_path / "train_mnist.py").write_text(script_text(), encoding="utf-8")
    code = """
import runpy, sys, keras, numpy
sys.modules["helpers"] = None
arrays = list(numpy.load("data.npz").values())
keras.datasets.mnist.load_data = lambda: (arrays[:2], arrays[2:])
script = runpy.run_path("train_mnist.py")
assert script["stop"].stopped_epoch > 0 and script["test_accuracy"] > 0.93
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "Answers: [7 2 1 0 4]" in printed and (tmp_path / "mnist_cnn.keras").exists()
