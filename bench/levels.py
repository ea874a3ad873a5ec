"""The command on levels that have no peer: growth, memory and exactness."""

import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import header, minhp, ms, peak_megabytes, race, row
from numpy.typing import NDArray


def memory() -> None:
    header("File of 20,000 columns", "`solve`", "Its memory", "`route`'s memory")
    for ending, rows in [("csv", 2200), ("csv", 22_000), ("json", 22_000), ("npy", 25_000)]:
        name = f"big.{ending}"
        minhp(f"gen --rows {rows} --cols 20000 -o {name}")
        [seconds] = race(partial(minhp, f"solve {name}"), turns=2)
        peaks = [f"{peak_megabytes(f'{command} {name}'):.0f} MB" for command in ["solve", "route"]]
        row(f"{ending.upper()}, {os.path.getsize(name) / 1e9:.1f} GB", ms(seconds), *peaks)
        os.remove(name)


def _spiral(side: int) -> NDArray[Any]:
    """One long corridor from the goal inwards, with a spring every few rooms."""
    grid = np.full((side, side), np.nan)
    row, col, down, right, count = side - 1, side - 1, 0, -1, 0
    for length in [side - 1, *(n for n in range(side - 1, 0, -2) for _ in range(2))]:
        for _ in range(length):
            grid[row, col] = 5 if count % 50 == 49 else -1
            row, col, count = row + down, col + right, count + 1
        down, right = right, -down
    return grid


def _comb(side: int) -> NDArray[Any]:
    """Teeth off one spine, each with a better spring at its end than the last."""
    grid = np.full((side, side), np.nan)
    grid[-1], grid[:, ::2] = -1, 0
    grid[0, ::2] = np.arange(0, side, 2)[::-1] + 1
    return grid


def _pairs(side: int) -> NDArray[Any]:
    """Random losses, with springs strewn so thinly that the cap only just links them."""
    rng = np.random.default_rng(1)
    return np.where(rng.random((side, side)) < 0.002, 20.0, -rng.integers(1, 9, (side, side)))


def _ladder(side: int) -> NDArray[Any]:
    """A chain of springs, each found only by way of the last, and
    each with a cheaper way into one large level field."""
    grid = np.zeros((side, side))
    springs = np.arange(side - 2, 0, -4)
    grid[-3:] = np.nan
    grid[-1], grid[-1, springs], grid[-1, springs - 2] = 0, 1, -(10**6)
    grid[-2, springs] = -(6 * 10**5) - springs
    grid[-3, springs] = 0
    return grid


def capped() -> None:
    shapes: list[tuple[str, Callable[[int], NDArray[Any]], int]] = [
        ("Spiral", _spiral, 100),
        ("Comb", _comb, 5000),
        ("Sparse springs", _pairs, 60),
        ("Ladder", _ladder, 10**6 + 1),
    ]
    header("Shape", "601²", "2,401²", "Growth")
    for name, shape, cap in shapes:
        seconds = []
        for side in [601, 2401]:
            np.save("shape.npy", shape(side))
            seconds += race(
                partial(minhp, f"table shape.npy --moves 4 --cap {cap} -o t.npy"), turns=2
            )
        power = math.log(seconds[1] / seconds[0]) / math.log((2401 / 601) ** 2)
        row(name, *map(ms, seconds), f"rooms^{power:.2f}")


def check() -> None:
    os.mkdir("maps")
    for seed in range(1000):
        minhp(f"gen dungeon --seed {seed} --potions 0 --keys 0 -o maps/{seed}.txt")
    Path("spikes.toml").write_text(minhp("gen --legend").replace("once = true", ""))
    [seconds] = race(partial(minhp, "check maps --rules spikes.toml --cap 999 --health 150"))
    print(f"`check` on 1,000 maps of 64×64 without one-time rooms: {ms(seconds)}.")


def pictures() -> None:
    minhp("gen --rows 4000 -o grid.csv")
    header("4,000² CSV to", "Time", "Size")
    for name in ["picture.svg", "picture.png", "picture.html"]:
        [seconds] = race(partial(minhp, f"show grid.csv -o {name}"), turns=2)
        row(name[8:].upper(), ms(seconds), f"{os.path.getsize(name) / 1e6:.1f} MB")
