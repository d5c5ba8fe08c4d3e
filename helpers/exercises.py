"""Check a reader's answer to a code exercise."""

import io
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

NOTHING = "it returns nothing"


def check(answer: Callable[..., Any], cases: Mapping[str, tuple[tuple, Any]]) -> None:
    """Call `answer(*arguments)` for each of `{description: (arguments, expected)}`.

    `arguments` is a tuple, and `expected` a number or an array, to be met within 0.01%. It prints a
    verdict, even if `answer` raises. For example: `check(abs, {"a negative": ((-2,), 2)})`.
    """
    name = getattr(getattr(answer, "func", answer), "__name__", "Your answer")
    faults = {description: _try(answer, *case) for description, case in cases.items()}
    if set(faults.values()) == {NOTHING}:
        print(f"{name}: not attempted yet ({NOTHING}).")
    elif failed := next((description for description in faults if faults[description]), None):
        print(f"{name}: not right yet. For {failed}, {faults[failed]}.")
    else:
        print(f"{name}: correct in all {len(cases)} cases.")


def _try(answer: Callable[..., Any], arguments: tuple, expected: Any) -> str | None:
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            result = answer(*deepcopy(arguments))
        if result is None:
            return "it prints, but must `return` its answer" if printed.getvalue() else NOTHING
        if np.asarray(result).dtype.kind in "SU":
            return f"it returns the text {result!r}, but a number was expected"
        return _fault(np.asarray(result, dtype=float), np.asarray(expected, dtype=float))
    except Exception as error:
        return f"it raised {type(error).__name__}: {error}"
    finally:
        print(printed.getvalue(), end="")


def _fault(result: np.ndarray, expected: np.ndarray) -> str | None:
    if result.shape != expected.shape:
        return f"the result has shape {result.shape}, but {expected.shape} was expected"
    wrong = np.argwhere(~np.isclose(result, expected, rtol=1e-4, atol=1e-7))
    if len(wrong) == 0:
        return None
    first = tuple(wrong[0])
    place = f"element {wrong[0].tolist()}" if first else "the result"
    return f"{place} is {result[first]:.6g}, but {expected[first]:.6g} was expected"
