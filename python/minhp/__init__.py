"""The least health with which a level can be crossed alive, and the route that proves it.

>>> import minhp
>>> minhp.solve([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]).need
7

A grid is nested lists, anything that NumPy can view as two-dimensional, or a `Level`
from `load`, `terrain` or `graph`. Masked cells, NaN, None and "X" are walls. Every function
takes the keyword arguments that `Rules` lists.
"""

from ._batteries import graph, terrain
from ._functions import least_cap, reach, replay, route, solve, stuck, table, tradeoff
from ._level import Level, load
from ._native import VERSION as __version__
from ._picture import Picture, show
from ._results import Answer, Fight, KeyEvent, LeastCap, Replay, Route, Stop, Stuck, Tradeoff, Visit
from ._rules import Rules

__all__ = [
    "Answer",
    "Fight",
    "KeyEvent",
    "LeastCap",
    "Level",
    "Picture",
    "Replay",
    "Route",
    "Rules",
    "Stop",
    "Stuck",
    "Tradeoff",
    "Visit",
    "__version__",
    "graph",
    "least_cap",
    "load",
    "reach",
    "replay",
    "route",
    "show",
    "solve",
    "stuck",
    "table",
    "terrain",
    "tradeoff",
]
