import doctest
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import minhp

PRINCESS = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
COMMAND = Path(sys.executable).with_name("minhp")


def naive_table(grid):
    rows, cols = np.shape(grid)
    need = {(rows, cols - 1): 1}
    for row, col in reversed(list(np.ndindex(rows, cols))):
        onward = min(need.get(room, np.inf) for room in [(row + 1, col), (row, col + 1)])
        need[row, col] = max(1, onward - int(grid[row][col]))
    return [[need[row, col] for col in range(cols)] for row in range(rows)]


@pytest.mark.parametrize("dtype", [*np.typecodes["AllInteger"], *np.typecodes["Float"], "O"])
def test_every_type_and_layout_agrees_with_a_naive_table(dtype):
    least = 0 if np.dtype(dtype).kind == "u" else -120
    cells = np.random.default_rng(1).integers(least, 60, (37, 45)).astype(dtype)
    views = [cells, cells.T, cells[::2, 1::3], cells[::-1, ::-1], cells[:1], cells[:, :1]]
    views += [cells.astype(cells.dtype.newbyteorder()), np.broadcast_to(cells[0], (3, 45))]
    if dtype != "O":
        unaligned = np.frombuffer(b"\0" + cells.tobytes(), cells.dtype, offset=1)
        views += [unaligned.reshape(cells.shape), cells.tolist()]
    for grid in views:
        expected = naive_table(grid)
        assert minhp.table(grid).tolist() == expected
        best = minhp.route(grid)
        assert minhp.solve(grid).need == best.need == expected[0][0]
        assert minhp.replay(grid, best.need, best).outcome == "arrived"
        values = np.array(grid).astype(np.int64)[tuple(best.path.T)]
        assert (best.need + values.cumsum()).tolist() == best.health.tolist()


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_contiguous_signed_arrays_are_not_copied(dtype, order, monkeypatch):
    grid = np.full((1000, 900), -1, dtype, order)
    monkeypatch.delattr(minhp._native, "Level")
    tracemalloc.start()
    assert minhp.solve(grid).need == minhp.solve(grid, threads=1, floor=1).need == 1900
    assert tracemalloc.get_traced_memory()[1] < 100_000
    tracemalloc.stop()


def test_walls_come_in_many_forms():
    mask = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]], bool)
    grids = [
        np.ma.MaskedArray(PRINCESS, mask),
        np.ma.masked_invalid(np.where(mask, np.inf, PRINCESS)),
        np.where(mask, np.nan, PRINCESS),
        [[-2, "X", 3], *PRINCESS[1:]],
        [[-2, None, 3], *PRINCESS[1:]],
        list(np.ma.MaskedArray(PRINCESS, mask)),
    ]
    assert [minhp.solve(grid).need for grid in grids] == [8] * 6
    assert minhp.solve(np.array(PRINCESS), walls=np.asfortranarray(mask)).need == 8
    assert minhp.table([[np.nan, -1], [-2, 0]]).tolist() == [[None, 2], [3, 1]]
    cut_off = minhp.route([[0, None, 0]])
    assert (cut_off.need, cut_off.exact, cut_off.reason, cut_off.path) == (
        None,
        True,
        "walls",
        None,
    )


def test_rules_are_keywords():
    row = [[0, 3, 0, -20, 0]]
    assert minhp.solve(row, moves=4).leans_on_loop
    assert minhp.solve(row, moves="4", once="gains").need == 18
    assert minhp.solve(row, moves=4, once=np.array(row) > 0).need == 18
    assert minhp.solve(row, start=np.array([0, 2]), goal=[(0, 4), (0, 3)], floor=0).need == 20
    assert minhp.solve(PRINCESS, moves=8, step_cost=9, diagonal_cost=0, cap=None).need == 13
    assert minhp.solve(np.float32([[0.29, -0.551]]), scale=100).need == 28
    assert minhp.solve([[-3]], scale=0.5).need == 3


