"""Damage that depends on gear."""

import pickle

import numpy as np
import pytest

import minhp

ROADS = [("home", "forge", 1), ("forge", "home", 1), ("home", "troll", 0), ("troll", "lava", 0)]


def armoury(troll="10 / sword", **more):
    gear = {"keys_at": {"forge": ("sword", 4)}, "damage": {"lava": "6 - sword"}} | more
    rules = {"start": "home", "goal": "lava", "resolution": 0.5}
    return minhp.graph(ROADS, monsters={"troll": troll}, **rules, **gear)


def test_a_route_tells_its_fights():
    route = minhp.route(armoury())
    assert (route.need, route.keys[0].amount) == (6.5, 4)
    assert [(fight.node, fight.damage) for fight in route.fights] == [("troll", 2.5), ("lava", 2)]
    assert minhp.replay(armoury(), 9, route.moves).fights == route.fights
    assert "more gear than sword 0" in minhp.replay(armoury(), 9, "@troll").obstacle


def test_starting_gear_can_be_changed_and_a_pickle_keeps_all():
    level = pickle.loads(pickle.dumps(armoury()))
    assert minhp.solve(level).need == minhp.least_cap(level).cap == 6.5
    assert minhp.solve(level, keys={"sword": 5}).need == 3


@pytest.mark.parametrize(
    ("troll", "more", "words"),
    [
        ("10 / (sword", {}, "sword▶"),
        ("10 / swrod", {}, "▶swrod.*no key"),
        ("sword", {}, "more gear hurts"),
        ("9 - sword", {"doors": {"lava": "sword"}, "spends": True}, "a door spends"),
        ("9 - sword", {"keys_at": {"forge": ("sword", 0)}}, "count of keys"),
    ],
)
def test_bad_gear_is_refused(troll, more, words):
    with pytest.raises(ValueError, match=words):
        armoury(troll, **more)


def test_a_reach_that_was_stopped_warns():
    grid = np.random.default_rng(1).integers(-9, 9, (30, 30))
    with pytest.warns(UserWarning, match="the search was stopped"):
        minhp.reach(grid, 50, moves=4, once="all", time_limit=0.01)
