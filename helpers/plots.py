"""Charts of training runs. A line is the mean over seeds, and its band runs from least to most."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from helpers.canvas import WIDTH, finish, plain
from helpers.data import Pair
from helpers.scores import Runs, as_runs, curve, diverged, divergence, scores

Panels = Mapping[str, Mapping[str, ArrayLike]]
LINES: dict[str, tuple[str, Any]] = {"": ("training", "--"), "val_": ("validation", "-")}
MARKERS, MOST_MARKERS = "os^Dv*PX<>", 13
ACCURACIES = "accuracy acc sparse_categorical_accuracy categorical_accuracy binary_accuracy"


def plot_curves(
    results: Mapping[Any, Runs] | Runs,
    title: str,
    x: str = "step",
    loss: str = "loss",
    log_scale: bool = True,
    validation_freq: int = 1,
) -> None:
    """Training and validation loss and accuracy, as far as logged, against `x`: "step" or "epoch".

    `results` is `{name: runs}`, or runs, or one `History`. `loss` names the metric for the loss.
    If you gave `fit` a `validation_freq`, give it here too: a `History` does not record it.
    """
    if x not in ("step", "epoch"):
        raise ValueError(f'x must be "step" or "epoch", not {x!r}.')
    named = results if isinstance(results, Mapping) else {"": results}
    named = {name: as_runs(runs) for name, runs in named.items()}
    logged = {key for runs in named.values() for run in runs for key in run.history}
    if loss not in logged:
        raise ValueError(f"No run has logged {loss!r}. There are: {', '.join(sorted(logged))}.")
    accuracies = [key for key in ACCURACIES.split() if key in logged]
    figure, grid = _panels(2 if accuracies else 1, x.capitalize(), is_count=True)
    legend = []
    for index, (name, runs) in enumerate(named.items()):
        sound, style = [run for run in runs if not diverged(run)], _style(index)
        own = [key for key in accuracies if any(key in run.history for run in runs)]
        for axes, metric in zip(grid, [loss, *own], strict=False):
            _draw_runs(axes, sound, metric, x, validation_freq, style)
        if label := ": ".join(filter(None, [plain(name), divergence([*map(diverged, runs)])])):
            legend.append(Line2D([], [], label=label, **style))
    for prefix, (label, dashes) in LINES.items():
        if prefix + loss in logged:
            legend.append(Line2D([], [], color="grey", linestyle=dashes, label=label))
    if log_scale and grid[0].lines:  # there are no lines if every run diverged
        grid[0].set(ylabel="Loss (log scale)", yscale="log")
        _plain_log_ticks(grid[0].yaxis)
    else:
        grid[0].set(ylabel="Loss", ylim=(0, None))
    if accuracies:
        low, high = grid[1].get_ylim() if grid[1].lines else (0, 1)
        grid[1].set(ylabel="Accuracy", ylim=(low, min(high, 1 + 0.05 * (1 - low))))
        grid[1].yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    figure.legend(handles=legend, loc="outside lower center", ncols=2)
    finish(figure, title)


def plot_lines(x: ArrayLike, panels: Panels, title: str, xlabel: str, **axis: Any) -> None:
    """Line charts, from `{y label: {line name: a value for each x, or such a row for each seed}}`.

    `axis` goes to Matplotlib's `Axes.set`, as in `xscale="log"` or `ylim=(0, 1)`.
    """
    figure, grid = _panels(len(panels), xlabel, is_count=np.asarray(x).dtype.kind in "iu")
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    legend = {}
    for axes, (ylabel, lines) in zip(grid, panels.items(), strict=True):
        for name, values in lines.items():
            style = _style(names.index(name)) if len(names) > 1 or np.size(x) < MOST_MARKERS else {}
            legend[plain(name)] = _band(axes, x, np.atleast_2d(values), **style)
        axes.set(ylabel=plain(ylabel), **axis)
        for side, ticks in {"x": axes.xaxis, "y": axes.yaxis}.items():
            if axis.get(f"{side}scale") == "log" and f"{side}ticks" not in axis:
                _plain_log_ticks(ticks)
    if len(names) > 1:
        figure.legend(list(legend.values()), list(legend), loc="outside lower center", ncols=2)
    finish(figure, title)


def plot_mistakes(results: Mapping[Any, Runs], validation: Pair, title: str) -> None:
    """`mistakes` for each of `{name: runs or model}`: a dot for each seed, a bar for their mean."""
    recipes = scores(results.values(), validation)
    figure, axes = plt.subplots(figsize=(WIDTH, 1.4 + 0.42 * len(results)))
    beside: dict[str, Any] = {"xytext": (8, 0), "textcoords": "offset points"}
    axes.annotate("Mean", (1, 1), xycoords="axes fraction", va="bottom", weight="bold", **beside)
    for row, counts in enumerate(recipes):
        mean = f"{counts.mean():,.0f}" if counts.count() else ""
        axes.barh(row, counts.mean() if mean else 0, height=0.66, color="C5", alpha=0.45)
        offsets = np.linspace(-0.25, 0.25, len(counts) + 2)[1:-1]
        axes.plot(counts, row + offsets, "o", color="C0", markersize=4)
        label = "\n".join(filter(None, [mean, divergence(counts.mask)]))
        axes.annotate(label, (1, row), xycoords=("axes fraction", "data"), va="center", **beside)
    axes.set_yticks(range(len(results)), [plain(name, 26) for name in results])
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    label = f"Mistakes in {len(validation[1]):,} validation images (dots: seeds; bar: mean)"
    figure.supxlabel(label, size="medium")
    finish(figure, title)


def _panels(count: int, xlabel: str, is_count: bool) -> tuple[Figure, np.ndarray]:
    figure = plt.figure(figsize=(WIDTH, 1.3 + 2.1 * count))
    grid = figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    grid[-1].set_xlabel(plain(xlabel))
    if is_count:
        grid[-1].locator_params("x", nbins=6, integer=True, steps=[1, 2, 5], min_n_ticks=1)
    return figure, grid


def _style(index: int) -> dict[str, Any]:
    return {"color": f"C{index}", "marker": MARKERS[index % len(MARKERS)], "markersize": 5}


def _draw_runs(axes: Axes, runs: list[Any], metric: str, x: str, freq: int, style: dict) -> None:
    for prefix, (_, dashes) in LINES.items():
        if having := [run for run in runs if prefix + metric in run.history]:
            rows, longest = curve(having, prefix + metric), max(having, key=lambda r: len(r.epoch))
            epochs = np.array([n + 1 for n in longest.epoch if not prefix or (n + 1) % freq == 0])
            if len(epochs) != rows.shape[1]:
                raise ValueError(
                    f"{prefix + metric} has {rows.shape[1]} values for {len(longest.epoch)} epochs."
                    " Give plot_curves the same whole number as `fit`, as in `validation_freq=3`."
                )
            if x == "step" and not longest.params["steps"]:
                raise ValueError('Keras did not count the steps of this run: use x="epoch".')
            times = epochs * (longest.params["steps"] if x == "step" else 1)
            _band(axes, times, rows, linestyle=dashes, **style)


def _band(axes: Axes, x: Any, rows: np.ndarray, **style: Any) -> Line2D:
    known = np.ma.masked_invalid(rows)
    (line,) = axes.plot(x, known.mean(0), markevery=1 + len(x) // MOST_MARKERS, **style)
    axes.fill_between(x, known.min(0), known.max(0), color=line.get_color(), alpha=0.18, lw=0)
    return line


def _plain_log_ticks(axis: Axis) -> None:
    low, high = sorted(axis.get_view_interval())
    if low > 1e-6 and high < 1e6:  # beyond these, powers of ten are easier to read
        marks = (1, 1.5, 2, 3, 5, 7) if high < 8 * low else (1, 2, 5) if high < 200 * low else (1,)
        axis.set_major_locator(LogLocator(subs=marks, numticks=12))
        axis.set_major_formatter(lambda value, _: f"{value:,.8f}".rstrip("0").rstrip("."))
        axis.set_minor_formatter(NullFormatter())
