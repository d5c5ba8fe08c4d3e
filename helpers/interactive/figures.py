"""Interactive figures, each one piece of HTML that needs neither a kernel nor a network."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

import numpy as np
from IPython.display import HTML
from numpy.typing import ArrayLike

from helpers.data import Split
from helpers.interactive.export import export_models

if TYPE_CHECKING:
    import keras

STATIC = Path(__file__).with_name("static")


def explore_weight_scale(
    stds: ArrayLike, activations: ArrayLike, gradients: ArrayLike, marks: Mapping[str, float]
) -> HTML:
    """A slider over `stds`, with `marks` named on it, and the signal's size in each layer.

    `activations`, and the `gradients` with respect to them, have a row of RMS sizes for each std.
    """
    scales = np.asarray(stds, float)
    if scales.ndim != 1 or len(scales) < 2 or not (np.diff(scales) > 0).all():
        raise ValueError("stds must be a rising list of at least two numbers.")
    data: dict[str, Any] = {"stds": scales.tolist(), "marks": []}
    for name, values in {"activations": activations, "gradients": gradients}.items():
        sizes = np.asarray(values, float)
        if sizes.ndim != 2 or len(sizes) != len(scales) or sizes.shape[1] < 2:
            raise ValueError(f"{name} must be {len(scales)} stds × 2+ layers, not {sizes.shape}.")
        if not (np.isfinite(sizes) & (sizes > 0)).all():
            raise ValueError(f"{name} must be positive and finite; try measuring in float64.")
        data[name] = np.log10(sizes).round(4).tolist()
    for name, std in marks.items():
        if not np.isclose(scales, std, rtol=0.01).any():
            raise ValueError(f"The mark {name!r} is at {std}, which is not among stds.")
        data["marks"].append({"text": name, "index": int(np.abs(scales - std).argmin())})
    return _figure("weight_scale", "explorer", ["chart", "slider"], data)


def explore_dropout(sweep: Mapping[float, Sequence["keras.callbacks.History"]]) -> HTML:
    """A slider over dropout rates. `sweep` holds, for each rate, one history per seed."""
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
    return _figure("dropout", "explorer", ["chart", "slider"], data)


def drawing_pad(models: Mapping[str, "keras.Sequential"], samples: Split) -> HTML:
    """A pad to draw on, read by `models`, which take 28×28×1 images from 0 to 1."""
    examples = []
    for digit in np.unique(samples.labels).tolist():
        images = samples.images[samples.labels == digit].reshape(-1, 28 * 28)
        # The one nearest to its class's average: the first 5 in the test set looks like a 6.
        typical = images[np.linalg.norm(images - images.mean(0), axis=1).argmin()]
        examples.append({"digit": digit, "pixels": (255 * typical).round().astype(int).tolist()})
    data = {"models": export_models(models), "samples": examples}
    return _figure("pad", "pad", ["network", "ink"], data)


def _figure(name: str, layout: str, imports: list[str], data: dict[str, Any]) -> HTML:
    def read(file: str) -> str:
        return (STATIC / file).read_text(encoding="utf-8")

    modules = "".join(read(f"{module}.js") for module in ["figure", *imports, name])
    # A page opened from a file may not import modules, so they are joined into one script.
    script = re.sub(r"^import [^;]*;|^export ", "", modules, flags=re.MULTILINE)
    page = Template(read("figure.html")).substitute(
        name=name,
        data=html.escape(json.dumps(data, separators=(",", ":"))),
        style=read("figure.css") + read(f"{layout}.css"),
        layout=read(f"{layout}.html"),
        script=script,
    )
    return HTML(page)
