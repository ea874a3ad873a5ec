"""Levels from heights and from graphs."""

from __future__ import annotations

import itertools
import math
import os
import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._geo import crs_text, csv_of, is_a_frame, with_index
from ._level import Level, build, warn_of
from ._places import Places
from ._rules import Number, Rules, amount, check, documented_with, refuse_masks

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Edges = tuple[Sequence[Hashable], NDArray[Any], NDArray[Any], Any]
"""The nodes, and each edge's source, target and cost."""


@documented_with(
    "climb flat recover max_grade spacing friction walls start goal via refill cap floor unit "
    "moves step_cost diagonal_cost links exits forced resolution time_limit threads"
)
def terrain(heights: ArrayLike, **rules: Unpack[Rules]) -> Level:
    """The level of a grid of heights. Masked cells and NaN have no data, and are walls.

    A move over the horizontal distance d that rises by z costs `w = flat * d + climb * z`, or
    `recover * w` if that is below 0. Moves default to 8, and the floor to 0.

    An array of xarray or rioxarray brings its spacing, its no-data value and its place on the
    globe. Places may then be "geo:LAT,LON", and results can be saved for a GIS.

    >>> hill = minhp.terrain([[0, 10, 0]], spacing=100, flat=0.01, climb=0.3, recover=0.5)
    >>> minhp.route(hill).health.tolist()
    [4.0, 0.0, 1.0]
    """
    if rules.get("climb") is None:
        raise TypeError("terrain needs climb=, the cost for each unit of height")
    level = build(heights, rules, "The terrain")
    warn_of(level._inner)
    return level


def _of_networkx(graph: Any, attribute: str | None) -> _Edges:
    nodes = list(graph.nodes)
    numbers, edges = {node: nth for nth, node in enumerate(nodes)}, list(graph.edges(data=True))
    if attribute is None:
        attribute = "cost" if any("cost" in edge[2] for edge in edges) else "weight"
    for source, target, data in edges:
        if "reverse_cost" in data:
            raise ValueError("'reverse_cost' is not applied; give each way an edge of its own")
        if attribute not in data:
            known = ", ".join(map(repr, data)) or "none"
            raise ValueError(
                f"the edge from {source!r} to {target!r} has no attribute {attribute!r}; "
                f"it has {known}, and cost= says which holds the cost"
            )
    sources, targets = (
        np.array([numbers[edge[end]] for edge in edges], np.int64) for end in (0, 1)
    )
    return nodes, sources, targets, [edge[2][attribute] for edge in edges]


def _of_sparse(matrix: Any) -> _Edges:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix has the shape {matrix.shape}; give a square one")
    edges = matrix.tocsr().tocoo()
    return range(matrix.shape[0]), edges.row, edges.col, edges.data


def _is_a_number(value: object) -> bool:
    try:
        float(str(value))
    except ValueError:
        return False
    return True


def _are_triples(edges: Sequence[Any]) -> bool:
    """Whether each item is an edge, and no column. Three edges look much like three columns."""
    if not all(isinstance(edge, (tuple, list)) and len(edge) == 3 for edge in edges):
        return False
    if len(edges) != 3:
        return True
    as_triples = all(_is_a_number(edge[2]) for edge in edges)
    if as_triples != all(map(_is_a_number, edges[2])):
        return as_triples
    if isinstance(edges, list) != isinstance(edges[0], list):
        return isinstance(edges, list)
    warnings.warn(
        "these are read as the columns (source, target, cost), but may be three edges; "
        "give columns as a tuple of lists, and edges as a list of tuples",
        stacklevel=5,
    )
    return False


def _of_arrays(arrays: Any) -> _Edges:
    if isinstance(arrays, (tuple, list)) and arrays and _are_triples(arrays):
        arrays = tuple(zip(*arrays, strict=True))
    if not isinstance(arrays, (tuple, list)) or len(arrays) != 3:
        raise TypeError(
            "give a networkx graph, a data frame, a SciPy sparse matrix, "
            "the columns (source, target, cost), or a list of such triples"
        )
    sources, targets, costs = arrays
    if not len(sources) == len(targets) == len(costs):
        raise ValueError("source, target and cost have different lengths; give one of each an edge")
    if all(isinstance(ends, np.ndarray) and ends.dtype.kind in "iu" for ends in arrays[:2]):
        unique, ends = np.unique(
            np.concatenate([sources, targets], dtype=np.int64), return_inverse=True
        )
        return unique.tolist(), ends[: len(costs)], ends[len(costs) :], costs
    names = [end.item() if isinstance(end, np.generic) else end for end in [*sources, *targets]]
    if any(name is None or (isinstance(name, float) and np.isnan(name)) for name in names):
        raise ValueError("an end of an edge is missing; name it, or leave the edge out")
    numbers = {node: nth for nth, node in enumerate(dict.fromkeys(names))}
    ends = np.array([numbers[name] for name in names], np.int64)
    return list(numbers), ends[: len(costs)], ends[len(costs) :], costs


