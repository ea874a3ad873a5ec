"""Levels whose cost could grow with the square of their size: time and memory at n and 10n."""

from functools import partial
from pathlib import Path

from measure import header, minhp, ms, peak_megabytes, race, row


def _corridor(rooms: int, rules: str) -> str:
    Path("corridor.txt").write_text(f"S{'o' * rooms}E\n")
    Path("rules.toml").write_text(rules)
    return "corridor.txt --rules rules.toml"


def _entries(count: int) -> str:
    entries = (f"[[room]]\nat = [0, {col + 1}]\nvalue = -1\n" for col in range(count))
    return _corridor(count, '[[tile]]\nchar = "o"\nvalue = 0\n' + "".join(entries))


def _portals(count: int) -> str:
    return _corridor(count, '[[tile]]\nchar = "o"\nvalue = -1\nportal = "a"\nlanding = "a"\n')


def _wide_and_tall(rooms: int) -> str:
    Path("wide.txt").write_text(f"S{'.' * (rooms // 2 - 2)}E\n")
    Path("tall.txt").write_text("S\n" + ".\n" * (rooms // 2 - 2) + "E\n")
    return "wide.txt tall.txt --join sequence --step-cost 1"


def sizes() -> None:
    header("Level", "n", "Command", "Time at n", "At 10n", "Memory at 10n")
    for name, write, count in [
        ("n `[[room]]` entries", _entries, 3000),
        ("n portals of one name", _portals, 1000),
        ("n rooms, in a row joined to a column", _wide_and_tall, 6400),
    ]:
        for command, output in [("solve", ""), ("show", "-o page.html")]:
            seconds = []
            for size in [count, 10 * count]:
                arguments = f"{command} {write(size)} {output}"
                seconds += race(partial(minhp, arguments))
            memory = f"{peak_megabytes(arguments):.0f} MB"
            row(name, f"{count:,}", f"`{command}`", *map(ms, seconds), memory)
