"""Rooms as Python gives and gets them, on grids, joined maps and graphs."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._geo import is_a_path, is_a_shape
from ._masks import Axes, as_mask, axes_of, is_mask
from ._rules import PLACES, room


def _is_set(value: object) -> bool:
    return str(value).lower() not in ("", "false", "no", "0", "0.0", "none", "nan", "<na>")


def _is_0_or_1(value: object) -> bool:
    return isinstance(value, (int, float, np.number)) and value in (0, 1)


def is_on_the_globe(value: Any) -> bool:
    """Whether a place is coordinates as text, or the path of a GeoJSON file."""
    text = os.fspath(value).lower() if is_a_path(value) else ""
    return text.startswith(("geo:", "xy:")) or text.removesuffix(".gz").endswith(
        (".geojson", ".json")
    )


def refuse_unordered(name: str, value: object) -> None:
    if name == "via" and (is_mask(value) or isinstance(value, (set, frozenset))):
        raise TypeError("via has an order, which a mask or a set lacks; give a list")


@dataclass
class Places:
    """What the rooms of a level are called."""

    shape: tuple[int, int]
    axes: Axes | None = None
    nodes: Sequence[Hashable] | None = None
    """For a graph, its nodes. `names` has them as the native module knows them."""
    names: Sequence[str] = ()
    maps: list[tuple[str, int, int, int]] = field(default_factory=list)
    """For joined maps, each one's name, first row, rows and columns."""

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        numbers: dict[Hashable, int] = {name: nth for nth, name in enumerate(self.names)}
        return numbers | {node: nth for nth, node in enumerate(self.nodes or ())}

    def _node(self, value: Any) -> int | None:
        if not isinstance(value, Hashable):
            return None
        number = self._numbers.get(value)
        # A file's nodes are texts, even where they look like numbers.
        return self._numbers.get(str(value)) if number is None else number

    def text(self, name: str, value: Any) -> str:
        """One room, as the command takes it."""
        if self._node(value) is None and is_on_the_globe(value):
            return str(os.fspath(value))
        if self.nodes is not None:
            number = self._node(value)
            if number is None:
                some = ", ".join(repr(node) for node in self.nodes[:3])
                raise ValueError(f"{name} {value!r:.60} is no node; give one such as {some}")
            return self.names[number]
        if self.maps and isinstance(value, str):
            return value
        if self.maps and isinstance(value, tuple) and len(value) == 3:
            return "{}:{},{}".format(value[0], *room(name, value[1:]))
        return "{},{}".format(*room(name, value))

    def _marked_nodes(self, name: str, mask: Any) -> list[str]:
        axes = axes_of(mask)
        if axes is not None and axes[0][1] is not None:
            return [self.text(name, node) for node in axes[0][1][np.asarray(mask)]]
        marks = as_mask(name, mask, (1, self.shape[0]), None)
        return [self.names[node] for node in np.flatnonzero(marks).tolist()]

    def texts(self, name: str, value: Any) -> list[str]:
        """One room, a list of them, a mask, or a mapping from rooms to whether they count."""
        refuse_unordered(name, value)
        if isinstance(value, Mapping):
            value = [room for room, counts in value.items() if _is_set(counts)]
        if self.nodes is not None:
            if is_mask(value):
                return self._marked_nodes(name, value)
            is_one = self._node(value) is not None or isinstance(value, str)
            rooms = [value] if is_one or not np.iterable(value) else list(value)
            if name != "via" and len(rooms) == len(self.nodes) > 2 and all(map(_is_0_or_1, rooms)):
                raise ValueError(f"{name} has a 0 or a 1 for each node; give a mask of booleans")
        elif is_mask(value):
            rooms = np.argwhere(as_mask(name, value, self.shape, self.axes)).tolist()
        elif isinstance(value, tuple) and any(
            isinstance(part, np.ndarray) and part.ndim == 1 for part in value
        ):
            raise TypeError(
                f"{name} is a tuple of arrays, as from np.where; give the mask, or a list"
            )
        elif isinstance(value, str) or not np.iterable(value):
            rooms = [value]
        else:
            rooms = list(value)
            is_in_a_map = (
                isinstance(value, tuple)
                and len(rooms) == 3
                and isinstance(rooms[0], str)
                and ":" not in rooms[0]
            )
            is_a_pair = rooms and not np.iterable(rooms[0]) and not is_a_path(rooms[0])
            rooms = [value] if is_in_a_map or is_a_pair else rooms
        return [self.text(name, one) for one in rooms]

    def _is_a_shape(self, value: Any) -> bool:
        """Nodes may be shapes too."""
        first = value[0] if isinstance(value, list) and value else value
        is_a_frame = hasattr(first, "crs")
        return is_a_shape(value) and (is_a_frame or self._node(first) is None)

    def resolved(self, rules: Mapping[str, Any]) -> dict[str, Any]:
        """The rules, with each room as the command takes it."""
        resolved = dict(rules)
        for name in PLACES:
            if (value := rules.get(name)) is not None and not self._is_a_shape(value):
                is_one = name == "start" and not is_mask(value)
                resolved[name] = [self.text(name, value)] if is_one else self.texts(name, value)
                if name in ("start", "goal") and not resolved[name]:
                    raise ValueError(f"{name} is empty; give at least one room")
                if name == "start" and len(resolved[name]) > 1:
                    raise ValueError(f"start marks {len(resolved[name])} rooms; mark one")
        return resolved

    def path(self, rooms: NDArray[np.int64]) -> Any:
        """Rows and columns, or for a graph its nodes."""
        nodes = self.nodes
        return rooms if nodes is None else [nodes[node] for node in rooms[:, 0].tolist()]

    def node(self, row: int | None) -> Any:
        """A graph's node in that row; None on any other level."""
        return None if self.nodes is None or row is None else self.nodes[row]

    def name(self, row: int, col: int) -> Any:
        """A room of the level's grid as (row, col), (map, row, col) or a node."""
        if self.nodes is not None:
            return self.nodes[row]
        within = [(name, row - top, col) for name, top, _, _ in self.maps if top <= row]
        return within[-1] if within else (row, col)
