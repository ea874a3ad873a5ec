"""The best route for a health, and waypoints."""

import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

import minhp

EDGES = [("a", "b", 8), ("a", "b", 3), ("b", "c", 2), ("c", "d", 4)]
COLUMNS = {"length": [100, 120, 50, 70], "minutes": [1.5, 4, 1, 1]}


def roads():
    return minhp.graph(EDGES, columns=COLUMNS, start="a", goal="d", cap=20, refill="c")


@pytest.mark.parametrize("level", [roads(), pickle.loads(pickle.dumps(roads()))])
def test_a_trip_tells_its_total_edges_and_stops(level):
    quick = minhp.route(level, health=10, minimize="minutes")
    assert (quick.need, quick.total, quick.total_at_least, quick.length) == (5, 3.5, 3.5, 220)
    assert quick.edges == {1: 0}
    assert [(stop.node, stop.before_refill, stop.health) for stop in quick.stops] == [("c", 0, 20)]
    assert minhp.route(level, health=9, minimize="minutes").edges == {1: 1}
    passing = minhp.route(level, health=14, stop_cost=5)
    assert (passing.stops, passing.health.tolist()) == ((), [14, 6, 4, 0])
    assert minhp.replay(level, 14, passing).outcome == "arrived"


def test_too_little_health_gives_the_need_and_no_route():
    trip = minhp.route(roads(), health=4)
    assert (trip.need, trip.moves, trip.total, trip.total_at_least) == (5, None, None, None)


def test_trips_on_networkx_are_the_best_of_all_simple_paths():
    rng, bound = np.random.default_rng(1), 0
    for seed in range(60):
        graph = nx.gnp_random_graph(7, 0.6, seed, directed=seed % 2 == 0)
        for *_, data in graph.edges(data=True):
            data.update(cost=int(rng.integers(9)), time=int(rng.integers(9)), name="Elm")
        paths = list(nx.all_simple_paths(graph, 0, 6))
        totals = [[nx.path_weight(graph, path, it) for it in ("time", "cost")] for path in paths]
        best = min((time for time, cost in totals if cost <= 9), default=None)
        trip = minhp.route(minhp.graph(graph), start=0, goal=6, health=9, minimize="time")
        assert trip.total == best
        bound += best is not None and best > min(totals)[0]
    assert bound > 5


def test_a_sparse_matrix_takes_sparse_columns():
    costs, tolls = (scipy.sparse.csr_array([[0, 1, 5], [0, 0, 1], [0, 0, 0]]) for _ in range(2))
    tolls[0, 1] = 9
    level = minhp.graph(costs, columns={"toll": tolls}, start=0, goal=2)
    assert [minhp.route(level, health=it, minimize="toll").total for it in (4, 5)] == [10, 5]


@pytest.mark.parametrize(
    ("column", "name", "words"),
    [
        ([1, 1, 1, 1], "tol", 'no column "tol"'),
        ([1, -2, 1, 1], "toll", "negative"),
        ([1, np.nan, 1, 1], "toll", "no number"),
        ([1, 1], "toll", "each of 4 edges"),
    ],
)
def test_what_cannot_be_minimized_is_named(column, name, words):
    with pytest.raises(ValueError, match=words):
        minhp.route(
            minhp.graph(EDGES, columns={"toll": column}), start="a", goal="d", minimize=name
        )


def test_terrain_gives_length_and_ascent():
    hill = minhp.terrain([[0, 20, 50, 30, 0]], spacing=100, flat=0.01, climb=0.3)
    there_and_back = minhp.route(hill, start=(0, 0), goal=(0, 0), via=(0, 3))
    assert (there_and_back.length, there_and_back.ascent) == (600, 70)


def test_waypoints_count_in_their_order_and_survive_a_pickle():
    line = [(a, b, 1) for a, b in itertools.pairwise(range(4))]
    level = minhp.graph(line, undirected=True, start=0, goal=3, via=[2, 1])
    assert minhp.solve(pickle.loads(pickle.dumps(level))).need == 5
    assert minhp.solve(level, via=[1, 2]).need == minhp.solve(level, via=[]).need == 3
    assert minhp.least_cap(level).cap == 5
    assert minhp.solve(level, cap=2).waypoint == "1"
    assert minhp.solve(np.array([[0, -5], [0, 0]]), via=(0, 1)).need == 6
    with pytest.raises(TypeError, match="order"):
        minhp.solve(level, via={1, 2})


def test_a_picture_shows_the_trip():
    grid, rules = [[0, -5, 0], [0, 0, 0]], {"moves": 4, "goal": (0, 2)}
    assert "2 moves" in minhp.show(grid, health=6, minimize="moves", **rules).svg()
    assert "4 moves" in minhp.show(grid, health=5, minimize="moves", **rules).svg()


def test_the_way_back_takes_its_reverse_column():
    columns = {"time": [1, 7], "reverse_time": [10, 70]}
    level = minhp.graph([("a", "b", 1), ("b", "c", 2)], columns=columns, undirected=True)
    assert minhp.route(level, start="a", goal="a", via="c", minimize="time").total == 88
