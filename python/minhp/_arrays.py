"""Lists and arrays as native levels."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._geo import is_a_file
from ._labelled import as_band, position_of
from ._masks import as_mask, axes_of
from ._places import Places
from ._rules import amount, layout_names, room


def _cell(value: object, row: int, col: int) -> float:
    is_missing = value is None or value is np.ma.masked or type(value).__name__ == "NAType"
    if is_missing or (isinstance(value, str) and value in ("X", "x")):
        return np.nan
    place = f"grid: row {row}, column {col}"
    if isinstance(value, bool) or not isinstance(value, (numbers.Real, Decimal)):
        raise TypeError(f'{place}: {value!r:.40} is not a number; write one, or "X" for a wall')
    if isinstance(value, int) and value.bit_length() > 1000:
        raise ValueError(f"{place}: the value is out of range; keep it within ±2147483647")
    return float(value)


def _from_objects(grid: Any) -> NDArray[np.float64]:
    """Reads cell by cell, to find the walls and to name what is wrong."""
    rows = grid if any(np.iterable(row) and not isinstance(row, str) for row in grid) else [grid]
    cells: list[list[float]] = []
    for row, values in enumerate(rows):
        if isinstance(values, str) or not np.iterable(values):
            raise TypeError(f"grid: row {row} is {values!r:.40}, not a list of rooms")
        cells.append([_cell(value, row, col) for col, value in enumerate(values)])
        if len(cells[row]) != len(cells[0]):
            raise ValueError(
                f"grid: row {row} has {len(cells[row])} rooms where row 0 has {len(cells[0])}; "
                "give every row the same number of rooms"
            )
    return np.array(cells, dtype=np.float64)


def as_array(grid: object) -> NDArray[Any]:
    """The grid as a two-dimensional array of numbers, without a copy where possible."""
    if isinstance(grid, (str, bytes, os.PathLike)):
        raise TypeError("grid is a text or a path; read a file with minhp.load(path)")
    if isinstance(grid, Mapping) or hasattr(grid, "edges") or hasattr(grid, "tocsr"):
        raise TypeError(
            f"grid is a {type(grid).__name__}, which is a graph or a mapping, not a grid of rooms; "
            "give it to minhp.graph, or give nested lists or a dense array"
        )
    try:
        has_masks = isinstance(grid, (list, tuple)) and any(map(np.ma.is_masked, grid))
        array = _from_objects(grid) if has_masks else np.asanyarray(grid)
    except ValueError:
        array = _from_objects(grid)
    if array.ndim == 0:
        raise TypeError(f"grid must be nested lists or an array, not {type(grid).__name__}")
    if array.ndim > 2:
        raise ValueError(f"grid has the shape {array.shape}; give one grid, in two dimensions")
    if array.size == 0:
        raise ValueError("grid is empty; give it at least one room")
    if array.dtype.kind in "OU":
        array = _from_objects(grid if isinstance(grid, (list, tuple)) else array)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"grid has the type {array.dtype}; give integers or floats")
    return np.atleast_2d(array.astype(np.float64) if array.dtype.itemsize > 8 else array)


def _bytes(mask: NDArray[np.bool_] | None) -> NDArray[np.uint8] | None:
    return None if mask is None else np.ascontiguousarray(mask).reshape(-1).view(np.uint8)


def _link(link: Any) -> tuple[tuple[int, int], tuple[int, int], str]:
    if isinstance(link, str) or not hasattr(link, "__len__") or len(link) not in (2, 3):
        raise TypeError(f"a link must be (from, to) or (from, to, cost), not {link!r:.60}")
    cost = amount("a link's cost", link[2]) if len(link) == 3 else "0"
    return room("a link's start", link[0]), room("a link's end", link[1]), cost


def _exits(exits: Any) -> list[tuple[tuple[int, int], str]]:
    if not isinstance(exits, Mapping) or not all(isinstance(text, str) for text in exits.values()):
        raise TypeError(f'exits must be like {{(3, 4): "D R"}}, not {exits!r:.60}')
    return [(room("a room of exits", pos), text) for pos, text in exits.items()]


def parts_of(grid: object, rules: Mapping[str, Any]) -> tuple[dict[str, object], Places]:
    """An array as the native module takes it, and what its rooms are called."""
    has_heights = rules.get("climb") is not None
    grid = as_band(grid) if has_heights else grid
    array, given = as_array(grid), layout_names(rules)
    if is_a_file(rules.get("walls")):
        given.remove("walls")
    places = Places((array.shape[0], array.shape[1]), axes_of(grid))
    masks = {
        name: as_mask(name, rules[name], array.shape, places.axes) if name in given else None
        for name in ("walls", "once", "forced")
    }
    if np.ma.is_masked(array):
        more = masks["walls"]
        masks["walls"] = np.logical_or(np.ma.getmaskarray(array), False if more is None else more)
    cells = np.asarray(array, np.float64 if has_heights else None)
    if masks["walls"] is not None:
        # What lies under a wall may be anything.
        cells = np.where(masks["walls"], np.array(np.nan if has_heights else 0, cells.dtype), cells)
    parts = {
        **(position_of(grid, rules.get("spacing") is not None) if has_heights else {}),
        **{name: _bytes(mask) for name, mask in masks.items()},
        "cells": np.ascontiguousarray(cells).reshape(-1).view(np.uint8),
        "descr": cells.dtype.str,
        "cols": cells.shape[1],
        "links": [_link(link) for link in rules["links"]] if "links" in given else [],
        "exits": _exits(rules["exits"]) if "exits" in given else [],
    }
    return parts, places
