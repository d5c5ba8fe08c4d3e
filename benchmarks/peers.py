"""The recipes that ours are timed against. Each takes a notebook's names and returns its run."""

import math
from typing import Any

import keras
from keras import layers
from keras.callbacks import History

import helpers


def compile_with_care(model: keras.Model, adam: keras.Optimizer, **options: Any) -> None:
    """Give a peer the notebooks' savings: a fused update, and a step that is traced only once."""
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(helpers.fused(adam), loss, **options)
    adam.build(model.trainable_weights)


def keras_io(cells: dict[str, Any]) -> History:
    """The recipe of keras.io's "Simple MNIST convnet", without its validation after each epoch."""
    model = keras.Sequential([keras.Input((28, 28, 1))])
    for filters in (32, 64):
        model.add(layers.Conv2D(filters, 3, activation="relu"))
        model.add(layers.MaxPooling2D())
    for layer in (layers.Flatten(), layers.Dropout(0.5), layers.Dense(10)):
        model.add(layer)
    compile_with_care(
        model, keras.optimizers.Adam(), metrics=[keras.metrics.SparseCategoricalAccuracy()]
    )
    return model.fit(*cells["mnist"].train, batch_size=128, epochs=15, verbose=0)


def record(cells: dict[str, Any]) -> History:
    """The recipe of tuomaso/train_mnist_fast, fed and fitted as `quick` is."""
    train = cells["mnist"].train
    mean, spread = 0.1307, 0.3081  # of MNIST's pixels
    model = keras.Sequential(
        [keras.Input((28, 28, 1)), layers.Rescaling(1 / spread, -mean / spread)]
    )
    for filters, size in ((24, 5), (32, 3)):
        for layer in (layers.Conv2D(filters, size), layers.MaxPooling2D(), layers.ReLU()):
            model.add(layer)
    for layer in (layers.Flatten(), layers.Dense(256, "relu"), layers.Dense(10)):
        model.add(layer)
    steps = math.ceil(len(train.labels) / 256)
    rising = int(0.3 * steps)
    cycle = keras.optimizers.schedules.CosineDecay(
        0.01 / 25, steps - rising, warmup_target=0.01, warmup_steps=rising
    )
    adam = keras.optimizers.Adam(cycle, beta_1=0.7, beta_2=0.9)
    compile_with_care(model, adam, steps_per_execution=20)
    batches = helpers.batches(train, 256).take(steps)  # or Keras would round up to 20 steps
    return model.fit(batches, steps_per_epoch=steps, shuffle=False, verbose=0)
