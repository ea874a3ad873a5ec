"""The searches among potions, monsters and keys, on seeds that they were not tuned on."""

import json
from functools import partial

from measure import header, minhp, ms, row, timed

SEEDS = range(100)


def _sample(level: str, command: str) -> list[tuple[float, dict[str, object]]]:
    """The sorted seconds, and the answers, over all seeds."""
    flags = "--spent-keys 1" if "--spent-keys" in level else ""
    minhp(f"gen --legend {flags} -o rules.toml")
    results = []
    for seed in SEEDS:
        minhp(f"gen dungeon --seed {seed} {level} -o level.txt")
        seconds, text = timed(partial(minhp, f"{command} level.txt --rules rules.toml --json"))
        results.append((seconds, json.loads(str(text))))
    return sorted(results, key=lambda result: result[0])


def dungeons() -> None:
    header("`gen dungeon`", "Cap", "Exact within 1 s", "With a route", "Median")
    for level, cap in [
        ("--potions 200", None),
        ("--rows 128 --potions 200", None),
        ("--rows 256 --potions 200", None),
        ("--potions 16", 100),
        ("--potions 16", 150),
        ("--potions 16 --spent-keys 6", 100),
        ("--potions 200 --spent-keys 6", None),
    ]:
        results = _sample(level, "solve --time-limit 1" + (f" --cap {cap}" if cap else ""))
        exact = sum(seconds < 1 and answer["exact"] is True for seconds, answer in results)
        routes = sum(answer["need"] is not None for _, answer in results)
        median = ms(results[len(results) // 2][0])
        row(f"`{level}`", cap or "the legend's", f"{exact} of {len(results)}", routes, median)


def stuck() -> None:
    header("`gen dungeon`", "Can get stuck", "Undecided", "Slowest")
    for level in ["--keys 3 --spent-keys 9", "--keys 0 --spent-keys 12"]:
        results = _sample(level, "check --stuck --cap 100000")
        verdicts = [answer["verdict"] for _, answer in results]
        counts = [verdicts.count(verdict) for verdict in ["can_get_stuck", "undecided"]]
        row(f"`{level}`", *counts, ms(results[-1][0]))
