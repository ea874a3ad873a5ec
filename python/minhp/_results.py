"""What the functions return."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from . import _native

Health: TypeAlias = int | Any
"""An int, or a float if the level has a resolution."""
Reason: TypeAlias = Literal["walls", "key", "cap", "moves", "one_way", "grade"]


class _Visit(NamedTuple):
    row: int
    col: int
    health: Health


class _KeyEvent(NamedTuple):
    step: int
    """The moves made so far."""
    row: int
    col: int
    key: str
    event: Literal["taken", "shown", "spent"]
    amount: int
    """To how many keys that happens."""
    held: int
    """How many of that name the walker then holds."""


class _Fight(NamedTuple):
    step: int
    """The moves made so far."""
    row: int
    col: int
    damage: Health
    """What it cost, with the gear that was held then."""


class _Stop(NamedTuple):
    step: int
    """The moves made so far."""
    row: int
    col: int
    health: Health
    """After the refill."""
    before_refill: Health


def _shown(result: Any, names: Iterable[str]) -> str:
    """The usual repr, with a graph's node in the place of a row and a column."""
    if result.node is not None:
        names = ["node" if name == "row" else name for name in names if name != "col"]
    parts = ", ".join(f"{name}={getattr(result, name)!r}" for name in names)
    return f"{type(result).__name__}({parts})"


class Visit(_Visit):
    """A room, and the health just after entering it. `Level.place` names a map's room."""

    node: Any = None
    """In a graph, the node."""

    def __repr__(self) -> str:
        return _shown(self, self._fields)


class KeyEvent(_KeyEvent):
    """A key that is picked up, or the first entry of a door."""

    node: Any = None
    """In a graph, the node."""

    def __repr__(self) -> str:
        return _shown(self, self._fields)


class Fight(_Fight):
    """An entry that took a damage which depends on gear."""

    node: Any = None
    """In a graph, the node."""

    def __repr__(self) -> str:
        return _shown(self, self._fields)


class Stop(_Stop):
    """A refill that is taken."""

    node: Any = None
    """In a graph, the node."""

    def __repr__(self) -> str:
        return _shown(self, self._fields)


@dataclass(frozen=True, repr=False, kw_only=True)
class _Mileage:
    stops: tuple[Stop, ...] = field(default=(), compare=False)
    """The refills that are taken."""
    length: float | None = field(default=None, compare=False)
    """The horizontal distance, where moves have one."""
    ascent: float | None = field(default=None, compare=False)
    """What the rises add up to, where rooms have heights."""
    edges: dict[int, int] | None = field(default=None, compare=False)
    """For each place in the path that one of several parallel edges enters, that edge's number
    among all, from 0."""


@dataclass(frozen=True, repr=False)
class Answer:
    """A level's need: exact, impossible, or between proven bounds."""

    need: Health | None
    """Health that is proven to be enough. None if the level is impossible or no route is known."""
    at_least: Health | None
    """Less is proven not to be enough. None if the level is impossible."""
    exact: bool
    """Whether the bounds meet. An impossible level is exact."""
    reason: Reason | None = None
    """Why the level is impossible."""
    key: str | None = None
    """The key that is out of reach, if that is the reason."""
    leans_on_loop: bool = False
    """Whether the route heals twice in one room. For potions, give once="gains"."""
    waypoint: str | None = field(default=None, kw_only=True)
    """The first waypoint that is out of reach for that reason, as the command writes it."""

    def _summary(self) -> str:
        parts = [f"need={self.need}"]
        if not self.exact:
            parts.append(f"at_least={self.at_least}, exact=False")
        names = ("reason", "key", "waypoint", "leans_on_loop")
        notes = [(name, getattr(self, name)) for name in names]
        return ", ".join(parts + [f"{name}={value!r}" for name, value in notes if value])

    def __repr__(self) -> str:
        return f"Answer({self._summary()})"


