"""Give Keras's Adam and SGD the single-pass update kernels that TensorFlow ships."""

from functools import partial

import tensorflow as tf
from keras.optimizers import SGD, Adam, AdamW, Optimizer


def fused(optimizer: Optimizer) -> Optimizer:
    """The same optimiser, made quicker. Its steps differ from Keras's by rounding only.

    Keras builds an update from separate operations, and each is a trip through all the weights.
    This makes one trip, for `Adam` or `AdamW` without AMSGrad and for `SGD` without momentum. Any
    other optimiser is left as it is. A saved model loads in plain Keras.
    """
    # Exact types, because a subclass may have an update rule of its own.
    if type(optimizer) in (Adam, AdamW) and not optimizer.amsgrad:
        optimizer.update_step = partial(_adam_step, optimizer)
    elif type(optimizer) is SGD and not optimizer.momentum:
        optimizer.update_step = _sgd_step
    return optimizer


def _sgd_step(gradient: tf.Tensor, weights: tf.Variable, rate: tf.Tensor) -> None:
    tf.raw_ops.ResourceApplyGradientDescent(
        var=weights.handle, alpha=tf.cast(rate, weights.dtype), delta=gradient
    )


def _adam_step(adam: Adam, gradient: tf.Tensor, weights: tf.Variable, rate: tf.Tensor) -> None:
    try:
        index = adam._get_variable_index(weights)
        mean, square = adam._momentums[index].handle, adam._velocities[index].handle
    except AttributeError:  # these names are private, so a newer Keras may have changed them
        return type(adam).update_step(adam, gradient, weights, rate)
    step = tf.cast(adam.iterations + 1, weights.dtype)
    tf.raw_ops.ResourceApplyAdam(
        var=weights.handle,
        m=mean,
        v=square,
        beta1_power=adam.beta_1**step,
        beta2_power=adam.beta_2**step,
        lr=tf.cast(rate, weights.dtype),
        beta1=adam.beta_1,
        beta2=adam.beta_2,
        epsilon=adam.epsilon,
        grad=gradient,
    )
