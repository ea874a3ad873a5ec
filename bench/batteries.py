"""Terrain and graphs. Each peer's graph is built beforehand, and not timed."""

import csv
import os
import shutil
import subprocess
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from fimdp.core import ConsMDP
from fimdp.energy_solvers import BasicES
from fimdp.objectives import AS_REACH
from measure import header, ms, peak_megabytes, race, row
from measure import minhp as run_minhp
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import minhp

SPACING, FLAT, CLIMB, RECOVER = 30, 0.006, 0.3, 0.5
BIKE: minhp.Rules = {"spacing": SPACING, "flat": FLAT, "climb": CLIMB, "recover": RECOVER}
VEHICLE = " ".join(f"--{name} {amount}" for name, amount in BIKE.items())
TABLE = f"table heights.npy {VEHICLE} -o needs.npy"
Array = NDArray[Any]


def landscape(side: int) -> Array:
    y, x = np.ogrid[0:side, 0:side]
    heights: Array = np.random.default_rng(1).random((side, side), np.float32)
    heights += (120 * np.sin(x / 53)).astype(np.float32) * np.cos(y / 67).astype(np.float32)
    heights += (25 * np.sin(x / 11)).astype(np.float32) + (25 * np.sin(y / 13)).astype(np.float32)
    return heights


def edges_of(heights: Array, steps: list[tuple[int, int]]) -> tuple[Array, Array, Array]:
    """Both ways of each step, from every cell."""
    side, flat = len(heights), heights.ravel().astype(float)
    rows, cols = np.divmod(np.arange(flat.size), side)
    parts = []
    for down, right in [*steps, *((-a, -b) for a, b in steps)]:
        inside = (rows + down) % side == rows + down
        source = np.flatnonzero(inside & ((cols + right) % side == cols + right))
        target = source + down * side + right
        work = FLAT * SPACING * np.hypot(down, right) + CLIMB * (flat[target] - flat[source])
        parts.append((source, target, np.where(work < 0, RECOVER * work, work)))
    source, target, cost = map(np.concatenate, zip(*parts, strict=True))
    return source, target, cost


def shifted_backwards(heights: Array, source: Array, target: Array, cost: Array) -> Any:
    """The reversed graph, with costs that the potential keeps from being negative."""
    potential = RECOVER * CLIMB * heights.ravel().astype(float)
    shifted = np.maximum(cost + potential[source] - potential[target], 1e-9)
    ends = (target.astype(np.int32), source.astype(np.int32))
    return csr_array((shifted, ends), shape=(heights.size, heights.size))


def hills() -> None:
    heights = landscape(1000)
    graph = shifted_backwards(heights, *edges_of(heights, [(0, 1), (1, 0), (1, 1), (1, -1)]))
    chargers = [(int(a), int(b)) for a, b in np.random.default_rng(2).integers(0, 1000, (200, 2))]
    goal = (500, 500)
    # SciPy's answer is the least total, which is not the need.
    peer, plain, charged = race(
        lambda: dijkstra(graph, indices=500_500),
        lambda: minhp.table(minhp.terrain(heights, **BIKE), goal=goal, threads=1),
        lambda: minhp.table(
            minhp.terrain(heights, **BIKE), goal=goal, threads=1, cap=150, refill=chargers
        ),
        agree=False,
    )
    header("1,000² heights", "minhp", "SciPy", "Ratio")
    row("No cap", ms(plain), ms(peer), f"{peer / plain:.1f}×")
    row("A cap and 200 chargers", ms(charged), "", f"{charged / plain:.1f}× the time without")


def ground() -> None:
    """Each of the others has its own patches of mud or of closed land."""
    heights, rng = landscape(1000), np.random.default_rng(5)
    patches = np.kron(rng.random((50, 50)), np.ones((20, 20)))
    mud = np.where(patches < 0.3, 3.0, 1.0)
    grounds: dict[str, minhp.Rules] = {
        "Neither": {},
        "Friction of 1": {"friction": np.ones_like(mud)},
        "Friction of 3 on a third": {"friction": mud},
        "Friction from 1 to 3, cell by cell": {"friction": rng.uniform(1, 3, mud.shape)},
        "A tenth closed": {"walls": patches > 0.9},
        "Both": {"friction": mud, "walls": patches > 0.9},
    }
    goal = tuple(np.argwhere(patches[500:, 500:] < 0.9)[0] + 500)
    levels = [minhp.terrain(heights, **(BIKE | it)) for it in grounds.values()]
    tables = [partial(minhp.table, level, goal=goal, threads=1) for level in levels]
    times = race(*tables, agree=False)
    header("`table` on 1,000² heights that are loaded", "Time", "Against neither")
    for name, time in zip(grounds, times, strict=True):
        row(name, ms(time), f"{time / times[0]:.2f}×")


