"""Solving and replaying."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import as_array
from ._level import Level, native
from ._results import Answer, KeyEvent, Replay, Route, Stuck, Tradeoff, Visit
from ._rules import Rules, check, layout_names, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _classic_need(grid: object, rules: Rules) -> int | None:
    """The need, if the rules are classic and the kernel can read the grid in place."""
    if (rules and layout_names(rules)) or (type(grid) is not np.ndarray and np.ma.is_masked(grid)):
        return None
    return _native.min_health(grid, check(rules) if rules else None)


def _split(triples: NDArray[np.int64] | None) -> tuple[NDArray[np.int64] | None, ...]:
    """The path and the health along it."""
    return (None, None) if triples is None else (triples.reshape(-1, 3)[:, :2], triples[2::3])


def _events(keys: list[_native._Key]) -> tuple[KeyEvent, ...]:
    return tuple(KeyEvent(*event) for event in keys)


def solve(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> Answer:
    """The least starting health with which some walk ends at a goal.

    Under the classic rules, a contiguous array of signed integers is not copied.

    >>> minhp.solve([[-2, -3, 3], [-5, -10, 1]])
    Answer(need=6)
    >>> minhp.solve([[0, -9, 0]], cap=5)
    Answer(need=None, reason='cap')
    """
    source = grid if isinstance(grid, Level) else as_array(grid)
    need = _classic_need(source, rules)
    return Answer(*native(source, rules).solve()) if need is None else Answer(need, need, True)


def route(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> Route:
    """The need, and a route that proves it.

    >>> best = minhp.route([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    >>> best
    Route(need=7, moves='R R D D', end_health=1)
    >>> best.health.tolist(), best.path[-1].tolist()
    ([5, 2, 5, 6, 1], [2, 2])
    """
    answer, found = native(grid, rules).route()
    if found is None:
        return Route(*answer)
    moves, (_, _, last, lowest, triples, keys, _) = found
    path, health = _split(triples)
    return Route(*answer, moves, last[2], Visit(*lowest), path, health, _events(keys))


def table(
    grid: ArrayLike | Level, **rules: Unpack[Rules]
) -> np.ma.MaskedArray[Any, np.dtype[np.int64]]:
    """For each room, the need if the walk started there.

    Walls are masked, and so are rooms from which no health is enough. Under the mask
    lies the largest int64, so a comparison that ignores the mask errs on the safe side.

    >>> minhp.table([[-2, None, 3], [-5, -10, 1]]).tolist()
    [[18, None, 1], [16, 11, 1]]
    """
    level = native(grid, rules, any_start=True)
    needs = level.table().reshape(level.shape())
    stranded, never = needs < 0, np.iinfo(np.int64).max
    needs[stranded] = never
    return np.ma.MaskedArray(needs, stranded, fill_value=never)


def replay(
    grid: ArrayLike | Level, health: int, route: str | Route, **rules: Unpack[Rules]
) -> Replay:
    """Walks a route from the start with this much health.

    >>> minhp.replay([[-2, -3, 3], [-5, -10, 1]], health=5, route="RRD")
    Replay(outcome='died', steps=1, row=0, col=1, end_health=0)
    """
    if whole("health", health) > _native.MAX_HEALTH:
        raise ValueError(f"health is {health}; give at most 2**60")
    moves = route.moves if isinstance(route, Route) else route
    if not isinstance(moves, str):
        raise TypeError(f'route must be moves such as "R R D", not {route!r:.60}')
    outcome, steps, last, lowest, triples, keys, obstacle = native(grid, rules).replay(
        whole("health", health), moves
    )
    path, healths = _split(triples)
    return Replay(outcome, steps, *last, Visit(*lowest), path, healths, _events(keys), obstacle)


def tradeoff(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> list[Tradeoff]:
    """Every route worth taking when health on arrival counts too, by rising health.

    Serves right-down moves without a cap, links, pickups or doors.

    >>> for point in minhp.tradeoff([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]):
    ...     print(point)
    Tradeoff(health=7, end_health=1, moves='R R D D')
    Tradeoff(health=8, end_health=36, moves='D D R R')
    """
    return [Tradeoff(*point) for point in native(grid, rules).tradeoff()]


def stuck(grid: ArrayLike | Level, **rules: Unpack[Rules]) -> Stuck:
    """Whether some walk ends where no goal can be reached any more, leaving health aside.

    >>> trap = minhp.stuck([[0, 0], [0, None], [0, 0]], moves=4, exits={(0, 1): ""})
    >>> trap.can_get_stuck, trap.moves, trap.cause
    (True, 'R', 'the move from 0,0 to 0,1 cannot be taken back')
    """
    return Stuck(*native(grid, rules).stuck())
