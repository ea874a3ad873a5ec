"""Levels, which are built once and asked many questions."""

from __future__ import annotations

import os
import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import parts_of
from ._geo import is_a_file, is_a_path, is_a_shape, refuse_labels
from ._labelled import as_band, check_same_system
from ._masks import axes_of, is_mask, lined_up
from ._places import Places, refuse_unordered
from ._rules import FOR_READING, PLACES, Rules, check, documented, refuse_masks, room, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Recipe = tuple[str, Mapping[str, object], Mapping[str, object]]
"""The name of a native constructor, and its two arguments."""


class Level:
    """A level from `load`, `terrain` or `graph`, with its rules. Every function takes it as a grid.

    It can be pickled, and holds all that it was made of.
    """

    def __init__(self, _name: str, _recipe: _Recipe, _places: Places | None = None) -> None:
        self._name = _name
        self._inner: _native.Level = getattr(_native.Level, _recipe[0])(*_recipe[1:])
        if _places is None:
            nodes = self._inner.nodes()
            _places = Places(self._inner.shape(), None, nodes, nodes or (), self._inner.maps())
        self._places = _places

    def __reduce__(self) -> tuple[object, ...]:
        recipe: _Recipe = ("from_bytes", {"bytes": self._inner.to_bytes()}, {"settings": []})
        return Level, (self._name, recipe, self._places)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns. Joined maps lie one below the other."""
        return self._inner.shape()

    @property
    def start(self) -> Any:
        """The first room, as (row, col), (map, row, col) or a node; None if it has none yet."""
        start = self._inner.ends()[0]
        return None if start is None else self._places.name(*start)

    @property
    def goals(self) -> list[Any]:
        """The rooms that end the walk."""
        return [self._places.name(*goal) for goal in self._inner.ends()[1]]

    @property
    def nodes(self) -> list[Hashable]:
        """The nodes of a graph, in the order of its tables."""
        return list(self._places.nodes or ())

    @property
    def maps(self) -> dict[str, tuple[slice, slice]]:
        """For joined maps, each one's part of a table, by its name."""
        return {
            name: (slice(top, top + rows), slice(cols))
            for name, top, rows, cols in self._places.maps
        }

    def place(self, row: SupportsIndex, col: SupportsIndex) -> Any:
        """What a row and a column of a result stand for: (row, col), (map, row, col) or a node."""
        return self._places.name(*room("the room", (row, col)))

    def find(self, place: Any) -> Any:
        """The room or node at "geo:LAT,LON" or "xy:X,Y", or at a point of shapely in degrees."""
        start = self._inner.with_rules(check(self._places.resolved({"start": place}))).ends()[0]
        return None if start is None else self._places.name(*start)

    @property
    def resolution(self) -> float | None:
        """What amounts are whole multiples of; None if they are integers."""
        unit = self._inner.unit()
        return None if unit is None else unit[0] / unit[1]

    @property
    def notes(self) -> list[str]:
        """What was worked out while reading, such as the metres that degrees stand for."""
        return self._inner.notes()

    @property
    def values(self) -> np.ma.MaskedArray[Any, np.dtype[Any]]:
        """What each room does on first entry. Walls are masked."""
        values = self._inner.values().reshape(self.shape)
        walls = values == np.iinfo(np.int64).min
        return np.ma.MaskedArray(in_units(self._inner, np.where(walls, 0, values)), walls)

    def save(self, table: ArrayLike, path: str | os.PathLike[str]) -> None:
        """Writes what `table` or `reach` gave, so that it lies where the level does.

        The path ends in .tif or .asc for heights, .geojson for a graph, or .csv, .json or .npy.
        """
        refuse_labels("table", table)
        cells: Any = np.ma.asanyarray(table)
        shape = self.shape if self._places.nodes is None else self.shape[:1]
        if cells.shape != shape:
            raise ValueError(f"the table has the shape {cells.shape}, and the level has {shape}")
        # What lies under the mask tells a range from needs.
        is_range = bool(cells.fill_value < 0)
        if self.resolution is not None or cells.dtype.kind == "f":
            units = (np.ma.masked_invalid(cells) / (self.resolution or 1)).round(5)
            cells = np.floor(units) if is_range else np.ceil(units)
        if (cells < 0).any():
            raise ValueError("the table has a negative amount; mask the rooms that have none")
        self._inner.save_table(path, cells.filled(-1).astype(np.int64).reshape(-1), is_range)

    def __repr__(self) -> str:
        goals = self.goals if len(self.goals) <= 4 else f"<{len(self.goals)} rooms>"
        size = f"shape={self.shape}" if self._places.nodes is None else f"nodes=<{self.shape[0]}>"
        return f"Level({self._name!r}, {size}, start={self.start!r}, goals={goals})"


