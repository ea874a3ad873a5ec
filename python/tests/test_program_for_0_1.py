"""A program written against release 0.1. It must pass unchanged in every later release."""

import numpy as np
from conftest import ROOT

import minhp

STORED = ROOT / "crates/minhp-cli/tests/release-0.1"
GRID = np.array([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])


def test_arrays():
    answer = minhp.solve(GRID, threads=1)
    assert (answer.need, answer.at_least, answer.exact) == (7, 7, True)
    assert (answer.reason, answer.key, answer.leans_on_loop) == (None, None, False)
    best = minhp.route(GRID, walls=GRID == -3)
    assert (best.need, best.moves, best.end_health) == (8, "D D R R", 36)
    assert (best.path[1].tolist(), best.health[1], best.lowest.health) == ([1, 0], 1, 1)
    walk = minhp.replay(GRID, health=7, route=best)
    assert (walk.outcome, walk.steps, walk.row, walk.col, walk.end_health) == ("died", 1, 1, 0, 0)
    assert minhp.table([[None, -1], [-2, 0]]).tolist() == [[None, 2], [3, 1]]
    assert [(one.health, one.end_health) for one in minhp.tradeoff(GRID)] == [(7, 1), (8, 36)]
    rules = {"moves": 8, "start": (0, 1), "goal": [(2, 2)], "floor": 0, "cap": 400, "once": "gains"}
    costs = {"step_cost": 1, "diagonal_cost": 2, "time_limit": 60, "scale": 10}
    assert minhp.solve(GRID, **rules, **costs).need == 30


def test_files():
    level = minhp.load(STORED / "dungeon.txt", rules=STORED / "dungeon.toml")
    assert (level.shape, level.start, level.goals) == ((16, 40), (0, 0), [(15, 39)])
    assert level.values.mask[0, 1]
    assert minhp.replay(level, 55, (STORED / "dungeon.route").read_text()).outcome == "arrived"
    minhp.show(level).save("level.html")
    assert minhp.show(level).png().startswith(b"\x89PNG")
    table = minhp.table(minhp.load(STORED / "maze.csv", header=False, case=1), moves=4)
    assert table.filled(-1).tolist() == np.load(STORED / "table.npy").tolist()
