"""The book's chores: data, repeated runs, plots, exercises and interactive figures."""

from importlib import import_module
from typing import Any

_NAMES = {
    "data": ["Split", "load_mnist", "load_tf1_runs"],
    "exercises": ["check"],
    "feeding": ["batches", "in_order"],
    "fusing": ["fused"],
    "interactive": ["drawing_pad", "explore_dropout", "explore_weight_scale"],
    "photo": ["digit_stages", "load_digit"],
    "pictures": ["plot_confusion", "show_images", "show_rows"],
    "plots": ["plot_curves", "plot_lines", "plot_mistakes"],
    "progress": ["Progress"],
    "runs": ["compare", "repeat"],
    "runtime": ["set_up"],
    "scores": ["curve", "mistakes", "predict", "score_table", "table"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    # Importing on first use spares TensorFlow's start-up to those who only want the data.
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f"helpers.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
