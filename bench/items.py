"""The searches among potions, monsters and keys, on seeds that they were not tuned on."""

import json
import os
from functools import partial
from pathlib import Path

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
        ("--rows 512 --potions 200", 100_000),
        ("--rows 512 --potions 2000", None),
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


def _floors(rules: str, keys: str, above: str = "") -> list[tuple[float, bool]]:
    """The sorted seconds of every range of floors, and whether it was settled."""
    folder, results = Path(os.environ["MINHP_TEST_DATA"]) / "levels/magictower", []
    for first in range(1, 10):
        for last in range(first, 10):
            files = " ".join(f"{folder}/{floor}.tmx" for floor in range(first, last + 1))
            command = f"solve {files} {above} --join floors --rules {rules} {keys} --json"
            seconds, text = timed(partial(minhp, command))
            results.append((seconds, json.loads(str(text))["exact"]))
    return sorted(results)


def tower() -> None:
    if "MINHP_TEST_DATA" not in os.environ:
        print("This needs MINHP_TEST_DATA.")
        return
    plain = Path(os.environ["MINHP_TEST_DATA"]) / "levels/magictower.toml"
    gear = str(plain.with_stem("magictower-gear"))
    Path("late.txt").write_text("SME")
    Path("late.toml").write_text(f'{plain.read_text()}\n[[tile]]\nchar="M"\nvalue=-5000\nonce=true')
    header("Magic Tower", "Yellow keys", "Exact within 1 s", "Median", "Slowest")
    armed = "--key attack={0} --key defence={0}".format
    for name, rules, keys, above in [
        ("Fixed monsters", str(plain), "", ""),
        ("A last monster of 5,000", "late.toml", "", "late.txt"),
        *[(f"Gear, from {both} and {both}", gear, armed(both), "") for both in (10, 13, 18)],
    ]:
        for yellow in (2, 3):
            results = _floors(rules, f"{keys} --key yellow={yellow}", above)
            exact = sum(seconds < 1 and is_exact for seconds, is_exact in results)
            times = [ms(results[nth][0]) for nth in (len(results) // 2, -1)]
            row(name, yellow, f"{exact} of {len(results)}", *times)


def stuck() -> None:
    header("`gen dungeon`", "Can get stuck", "Undecided", "Slowest")
    for level in ["--keys 3 --spent-keys 9", "--keys 0 --spent-keys 12"]:
        results = _sample(level, "check --stuck --cap 100000")
        verdicts = [answer["verdict"] for _, answer in results]
        counts = [verdicts.count(verdict) for verdict in ["can_get_stuck", "undecided"]]
        row(f"`{level}`", *counts, ms(results[-1][0]))