def in_units(level: _native.Level, units: Any) -> Any:
    """An amount or an array of them as users count: as it is, or as floats."""
    unit = level.unit()
    if unit is None or units is None:
        return units
    return (units if unit[0] == 1 else units * unit[0]) / unit[1]


def warn_of(level: _native.Level, calls: int = 1) -> None:
    """Gives a level's warnings, at the user's line, which lies so many `calls` further up."""
    for doubt in level.warnings():
        warnings.warn(doubt, stacklevel=calls + 2)


def build(grid: object, rules: Mapping[str, Any], name: str) -> Level:
    """The level of an array."""
    parts, places = parts_of(grid, rules)
    if rules.get("resolution") is None and rules.get("climb") is None:
        for rule in ("floor", "cap", "step_cost", "diagonal_cost"):
            if isinstance(amount := rules.get(rule), float) and amount % 1 > 0:
                raise TypeError(f"{rule} must be a whole number, unless you give resolution=0.001")
    given = places.resolved(rules)
    if not is_a_file(given.get("walls")):
        given["walls"] = None
    for other in ("walls", "friction"):
        check_same_system(other, rules.get(other), grid)
    if axes_of(given.get("friction")):
        given["friction"] = lined_up("friction", as_band(given["friction"]), places.axes)
    return Level(name, ("from_array", parts, check(given)), places)


def native(grid: object, rules: Mapping[str, Any]) -> tuple[_native.Level, Places]:
    """What a question is asked of: an array or a level, under these rules."""
    if isinstance(grid, Level):
        refuse_masks(rules)
        for name in FOR_READING:
            if rules.get(name) is not None:
                advice = f"give {name}= to load, terrain or graph"
                raise TypeError(f"this level is built already; {advice}")
        inner = grid._inner.with_rules(check(grid._places.resolved(rules)))
    else:
        grid = build(grid, rules, "The grid")
        inner = grid._inner
    warn_of(inner, calls=2)
    return inner, grid._places


@documented
def load(
    path: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    rules: str | os.PathLike[str] | None = None,
    *,
    case: int | str | None = None,
    format: Literal[
        "auto",
        "literal",
        "delimited",
        "judge",
        "npy",
        "xlsx",
        "map",
        "tiled",
        "ldtk",
        "raster",
        "edges",
        "graphml",
    ] = "auto",
    header: bool | None = None,
    row_labels: bool | None = None,
    sheet: str | int | None = None,
    max_cells: int | None = None,
    **options: Unpack[Rules],
) -> Level:
    """Reads any file that the command reads: number grids, maps, heights and graphs.

    `rules` is a rules file; keyword arguments win over it. `case` picks one grid or map of
    several, by its name or counted from 1. With `join`, `path` may be a list. The other
    arguments are the command's reading options. Doubts about the file come as warnings.

    >>> level = minhp.load("examples/levels/crypt.txt", rules="examples/crypt.toml")
    >>> level.shape, minhp.solve(level).need
    ((9, 27), 26)
    """
    refuse_masks(options)
    for name, switch in [("header", header), ("row_labels", row_labels)]:
        if switch is not None and not isinstance(switch, bool):
            raise TypeError(f"{name} must be True, False or None, not {switch!r}")
    if isinstance(rules, Mapping):
        raise TypeError("rules is the path of a rules file; give a dict as keywords, with **")
    paths = (
        [os.fspath(path)]
        if isinstance(path, (str, os.PathLike))
        else [os.fspath(each) for each in path]
    )
    reading = {
        "paths": paths,
        "case": case if case is None or isinstance(case, str) else str(whole("case", case, 1)),
        "rules": None if rules is None else os.fspath(rules),
        "format": str(format),
        "header": header,
        "row_labels": row_labels,
        "sheet": None if sheet is None else str(sheet),
        "max_cells": None if max_cells is None else whole("max_cells", max_cells, 0),
    }
    given: dict[str, Any] = dict(options)
    for name in PLACES:
        if given.get(name) is not None and not is_a_shape(given[name]):
            given[name] = _before_reading(name, given[name])
    level = Level(paths[0] if paths else "", ("load", reading, check(given)))
    warn_of(level._inner)
    return level


def _before_reading(name: str, value: Any) -> list[str]:
    """Rooms as the command takes them, while it is not known what kind of level has them."""
    if is_mask(value):
        return Places((np.shape(value)[0], np.shape(value)[-1])).texts(name, value)
    refuse_unordered(name, value)
    if isinstance(value, str) or not np.iterable(value):
        return [str(value)]
    parts = list(value)
    if (
        len(parts) == 3
        and isinstance(value, tuple)
        and isinstance(parts[0], str)
        and not isinstance(parts[1], str)
    ):
        return ["{}:{},{}".format(parts[0], *room(name, parts[1:]))]
    if len(parts) == 2 and not np.iterable(parts[0]) and not is_a_path(parts[0]):
        return ["{},{}".format(*room(name, parts))]
    return [text for part in parts for text in _before_reading(name, part)]
