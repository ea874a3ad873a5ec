"""Masks, links, refills and keys as keywords, and faults."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import minhp


def test_a_mask_may_hold_any_byte_as_true():
    for byte in [1, 2, 128, 255]:
        mask = np.array([[0, byte], [0, 0]], np.uint8).view(bool)
        assert minhp.solve([[0, 0], [-5, 0]], walls=mask).need == 6
        assert minhp.solve(np.ma.MaskedArray([[0, 0], [-5, 0]], mask)).need == 6
        assert minhp.solve([[0, 3], [None, -9]], moves=4, once=mask).need == 7


def test_no_comparison_calls_a_stranded_room_safe():
    table = minhp.table([[0, None], [None, 0]])
    assert np.where(table <= 2, "safe", "not").tolist() == [["not", "not"], ["not", "safe"]]


def test_a_graph_is_no_grid():
    class Graph(dict):
        nodes = edges = adj = ()

    with pytest.raises(TypeError, match="graph"):
        minhp.solve(Graph({0: {}, 1: {}}))


def test_links_exits_and_refills():
    best = minhp.route([[0, None, 0]], links=[((0, 0), (0, 2), 4)])
    assert (best.need, best.moves, best.path.tolist()) == (5, "@0,2", [[0, 0], [0, 2]])
    assert minhp.solve([[0, 0], [-5, 0]], exits={(0, 0): "D"}).need == 6
    pit = {"links": [((0, 1), (1, 0))], "forced": np.array([[0, 1], [0, 0]], bool)}
    assert minhp.solve([[0, 0], [-5, 0]], **pit).need == 6
    assert minhp.solve([[0, -4, -9]], cap=10, refill=(0, 1)).need == 5


def test_a_long_cycle_that_gains_is_a_repeated_group():
    ring = {(0, 0): "R", (0, 1): "D", (1, 1): "L R", (1, 0): "U"}
    grid = [[0, 4, None], [-2, -1, -(10**9)]]
    best = minhp.route(grid, moves=4, exits=ring)
    assert (best.need, ")*" in best.moves) == (1, True)
    assert minhp.replay(grid, 1, best, moves=4, exits=ring).outcome == "arrived"


def test_keys_are_spent_and_players_get_stuck():
    Path("map.txt").write_text("DkS.DE")
    Path("r.toml").write_text("tile = [{char='k', key='a'}, {char='D', door='a', spends=true}]")
    level = minhp.load("map.txt", "r.toml")
    events = [(one.col, one.event, one.held) for one in minhp.route(level).keys]
    assert events == [(1, "taken", 1), (4, "spent", 0)]
    trap = minhp.stuck(level)
    assert (trap.can_get_stuck, trap.moves, trap.row, trap.col) == (True, "L L", 0, 0)
    assert minhp.stuck(level, keys={"a": 1}).can_get_stuck is False


def test_every_setting_of_the_command_is_a_typed_keyword():
    names = {name for name, *_ in minhp._native.settings()}
    assert len(names) > 9
    assert names <= set(minhp.Rules.__annotations__)


def test_ctrl_c_stops_free_movement():
    grid = np.random.default_rng(1).integers(-1000, 300, (4000, 4000), np.int32)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        minhp.solve(grid, moves=8)
    assert "_functions" in str(caught.traceback[-1].path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_a_lack_of_memory_is_a_memory_error():
    program = """
import resource, numpy as np, minhp
grid = np.full((4000, 4000), -1, np.int8)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 110_000_000,) * 2)
try:
    minhp.route(grid, moves=4)
except MemoryError:
    print(minhp.solve([[-4]]).need)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "5\n"
