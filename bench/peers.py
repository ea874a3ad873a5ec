"""The command and the package against warm Python peers."""

import os
import subprocess
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
import orjson
import polars
import tcod.path
from measure import MINHP, header, minhp, ms, peak_megabytes, race, row
from numpy.typing import NDArray
from skimage.graph import route_through_array

import minhp as package


def _rolling_row(grid: NDArray[Any]) -> int:
    rows, cols = grid.shape
    need = np.full(cols, 2**60)
    need[-1] = 1
    for r in range(rows - 1, -1, -1):
        right = 2**60
        for c in range(cols - 1, -1, -1):
            right = max(1, min(right, need[np.uint64(c)]) - grid[r, np.uint64(c)])
            need[np.uint64(c)] = right
    return int(need[0])


rolling_row: Callable[[NDArray[Any]], int] = numba.njit(_rolling_row)


def files() -> None:
    for name in ["grid.csv", "grid.json", "grid.npy"]:
        minhp(f"gen --rows 4000 -o {name}")
    schema = {str(col): polars.Int32 for col in range(4000)}

    def by_polars() -> NDArray[Any]:
        frame = polars.read_csv("grid.csv", has_header=False, schema=schema)
        return np.asarray(frame.to_numpy(order="c"))

    peers: list[tuple[str, str, Callable[[], NDArray[Any]]]] = [
        ("grid.csv", "polars", by_polars),
        ("grid.csv", "`numpy.loadtxt`", lambda: np.loadtxt("grid.csv", np.int32, delimiter=",")),
        (
            "grid.json",
            "orjson",
            lambda: np.array(orjson.loads(Path("grid.json").read_bytes()), np.int32),
        ),
        ("grid.npy", "`numpy.load`", lambda: np.load("grid.npy")),
    ]

    def solve_with(load: Callable[[], NDArray[Any]]) -> int:
        return rolling_row(load())

    header("File", "minhp", "Peer", "Its time", "Ratio")
    for name, peer, load in peers:
        ours, theirs = race(partial(minhp, f"solve {name}"), partial(solve_with, load))
        size = f"{name[5:].upper()}, {os.path.getsize(name) / 1e6:.0f} MB"
        row(size, ms(ours), peer, ms(theirs), f"{theirs / ours:.1f}×")

    text = Path("grid.csv").read_text()
    names = ",".join(f"c{col}" for col in range(4000))
    Path("untidy.csv").write_text(f"{names}\n{text.replace(',', ', ')}", newline="\r\n")
    Path("walls.csv").write_text(text.replace(",-777,", ",X,"))
    np.savetxt("cents.csv", np.load("grid.npy") / 100, fmt="%.2f", delimiter=",")
    cases = {
        "two decimals and `--scale 100`": "solve cents.csv --scale 100",
        "a header, CRLF and spaces": "solve untidy.csv",
        "walls": "solve walls.csv",
        "a cap and a step cost": "solve grid.csv --cap 9999999 --step-cost 1",
        "other ends": "solve grid.csv --start 1,1 --goal 3998,3998",
        "`route`": "route grid.csv",
    }
    commands = ["solve grid.csv", *cases.values()]
    plain, *others = race(*[partial(minhp, command) for command in commands], turns=15, agree=False)
    print()
    header("The CSV with", *cases)
    row("Time against plain", *[f"{other / plain:.2f}×" for other in others])

    Path("empty.rs").write_text("fn main() {}")
    subprocess.run(["rustc", "-O", "empty.rs"], check=True)
    Path("small.json").write_text("[[-2,-3,3],[-5,-10,1],[10,30,-5]]")
    programs = [["./empty"], [str(MINHP), "solve", "small.json"]]
    runs = [partial(subprocess.run, program, stdout=subprocess.DEVNULL) for program in programs]
    empty, small = race(*runs, turns=300, agree=False)
    print(f"\n3×3: {small * 1e6:.0f} µs, {small / empty:.1f}× an empty Rust program.")


def free() -> None:
    for name, side in [("small.npy", 1000), ("large.npy", 3163)]:
        minhp(f"gen losses --rows {side} -o {name}")
    costs = -np.load("small.npy")

    def by_tcod() -> int:
        distance = tcod.path.maxarray(costs.shape, np.int32)
        distance[0, 0] = costs[0, 0]
        tcod.path.dijkstra2d(distance, costs, 1, None, out=distance)
        return int(distance[-1, -1]) + 1

    def by_skimage() -> int:
        path = route_through_array(
            costs, (0, 0), (999, 999), fully_connected=False, geometric=False
        )
        return int(path[1]) + 1

    small, large = "solve small.npy --moves 4", "solve large.npy --moves 4"
    ours, *peers = race(partial(minhp, small), by_tcod, by_skimage, turns=9)
    header("1,000², four directions", "Time", "Ratio")
    row("minhp, the whole process", ms(ours), "")
    for name, seconds in zip(["python-tcod", "scikit-image"], peers, strict=True):
        row(name, ms(seconds), f"{seconds / ours:.1f}×")
    one, ten = race(partial(minhp, small), partial(minhp, large), agree=False)
    bytes_a_room = peak_megabytes(large) * 1e6 / 3163**2
    print(f"\nTen times the rooms: {ten / one:.1f}× the time, {bytes_a_room:.1f} bytes a room.")


def python() -> None:
    minhp("gen --rows 4000 -o grid.npy")
    header("4,000²", "`minhp.solve`", "numba", "Ratio")

    def need(grid: NDArray[Any]) -> int | None:
        return package.solve(grid).need

    for dtype in ["int32", "int64"]:
        grid = np.load("grid.npy").astype(dtype)
        ours, theirs = race(partial(need, grid), partial(rolling_row, grid), turns=20)
        row(f"`{dtype}`", ms(ours), ms(theirs), f"{theirs / ours:.1f}×")
    small = np.array([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    print(f"\n3×3: {min(timeit.repeat(partial(need, small), number=10_000)) * 100:.1f} µs a call.")
