"""Figures that run in the page. Their scripts and styles are in static/."""

from helpers.interactive.figures import (
    drawing_pad,
    explore_convolution,
    explore_dropout,
    explore_weight_scale,
    playground,
)

__all__ = [
    "drawing_pad",
    "explore_convolution",
    "explore_dropout",
    "explore_weight_scale",
    "playground",
]
