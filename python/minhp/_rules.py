"""The keyword arguments, and checking their types."""

from __future__ import annotations

import difflib
import numbers
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _native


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
    refill: ArrayLike | None
    """(row, col), or a list of those: rooms that set health to the cap."""
    keys: Mapping[str, int] | None
    """How many keys of each name the walker starts with."""
    links: Iterable[tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, int]] | None
    """One-way moves between any rooms, each as (from, to) or (from, to, cost)."""
    exits: Mapping[tuple[int, int], str] | None
    """For some rooms, the only ordinary moves that leave them, such as "D R"."""
    forced: ArrayLike | None
    """A boolean array of rooms that only a link leaves, once an ordinary move enters them."""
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


def room(name: str, value: Any) -> tuple[int, int]:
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
    if not rooms and name == "refill":
        return []
    if not rooms:
        raise ValueError(f"{name} is empty; give at least one (row, col)")
    return [room(name, one) for one in rooms] if np.iterable(rooms[0]) else [room(name, value)]


def _amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not float(value) >= 0:
        raise ValueError(f"{name} is {value}; give a number that is not negative")
    return float(value)


def _counts(name: str, value: Any) -> list[str]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise TypeError(f'{name} must be names and counts, as in {{"red": 2}}, not {value!r:.60}')
    return [f"{key}={whole(f'{name}[{key!r}]', count, 0)}" for key, count in value.items()]


# By the form of a setting's value, and whether it repeats: the value as the command takes it.
_TEXTS: dict[tuple[str, bool], Callable[[str, Any], list[str]]] = {
    ("N", False): lambda name, value: [str(whole(name, value))],
    ("SECONDS", False): lambda name, value: [repr(_amount(name, value))],
    ("ROW,COL", False): lambda name, value: ["{},{}".format(*room(name, value))],
    ("ROW,COL", True): lambda name, value: [f"{row},{col}" for row, col in _rooms(name, value)],
    ("NAME[=N]", True): _counts,
}
_SETTINGS: dict[str, Callable[[str, Any], list[str]]] = {
    name: _TEXTS.get((form, repeats), lambda _, value: [str(value)])
    for name, form, repeats in _native.settings()
}
_NAMES = list(Rules.__annotations__)


def layout_names(rules: Mapping[str, object]) -> list[str]:
    """The arguments that were given and go with an array, not with the rules."""
    once = [] if isinstance(rules.get("once"), str) else ["once"]
    names = ["walls", "forced", "links", "exits", *once]
    return [name for name in names if rules.get(name) is not None]


def check(rules: Mapping[str, object]) -> dict[str, object]:
    """The arguments, as the native module takes them."""
    for name in rules:
        if name not in _NAMES:
            near = difflib.get_close_matches(name, _NAMES, n=1)
            advice = f"did you mean {near[0]}?" if near else f"they are {', '.join(_NAMES)}"
            raise TypeError(f"{name} is not one of the rules; {advice}")
    layout, scale, threads = layout_names(rules), rules.get("scale"), rules.get("threads")
    return {
        "settings": [
            (name, text)
            for name, value in rules.items()
            if value is not None and name in _SETTINGS and name not in layout
            for text in _SETTINGS[name](name, value)
        ],
        "scale": None if scale is None else repr(_amount("scale", scale)).removesuffix(".0"),
        "threads": None if threads is None else whole("threads", threads, 1),
    }
