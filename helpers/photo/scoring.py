"""Compare the digits that were read with the digits that were written."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Score:
    expected: list[str]  # the true digit for each answer, or "" if the answer was invented
    correct: int
    missed: int  # true digits that have no answer

    @property
    def invented(self) -> int:
        return self.expected.count("")

    @property
    def total(self) -> int:
        return len(self.expected) + self.missed


def score(answers: list[str], truth: list[str]) -> Score:
    """Score rows of answers. If the numbers of rows differ, each side is read as one long row."""
    if len(answers) != len(truth):
        answers, truth = ["".join(answers)], ["".join(truth)]
    expected = [digit for pair in zip(answers, truth, strict=True) for digit in _align(*pair)]
    correct = sum(a == b for a, b in zip("".join(answers), expected, strict=True))
    return Score(expected, correct, missed=len("".join(truth)) - len("".join(expected)))


def _align(answers: str, truth: str) -> list[str]:
    """The true digit for each answer, by the fewest edits.

    difflib takes the longest match first, which shifts by a whole row where rows repeat.
    """
    if len(answers) == len(truth):
        return list(truth)
    differs = np.array(list(answers), str)[:, None] != np.array(list(truth), str)
    steps = np.arange(len(truth) + 1)
    edits = [steps]  # edits[i][j] turns the first i answers into the first j true digits
    for row in differs:
        best = edits[-1] + 1
        best[1:] = np.minimum(best[1:], edits[-1][:-1] + row)
        edits.append(np.minimum.accumulate(best - steps) + steps)
    expected = [""] * len(answers)
    i, j = differs.shape
    while i and j:
        if edits[i][j] == edits[i - 1][j] + 1:
            i -= 1
        elif edits[i][j] == edits[i][j - 1] + 1:
            j -= 1
        else:
            i, j = i - 1, j - 1
            expected[i] = truth[j]
    return expected
