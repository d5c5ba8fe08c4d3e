"""A score is Keras's own count for the same model and arrays, or else an error."""

import keras
import numpy as np
import pytest
from keras import layers

import helpers

RAW, LABELS = (array[:60] for array in helpers.load_raw_mnist()[1])
CLEAN = np.divide(RAW[..., None], 255, dtype="float32")


class Subclassed(keras.Model):
    def __init__(self, head):
        super().__init__()
        self.flatten, self.head = layers.Flatten(), head

    def call(self, images):
        return self.head(self.flatten(images / 255))


def network(*stack, shape=(28, 28, 1)):
    return keras.Sequential([keras.Input(shape), *stack[:-1], layers.Flatten(), stack[-1]])


def dense(units=10, **options):
    """Random biases make the answers depend on the scale of the pixels."""
    return layers.Dense(units, bias_initializer=keras.initializers.RandomNormal(0, 1), **options)


# Each model, and its number of classes if it has one output for each.
MODELS = {
    "plain": (lambda: network(dense()), 10),
    "batch norm first": (lambda: network(layers.BatchNormalization(), dense()), 10),
    "normalising": (lambda: network(layers.Normalization(mean=33, variance=6e3), dense()), 10),
    "rescaling": (lambda: network(layers.Rescaling(1 / 255), layers.Dropout(0.5), dense()), 10),
    "subclassed": (lambda: Subclassed(dense(activation="softmax")), 10),
    "two classes": (lambda: network(dense(2)), 2),
    "one sigmoid": (lambda: network(dense(1, activation="sigmoid")), None),
    "a map of outputs": (lambda: keras.Sequential([keras.Input((28, 28, 1)), dense()]), None),
}
# Each form, and whether it has only one meaning.
PIXELS = {
    "0 to 1": (CLEAN, True),
    "0 to 255, no channel": (RAW.astype("float32"), True),
    "standardised doubles": ((CLEAN.astype(float) - 0.13) / 0.31, True),
    "bytes": (RAW[..., None], False),
    "integers": (RAW.astype(int), False),
}
LABEL_FORMS = {
    "numbers": (lambda y, classes: y, True),
    "a list of floats": (lambda y, classes: y.astype(float).tolist(), True),
    "a column": (lambda y, classes: y[:, None], True),
    "one-hot": (lambda y, classes: np.eye(classes, dtype=bool)[y], True),
    "one-hot, a class missing": (lambda y, classes: np.eye(classes + 1)[y][:, [0, 1, -1]], False),
    "an id and a label": (lambda y, classes: np.c_[1 : len(y) + 1, y], False),
    "counted from 1": (lambda y, classes: y + 1, False),
    "names": (lambda y, classes: y.astype(str), False),
}


@pytest.mark.parametrize("kind", MODELS)
def test_mistakes_are_those_of_keras_or_an_error(kind):
    keras.utils.set_random_seed(0)
    build, classes = MODELS[kind]
    model, truth = build(), np.random.default_rng(0).permutation(60) % (classes or 2)
    for images, is_float in PIXELS.values():
        is_scored = classes and is_float
        if is_scored:
            model.run_eagerly = True
            expected = np.sum(model.predict(images, 60, verbose=0).argmax(axis=1) != truth)
        for form, is_clear in LABEL_FORMS.values():
            split = images, form(truth, classes or 2)
            if is_scored and is_clear:
                assert helpers.mistakes(model, split).tolist() == [expected]
            else:
                with pytest.raises(ValueError):
                    helpers.mistakes(model, split)


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (CLEAN, LABELS[:-1], "60 images and 59 labels"),
        (RAW, LABELS, r'uint8.*`images / 255`.*`images.astype\("float32"\)`'),
        (CLEAN * np.nan, LABELS, "nan"),
    ],
)
def test_scoring_and_feeding_refuse_alike(images, labels, cause):
    for use in (helpers.in_order, helpers.batches):
        with pytest.raises(ValueError, match=cause):
            use((images, labels), 10)
    with pytest.raises(ValueError, match=cause):
        helpers.mistakes(network(dense()), (images, labels))


def test_feeding_passes_shapes_values_and_labels_on_as_given():
    pixels = [RAW.astype("float32"), CLEAN.reshape(-1, 784), CLEAN[:, :20].repeat(3, axis=3)]
    for images, labels in zip(pixels, [LABELS, np.eye(10)[LABELS], LABELS[:, None]], strict=True):
        one = images[:1], labels[:1]
        for feed in (helpers.in_order(one), helpers.batches(one, 1)):
            np.testing.assert_equal(next(feed.as_numpy_iterator()), one)


def test_only_grey_28_by_28_images_are_distorted():
    flat = helpers.batches((CLEAN.reshape(-1, 784), LABELS), 10, distortion=1.0)
    assert next(iter(flat))[0].shape == (10, 784)
    with pytest.raises(ValueError, match="Distortion needs grey images of 28×28"):
        helpers.batches((CLEAN[:, :20], LABELS), 10, distortion=1.0)


def test_two_histories_of_one_model_are_refused_only_together():
    model, split = network(dense()), (CLEAN, LABELS)
    model.compile("sgd", "sparse_categorical_crossentropy", run_eagerly=True)
    first, second = (model.fit(*split, 60, verbose=0) for _ in range(2))
    mnist = helpers.data.Mnist(split, split, split)
    for later in (second, model):
        with pytest.raises(ValueError, match="same weights"):
            helpers.score_table({"before": first, "after": later}, mnist)
        with pytest.raises(ValueError, match="same weights"):
            helpers.plot_mistakes({"before": [first], "after": [later]}, split, "Title")
        with pytest.raises(ValueError, match="same weights"):
            helpers.mistakes([first, later], split)
    wrapped = keras.Sequential([layers.Identity(), model])
    counts = helpers.mistakes([second, second, model, wrapped], split)
    assert counts.tolist() == 4 * helpers.mistakes(first, split).tolist()
