"""The keyword arguments, and checking their types."""

from __future__ import annotations

import difflib
import numbers
import operator
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike


class Rules(TypedDict, total=False):
    """The keyword arguments of every function. None is the same as leaving one out."""

    moves: Literal["right-down", "4", "8", 4, 8] | None
    """Where the walker may go. By default right-down for grids, and 4 for maps."""
    start: ArrayLike | None
    """(row, col). By default the top left."""
    goal: ArrayLike | None
    """(row, col), or a list of those. By default the bottom right."""
    floor: int | None
    """The walker dies below this. By default 1; 0 suits a battery."""
    cap: int | None
    """Healing above this is lost."""
    step_cost: int | None
    """What each move takes. By default 0."""
    diagonal_cost: int | None
    """What a diagonal move takes. By default the step cost."""
    once: Literal["none", "gains", "all"] | ArrayLike | None
    """Which values act only on first entry; or a boolean array that marks them."""
    walls: ArrayLike | None
    """A boolean array that marks more walls."""
    scale: float | None
    """Multiplies every value and rounds down, so that values may be fractions."""
    time_limit: float | None
    """How many seconds to search a level with one-time rooms. By default 10."""
    threads: int | None
    """The most threads. By default the cores that the process may use."""


def whole(name: str, value: Any, least: int = -(2**63)) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if not least <= number < 2**63:
        advice = f"give {least} or more" if -(2**63) < least > number else "that is out of range"
        raise ValueError(f"{name} is {number}; {advice}")
    return number


def _room(name: str, value: Any) -> tuple[int, int]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
        raise TypeError(f"{name} must be (row, col), not {value!r}")
    row, col = value
    return whole(f"the row of {name}", row, 0), whole(f"the column of {name}", col, 0)


def _rooms(name: str, value: Any) -> list[tuple[int, int]]:
    if isinstance(value, tuple) and any(
        np.ndim(part) == 1 and isinstance(part, np.ndarray) for part in value
    ):
        raise TypeError(f"{name} is a tuple of arrays, as from np.where; use np.argwhere or a list")
    rooms = list(value) if np.iterable(value) and not isinstance(value, str) else [None]
    if not rooms:
        raise ValueError(f"{name} is empty; give at least one (row, col)")
    return [_room(name, room) for room in rooms] if np.iterable(rooms[0]) else [_room(name, value)]


def _amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not float(value) >= 0:
        raise ValueError(f"{name} is {value}; give a number that is not negative")
    return float(value)


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "moves": lambda _, value: str(value),
    "start": _room,
    "goal": _rooms,
    "floor": whole,
    "cap": whole,
    "step_cost": whole,
    "diagonal_cost": whole,
    # Masks go with the grid.
    "once": lambda _, value: value if isinstance(value, str) else None,
    "walls": lambda _, value: None,
    "scale": lambda name, value: repr(_amount(name, value)).removesuffix(".0"),
    "time_limit": _amount,
    "threads": lambda name, value: whole(name, value, 1),
}


def check(rules: Mapping[str, object]) -> dict[str, object]:
    """Every argument by name, as the native module takes it."""
    given: dict[str, object] = dict.fromkeys(_CHECKS)
    for name, value in rules.items():
        if name not in _CHECKS:
            near = difflib.get_close_matches(name, _CHECKS, n=1)
            advice = f"did you mean {near[0]}?" if near else f"they are {', '.join(_CHECKS)}"
            raise TypeError(f"{name} is not one of the rules; {advice}")
        given[name] = None if value is None else _CHECKS[name](name, value)
    return given
