"""The book's recipes take exactly the steps that they are asked for, and save and load."""

import subprocess
import sys
from functools import cache
from unittest import mock

import keras
import numpy as np
import pytest
import tensorflow as tf

import helpers
from tools.cells import run_cells

ONE, TWO, THREE, FURTHER = "01_init_adam_decay", "02_dropout", "03_cnn", "going_further"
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
    tags = ["quick", "best"] if notebook == FURTHER else ["recipe", "post"]
    return run_cells(notebook, "setup", *tags)


@pytest.mark.parametrize(
    ("notebook", "code", "steps"),
    [
        (ONE, "train(build_network([0.1]), 'sgd', x_train[:6150], y_train[:6150], 2)", 124),
        (ONE, "train_post()", 3 * 7),
        (TWO, "run_long()", 61),
        (THREE, "train_post()", 3 * 7),
        (FURTHER, "train_quick(steps=27)", 27),
        (FURTHER, "train_dense(steps=61)", 61),
    ],
)
def test_any_step_count_is_exact(notebook, code, steps):
    odd = {"POST_ROUNDS": 3, "STEPS_PER_ROUND": 7, "LONG_STEPS": 61}
    with mock.patch.dict(cells(notebook), odd, x_val=cells(notebook)["x_val"][:64]) as scope:
        scope["y_val"] = scope["y_val"][:64]
        assert eval(code, scope).model.optimizer.iterations.numpy() == steps


def test_each_epoch_has_every_image_once_in_new_batches():
    seen = []

    class Recorder(keras.Sequential):
        def train_step(self, data):
            tf.numpy_function(lambda labels: seen.append(labels.copy()), [data[1]], [])
            return super().train_step(data)

    keras.utils.set_random_seed(0)
    model = Recorder([keras.Input((28, 28, 1)), keras.layers.Flatten(), keras.layers.Dense(300)])
    cells(ONE)["train"](model, "sgd", cells(ONE)["x_train"][:300], np.arange(300), epochs=2)
    first, second = np.reshape(seen, (2, 300))
    assert sorted(first) == sorted(second) == list(range(300))
    assert len(set(first[:100]) & set(second[:100])) < 60


RECIPES = {
    ONE: ["run(SGD, 0.1, True, deep_he, 1, momentum=0.9)", "run_wide(9, 0.1, 0.1)", "train_post()"],
    TWO: [
        "run(build_network, 0.1, clean, 1, penalty=keras.regularizers.L2())",
        "run(build_with_dropout, 0.1, clean, 1, True, drop_units=0.5)",
        "run(build_augmented, 0.1, clean, 1)",
        "run_long()",
        "train_post()",
    ],
    THREE: [
        "run(build_cnn, 0.1, x_train)",
        "run(build_unpooled, 0.1, x_train, shared=False)",
        "train_post()",
    ],
    FURTHER: ["train_quick()", "train_dense()", "train_best()"],
}


def test_every_model_loads_in_a_new_process_with_plain_keras(tmp_path):
    models = [run_cells("first_network", "setup", "recipe")["model"]]
    with mock.patch.object(keras.Sequential, "fit", autospec=True) as fit:
        for notebook, calls in RECIPES.items():
            for call in calls:
                eval(call, cells(notebook))
                models.append(fit.call_args.args[0])
                fit.reset_mock()  # which holds a copy of the images
    x = helpers.load_mnist().test.images[:2]
    for number, model in enumerate(models):
        model.optimizer.build(model.trainable_weights)  # as training would
        model.save(tmp_path / f"{number}.keras")
        np.savez(tmp_path / f"{number}.npz", x=x, y=model(x, training=False))
    verdicts = subprocess.check_output([sys.executable, "-c", LOAD_ALL], cwd=tmp_path, text=True)
    assert verdicts.split() == ["True"] * len(models)
