"""Feeding, repeating, scoring and the progress bar."""

from unittest import mock

import keras
import numpy as np
import pytest

import helpers
from helpers import progress


@pytest.fixture(scope="module")
def mnist():
    return helpers.load_mnist()


def train(data):
    layers = [keras.layers.Flatten(), keras.layers.Dropout(0.2), keras.layers.Dense(10)]
    model = keras.Sequential([keras.Input((28, 28, 1)), *layers])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile("adam", loss, metrics=["accuracy"])
    return model.fit(
        helpers.batches(data, 20, distortion=1.0),
        steps_per_epoch=10,
        epochs=2,
        validation_data=helpers.in_order(data),
        callbacks=[helpers.Progress()],
        shuffle=False,
        verbose=0,
    )


@pytest.fixture(scope="module")
def runs(mnist):
    return helpers.repeat(train, seeds=[0, 1, 0], data=mnist.train.first(777))


def test_a_seed_fixes_the_whole_run(runs):
    first, other, again = helpers.curve(runs, "val_loss").tolist()
    assert first == again != other


def test_mistakes_agree_with_keras(runs, mnist):
    expected = 777 * (1 - helpers.curve(runs, "val_accuracy")[:, -1])
    assert helpers.mistakes(runs, mnist.train.first(777)) == pytest.approx(expected, abs=0.01)


def test_each_pass_has_every_example_once_in_a_new_order():
    numbers = np.arange(50)
    split = helpers.Split(
        np.ones((50, 28, 28, 1), "float32") * numbers[:, None, None, None] / 64, numbers
    )
    images, labels = zip(*helpers.batches(split, 20).take(5).as_numpy_iterator(), strict=True)
    first, second = np.reshape(labels, (2, 50)).tolist()
    assert sorted(first) == sorted(second) == numbers.tolist() and first != second
    assert np.array_equal(64 * np.array(images)[:, :, 0, 0, 0], labels)


def test_distortion_is_fresh_each_time_and_stays_centred(mnist):
    keras.utils.set_random_seed(0)
    one = mnist.train.first(1)
    copies = np.concatenate([batch for batch, _ in helpers.batches(one, 100, 1.0).take(2)])
    assert len(np.unique(copies, axis=0)) == 200

    def centre(image):
        return (np.indices(image.shape) * image).sum(axis=(1, 2, 3)) / image.sum()

    assert centre(copies.mean(axis=0)) == pytest.approx(centre(one.images[0]), abs=0.3)


def test_a_recipe_that_returns_nothing_is_explained():
    with pytest.raises(TypeError, match="return model.fit"):
        helpers.repeat(lambda: None)


def test_a_model_that_is_shared_between_runs_is_refused(runs):
    with pytest.raises(ValueError, match="inside the training function"):
        helpers.repeat(lambda: runs[0], seeds=np.arange(2))


def test_finished_runs_survive_an_interrupt(runs):
    recipe = mock.Mock(side_effect=[*runs, KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt, match="finished_runs"):
        helpers.compare(recipe, {"a": {}, "b": {}, "c": {}}, seeds=[0, 1])
    assert helpers.finished_runs() == {"a": runs[:2], "b": runs[2:]}
    with pytest.raises(KeyboardInterrupt):
        helpers.repeat(mock.Mock(side_effect=KeyboardInterrupt))
    assert helpers.finished_runs() == {}


def test_several_runs_share_one_bar_that_disappears(mnist, monkeypatch):
    handles = mock.Mock()
    monkeypatch.setattr(progress, "DisplayHandle", handles)
    monkeypatch.setattr(progress, "get_ipython", object)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_UPDATES", 0)
    helpers.repeat(train, seeds=[0, 1], data=mnist.train.first(100))

    handles.assert_called_once()
    *shown, last = [call.args[0] for call in handles.return_value.update.call_args_list]
    percents = [int(bundle["text/plain"].split("%")[0]) for bundle in shown]
    assert percents == sorted(percents) and percents[-1] == 100
    assert "s left" in shown[0]["text/plain"] and last == {}
