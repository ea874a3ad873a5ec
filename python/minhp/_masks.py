"""Boolean arrays that mark rooms."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._labelled import without_band

Axes = list[tuple[Any, Any]]
"""For each axis of a labelled array, its name and its labels. Either may be None."""


def axes_of(array: Any) -> Axes | None:
    """The axes of an xarray or pandas object; None for anything else."""
    if hasattr(array, "dims") and hasattr(array, "indexes"):
        return [(name, array.indexes.get(name)) for name in array.dims]
    if hasattr(array, "axes") and hasattr(array, "iloc"):
        return [(None, labels) for labels in array.axes]
    return None


def _order(own: Any, wanted: Any) -> Any:
    """Where each of the wanted labels is among its own; None unless they are the same ones."""
    if own is None or wanted is None or own.equals(wanted):
        return slice(None)
    if not own.is_unique or len(own) != len(wanted):
        return None
    order = own.get_indexer(wanted)
    return order if (order >= 0).all() else None


def lined_up(name: str, mask: Any, grid: Axes | None) -> Any:
    """A labelled array in the order of a grid's axes. Any other stays as it is."""
    mask = without_band(mask)
    own = axes_of(mask)
    if own is None or len(own) != 2:
        return mask
    advice = f"line it up yourself and give np.asarray({name})"
    if grid is None or len(grid) != 2:
        raise ValueError(f"{name} has labels, and the grid has none to match them with; {advice}")
    for axes, array in [(own, np.asarray(mask)), (own[::-1], np.asarray(mask).T)]:
        pairs = list(zip(axes, grid, strict=True))
        rows, cols = (_order(axis[1], wanted[1]) for axis, wanted in pairs)
        if rows is not None and cols is not None and all(a[0] == b[0] for a, b in pairs):
            return array[rows][:, cols]
    raise ValueError(f"{name} has other labels than the grid; {advice}")


def as_mask(name: str, mask: Any, shape: tuple[int, ...], axes: Axes | None) -> NDArray[np.bool_]:
    """A mask in the order of a grid with this shape and these axes."""
    array = np.atleast_2d(np.ma.filled(np.asanyarray(lined_up(name, mask, axes)), False))
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must be a boolean array, not {array.dtype}; try `{name} != 0`")
    if array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, and the grid has {shape}")
    return array


def is_mask(value: Any) -> bool:
    """Whether rooms are given as booleans, and not by their places."""
    if isinstance(value, (list, tuple)):
        return bool(value) and (isinstance(value[0], (bool, np.bool_)) or is_mask(value[0]))
    return hasattr(value, "__array__") and np.asarray(value).dtype == np.bool_