@pytest.mark.parametrize(
    ("grid", "rules", "error", "words"),
    [
        ([[1, 2], [3]], {}, ValueError, "row 1 has 1 rooms"),
        ([[1, "two"]], {}, TypeError, "row 0, column 1: 'two'"),
        ([[]], {}, ValueError, "empty"),
        (np.zeros((2, 2, 2)), {}, ValueError, "shape"),
        (np.ones((2, 2), bool), {}, TypeError, "bool"),
        ("grid.csv", {}, TypeError, "minhp.load"),
        ([[0, 0.5]], {}, ValueError, r"(?s)row 0, column 1.*scale=100"),
        (np.array([[0, 0], [2**31, 0]]).T, {}, ValueError, "row 0, column 1: `2147483648`"),
        ([[10**400]], {}, ValueError, "out of range"),
        ([[np.inf]], {}, ValueError, "infinite"),
        (PRINCESS, {"stepcost": 1}, TypeError, "did you mean step_cost"),
        (PRINCESS, {"moves": 6}, ValueError, "right-down, 4, 8"),
        (PRINCESS, {"cap": 1.5}, TypeError, "whole number"),
        (PRINCESS, {"cap": 2**70}, ValueError, "out of range"),
        (PRINCESS, {"start": (-1, 0)}, ValueError, "0 or more"),
        (PRINCESS, {"goal": (3, 0)}, ValueError, "off the grid"),
        (PRINCESS, {"walls": np.zeros((3, 2), bool)}, ValueError, "shape"),
        (PRINCESS, {"once": np.zeros((3, 3))}, TypeError, "boolean"),
        (PRINCESS, {"goal": np.where(np.array(PRINCESS) > 5)}, TypeError, "give the mask"),
        (PRINCESS, {"threads": 0}, ValueError, "1 or more"),
    ],
)
def test_bad_input_says_what_is_wrong(grid, rules, error, words):
    with pytest.raises(error, match=words):
        minhp.solve(grid, **rules)


def test_load_reads_what_the_command_reads():
    level = minhp.load("examples/levels/keep.tmx", rules=Path("examples/keep.toml"))
    assert (level.start, level.values[1, 7], level.values.mask[0, 0]) == ((1, 1), -15, True)
    assert minhp.solve(level).need > minhp.solve(level, step_cost=0).need
    Path("two.json").write_text("[[-1]] [[-2, null], [0, 0]]")
    with pytest.warns(UserWarning, match="read as a wall"):
        assert minhp.solve(minhp.load("two.json", case=2)).need == 3
    with pytest.raises(ValueError, match="case="):
        minhp.load("two.json")
    with pytest.raises(FileNotFoundError, match=r"none\.csv"):
        minhp.load("none.csv")


def test_numpy_reads_the_tables_that_the_command_writes():
    np.save("grid.npy", np.asfortranarray([[-2, np.nan], [-5, 1]]))
    for name in ["table.npy", "table.csv"]:
        subprocess.run([COMMAND, "table", "grid.npy", "-o", name], check=True)
    assert np.load("table.npy").dtype == np.int64
    assert np.load("table.npy").tolist() == [[8, -1], [6, 1]]
    assert np.loadtxt("table.csv", delimiter=",").tolist() == [[8, -1], [6, 1]]


def test_pictures_display_and_save():
    picture = minhp.show(PRINCESS, "a.png", title="Princess")
    assert Path("a.png").read_bytes() == picture.png()
    assert "Princess needs 7" in picture._repr_svg_()
    assert "-10 (11)" in repr(picture)
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.html"):
        picture.save("a.gif")


def test_ctrl_c_stops_a_long_search():
    # Another thread sends it, which it can only do while the GIL is released.
    grid = np.random.default_rng(2).integers(-9, 4, (150, 150))
    assert not minhp.solve(grid, moves=4, once="all", step_cost=3, time_limit=0.2).exact
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        minhp.solve(grid, moves=4, once="all", step_cost=3, time_limit=3600)


def test_the_rover_example_draws_its_picture():
    ran = subprocess.run([sys.executable, "examples/rover.py"], capture_output=True, text=True)
    assert ran.stdout.startswith("Up: 140.501 Wh\nDown: 71.89 Wh")
    assert Path("rover.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("module", [minhp, minhp._functions, minhp._level, minhp._picture])
def test_docstring_examples_run(module):
    failed, tried = doctest.testmod(module, extraglobs={"minhp": minhp})
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_in_the_docs_run(page):
    text = (ROOT / page).read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_ctrl_c_stops_a_load_that_would_never_end():
    os.mkfifo("pipe")

    def press_once_it_reads():
        with open("pipe", "w"):
            os.kill(os.getpid(), signal.SIGINT)
            has_stopped.wait(60)

    has_stopped, user = threading.Event(), threading.Thread(target=press_once_it_reads)
    user.start()
    with pytest.raises(KeyboardInterrupt):
        minhp.load("pipe")
    assert user.is_alive()
    has_stopped.set()