def _floats(edges: _Edges) -> NDArray[np.float64]:
    nodes, sources, targets, costs = edges
    if isinstance(costs, np.ndarray) and costs.dtype in (np.float16, np.float32):
        # A float means the shortest decimal that gives it.
        return np.ma.filled(costs, np.nan).astype(str).astype(np.float64)
    if isinstance(costs, np.ndarray) and costs.dtype.kind in "iuf":
        return np.ascontiguousarray(np.ma.filled(costs.astype(np.float64), np.nan))
    floats = np.empty(len(costs))
    for nth, cost in enumerate(costs):
        try:
            floats[nth] = float(str(cost))
        except ValueError:
            edge = f"the edge from {nodes[sources[nth]]!r} to {nodes[targets[nth]]!r}"
            raise ValueError(f"{edge}: {cost!r:.40} is not a number; give one") from None
    return floats


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _attributes(graph: Any) -> dict[str, Any]:
    """Each attribute of a networkx graph's edges, with NaN where it is no number."""
    edges, columns = [data for *_, data in graph.edges(data=True)], {}
    for name in dict.fromkeys(name for data in edges for name in data):
        numbers = (_number(data.get(name)) for data in edges)
        # One such is enough to refuse it.
        known = list(itertools.takewhile(math.isfinite, numbers))
        columns[str(name)] = np.array(known + [np.nan] * (len(edges) - len(known)))
    return columns


def _column(name: str, values: Any, edges: _Edges) -> NDArray[np.float64]:
    nodes, sources, targets, costs = edges
    if hasattr(values, "tocsr"):
        if values.shape != (len(nodes), len(nodes)):
            raise ValueError(f"the column {name!r} must have a row and a column for each node")
        values = np.asarray(values.tocsr()[sources, targets]).ravel()
    if np.shape(values) != (len(costs),):
        raise ValueError(f"the column {name!r} must have one number for each of {len(costs)} edges")
    try:
        return _floats((nodes, sources, targets, np.asanyarray(values)))
    except ValueError as error:
        raise ValueError(f"the column {name!r}, {error}") from None


def _names(nodes: Sequence[Hashable]) -> list[str]:
    """Texts that tell nodes apart, even 1 and "1"."""
    for word in (str, repr):
        names = [word(node) for node in nodes]
        if len(set(names)) == len(names) and all(name == name.strip() != "" for name in names):
            return names
    return [f"{node!r}#{nth}".strip() for nth, node in enumerate(nodes)]


def _keys(key: str | tuple[str, int]) -> tuple[str, int]:
    """A name, and how many keys of it lie in one place."""
    if isinstance(key, str):
        return key, 1
    if not isinstance(key, (tuple, list)) or len(key) != 2:
        raise TypeError(f"a key is a name or (name, count), not {key!r}")
    if not isinstance(key[1], (int, np.integer)) or not 0 < key[1] < 2**32:
        raise ValueError(f"a count of keys is a whole number from 1 to 2**32 - 1, not {key[1]!r}")
    return key[0], int(key[1])


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def _native_edges(found: _Edges, names: Sequence[str]) -> dict[str, object]:
    return {
        "nodes": names,
        "properties": [],
        "sources": np.ascontiguousarray(found[1], np.uint32),
        "targets": np.ascontiguousarray(found[2], np.uint32),
        "costs": _floats(found),
    }


def _parts_of_graph(
    source: Any, columns: Mapping[str, Any], given: dict[str, Any]
) -> tuple[dict[str, object], Places]:
    """A graph, a matrix or arrays as the native module takes them. `given` learns what they say."""
    parts: dict[str, object] = {"crs": crs_text(getattr(given.get("nodes"), "crs", None))}
    amounts: dict[str, Any] = {}
    length = (given.get("column") or {}).get("length", "length")
    if hasattr(source, "is_directed") and hasattr(source, "edges"):
        found = _of_networkx(source, given.get("cost") if given.get("climb") is None else length)
        given["undirected"] = given.get("undirected") or not source.is_directed()
        amounts, lines = _attributes(source), [line for *_, line in source.edges(data="geometry")]
        parts["properties"] = [
            [(str(name), _text(value)) for name, value in data.items() if value is not None]
            for _, data in source.nodes(data=True)
        ]
        parts["shapes"] = list(map(str, lines)) if any(line is not None for line in lines) else []
        parts["crs"] = parts["crs"] or crs_text(source.graph.get("crs"))
    else:
        found = _of_sparse(source) if hasattr(source, "tocsr") else _of_arrays(source)
    amounts |= {str(name): _column(name, values, found) for name, values in columns.items()}
    if length != "length":
        if length not in amounts:
            raise ValueError(
                f"there is no column {length!r} for `length`; name one of {list(amounts)}"
            )
        amounts["length"] = amounts[length]
    places = Places((len(found[0]), 1), nodes=found[0], names=_names(found[0]))
    return {**_native_edges(found, places.names), **parts, "columns": list(amounts.items())}, places


