"""The keyword arguments, and checking their types."""

from __future__ import annotations

import difflib
import math
import numbers
import operator
import os
import textwrap
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._geo import geojson_of, is_a_frame, is_a_path, is_a_shape, nodes_csv, npy_of

Number: TypeAlias = SupportsFloat
"""An int, a float, a Decimal or a NumPy scalar."""


class Rules(TypedDict, total=False):
    """The keyword arguments of every function. None is the same as leaving one out."""

    moves: Literal["right-down", "4", "8", 4, 8] | None
    """Where the walker may go. By default right-down for grids, and 4 for maps."""
    start: ArrayLike | Hashable | None
    """(row, col), (map, row, col), a node, "geo:LAT,LON" or "xy:X,Y". By default the top left."""
    goal: ArrayLike | Hashable | Iterable[Any] | None
    """One room, a list of them, a boolean array, or points as GeoJSON or its path. By default the
    bottom right."""
    via: ArrayLike | Hashable | Iterable[Any] | None
    """One room or a list of them, to enter in this order before a goal ends the walk."""
    floor: Number | None
    """The walker dies below this. By default 1; 0 suits a battery."""
    cap: Number | None
    """Healing above this is lost. Infinity is no cap."""
    step_cost: Number | None
    """What each move takes. By default 0."""
    diagonal_cost: Number | None
    """What a diagonal move takes. By default the step cost."""
    once: Literal["none", "gains", "all"] | ArrayLike | None
    """Which values act only on first entry; or a boolean array that marks them."""
    refill: ArrayLike | Hashable | Iterable[Any] | None
    """The rooms that set health to the cap, given as goals are."""
    keys: Mapping[str, SupportsIndex] | None
    """How many keys of each name the walker starts with."""
    links: Iterable[tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, Number]] | None
    """One-way moves between any rooms, each as (from, to) or (from, to, cost)."""
    exits: Mapping[tuple[int, int], str] | None
    """For some rooms, the only ordinary moves that leave them, such as "D R"."""
    forced: ArrayLike | None
    """A boolean array of rooms that only a link leaves, once an ordinary move enters them."""
    walls: ArrayLike | os.PathLike[str] | Any | None
    """A boolean array that marks more walls, polygons as GeoJSON, or the path of either."""
    unit: str | None
    """Has pictures speak of charge in this unit, such as "Wh"."""
    scale: Number | None
    """Multiplies every value and rounds down, so that values may be fractions."""
    time_limit: Number | None
    """How many seconds to search for a trip, or among one-time rooms. By default 10."""
    threads: SupportsIndex | None
    """The most threads. By default the cores that the process may use."""
    hex: Literal["odd-r", "even-r", "odd-q", "even-q"] | None
    """Makes rooms hexagons: odd or even rows are shifted right, or columns down."""
    join: Literal["world", "sequence", "floors", "portals"] | None
    """Has `load` make one level of several maps."""
    resolution: Number | None
    """Amounts are then floats, worked in whole multiples of this."""
    climb: Number | None
    """Makes a grid heights: the cost for each unit of height."""
    flat: Number | None
    """The cost for each unit of horizontal distance. By default 0."""
    recover: Number | None
    """The share of a surplus that is won back downhill. By default 0."""
    max_grade: Number | None
    """Steeper moves are not allowed."""
    spacing: Number | ArrayLike | None
    """The distance between rows of heights and between columns, or one for both."""
    friction: ArrayLike | os.PathLike[str] | None
    """A factor for `flat` in each cell of the heights, or the path of a raster. NaN is a wall."""
    column: Mapping[str, str] | None
    """Other names for the columns from, to, length, node, x, y and elevation."""
    cost: str | None
    """The column or attribute that holds an edge's cost."""
    nodes: str | os.PathLike[str] | Any | None
    """A file or a data frame with the properties of a graph's nodes."""
    undirected: bool | None
    """Adds the reverse of each edge."""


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