def grass() -> None:
    """`r.walk` finds the least total of a walker's time, so its cost model differs."""
    if shutil.which("grass") is None:
        print("This needs GRASS.")
        return
    heights = landscape(1000)
    heights.tofile("heights.bin")
    edge = 1000 * SPACING
    Path("walk.sh").write_text(
        f"r.in.bin -f input=heights.bin output=h bytes=4 rows=1000 cols=1000 north={edge} south=0 "
        f"east={edge} west=0\ng.region raster=h\nr.mapcalc 'none = 0'\nfor turn in 1 2 3; do\n"
        "time -a -o times.txt -f %e r.walk --overwrite elevation=h friction=none output=cost "
        f"start_coordinates={edge / 2},{edge / 2} memory=2000\ndone"
    )
    command = "grass --tmp-location XY --exec sh walk.sh"
    subprocess.run(command.split(), capture_output=True, check=True)
    peer = min(map(float, Path("times.txt").read_text().split()))
    np.save("heights.npy", heights)
    [ours] = race(lambda: run_minhp(f"{TABLE} --goal 500,500 --threads 1"))
    header("1,000² heights, the whole process", "minhp", "GRASS `r.walk`", "Ratio")
    row("From file to file", ms(ours), ms(peer), f"{peer / ours:.0f}×")


def streets(side: int, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    edges = edges_of(landscape(side), [(0, 1), (1, 0)])
    # A fifth of the streets are missing, in both directions.
    is_kept = np.tile(rng.random(len(edges[0]) // 2) < 0.8, 2)
    source, target, cost = (part[is_kept] for part in edges)
    return source, target, cost


def roads() -> None:
    heights, rng = landscape(1000), np.random.default_rng(3)
    source, target, cost = streets(1000, rng)
    graph = shifted_backwards(heights, source, target, cost)
    chargers = rng.choice(source, 200).tolist()
    plain_level = minhp.graph((source, target, cost), start=500_500, goal=500_500)
    level = minhp.graph(
        (source, target, cost), start=500_500, goal=500_500, cap=150, refill=chargers
    )
    peer, plain, charged = race(
        lambda: dijkstra(graph, indices=500_500),
        lambda: minhp.table(plain_level),
        lambda: minhp.table(level),
        agree=False,
    )
    header("A million nodes", "minhp", "SciPy", "Ratio")
    row("No cap", ms(plain), ms(peer), f"{peer / plain:.1f}×")
    row("A cap and 200 chargers", ms(charged), "", f"{charged / plain:.1f}× the time without")


def loop() -> None:
    source, target, cost = streets(400, np.random.default_rng(3))
    noisy = cost.copy()
    # The way back of each edge lies half the list further on.
    noisy[1234] = -cost[1234 + len(cost) // 2] - 0.1
    warnings.simplefilter("ignore")

    def level(costs: Array) -> minhp.Level:
        return minhp.graph((source, target, costs), goal=80_200)

    def from_arrays(costs: Array) -> object:
        return minhp.table(level(costs))

    header("160,000 nodes", "No loop gains", "One does", "Ratio")
    whole = race(partial(from_arrays, cost), partial(from_arrays, noisy), agree=False)
    alone = race(*(partial(minhp.table, level(it)) for it in (cost, noisy)), agree=False)
    for name, (plain, looped) in [("From arrays to the table", whole), ("The table alone", alone)]:
        row(name, ms(plain), ms(looped), f"{looped / plain:.1f}×")


def manhattan() -> None:
    if "MINHP_TEST_DATA" not in os.environ:
        print("This needs MINHP_TEST_DATA.")
        return
    folder, goal = Path(os.environ["MINHP_TEST_DATA"]) / "graphs/manhattan", "42442415"
    nodes, edges = (
        list(csv.DictReader((folder / name).read_text().splitlines()))
        for name in ("nodes.csv", "edges.csv")
    )
    model = ConsMDP()
    states = {node["node"]: model.new_state(node["reload"] == "1") for node in nodes}
    for nth, edge in enumerate(edges):
        model.add_action(
            states[edge["from"]], {states[edge["to"]]: 1}, str(nth), int(edge["consumption"])
        )
    level = minhp.load(
        folder / "edges.csv",
        folder.with_suffix(".toml"),
        nodes=str(folder / "nodes.csv"),
        cost="consumption",
        start=goal,
        goal=goal,
        cap=95,
    )
    peer, ours = race(
        lambda: BasicES(model, 95, [states[goal]]).get_min_levels(AS_REACH),
        lambda: [minhp.table(level) for _ in range(100)],
        agree=False,
    )
    header("Manhattan", "minhp", "FiMDP", "Ratio")
    row("Cap 95", f"{ours * 1e4:.0f} µs", ms(peer), f"{peer / ours * 100:,.0f}×")


def wide() -> None:
    header("Heights, NPY to NPY", "One thread", "Two", "Ratio", "Bytes a room", "A short trip")
    for side in (1000, 3162, 10_000):
        np.save("heights.npy", landscape(side))
        middle = side // 2
        commands = [f"{TABLE} --goal {middle},{middle} --threads {count}" for count in (1, 2)]
        one, two = race(*(partial(run_minhp, command) for command in commands), turns=3)
        size = peak_megabytes(commands[1]) * 1e6 / side**2
        level = minhp.terrain(np.load("heights.npy"), **BIKE)
        start, goal = (middle + 100, middle), (middle, middle)
        [trip] = race(partial(minhp.solve, level, start=start, goal=goal))
        row(f"{side:,}²", ms(one), ms(two), f"{one / two:.2f}×", f"{size:.1f}", ms(trip))
