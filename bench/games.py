"""A whole game of many maps that portals join."""

import json
import random
from functools import partial
from pathlib import Path

from measure import header, minhp, ms, row, timed

MAPS, SIDE, TILE = 200, 48, 16
RULES = """join = "portals"
tile = [
  { layer = "walls", wall = true },
  { class = "start", start = true },
  { class = "exit", goal = true },
  { class = "key", key-from = "name" },
  { class = "gate", door-from = "name" },
  { class = "coin", key = "coin" },
  { class = "vault", door = "coin", count = "all" },
  { class = "warp", to = "{map}:{y},{x}", forced = true },
]
"""

Thing = tuple[str, int, int, dict[str, object]]


def _write_map(path: Path, things: list[Thing], rng: random.Random) -> None:
    """Pillars, which shut nothing in, and a wall across with one gap in its middle."""
    walls = [
        int((y == SIDE // 2 and x != SIDE // 2) or (x % 2 == y % 2 == 1 and rng.random() < 0.7))
        for y in range(SIDE)
        for x in range(SIDE)
    ]
    objects = [
        {"id": nth + 1, "type": kind, "x": x * TILE, "y": y * TILE, "width": TILE, "height": TILE}
        | {"properties": [{"name": name, "value": value} for name, value in properties.items()]}
        for nth, (kind, y, x, properties) in enumerate(things)
    ]
    size = {"width": SIDE, "height": SIDE}
    layers = [
        {"type": "tilelayer", "name": "walls", "data": walls, **size},
        {"type": "objectgroup", "name": "things", "objects": objects},
    ]
    tiles = {"tilewidth": TILE, "tileheight": TILE, "tilesets": [{"firstgid": 1, "name": "stone"}]}
    whole = {"type": "map", "orientation": "orthogonal", "layers": layers, **size, **tiles}
    path.write_text(json.dumps(whole))


def _write_game(folder: Path, gates: int, has_coins: bool, seed: int) -> None:
    """Each map hangs on the lower half of an earlier one by two doors, each way. A gate shuts a
    lower half off, and its key lies in an upper half that comes before."""
    rng = random.Random(seed)
    things: list[list[Thing]] = [[] for _ in range(MAPS)]
    spots = [(y, x) for y in range(2, SIDE // 2 - 2, 4) for x in range(2, SIDE - 2, 4)]
    free = [[rng.sample(spots, len(spots)) for _ in "ul"] for _ in range(MAPS)]
    things[0].append(("start", *free[0][0].pop(), {}))
    things[-1].append(("exit", *free[-1][0].pop(), {}))
    for nth in [*range(1, MAPS), *range(1, MAPS)]:
        other = rng.randrange(max(0, nth - 12), nth)
        (y, x), (below, across) = free[nth][0].pop(), free[other][1].pop()
        below += SIDE // 2
        things[nth].append(("warp", y, x, {"map": other, "y": below + 1, "x": across}))
        things[other].append(("warp", below, across, {"map": nth, "y": y + 1, "x": x}))
    for nth in rng.sample(range(MAPS), gates):
        things[nth].append(("gate", SIDE // 2, SIDE // 2, {"name": nth}))
        earlier = rng.randrange(nth + 1)
        things[earlier].append(("key", *free[earlier][0].pop(), {"name": nth}))
    if has_coins:
        for nth, own in enumerate(things):
            own.append(("coin", *free[nth][0].pop(), {}))
        things[-1][0] = ("exit", SIDE - 2, 0, {})
        things[-1].append(("vault", SIDE // 2, SIDE // 2, {}))
    folder.mkdir(exist_ok=True)
    for nth, own in enumerate(things):
        _write_map(folder / f"{nth}.json", own, rng)


def games() -> None:
    Path("game.toml").write_text(RULES)
    header("200 maps of 48×48, 796 portals", "Verdicts on five games", "Slowest")
    for name, gates in [("No keys", 0), ("10 keys and doors", 10), ("60", 60), ("200 coins", 0)]:
        results = []
        for seed in range(5):
            _write_game(Path("game"), gates, "coins" in name, seed)
            command = "check game --rules game.toml --reachable --stuck --json"
            seconds, text = timed(partial(minhp, command))
            results.append((seconds, json.loads(str(text))["verdict"]))
        verdicts = ", ".join(sorted({verdict for _, verdict in results}))
        row(name, verdicts, ms(max(results)[0]))
