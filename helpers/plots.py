"""Charts of training runs. A line is the mean over seeds, and its band runs from least to most."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from helpers.canvas import WIDTH, finish, plain
from helpers.data import Split
from helpers.scores import Runs, as_runs, curve, diverged, divergence, sound_mistakes

LINES: dict[str, tuple[str, Any]] = {"": ("training", "--"), "val_": ("validation", "-")}


def plot_curves(
    results: Mapping[Any, Runs] | Runs,
    title: str,
    x: str = "step",
    loss: str = "loss",
    log_scale: bool = True,
) -> None:
    """Training and validation loss and accuracy, as far as logged, against "step" or "epoch".

    `results` is `{name: runs}`, or runs, or one `History`. `loss` names the metric for the loss.
    """
    if x not in ("step", "epoch"):
        raise ValueError(f'x must be "step" or "epoch", not {x!r}.')
    named = results if isinstance(results, Mapping) else {"": results}
    named = {name: as_runs(runs) for name, runs in named.items()}
    logged = {key for runs in named.values() for run in runs for key in run.history}
    if loss not in logged:
        raise ValueError(f"No run has logged {loss!r}. There are: {', '.join(sorted(logged))}.")
    metrics = [loss, *sorted((key for key in logged if key.endswith("accuracy")), key=len)[:1]]
    size = WIDTH, 1.2 + 2.1 * len(metrics)
    figure, grid = plt.subplots(len(metrics), figsize=size, sharex=True, squeeze=False)
    legend = []
    for index, (name, runs) in enumerate(named.items()):
        for axes, metric in zip(grid.flat, metrics, strict=True):
            _draw_runs(axes, [run for run in runs if not diverged(run)], metric, x, f"C{index}")
        if label := ": ".join(filter(None, [plain(name), divergence(runs)])):
            legend.append(Line2D([], [], color=f"C{index}", linewidth=6, label=label))
    for prefix, (label, dashes) in LINES.items():
        if prefix + loss in logged:
            legend.append(Line2D([], [], color="grey", linestyle=dashes, label=label))
    _scale_loss(grid[0, 0], log_scale)
    if len(metrics) > 1:
        _scale_accuracy(grid[1, 0], is_comparison=len(named) > 1)
    _count_along(grid[-1, 0], x.capitalize())
    figure.legend(handles=legend, loc="outside lower center", ncols=2)
    finish(figure, title)


def plot_lines(
    x: ArrayLike,
    panels: Mapping[str, Mapping[str, ArrayLike]],
    title: str,
    xlabel: str,
    **axis: Any,
) -> None:
    """Line charts, from `{y label: {line name: values, or a row of values for each seed}}`.

    `axis` goes to Matplotlib's `Axes.set`, as in `yscale="log"`.
    """
    size = WIDTH, 1.4 + 2.1 * len(panels)
    figure, grid = plt.subplots(len(panels), figsize=size, sharex=True, squeeze=False)
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    legend = {}
    _count_along(grid[-1, 0], xlabel)
    for axes, (ylabel, lines) in zip(grid.flat, panels.items(), strict=True):
        for name, values in lines.items():
            legend[plain(name)] = _band(axes, x, np.atleast_2d(values), f"C{names.index(name)}")
        axes.set(ylabel=plain(ylabel), **axis)
    if len(names) > 1:
        figure.legend(list(legend.values()), list(legend), loc="outside lower center", ncols=2)
    finish(figure, title)


def plot_mistakes(results: Mapping[Any, Runs], validation: Split, title: str) -> None:
    """Each recipe's mistakes on the validation set: a dot for each seed, a bar for their mean."""
    figure, axes = plt.subplots(figsize=(WIDTH, 1.2 + 0.42 * len(results)))
    for row, runs in enumerate(results.values()):
        counts, lost = sound_mistakes(runs, validation)
        mean = f"{counts.mean():,.0f}" if len(counts) else ""
        axes.barh(row, counts.mean() if mean else 0, height=0.66, color="C5", alpha=0.45)
        offsets = np.linspace(-0.25, 0.25, len(counts) + 2)[1:-1]
        axes.plot(counts, row + offsets, "o", color="C0", markersize=4)
        label, end = "; ".join(filter(None, [mean, lost])), counts.max(initial=0)
        axes.annotate(label, (end, row), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(results)), [plain(name) for name in results])
    axes.invert_yaxis()
    axes.margins(x=0.2)
    axes.grid(False, axis="y")
    label = f"Mistakes in {len(validation[1]):,} validation images (dots: seeds; bar: mean)"
    figure.supxlabel(label, size="medium")
    finish(figure, title)


def _draw_runs(axes: Axes, runs: list[Any], metric: str, x: str, colour: str) -> None:
    for prefix, (_, dashes) in LINES.items():
        if having := [run for run in runs if prefix + metric in run.history]:
            rows, longest = curve(having, prefix + metric), max(having, key=lambda r: len(r.epoch))
            every = len(longest.epoch) // rows.shape[1]  # `validation_freq` leaves epochs out
            epochs = np.array(longest.epoch[every - 1 :: every][: rows.shape[1]]) + 1
            if x == "step" and not longest.params["steps"]:
                raise ValueError('Keras did not count the steps of this run: use x="epoch".')
            times = epochs * (longest.params["steps"] if x == "step" else 1)
            _band(axes, times, rows, colour, linestyle=dashes)


def _band(axes: Axes, x: Any, rows: np.ndarray, colour: str, **style: Any) -> Line2D:
    known = np.ma.masked_invalid(rows)
    axes.fill_between(x, known.min(0), known.max(0), color=colour, alpha=0.18, linewidth=0)
    return axes.plot(x, known.mean(0), color=colour, marker="o" * (len(x) < 8), **style)[0]


def _scale_loss(axes: Axes, log_scale: bool) -> None:
    if not (log_scale and axes.lines):  # there are no lines if every run diverged
        axes.set(ylabel="Loss", ylim=(0, None))
        return
    axes.set(ylabel="Loss (log scale)", yscale="log")
    low, high = axes.get_ylim()
    marks = (1, 1.5, 2, 3, 5, 7) if high < 8 * low else (1, 2, 5) if high < 200 * low else (1,)
    axes.yaxis.set_major_locator(LogLocator(subs=marks))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def _scale_accuracy(axes: Axes, is_comparison: bool) -> None:
    # The start of a run may fall off the chart, so that it does not squash the rest.
    skipped = 4 if is_comparison else 8
    curves = [np.asarray(line.get_ydata()) for line in axes.lines]
    lowest = min((values[len(values) // skipped :].min() for values in curves), default=0)
    margin = 0.06 * (1.001 - lowest)
    axes.set(ylabel="Accuracy", ylim=(lowest - margin, 1 + margin))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def _count_along(axes: Axes, label: str) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5], min_n_ticks=1))
    axes.set_xlabel(plain(label))