@dataclass(frozen=True, repr=False)
class Route(Answer, _Mileage):
    """An answer with a route that arrives with `need`, or for a trip with the given health.

    Without a route, its fields are None.
    """

    moves: str | None = None
    """As text, such as "R R (L R)*500 D"."""
    end_health: Health | None = None
    """The health on arrival."""
    lowest: Visit | None = None
    """The first room where health is least, before any refill there."""
    path: Any = field(default=None, compare=False)
    """The (row, col) of every room entered as an n × 2 array, or a list of a graph's nodes.
    None above a million rooms."""
    health: NDArray[Any] | None = field(default=None, compare=False)
    """The health after each room of the path."""
    keys: tuple[KeyEvent, ...] = field(default=(), compare=False)
    """Where keys are taken and doors opened."""
    before_refill: NDArray[Any] | None = field(default=None, compare=False)
    """As `health`, but in a room that refills, the health on arrival."""
    fights: tuple[Fight, ...] = field(default=(), compare=False)
    """What each damage cost that depends on gear."""
    total: float | None = None
    """For a trip, the sum of what it minimizes and of the cost of its stops."""
    total_at_least: float | None = None
    """No trip has a lower total. It is `total` unless time ran out, and None if there is none."""
    _track: tuple[str | None, str] = field(
        default=(None, "there is none"), compare=False, kw_only=True
    )
    """The route on the globe and any doubt about that, or why it is not known."""

    def _on_the_globe(self, error: type[Exception]) -> str:
        track, remark = self._track
        if track is None:
            raise error(f"the route cannot be put on a map: {remark}")
        if remark:
            warnings.warn(remark, stacklevel=3)
        return track

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The line as a feature of GeoJSON, in WGS 84. shapely and GeoPandas take that."""
        return dict(json.loads(_native.line_of_track(self._on_the_globe(AttributeError))))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the line, its stops and its tightest point as .geojson or .gpx, in WGS 84."""
        _native.save_track(self._on_the_globe(ValueError), path)

    def __repr__(self) -> str:
        parts = [self._summary()]
        if self.total is not None:
            parts.append(f"total={self.total}")
        if self.total_at_least != self.total:
            parts.append(f"total_at_least={self.total_at_least}")
        if self.moves is not None:
            moves = self.moves if len(self.moves) <= 60 else f"{self.moves[:57]}..."
            parts.append(f"moves={moves!r}, end_health={self.end_health}")
        elif self.need is not None:
            parts.append("moves=None")
        return f"Route({', '.join(parts)})"


@dataclass(frozen=True)
class LeastCap:
    """The least cap: exact, impossible, or between proven bounds."""

    cap: Health | None
    """A cap that is proven to be enough. None if none is, or no route is known."""
    at_least: Health | None
    """Less is proven not to be enough. None if no cap is."""
    exact: bool
    reason: Reason | None
    """Why no cap is enough."""
    moves: str | None = field(repr=False)
    """A route that arrives with that cap, starting full."""
    waypoint: str | None = field(default=None, repr=False)
    """The first waypoint that is out of reach, as the command writes it."""


@dataclass(frozen=True, repr=False)
class Replay(_Mileage):
    """How a walk ended."""

    outcome: Literal["arrived", "died", "blocked", "stopped_short"]
    steps: int
    """The moves made."""
    row: int
    col: int
    end_health: Health
    lowest: Visit
    """The first room where health is least, before any refill there."""
    path: Any = field(compare=False)
    """The (row, col) of every room entered as an n × 2 array, or a list of a graph's nodes.
    None above a million rooms."""
    health: NDArray[Any] | None = field(compare=False)
    """The health after each room of the path."""
    keys: tuple[KeyEvent, ...] = field(default=(), compare=False)
    """Where keys were taken and doors opened."""
    obstacle: str | None = field(default=None, compare=False)
    """What blocked the walk, if anything did."""
    before_refill: NDArray[Any] | None = field(default=None, compare=False)
    """As `health`, but in a room that refills, the health on arrival."""
    node: Any = field(default=None, compare=False)
    """In a graph, the node where it ends."""
    fights: tuple[Fight, ...] = field(default=(), compare=False)
    """What each damage cost that depends on gear."""

    def __repr__(self) -> str:
        return _shown(self, ["outcome", "steps", "row", "col", "end_health"])


@dataclass(frozen=True, repr=False)
class Stuck:
    """Whether the player can get stuck. It has no truth value, as it may be undecided."""

    can_get_stuck: bool | None
    """None if time or memory ran out."""
    moves: str | None
    """A walk that gets stuck."""
    row: int | None
    col: int | None
    cause: str | None
    """What its last step does."""
    node: Any = field(default=None, compare=False)
    """In a graph, the node where it ends."""

    def __repr__(self) -> str:
        return _shown(self, ["can_get_stuck", "moves", "row", "col", "cause"])

    def __bool__(self) -> bool:
        raise TypeError("look at .can_get_stuck, which is True, False, or None for undecided")


@dataclass(frozen=True)
class Tradeoff:
    """A route worth taking when health on arrival counts too."""

    health: Health
    """The least health with which it can be walked."""
    end_health: Health
    """The health on arrival, having started with that."""
    moves: str
