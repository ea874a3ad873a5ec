"""Terrain and graphs. Each peer's graph is built beforehand, and not timed."""

import csv
import os
from pathlib import Path
from typing import Any

import numpy as np
from fimdp.core import ConsMDP
from fimdp.energy_solvers import BasicES
from fimdp.objectives import AS_REACH
from measure import header, ms, peak_megabytes, race, row, timed
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import minhp

SPACING, FLAT, CLIMB, RECOVER = 30, 0.006, 0.3, 0.5
BIKE: minhp.Rules = {"spacing": SPACING, "flat": FLAT, "climb": CLIMB, "recover": RECOVER}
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
    # SciPy's answer is the least total, which is not the need.
    peer, plain, charged = race(
        lambda: dijkstra(graph, indices=500_500),
        lambda: minhp.table(minhp.terrain(heights, **BIKE), goal=(500, 500)),
        lambda: minhp.table(
            minhp.terrain(heights, **BIKE), goal=(500, 500), cap=150, refill=chargers
        ),
        agree=False,
    )
    header("1,000² heights", "minhp", "SciPy", "Ratio")
    row("No cap", ms(plain), ms(peer), f"{peer / plain:.1f}×")
    row("A cap and 200 chargers", ms(charged), "", f"{charged / plain:.1f}× the time without")


def roads() -> None:
    heights, rng = landscape(1000), np.random.default_rng(3)
    edges = edges_of(heights, [(0, 1), (1, 0)])
    # A fifth of the streets are missing, in both directions.
    is_kept = np.tile(rng.random(len(edges[0]) // 2) < 0.8, 2)
    source, target, cost = (part[is_kept] for part in edges)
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
    header("Heights, from NPY to NPY", "Time", "Bytes a room")
    for side in (3162, 10_000):
        np.save("heights.npy", landscape(side))
        vehicle = " ".join(f"--{name} {amount}" for name, amount in BIKE.items())
        command = f"table heights.npy {vehicle} --goal {side // 2},{side // 2} -o needs.npy"
        seconds, megabytes = timed(lambda: peak_megabytes(command))  # noqa: B023
        row(f"{side:,}²", ms(seconds), f"{float(str(megabytes)) * 1e6 / side**2:.1f}")
