"""Levels from files."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._arrays import to_level
from ._rules import Rules, check, layout_names, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Level:
    """A level that `load` has read, with its rules. Every function takes it as a grid."""

    def __init__(self, _inner: _native.Level, _name: str) -> None:
        self._inner = _inner
        self._name = _name

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self._inner.shape()

    @property
    def start(self) -> tuple[int, int]:
        """The first room, as (row, col)."""
        return self._inner.ends()[0]

    @property
    def goals(self) -> list[tuple[int, int]]:
        """The rooms that end the walk."""
        return self._inner.ends()[1:]

    @property
    def values(self) -> np.ma.MaskedArray[Any, np.dtype[np.int64]]:
        """What each room does on first entry. Walls are masked."""
        values = self._inner.values().reshape(self.shape)
        walls = values == np.iinfo(np.int64).min
        return np.ma.MaskedArray(np.where(walls, 0, values), walls)

    def __repr__(self) -> str:
        goals = self.goals if len(self.goals) <= 4 else f"<{len(self.goals)} rooms>"
        return f"Level({self._name!r}, shape={self.shape}, start={self.start}, goals={goals})"


def _refuse_masks(rules: Mapping[str, object]) -> None:
    if layout_names(rules):
        raise TypeError(
            "a file takes no masks, links or exits; put them in its legend, "
            "or give them with its array, `level.values`"
        )


def native(grid: object, rules: Mapping[str, object], *, any_start: bool = False) -> _native.Level:
    if not isinstance(grid, Level):
        return to_level(grid, rules, any_start=any_start)
    _refuse_masks(rules)
    if rules.get("scale") is not None:
        raise TypeError("this level's values were read already; give scale= to minhp.load")
    return grid._inner.with_rules(check(rules))


def load(
    path: str | os.PathLike[str],
    rules: str | os.PathLike[str] | None = None,
    *,
    case: int | None = None,
    format: Literal[
        "auto", "literal", "delimited", "judge", "npy", "xlsx", "map", "tiled"
    ] = "auto",
    header: bool | None = None,
    row_labels: bool | None = None,
    sheet: str | int | None = None,
    max_cells: int | None = None,
    **options: Unpack[Rules],
) -> Level:
    """Reads any file that the command reads: number grids, text maps and Tiled maps.

    `rules` is a rules file; keyword arguments win over it. `case` picks one grid of
    several, counted from 1. The other arguments are the command's reading options.
    Doubts about the file come as warnings.

    >>> level = minhp.load("examples/levels/crypt.txt", rules="examples/crypt.toml")
    >>> level.shape, minhp.solve(level).need
    ((9, 27), 26)
    """
    _refuse_masks(options)
    for name, switch in [("header", header), ("row_labels", row_labels)]:
        if switch is not None and not isinstance(switch, bool):
            raise TypeError(f"{name} must be True, False or None, not {switch!r}")
    if isinstance(rules, Mapping):
        raise TypeError("rules is the path of a rules file; give a dict as keywords, with **")
    reading = {
        "rules": None if rules is None else os.fspath(rules),
        "format": str(format),
        "header": header,
        "row_labels": row_labels,
        "sheet": None if sheet is None else str(sheet),
        "max_cells": None if max_cells is None else whole("max_cells", max_cells, 0),
    }
    levels, doubts = _native.Level.load(path, reading, check(options))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    number = 1 if case is None else whole("case", case, 1)
    if number > len(levels) or (case is None and len(levels) > 1):
        raise ValueError(f"{os.fspath(path)}: pick a grid with case=, from 1 to {len(levels)}")
    return Level(levels[number - 1], os.fspath(path))
