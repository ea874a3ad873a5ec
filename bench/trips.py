"""The best route for a given charge, on levels that are loaded."""

import math
import subprocess
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
from batteries import BIKE, CLIMB, FLAT, RECOVER, SPACING, Array, landscape
from measure import header, ms, race, row

import minhp

# The search was tuned on other networks and trips.
SEED = 31
TRIPS = 21
BOOST_SECONDS = 4

warnings.filterwarnings("ignore", "stops are counted|rounding to")


@dataclass
class Roads:
    nodes: int
    source: Array
    target: Array
    cost: Array
    """In thousandths."""
    length: Array
    seconds: Array

    def level(self) -> minhp.Level:
        columns = {"length": self.length, "seconds": self.seconds}
        return minhp.graph((self.source, self.target, self.cost), columns=columns)


@dataclass
class Trip:
    start: Any
    goal: Any
    health: float
    seconds: float
    best: minhp.Route


def network(side: int, rng: np.random.Generator) -> Roads:
    """Crooked streets over hills. Every tenth is fast, and a fifth of the others are missing."""
    rows, cols = np.divmod(np.arange(side * side), side)
    across, down = np.flatnonzero(cols < side - 1), np.flatnonzero(rows < side - 1)
    line = np.concatenate([rows[across], cols[down]])
    speed = np.select([line % 50 == 25, line % 10 == 0], [28, 16], rng.uniform(8, 11, len(line)))
    is_kept = (speed > 11) | (rng.random(len(line)) < 0.8)
    one, other = np.append(across, down)[is_kept], np.append(across + 1, down + side)[is_kept]
    source, target, speed = np.append(one, other), np.append(other, one), np.tile(speed[is_kept], 2)
    y, x = (SPACING * (it + 0.7 * rng.random(len(it))) for it in (rows, cols))
    length = np.hypot(y[target] - y[source], x[target] - x[source]).round(3)
    heights = landscape(side).ravel().astype(float)
    work = FLAT * length * (0.8 + speed**2 / 900) + CLIMB * (heights[target] - heights[source])
    cost = np.ceil(1000 * np.maximum(work, RECOVER * work)).astype(int)
    return Roads(side * side, source, target, cost, length, (length / speed).round(2))


def binding_trips(
    level: minhp.Level, pick: Callable[[], Any], battery: dict[str, Any], wishes: dict[str, Any]
) -> Iterator[Trip]:
    """Random trips on 80% of the cap, whose total would be lower with an endless battery."""
    health = 0.8 * battery["cap"]
    while True:
        start, goal = pick(), pick()
        route = partial(minhp.route, level, start=start, goal=goal, **wishes)
        free = route(health=10**9)
        began = perf_counter()
        best = route(health=health, **battery)
        seconds = perf_counter() - began
        if best.total and best.total > (free.total or 0) * (1 + 1e-9):
            yield Trip(start, goal, health, seconds, best)


def on_roads(
    roads: Roads, chargers: list[int], cap: int, rng: np.random.Generator, **wishes: Any
) -> list[Trip]:
    battery = {"cap": cap, "refill": chargers}
    found = binding_trips(roads.level(), lambda: int(rng.choice(roads.source)), battery, wishes)
    return list(islice(found, TRIPS))


def boost_seconds(
    roads: Roads, chargers: list[int], cap: int, trips: list[Trip], is_guided: bool
) -> list[float]:
    edges = zip(roads.source, roads.target, roads.cost, roads.length, strict=True)
    lines = [(roads.nodes, len(roads.cost), len(chargers), cap), *edges, chargers]
    lines += [(it.start, it.goal, int(it.health), int(is_guided), BOOST_SECONDS) for it in trips]
    text = "\n".join(" ".join(map(str, line)) for line in lines)
    ran = subprocess.run("./boost", input=text, capture_output=True, text=True, check=True)
    results = [tuple(map(float, line.split())) for line in ran.stdout.splitlines()]
    for trip, (_, length) in zip(trips, results, strict=True):
        if not math.isnan(length) and not math.isclose(length, trip.best.total or 0):
            raise RuntimeError(f"Boost finds {length} for {trip}")
    return [seconds for seconds, _ in results]


