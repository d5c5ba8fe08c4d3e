"""Turn Keras models into the steps that static/network.js runs."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.interactive.digits import as_text

if TYPE_CHECKING:
    import keras

MAX_PARAMETERS = 400_000  # 1.1 MB as text
# Keras's layers that are meant to act during training only: dropout, noise and augmentation.
TRAINING_ONLY = re.compile(r"Rand.*|.*Dropout.*|GaussianNoise|AugMix|CutMix|MixUp|Mosaic")
# Options that network.js knows at one value only.
FIXED_OPTIONS = {
    "data_format": "channels_last",
    "dilation_rate": (1, 1),
    "groups": 1,
    "axis": -1,
    "max_value": None,
    "negative_slope": 0,
    "threshold": 0,
    "quantization_mode": None,
}


def export_models(models: Mapping[str, "keras.Sequential"]) -> list[dict[str, Any]]:
    """Each model's name and steps, or a ValueError naming what the pad can't run."""
    import keras  # here, so that the other figures need no TensorFlow

    if not models:
        raise ValueError("The pad needs at least one model.")
    for name, model in models.items():
        if not isinstance(model, keras.Sequential) or not model.built:
            raise ValueError(f"{name!r} is not a built keras.Sequential model.")
        if (shapes := (model.input_shape[1:], model.output_shape[1:])) != ((28, 28, 1), (10,)):
            raise ValueError(f"{name!r} maps {shapes[0]} to {shapes[1]}, not (28, 28, 1) to (10,).")
    counts = {name: model.count_params() for name, model in models.items()}
    if sum(counts.values()) > MAX_PARAMETERS:
        raise ValueError(f"Too large for a page: {counts} is over {MAX_PARAMETERS:,} parameters.")
    return [{"name": name, "steps": list(_model_steps(name, m))} for name, m in models.items()]


def _model_steps(name: str, model: "keras.Sequential") -> Iterator[dict[str, Any]]:
    layers = list(_flattened(model))
    for layer in layers:
        try:
            yield from _layer_steps(layer, is_last=layer is layers[-1])
        except ValueError as error:
            where = f"layer {layer.name!r} ({type(layer).__name__}) of {name!r}"
            raise ValueError(f"The pad can't run {where}: {error}.") from None


def _kind(layer: "keras.Layer") -> str:
    # Someone's own class may have a built-in's name and compute something else.
    return type(layer).__name__ if type(layer).__module__.startswith("keras.") else ""


def _flattened(group: "keras.Layer") -> Iterator["keras.Layer"]:
    for layer in group.layers:
        yield from _flattened(layer) if _kind(layer) in ("Sequential", "Pipeline") else [layer]


def _layer_steps(layer: "keras.Layer", is_last: bool) -> Iterator[dict[str, Any]]:
    kind = _kind(layer)
    if TRAINING_ONLY.fullmatch(kind):
        if kind == "RandomCrop":
            raise ValueError("it changes the size of the image")
        return
    if kind in ("Conv2D", "Dense"):  # a dense layer is a 1×1 convolution
        kernel = np.asarray(layer.kernel)
        bias = layer.bias if layer.use_bias else np.zeros(kernel.shape[-1])
        window = _window(layer, layer.kernel_size) if kind == "Conv2D" else {}
        yield {"op": kind, "kernel": _pack(kernel), "bias": _pack(bias), **window}
    elif kind == "MaxPooling2D":
        yield {"op": kind, **_window(layer, layer.pool_size)}
    elif kind == "BatchNormalization":
        gamma = np.asarray(layer.gamma if layer.scale else 1)
        scale = gamma / np.sqrt(np.asarray(layer.moving_variance) + layer.epsilon)
        offset = np.asarray(layer.beta if layer.center else 0) - scale * layer.moving_mean.numpy()
        yield {"op": "Rescaling", "scale": _pack(scale), "offset": _pack(offset)}
    elif kind == "Rescaling":
        yield {"op": kind, "scale": _pack(layer.scale), "offset": _pack(layer.offset)}
    elif kind in ("ReLU", "Flatten"):
        yield {"op": kind}
    elif kind != "Activation" and not (kind == "Softmax" and is_last):
        raise ValueError("this kind of layer is not supported here")
    for option, value in FIXED_OPTIONS.items():
        if getattr(layer, option, value) != value:
            raise ValueError(f"{option}={getattr(layer, option)!r} is not supported")
    activation = layer.get_config().get("activation", "linear")
    if activation == "relu":
        yield {"op": "ReLU"}
    elif activation != "linear" and not (activation == "softmax" and is_last):  # the pad adds it
        raise ValueError(f"the activation {activation!r} is not supported here")


def _window(layer: "keras.Layer", size: tuple[int, int]) -> dict[str, Any]:
    return {"size": size, "strides": layer.strides, "padding": layer.padding}


def _pack(values: Any) -> dict[str, Any]:
    """16-bit multiples of a unit: as small as float16, and more exact for the largest weights."""
    array = np.asarray(values).astype(float)
    if not np.isfinite(array).all():
        raise ValueError("its weights are not finite, so training has diverged")
    unit = np.abs(array).max() / np.iinfo(np.int16).max or 1.0
    return {"unit": unit, "multiples": as_text((array / unit).round().astype("<i2").tobytes())}
