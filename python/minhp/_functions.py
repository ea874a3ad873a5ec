"""Solving and replaying."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import as_array
from ._level import Level, in_units, native
from ._places import Places
from ._results import Answer, Fight, KeyEvent, LeastCap, Replay, Route, Stop, Stuck, Tradeoff, Visit
from ._rules import PLACES, Number, Rules, amount, check, documented, layout_names, room, wishes

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _classic_need(grid: object, rules: Rules) -> int | None:
    """The need, if the rules are classic and the kernel can read the grid in place."""
    if rules and (layout_names(rules) or not rules.keys().isdisjoint(PLACES)):
        return None
    if type(grid) is not np.ndarray and np.ma.is_masked(grid):
        return None
    return _native.min_health(grid, check(rules) if rules else None)


def _answer(level: _native.Level, answer: _native._Answer) -> dict[str, Any]:
    """The fields that an answer and a route share."""
    names = ("need", "at_least", "exact", "reason", "key", "leans_on_loop", "waypoint")
    values = (in_units(level, answer[0]), in_units(level, answer[1]), *answer[2:])
    return dict(zip(names, values, strict=True))


def _walk(level: _native.Level, places: Places, walk: _native._Walk) -> dict[str, Any]:
    """The fields that a route and a replay share."""
    _, _, (_, _, end), (row, col, health), visits, keys, fought, mileage, _ = walk
    length, ascent, stopped, edges = mileage
    lowest, events = Visit(row, col, in_units(level, health)), [KeyEvent(*key) for key in keys]
    fights = [Fight(step, row, col, in_units(level, cost)) for step, row, col, cost in fought]
    stops = [Stop(*it[:3], in_units(level, it[3]), in_units(level, it[4])) for it in stopped]
    moments: list[Visit | KeyEvent | Fight | Stop] = [lowest, *events, *fights, *stops]
    for moment in moments:
        moment.node = places.node(moment.row)
    fields = {"end_health": in_units(level, end), "lowest": lowest, "keys": tuple(events)}
    fields |= {"fights": tuple(fights), "stops": tuple(stops), "edges": dict(edges)}
    fields |= {"length": length, "ascent": ascent}
    if visits is None:
        return fields | {"path": None, "health": None}
    visits = visits.reshape(-1, 4)
    return fields | {
        "path": places.path(visits[:, :2]),
        "health": in_units(level, visits[:, 2]),
        "before_refill": in_units(level, visits[:, 3]),
    }


def _masked(level: _native.Level, places: Places, cells: NDArray[np.int64], is_reach: bool) -> Any:
    cells = cells if places.nodes is not None else cells.reshape(places.shape)
    stranded, amounts = cells < 0, in_units(level, cells)
    ends = (np.inf, -np.inf) if amounts.dtype.kind == "f" else (2**63 - 1, -(2**63))
    np.putmask(amounts, stranded, ends[is_reach])
    return np.ma.MaskedArray(amounts, stranded, fill_value=ends[is_reach])


@documented
def solve(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> Answer:
    """The least starting health with which some walk ends at a goal.

    Under the classic rules, a contiguous array of signed integers is not copied.

    >>> minhp.solve([[-2, -3, 3], [-5, -10, 1]])
    Answer(need=6)
    >>> minhp.solve([[0, -9, 0]], cap=5)
    Answer(need=None, reason='cap')
    """
    is_plain = not isinstance(grid, Level) and rules.get("climb") is None
    need = _classic_need(as_array(grid), rules) if is_plain else None
    if need is not None:
        return Answer(need, need, True)
    level, _ = native(grid, rules)
    return Answer(**_answer(level, level.solve()))


@documented
def route(
    grid: ArrayLike | Level,
    *,
    health: Number | None = None,
    minimize: str | None = None,
    stop_cost: Number | None = None,
    **rules: Unpack[Rules],
) -> Route:
    """The need, and a short route that proves it.

    >>> best = minhp.route([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    >>> best
    Route(need=7, moves='R R D D', end_health=1)
    >>> best.health.tolist(), best.path[-1].tolist()
    ([5, 2, 5, 6, 1], [2, 2])

    With any of the other three arguments it is a trip: of the routes that survive on `health`, by
    default the need, one with the least total. `minimize` is "moves", "length", "stops" or an
    attribute of the edges; by default the length where moves have one, else the moves. `stop_cost`
    is added for each refill that is taken. If the health is too little, there is no route.

    >>> minhp.route([[0, -5, 0], [0, 0, 0]], moves=4, goal=(0, 2), health=6)
    Route(need=1, total=2.0, moves='R R', end_health=1)
    """
    level, places = native(grid, rules)
    wished, total, at_least = wishes(health, minimize, stop_cost), None, None
    if wished == (None, None, None):
        answer, found = level.route()
    else:
        answer, found, total, at_least = level.trip(wished)
    walked = (
        {}
        if found is None
        else {"moves": found[0], "_track": found[2], **_walk(level, places, found[1])}
    )
    return Route(**_answer(level, answer), **walked, total=total, total_at_least=at_least)


@documented
def table(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> np.ma.MaskedArray[Any, np.dtype[Any]]:
    """For each room, the need if the walk started there.

    Walls are masked, and so are rooms from which no health is enough. Under the mask
    lies the largest int64 or infinity, so a comparison that ignores the mask errs on the safe
    side. A graph's table is in the order of its `nodes`.

    >>> minhp.table([[-2, None, 3], [-5, -10, 1]]).tolist()
    [[18, None, 1], [16, 11, 1]]
    """
    level, places = native(grid, rules)
    needs: np.ma.MaskedArray[Any, np.dtype[Any]] = _masked(level, places, level.table(), False)
    return needs


@documented
def reach(
    grid: ArrayLike | Level, health: Number, *, and_back: bool = False, **rules: Unpack[Rules]
) -> np.ma.MaskedArray[Any, np.dtype[Any]]:
    """For each room, the most health with which it can be entered, starting with `health`.

    Goals and waypoints play no part. `and_back` keeps only rooms from which the start can be
    regained. The others are masked, and under the mask lies the smallest int64 or minus infinity.
    If `time_limit` ends the search among one-time rooms or doors, a warning says so.

    >>> minhp.reach([[-2, -3, 3], [-5, -10, 1]], health=7).tolist()
    [[5, 2, 5], [None, None, 6]]
    """
    level, places = native(grid, rules)
    cells = level.reach(amount("health", health), and_back)
    healths: np.ma.MaskedArray[Any, np.dtype[Any]] = _masked(level, places, cells, True)
    return healths


@documented
def least_cap(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> LeastCap:
    """The least cap with which a walker who starts full arrives. A given cap plays no part.

    >>> minhp.least_cap([[0, 9, -6, -6]])
    LeastCap(cap=13, at_least=13, exact=True, reason=None)
    """
    level, _ = native(grid, {**rules, "cap": None})
    found = level.least_cap()
    return LeastCap(in_units(level, found[0]), in_units(level, found[1]), *found[2:])


@documented
def replay(
    grid: ArrayLike | Level,
    health: Number,
    route: str | Route | ArrayLike | list[Any],
    **rules: Unpack[Rules],
) -> Replay:
    """Walks a route from the start with this much health.

    The route is moves as text, a `Route`, or a path: the rooms or nodes from the start on. It takes
    every refill and the cheapest of parallel edges, so a trip may have more health here.

    >>> minhp.replay([[-2, -3, 3], [-5, -10, 1]], health=5, route="RRD")
    Replay(outcome='died', steps=1, row=0, col=1, end_health=0)
    """
    level, places = native(grid, rules)
    moves: Any = route.moves if isinstance(route, Route) else route
    if not isinstance(moves, str):
        if not np.iterable(moves):
            raise TypeError(f'route must be moves such as "R R D", or a path, not {route!r:.60}')
        if places.nodes is None:
            moves = level.moves_along([room("a room of the path", one) for one in moves])
        else:
            moves = level.moves_along([level.find(places.text("the node", one)) for one in moves])
    walk, length = level.replay(amount("health", health), moves)
    outcome, steps, (row, col, _), *_, obstacle = walk
    if outcome == "arrived" and steps < length:
        unmade = f"the moves after move {steps} were not made"
        warnings.warn(f"the walk ends at the goal, so {unmade}", stacklevel=2)
    walked = _walk(level, places, walk)
    return Replay(outcome, steps, row, col, obstacle=obstacle, node=places.node(row), **walked)


@documented
def tradeoff(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> list[Tradeoff]:
    """Every route worth taking when health on arrival counts too, by rising health.

    Serves right-down moves without a cap, links, pickups or doors.

    >>> for point in minhp.tradeoff([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]):
    ...     print(point)
    Tradeoff(health=7, end_health=1, moves='R R D D')
    Tradeoff(health=8, end_health=36, moves='D D R R')
    """
    level, _ = native(grid, rules)
    return [
        Tradeoff(in_units(level, a), in_units(level, b), moves) for a, b, moves in level.tradeoff()
    ]


@documented
def stuck(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> Stuck:
    """Whether some walk ends where no goal can be reached any more.

    Health is left aside, except that an entry which kills even at the cap cannot be made.

    >>> trap = minhp.stuck([[0, 0], [0, None], [0, 0]], moves=4, exits={(0, 1): ""})
    >>> trap.can_get_stuck, trap.moves, trap.cause
    (True, 'R', 'the move from 0,0 to 0,1 cannot be taken back')
    """
    level, places = native(grid, rules)
    trap = level.stuck()
    return Stuck(*trap, node=places.node(trap[2]))