def boost() -> None:
    source = Path(__file__).with_name("boost.cpp")
    subprocess.run(["c++", "-O3", "-DNDEBUG", "-std=c++17", "-o", "boost", source], check=True)
    rng = np.random.default_rng(SEED)
    roads = network(317, rng)
    header("100,000 nodes", "minhp", "Boost", "Ratio", "Boost with a guide", "Ratio")
    for count, cap in [(200, 50_000), (20, 100_000), (0, 100_000)]:
        chargers = rng.choice(roads.source, count).tolist()
        trips = on_roads(roads, chargers, cap, rng)
        cells = [ms(median(trip.seconds for trip in trips))]
        for is_guided in (False, True):
            peer = boost_seconds(roads, chargers, cap, trips, is_guided)
            ratios = [seconds / trip.seconds for seconds, trip in zip(peer, trips, strict=True)]
            cells += [ms(median(peer)), f"{median(ratios):.0f}×"]
        row(f"{count} chargers, cap {cap // 1000}", *cells)


def report(name: str, trips: list[Trip]) -> None:
    gaps = [(it.best.total or math.inf) / (it.best.total_at_least or 1) - 1 for it in trips]
    times = [trip.seconds for trip in trips]
    exact = f"{gaps.count(0)} of {len(trips)}"
    row(name, exact, f"{max(gaps):.1%}", ms(median(times)), ms(max(times)))


def trips() -> None:
    rng = np.random.default_rng(SEED)
    roads = network(1000, rng)
    chargers = rng.choice(roads.source, 2000).tolist()
    header("Trips", "Exact", "Widest gap", "Median", "Slowest")
    for cap in (100, 50, 25):
        report(f"A million nodes, cap {cap}", on_roads(roads, chargers, cap * 1000, rng))
    others: list[tuple[str, dict[str, Any]]] = [
        ("least seconds", {"minimize": "seconds"}),
        ("least stops", {"minimize": "stops"}),
        ("least seconds, and 120 a stop", {"minimize": "seconds", "stop_cost": 120}),
    ]
    for name, wishes in others:
        report(f"Cap 50, {name}", on_roads(roads, chargers, 50_000, rng, **wishes))
    hills = minhp.terrain(landscape(1000), **BIKE)
    for count, cap in [(200, 100), (200, 50), (2000, 25)]:
        battery = {"cap": cap, "refill": rng.integers(0, 1000, (count, 2)).tolist()}
        found = binding_trips(
            hills, lambda: tuple(rng.integers(0, 1000, 2)), battery, {"time_limit": 2}
        )
        report(f"1,000² heights, {count:,} chargers, cap {cap}", list(islice(found, TRIPS)))


def plain() -> None:
    """Plain routes against the shortest for the same need."""
    rng = np.random.default_rng(SEED)
    roads = network(317, rng)
    hills = minhp.terrain(landscape(317), **BIKE)
    header("100 plain routes", "Within 1.1×", "Longest", "Median time", "The exact trip")
    levels: list[tuple[str, minhp.Level, Callable[[], Any], int]] = [
        ("100,000 nodes", roads.level(), lambda: int(rng.choice(roads.source)), 50_000),
        ("317² heights", hills, lambda: tuple(rng.integers(0, 317, 2)), 50),
    ]
    for name, level, pick, cap in levels:
        chargers, ratios, times = [pick() for _ in range(200)], list[float](), []
        while len(ratios) < 100:
            route = partial(minhp.route, level, start=pick(), goal=pick(), cap=cap, refill=chargers)
            if length := route().length:
                ratios.append(length / (route(minimize="length").total or math.nan))
                times.append(race(route, partial(route, minimize="length"), turns=1, agree=False))
        medians = [ms(median(column)) for column in zip(*times, strict=True)]
        row(name, sum(ratio <= 1.1 for ratio in ratios), f"{max(ratios):.2f}×", *medians)
