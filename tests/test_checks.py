"""What readers really hand to the functions that train on or score a split."""

from types import SimpleNamespace

import keras
import numpy as np
import pytest
from keras import layers

import helpers
from helpers import Split

RAW, LABELS = (array[:200] for array in helpers.load_raw_mnist()[1])
CLEAN = np.divide(RAW[..., None], 255, dtype="float32")
ONE_HOT = np.eye(10)[LABELS]
SPARSE = "sparse_categorical_crossentropy"
FORMS = {
    "integers": (RAW[..., None], LABELS),
    "integers as from keras.datasets": (RAW, LABELS),
    "flat 64-bit integers": (RAW.reshape(-1, 784).astype(int), LABELS),
    "no channel": (CLEAN[..., 0], LABELS),
    "flat": (CLEAN.reshape(-1, 784), LABELS),
    "a column of labels": (CLEAN, LABELS[:, None]),
    "one-hot": (CLEAN, ONE_HOT),
    "a list": (CLEAN, LABELS.tolist()),
    "float labels": (CLEAN, LABELS.astype(float)),
}


def network(*front, shape=(28, 28, 1), loss=SPARSE):
    """Compares an image with each digit's mean. Its biases make it sensitive to the scale."""
    model = keras.Sequential([keras.Input(shape), *front, layers.Flatten(), layers.Dense(10)])
    model.compile("sgd", loss)
    return with_means(model)


def with_means(model):
    means = np.array([CLEAN[digit == LABELS].mean(axis=0).ravel() for digit in range(10)])
    model.set_weights([means.T, -np.sum(means**2, axis=1) / 2])
    return model


def wrong(model, images, labels):
    return helpers.mistakes(SimpleNamespace(model=model, history={}), Split(images, labels))[0]


@pytest.fixture(scope="module")
def expected():
    count = np.sum(np.argmax(network()(CLEAN), axis=1) != LABELS)
    assert count < np.sum(np.argmax(network()(255 * CLEAN), axis=1) != LABELS) - 20
    return count


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(form, expected):
    model, split = network(), Split(*FORMS[form])
    assert wrong(model, *split) == expected
    images, labels = next(iter(helpers.in_order(split)))
    np.testing.assert_array_equal(images, CLEAN)
    np.testing.assert_array_equal(labels, LABELS)
    images, labels = next(iter(helpers.batches(split, 200)))
    assert images.shape == CLEAN.shape and wrong(model, images, labels) == expected


def functional():
    pixels = keras.Input((28, 28, 1))
    return with_means(keras.Model(pixels, layers.Dense(10)(layers.Flatten()(pixels / 255))))


@pytest.mark.parametrize(
    "build",
    [
        lambda: network(layers.Rescaling(1 / 255)),
        lambda: network(layers.RandomZoom(0.1), layers.Lambda(lambda x: x / 255)),
        lambda: keras.Sequential([keras.Input((28, 28, 1)), layers.Rescaling(1 / 255), network()]),
        lambda: keras.Sequential([keras.Input((28, 28, 1)), network(layers.Rescaling(1 / 255))]),
        functional,
    ],
)
def test_a_model_that_scales_its_input_is_not_scaled_twice(build, expected):
    model = build()
    assert wrong(model, RAW, LABELS) == wrong(model, RAW.astype(float), LABELS) == expected
    assert np.max(next(iter(helpers.batches(Split(RAW, LABELS), 50)))[0]) == 255


def test_batches_suit_a_flat_model_and_a_loss_that_wants_one_hot_labels():
    flat = network(shape=(784,), loss="categorical_crossentropy")
    split = Split(CLEAN.reshape(-1, 784), ONE_HOT)
    for feed in (helpers.batches(split, 20, 1.0), helpers.in_order(split, 20, model=flat)):
        assert [tuple(part.shape) for part in next(iter(feed))] == [(20, 784), (20, 10)]


def test_with_no_model_in_sight_integers_are_scaled_and_one_hot_labels_kept():
    images, labels = next(iter(helpers.in_order(Split(RAW, ONE_HOT))))
    assert np.array_equal(images, CLEAN) and np.array_equal(labels, ONE_HOT)


def test_standardised_pixels_and_predictions_are_taken_as_given():
    standard = (CLEAN - 0.13) / 0.31
    assert np.array_equal(next(iter(helpers.in_order(Split(standard, LABELS))))[0], standard)
    assert np.allclose(helpers.predict(network(), RAW[..., None]), network()(255 * CLEAN), atol=0.1)


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (CLEAN, LABELS[:-1], "200 images but 199 labels"),
        (255 * CLEAN, LABELS, "float32 values up to 255"),
        (RAW.astype(int) * 257, LABELS, "up to 65535"),
        (CLEAN * np.nan, LABELS, "nan"),
        (CLEAN, LABELS + 1, "A label is 10, but the model has outputs for 0 to 9"),
        (CLEAN, LABELS - 1.0, "whole numbers from 0"),
        (CLEAN, LABELS.astype(str), "whole numbers from 0"),
        (np.zeros((200, 32, 32, 1)), LABELS, r"shape \(32, 32, 1\), but the model takes"),
        (np.zeros((200, 14, 56, 1)), LABELS, "shape"),
    ],
)
def test_nonsense_is_refused_with_its_cause(images, labels, cause):
    model = network()
    with pytest.raises(ValueError, match=cause):
        wrong(model, images, labels)
    with pytest.raises(ValueError, match=cause):
        helpers.batches(Split(images, labels), 10)


def test_another_size_can_be_fed_but_not_distorted():
    large = Split(np.zeros((20, 32, 32, 1)), LABELS[:20])
    assert next(iter(helpers.batches(large, 10)))[0].shape == (10, 32, 32, 1)
    with pytest.raises(ValueError, match="Distortion needs grey images of 28×28"):
        helpers.batches(large, 10, distortion=1.0)
