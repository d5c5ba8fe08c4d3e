"""Put digits in reading order."""

import numpy as np

from helpers.photo.marks import Mark

STEEPEST = 0.45  # slope of a row
STRAY = 0.65  # how far a digit may lie above or below its row, as a share of its height
RECENT = 2  # a row is followed by its last few digits, so that it can bend


def in_rows(digits: list[Mark]) -> list[list[Mark]]:
    """Rows from top to bottom, each from left to right."""
    slope = _slope(np.array([digit.centre for digit in digits]))
    height = np.median([digit.height for digit in digits])

    def level(*marks: Mark) -> float:
        return float(np.mean([mark.centre @ (1, -slope) for mark in marks]))

    rows: list[list[Mark]] = []
    for digit in sorted(digits, key=lambda digit: digit.centre[1]):
        strays = [abs(level(digit) - level(*row[-RECENT:])) for row in rows]
        if rows and min(strays) < STRAY * max(height, digit.height):
            rows[np.argmin(strays)].append(digit)
        else:
            rows.append([digit])
    return sorted(rows, key=lambda row: level(*row))


def _slope(centres: np.ndarray) -> float:
    """The median slope from each digit to its nearest neighbour on the right."""
    down, across = (centres - centres[:, None]).transpose(2, 0, 1)
    is_beside = abs(down) < STEEPEST * across
    distances = np.where(is_beside, np.hypot(down, across), np.inf)
    pairs = np.flatnonzero(is_beside.any(axis=1)), distances.argmin(axis=1)[is_beside.any(axis=1)]
    return float(np.median(down[pairs] / across[pairs])) if is_beside.any() else 0
