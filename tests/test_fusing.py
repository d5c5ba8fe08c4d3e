"""A fused optimiser takes the steps that Keras's own would."""

import sys

import keras
import numpy as np
import pytest
from keras.optimizers import SGD, Adam, AdamW, RMSprop
from keras.optimizers.schedules import ExponentialDecay

import helpers


class TimidAdam(Adam):
    def update_step(self, gradient, variable, learning_rate):
        super().update_step(gradient, variable, learning_rate / 10)


WITH_A_KERNEL = {
    "SGD": lambda: SGD(ExponentialDecay(0.1, 3, 0.5)),
    "Adam": lambda: Adam(ExponentialDecay(0.01, 3, 0.5)),
    "Adam's options": lambda: Adam(0.01, 0.5, 0.8, epsilon=0.1, clipnorm=0.5),
    "AdamW": lambda: AdamW(0.01, weight_decay=0.5),
    "accumulated gradients": lambda: Adam(0.01, gradient_accumulation_steps=2),
}
WITHOUT = {
    "momentum": lambda: SGD(0.1, momentum=0.9),
    "AMSGrad": lambda: Adam(0.01, beta_2=0.5, amsgrad=True),
    "a subclass": lambda: TimidAdam(0.01),
    "RMSprop": lambda: RMSprop(0.01),
    "a name": lambda: "adam",
}
INPUTS, TARGETS = np.random.default_rng(0).normal(size=(2, 40, 4)).astype("float32")


def trained(optimizer, **options):
    keras.utils.set_random_seed(0)
    stack = [keras.Input((4,)), keras.layers.Dense(4, "tanh"), keras.layers.Dense(4)]
    model = keras.Sequential(stack)
    model.compile(optimizer, "mse", **options)
    model.fit(INPUTS, TARGETS, batch_size=4, shuffle=False, verbose=0)
    return model


def assert_same_weights(ours, theirs):
    for got, expected in zip(ours.get_weights(), theirs.get_weights(), strict=True):
        np.testing.assert_allclose(got, expected, atol=2e-6)


@pytest.mark.parametrize("name", WITH_A_KERNEL | WITHOUT)
def test_it_ends_at_the_same_weights(name):
    make = (WITH_A_KERNEL | WITHOUT)[name]
    assert_same_weights(trained(helpers.fused(make())), trained(make()))


@pytest.mark.parametrize("name", ["SGD", "Adam"])
def test_it_compiles_with_xla_as_keras_does_on_a_gpu(name):
    make = WITH_A_KERNEL[name]
    assert_same_weights(trained(helpers.fused(make()), jit_compile=True), trained(make()))


@pytest.mark.parametrize("name", WITH_A_KERNEL)
def test_keras_s_own_update_is_not_used(name, monkeypatch):
    monkeypatch.delattr(Adam, "update_step")
    monkeypatch.delattr(SGD, "update_step")
    assert trained(helpers.fused(WITH_A_KERNEL[name]())).optimizer.iterations.numpy() >= 5
    with pytest.raises(NotImplementedError):
        trained(WITH_A_KERNEL[name]())


def test_a_keras_that_renames_its_private_members_costs_only_speed(monkeypatch):
    expected = trained(Adam(0.01))

    def renamed(adam):
        if sys._getframe(1).f_globals["__name__"] == "helpers.fusing":
            raise AttributeError("_momentums")
        return adam.averages

    member = property(renamed, lambda adam, value: setattr(adam, "averages", value))
    monkeypatch.setattr(Adam, "_momentums", member, raising=False)
    assert_same_weights(trained(helpers.fused(Adam(0.01))), expected)


def test_a_saved_model_resumes_in_plain_keras(tmp_path):
    model = trained(helpers.fused(Adam(0.01)))
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    for resumed in (model, loaded):
        resumed.fit(INPUTS, TARGETS, batch_size=4, shuffle=False, verbose=0)
    assert_same_weights(loaded, model)
