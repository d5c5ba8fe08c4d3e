"""Interactive figures, each one piece of HTML that needs neither a kernel nor a network."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from IPython.display import HTML
from numpy.typing import ArrayLike

from helpers.data import Mnist, Split
from helpers.interactive.digits import pack_digits, typical_digits
from helpers.interactive.export import export_models
from helpers.interactive.page import figure, script

if TYPE_CHECKING:
    import keras


def explore_weight_scale(
    stds: ArrayLike, activations: ArrayLike, gradients: ArrayLike, marks: Mapping[str, float]
) -> HTML:
    """A slider over the starting weights' standard deviation, and the signal's size in each layer.

    - `stds` is a rising list of two or more standard deviations.
    - `activations` has one row for each of those, and one column for each of two or more layers,
      from the first to the last. Each number is the root mean square of that layer's outputs, and
      must be positive and finite.
    - `gradients` is the same for the gradients with respect to those outputs.
    - `marks` names some of the `stds`, as in `{"He": 0.141}`, and each gets a button. If one is
      called "He", the slider starts there, and says how far from it the reader has moved.

    Returns the figure as HTML, which a notebook shows when the call is a cell's last line.
    """
    stds = np.asarray(stds, float)
    if stds.ndim != 1 or len(stds) < 2 or not (np.diff(stds) > 0).all():
        raise ValueError("stds must be a rising list of at least two numbers.")
    data: dict[str, Any] = {"stds": stds.tolist(), "marks": []}
    for name, values in {"activations": activations, "gradients": gradients}.items():
        sizes = np.asarray(values, float)
        if sizes.ndim != 2 or len(sizes) != len(stds) or sizes.shape[1] < 2:
            raise ValueError(f"{name} must be {len(stds)} stds × 2+ layers, not {sizes.shape}.")
        if not (np.isfinite(sizes) & (sizes > 0)).all():
            raise ValueError(f"{name} must be positive and finite; try measuring in float64.")
        data[name] = np.log10(sizes).round(4).tolist()
    for name, std in marks.items():
        if not np.isclose(stds, std, rtol=0.01).any():
            raise ValueError(f"The mark {name!r} is at {std}, which is not among stds.")
        data["marks"].append({"text": name, "index": int(np.abs(stds - std).argmin())})
    return figure("weight_scale", data, layout="explorer")


def explore_dropout(sweep: Mapping[float, Sequence["keras.callbacks.History"]]) -> HTML:
    """A slider over dropout rates, with the training and validation curves and the gap between.

    `sweep` maps each of two or more rates to its runs: one Keras `History` for each seed. Every
    run needs `loss`, `accuracy`, `val_loss` and `val_accuracy`, for the same number of epochs.
    A run that has diverged raises a `ValueError`. With two histories at each of two rates::

        helpers.explore_dropout({0: [plain_a, plain_b], 0.5: [dropped_a, dropped_b]})
    """
    rates = sorted(sweep)
    if len(rates) < 2 or not all(sweep.values()):
        raise ValueError("The sweep needs at least two dropout rates, each with a history.")
    data: dict[str, Any] = {"rates": [float(rate) for rate in rates]}
    data["seeds"] = [len(sweep[rate]) for rate in rates]
    for metric in ("loss", "val_loss", "accuracy", "val_accuracy"):
        curves = [[run.history.get(metric, []) for run in sweep[rate]] for rate in rates]
        lengths = {len(curve) for seeds in curves for curve in seeds}
        if len(lengths) > 1 or min(lengths) < 2:
            raise ValueError(f"Every history needs {metric!r} for the same two or more epochs.")
        if not np.isfinite(np.concatenate(curves)).all():
            raise ValueError(f"A run diverged: its {metric!r} is not finite.")
        summaries: dict[str, Any] = {"mean": np.mean, "low": np.min, "high": np.max}
        data[metric] = [
            {name: reduce(seeds, 0).round(5).tolist() for name, reduce in summaries.items()}
            for seeds in curves
        ]
    return figure("dropout", data, layout="explorer")


def drawing_pad(models: Mapping[str, "keras.Sequential"], samples: Split) -> HTML:
    """A pad to draw a digit on, with each model's answer and a CNN's first feature maps.

    - `models` maps a name to a built `keras.Sequential` model, which takes 28×28×1 images from 0
      to 1 and gives ten logits. Together the models may have up to 400,000 parameters.
    - `samples` is a `Split` of such images with their labels, such as `mnist.test`. The pad offers
      one typical image of each digit in it, and opens with one of them already read.

    A notebook shows the pad when the call is a cell's last line. The result's `data` is the same
    pad as HTML text, which holds the weights and works in any web page::

        mnist = helpers.load_mnist()
        helpers.drawing_pad({"mine": model}, mnist.test)

    The pad runs `Rescaling`, `Conv2D`, `BatchNormalization`, `ReLU`, `MaxPooling2D`, `Flatten`,
    `Dense` and a final softmax, also inside a nested `Sequential`. It skips dropout, noise and
    augmentation layers such as `RandomRotation`, which act only during training. Any other layer
    or option raises a `ValueError` that names it. So does `RandomCrop`, which resizes.
    """
    return figure("pad", {"models": export_models(models), "samples": typical_digits(samples)})


def explore_convolution(samples: Split) -> HTML:
    """A 3×3 filter to slide over a digit, with its patch, their products and the feature map.

    The reader chooses or edits the filter, and sets the stride (1 to 3) and the padding. The
    numbers are those of Keras's `Conv2D` with no bias and no activation, on pixels rounded to two
    decimal places.

    `samples` is a `Split` of 28×28×1 images from 0 to 1, with their labels. The figure offers one
    typical image of each digit in it. Make the call a cell's last line::

        helpers.explore_convolution(helpers.load_mnist().validation)
    """
    return figure("convolution", {"samples": typical_digits(samples)})


def playground(mnist: Mnist) -> HTML:
    """A dense network that trains in the page, with menus for its shape, optimiser and data.

    The reader can draw a digit for the trained network, and copy its settings as a Keras program.

    `mnist` is what `load_mnist` returns. The figure carries 10,000 of its training images and
    2,000 of its validation images, at 16 levels of grey. For MNIST that adds about 1.6 MB to the
    page; images with more ink add more. Fewer images, or labels outside 0 to 9, raise a
    `ValueError`. The test set is not used, and TensorFlow is not needed. Make the call a cell's
    last line::

        helpers.playground(helpers.load_mnist())
    """
    data = {"digits": pack_digits(mnist), "samples": typical_digits(mnist.validation)}
    return figure("playground", data | {"worker": script("training_worker")})