def amount(name: str, value: Any) -> str:
    """A number as the command takes it. A float means the shortest decimal that gives it."""
    value = value[()] if isinstance(value, np.ndarray) and value.ndim == 0 else value
    if isinstance(value, bool) or not isinstance(value, (numbers.Real, Decimal)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    is_plain = isinstance(value, (numbers.Integral, Decimal, np.floating))
    return (str(value) if is_plain else repr(float(value))).removesuffix(".0")


def wishes(health: Any, minimize: Any, stop_cost: Any) -> _native._Wishes:
    """What a trip is asked for, as the native module takes it."""
    if minimize is not None and not isinstance(minimize, str):
        raise TypeError(f'minimize must be a name such as "length", not {minimize!r:.60}')
    return (
        None if health is None else amount("health", health),
        minimize,
        None if stop_cost is None else float(amount("stop_cost", stop_cost)),
    )


def _limit(name: str, value: Any) -> list[str]:
    text = amount(name, value)
    return [] if name in ("cap", "max_grade") and float(text) == math.inf else [text]


def _spacing(name: str, value: Any) -> list[str]:
    return [",".join(amount(name, one) for one in (value if np.ndim(value) else [value]))]


def _counts(name: str, value: Any) -> list[str]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise TypeError(f'{name} must be names and counts, as in {{"red": 2}}, not {value!r:.60}')
    return [f"{key}={whole(f'{name}[{key!r}]', count, 0)}" for key, count in value.items()]


def _names(name: str, value: Any) -> list[str]:
    if not isinstance(value, Mapping):
        raise TypeError(f'{name} must be roles and names, as in {{"from": "a"}}, not {value!r:.60}')
    return [f"{role}={column}" for role, column in value.items()]


def _as_file(name: str, value: Any) -> tuple[str, bytes] | None:
    """A name and bytes for a value that stands in for a file; None for any other."""
    if name == "nodes" and is_a_frame(value):
        return "nodes", nodes_csv(value)
    if name in [*PLACES, "walls"] and is_a_shape(value):
        return f"<{name}>.geojson", geojson_of(value)
    if name in ("walls", "friction") and not is_a_path(value):
        return name, npy_of(name, value)
    return None


# By the form of a setting's value: the value as the command takes it.
_TEXTS: dict[str, Callable[[str, Any], list[str]]] = {
    "N": _limit,
    "X": _limit,
    "SECONDS": _limit,
    "DY[,DX]": _spacing,
    # `Places` has made those texts.
    "ROW,COL": lambda _, value: list(value),
    "NAME[=N]": _counts,
    "ROLE=NAME": _names,
    "FILE": lambda _, value: [os.fspath(value)],
}
_SETTINGS: dict[str, Callable[[str, Any], list[str]]] = {
    name: _TEXTS.get(form, lambda _, value: [str(value)]) for name, form, *_ in _native.settings()
}
_NAMES = list(Rules.__annotations__)
PLACES = [name for name, form, *_ in _native.settings() if form == "ROW,COL"]
FOR_READING = [
    *(name for name, *_, is_for_reading in _native.settings() if is_for_reading),
    "scale",
]
_Function = TypeVar("_Function", bound=Callable[..., object])


def documented(function: _Function, names: Iterable[str] = tuple(_NAMES)) -> _Function:
    """Lists the rules in a function's help."""
    lines = textwrap.wrap(f"The rules, which help(minhp.Rules) explains: {', '.join(names)}.", 90)
    function.__doc__ = "\n    ".join([(function.__doc__ or "").rstrip() + "\n", *lines])
    return function


def documented_with(names: str) -> Callable[[_Function], _Function]:
    """The same for a function that has a use for only these."""
    return lambda function: documented(function, names.split())


_HELP = {
    **{name: words for name, _, words, _ in _native.settings()},
    "links": "One-way moves, each as (from, to) or (from, to, cost)",
    "exits": 'The only ordinary moves that leave some rooms, as in {(3, 4): "D R"}',
    "forced": "A mask of the rooms that only a link leaves",
    "walls": "A mask of more walls, polygons as GeoJSON, or the path of either",
    "scale": "Multiply every value by this and round down",
    "threads": "The most threads",
}
Rules.__doc__ = "\n    ".join(
    [f"{Rules.__doc__}\n", *(f"{name}: {_HELP[name]}" for name in _NAMES)]
)


def refuse_masks(rules: Mapping[str, object]) -> None:
    if set(layout_names(rules)) - {"walls"}:
        raise TypeError(
            "only an array takes once and forced as masks, or links and exits; "
            "give them with it, or put them in a legend"
        )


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
    texts, attached = {}, []
    for name, value in rules.items():
        if value is None or name not in _SETTINGS or (name in layout and name != "walls"):
            continue
        file = _as_file(name, value)
        texts[name] = _SETTINGS[name](name, value) if file is None else [file[0]]
        attached += [] if file is None else [file]
    return {
        "settings": [(name, text) for name in texts for text in texts[name]],
        "scale": None if scale is None else amount("scale", scale),
        "attached": attached,
        "lifted": [name for name in texts if not texts[name]],
        "threads": None if threads is None else whole("threads", threads, 1),
    }
