"""A program written against release 0.2. It must pass unchanged in every later release."""

import pickle

import networkx as nx
import numpy as np
import pytest
from conftest import ROOT
from scipy.sparse import csr_array

import minhp

STORED = ROOT / "crates/minhp-cli/tests/release-0.2"
FLOORS = [STORED / "tower/1-hall.txt", STORED / "tower/2-roof top.txt"]


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("name", "ends", "need", "moves"),
    [
        ("grid", {}, 18, "R L D D R @2,3 U U R R D D"),
        ("fort", {}, 24, "D U R R D @0,4 R R R D"),
        ("hexes", {}, 10, "R R SE SE"),
        ("tower", {}, 19, 'L L R R R R @"2-roof top:0,0" R D D R'),
        ("caves", {}, 27, "L R R R R R"),
        ("diamonds", {}, 5, "SE SE"),
        ("hill", {}, 10.6, "R R SE"),
        ("roads", {}, 12.5, '@"Old Mill" @1,2 @"lake (north)"'),
        ("no-start", {"start": (0, 1)}, 4.15, "R R"),
        ("no-ends", {"start": (0, "a"), "goal": 7, "cap": 20}, 12.5, '@"Old Mill" @7'),
    ],
)
def test_pickles_open(name, ends, need, moves):
    level = unpickled(name)
    for copy in [level, pickle.loads(pickle.dumps(level))]:
        best = minhp.route(copy, **ends)
        assert (best.need, best.moves) == (need, moves)


def test_pickles_without_ends_still_lack_them():
    hill, roads = unpickled("no-start"), unpickled("no-ends")
    assert (hill.start, hill.goals, roads.start, roads.goals) == ((0, 0), [(0, 3)], None, [])
    assert minhp.table(hill).tolist() == [[None, 4.15, 0, 0]]
    assert minhp.table(roads, goal=7, cap=20).tolist() == [12.5, 0, 0]
    assert minhp.least_cap(roads, start=(0, "a"), goal=7).cap == 15
    for level, rules in [(hill, {}), (roads, {"goal": 7, "cap": 20})]:
        with pytest.raises(ValueError, match="start"):
            minhp.solve(level, **rules)


def test_links_refills_and_getting_stuck():
    forced = np.array([[False, True, False, False]])
    rules = {"moves": 4, "links": [((0, 1), (0, 3), 2)], "forced": forced}
    assert minhp.route([[0, 0, 0, -1]], **rules).moves == "R @0,3"
    blocked = minhp.replay([[0, 0, 0, -1]], 9, [(0, 0), (0, 1), (0, 2)], **rules)
    assert blocked.obstacle == "R is no link, and only a link leaves this room"
    trap = minhp.stuck([[0, 0], [0, None], [0, 0]], moves=4, exits={(0, 1): ""})
    assert trap == minhp.Stuck(True, "R", 0, 1, "the move from 0,0 to 0,1 cannot be taken back")
    assert minhp.least_cap([[0, -4, -9]], refill=(0, 1)) == minhp.LeastCap(
        10, 10, True, None, "R R"
    )
    assert minhp.reach([[0, -4, -9]], 9, moves=4, and_back=True).tolist() == [[9, 5, None]]
    assert minhp.solve(np.zeros((3, 2)), hex="odd-r", step_cost=0.5, resolution=0.25).need == 2
    assert minhp.solve([[0, -1]], cap=np.inf).need == 2
    assert "stuck" in minhp.show([[0, 0], [0, 0]], moves=4, exits={(0, 1): ""}, stuck=True).svg()


def test_joined_maps():
    for level in [minhp.load(FLOORS, STORED / "tower.toml", join="floors"), unpickled("tower")]:
        assert (level.start, level.goals) == (("1-hall", 0, 2), [("2-roof top", 2, 2)])
        assert (level.shape, level.place(3, 1)) == ((5, 5), ("2-roof top", 1, 1))
        assert level.values[level.maps["2-roof top"]].tolist()[2] == [None, -4, 0]
        assert (level.resolution, level.notes, level.nodes) == (None, [], [])
        taken, shown = minhp.route(level).keys
        assert taken == minhp.KeyEvent(
            step=2, row=0, col=0, key="iron", event="taken", amount=1, held=1
        )
        assert (shown.event, shown.row, shown.col) == ("shown", 3, 1)
        assert minhp.solve(level, start=("2-roof top", 0, 0), keys={"iron": 1}).need == 9
        assert minhp.reach(level, 3).tolist()[0] == [1, 2, 3, None, None]


def test_terrain():
    bike = {"climb": 0.3, "flat": 0.01, "recover": 0.5, "max_grade": 0.3, "spacing": (100, 80)}
    heights = [[0, 12.5, 30, 5], [2, np.nan, 90, 0]]
    stored = np.load(STORED / "tables/hill.npy")
    for hill in [
        minhp.terrain(heights, resolution=0.01, **bike),
        minhp.load(STORED / "hill.asc", format="raster", resolution=0.01, **bike),
    ]:
        assert (hill.resolution, minhp.route(hill).health.tolist()[:3]) == (0.01, [10.6, 6.05, 0])
        assert minhp.table(hill).filled().tolist() == stored.tolist()
        assert minhp.solve(hill, goal=(1, 2)).reason == "grade"
        assert "with 8" in minhp.show(hill, health=8, and_back=True).svg()


def test_graphs():
    roads = minhp.load(
        STORED / "roads.csv", cost="energy", nodes=STORED / "nodes.csv", undirected=True
    )
    assert roads.nodes == ["home", "Old Mill", "1,2", "lake (north)"]
    best = minhp.route(roads, start="1,2", goal="home")
    assert (best.need, best.path) == (15.5, ["1,2", "Old Mill", "home"])
    assert minhp.replay(roads, 4, best.path, start="1,2", goal="home").outcome == "died"
    items = {"potions": {1: -2}, "keys_at": {1: "red"}, "doors": {2: "red"}, "spends": True}
    for edges in [
        ([0, 0, 1], [2, 1, 2], [1, 3, 4]),
        csr_array([[0, 3, 1], [0, 0, 4], [0, 0, 0]]),
        nx.DiGraph([(0, 2, {"weight": 1}), (0, 1, {"weight": 3}), (1, 2, {"weight": 4})]),
    ]:
        best = minhp.route(minhp.graph(edges, **items), start=0, goal=2)
        assert (best.need, best.path, best.keys[1].event) == (9, [0, 1, 2], "spent")