def _parts_of_frame(
    frame: Any, columns: Mapping[str, Any], given: dict[str, Any]
) -> tuple[dict[str, object], Places]:
    """The same for a data frame, which goes as text."""
    if columns:
        raise TypeError("a data frame has columns of its own; add these to it")
    frame = with_index(frame) if hasattr(frame, "index") else frame
    by_name, roles = {str(name).lower(): name for name in frame.columns}, given.get("column") or {}
    ends = []
    for usual in [("source", "target"), ("from", "to"), ("u", "v")]:
        names = [
            str(roles.get(role, name)).lower()
            for role, name in zip(("from", "to"), usual, strict=True)
        ]
        if all(name in by_name for name in names):
            ends = [frame[by_name[name]].to_list() for name in names]
            break
    nodes = list(dict.fromkeys(node for pair in zip(*ends, strict=True) for node in pair))
    places = Places((len(nodes), 1), nodes=nodes, names=[str(node).strip() for node in nodes])
    if (
        len(set(places.names)) < len(nodes)
        or len({type(node) for node in nodes} & {int, float}) > 1
    ):
        raise ValueError(
            "the ends of the edges differ only by their type or by spaces; make them alike"
        )
    crs = getattr(given.get("nodes"), "crs", None)
    if crs is not None and getattr(frame, "crs", None) is not None:
        frame = frame.to_crs(crs)
    crs = crs or getattr(frame, "crs", None)
    none = _native_edges(([], np.empty(0), np.empty(0), np.empty(0)), [])
    return {**none, "table": csv_of(frame), "crs": crs_text(crs)}, places


@documented_with(
    "cost climb flat recover max_grade undirected nodes column walls start goal via refill cap "
    "floor unit once keys scale resolution time_limit threads"
)
def graph(
    edges: object,
    rules: str | os.PathLike[str] | None = None,
    *,
    columns: Mapping[str, Any] | None = None,
    potions: Mapping[Any, Number] | None = None,
    keys_at: Mapping[Any, str | tuple[str, int]] | None = None,
    doors: Mapping[Any, str] | None = None,
    spends: bool = False,
    damage: Mapping[Any, str] | None = None,
    monsters: Mapping[Any, str] | None = None,
    **options: Unpack[Rules],
) -> Level:
    """The level of a networkx graph, a data frame, a SciPy sparse matrix, or three arrays.

    The arrays are `(source, target, cost)`; a list of such triples, one an edge, serves too. A data
    frame has a row for each edge, and is read as `load` reads such a table.

    `cost` names the attribute that holds an edge's cost: by default "cost" or "weight". With
    `climb`, it comes from the edge's "length" and the nodes' "elevation" instead. The floor
    defaults to 0, and `start`, `goal`, `via` and `refill` take nodes.

    A trip can minimize any attribute of a networkx graph's edges. `columns` adds more by their
    names, such as "length": each a number for every edge, or a sparse matrix, which has 0 where it
    has no entry.

    `potions` heal or hurt once, `keys_at` puts keys on nodes, and `doors` need those, or use them
    up if `spends`. A key may be `(name, count)`. `damage` is a formula in the keys held, taken on
    every entry, and `monsters` take theirs once; a fixed monster is a potion below 0. Like `cap`,
    these are in the level's units, and `scale` leaves them as they are. `rules` is a rules file,
    whose legend sees the nodes' names and attributes.

    >>> roads = minhp.graph((["depot", "hill"], ["hill", "lake"], [30.5, -10]))
    >>> minhp.route(roads, start="depot", goal="lake")
    Route(need=30.5, moves='@hill @lake', end_health=10.0)
    """
    refuse_masks(options)
    given: dict[str, Any] = dict(options)
    read = _parts_of_frame if is_a_frame(edges) else _parts_of_graph
    own, places = read(edges, columns or {}, given)
    text = places.text
    parts = {
        **own,
        "rules": None if rules is None else os.fspath(rules),
        "potions": [
            (text("a potion's node", node), amount("a potion", value))
            for node, value in (potions or {}).items()
        ],
        "keys": [
            (text("a key's node", node), *_keys(key)) for node, key in (keys_at or {}).items()
        ],
        "damages": [
            (text("a damage's node", node), str(formula), is_once)
            for formulas, is_once in [(damage, False), (monsters, True)]
            for node, formula in (formulas or {}).items()
        ],
        "doors": [(text("a door's node", node), name) for node, name in (doors or {}).items()],
        "spends": spends,
    }
    level = Level("The graph", ("from_graph", parts, check(places.resolved(given))), places)
    if given.get("nodes") is not None or is_a_frame(edges):
        # A table orders the nodes in its own way, and may add some.
        names, known = (
            level._inner.nodes() or [],
            dict(zip(places.names, places.nodes or (), strict=True)),
        )
        level._places = Places(level.shape, nodes=[known.get(it, it) for it in names], names=names)
    warn_of(level._inner)
    return level
