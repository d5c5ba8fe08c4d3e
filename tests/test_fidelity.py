"""The chapters' as-published recipes, run from their own cells, against the posts' code.

lockstep.json holds twenty training losses of each post's graph on TensorFlow 1.15.5. Variable k
starts as RandomState(k).standard_normal(shape) * std, batches are the first training rows in
order, dropout is off, and each loss is taken before its step's update.
"""

import json
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from tools.cells import run_cells

LOCKSTEP = json.loads(Path(__file__).with_name("lockstep.json").read_text())
RECIPES = {"post1": "01_init_adam_decay", "post2": "02_dropout", "post3": "03_cnn"}


def about_to_train(post):
    """The compiled model, and the arguments of `fit`, caught as the notebook calls it."""
    cells = run_cells(RECIPES[post], "setup", "post")
    cells["keras"].utils.set_random_seed(0)
    with mock.patch.object(cells["keras"].Sequential, "fit", autospec=True) as fit:
        cells["train_post"]()
    model, data, *_ = fit.call_args.args
    return model, data, fit.call_args.kwargs, cells["mnist"]


def dropouts(model):
    return [layer for layer in model.layers if type(layer).__name__ == "Dropout"]


@pytest.mark.parametrize("post", RECIPES)
def test_twenty_losses_match_tensorflow_1(post):
    model, _, _, mnist = about_to_train(post)
    trace = LOCKSTEP[post]
    for k, (weight, start) in enumerate(zip(model.weights, trace["variables"], strict=True)):
        values = np.random.RandomState(k).standard_normal(start["shape"]) * start["std"]
        weight.assign(values.reshape(weight.shape))
    for layer in dropouts(model):
        layer.rate = 0.0

    losses = []
    for rows in np.arange(20 * trace["batch"]).reshape(20, -1):
        model.reset_metrics()
        losses.append(model.train_on_batch(mnist.train.images[rows], mnist.train.labels[rows])[0])
    np.testing.assert_allclose(losses, trace["loss"], rtol=1e-4)


@pytest.mark.maintainer  # a reader may well change a run's length
@pytest.mark.parametrize(
    ("post", "batch", "steps", "rates"),
    [("post1", 100, 3000, []), ("post2", 50, 3 * 1100, [0.3] * 3), ("post3", 64, 10_000, [0.5])],
)
def test_batch_size_length_and_dropout(post, batch, steps, rates):
    model, data, options, _ = about_to_train(post)
    assert (options.get("batch_size") or len(next(iter(data))[0])) == batch
    assert options["epochs"] * (options.get("steps_per_epoch") or len(data) / batch) == steps
    assert [layer.rate for layer in dropouts(model)] == rates


@pytest.mark.parametrize(
    ("post", "stddevs", "bias"),
    [("post1", [(2 / 784) ** 0.5, (2 / 100) ** 0.5], 0.001), ("post3", [0.1] * 4, 0.1)],
)
def test_truncated_normal_starts(post, stddevs, bias):
    weights = about_to_train(post)[0].get_weights()
    for kernel, stddev in zip(weights[::2], stddevs, strict=True):
        assert kernel.std() == pytest.approx(0.88 * stddev, rel=0.06)
        assert np.abs(kernel).max() <= 2.0001 * stddev
    assert np.allclose(np.concatenate(weights[1::2]), bias)


def test_post_2_starts_from_unit_gaussians():
    weights = about_to_train("post2")[0].get_weights()
    assert [kernel.std() for kernel in weights[::2]] == pytest.approx([1, 1, 1], rel=0.02)
    assert not weights[1].any() and not weights[3].any()
    assert weights[5].std() > 0.3


def test_the_rate_is_cut_every_600_steps():
    optimizer = about_to_train("post1")[0].optimizer
    for step, cuts in [(0, 0), (599, 0), (600, 1), (1199, 1), (1200, 2), (2999, 4)]:
        optimizer.iterations.assign(step)
        assert float(optimizer.learning_rate) == pytest.approx(0.01 * 0.575**cuts, rel=1e-5)
