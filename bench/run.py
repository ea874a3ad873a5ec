"""Prints the benchmarks of the command and the package. Arguments pick some by name."""

import os
import sys
import tempfile

from batteries import grass, ground, hills, loop, manhattan, roads, wide
from games import games
from items import dungeons, stuck, tower
from levels import capped, check, memory, pictures
from page import playground
from peers import files, free, python
from sizes import sizes
from trips import boost, plain, trips

of_levels = [
    files,
    memory,
    free,
    capped,
    dungeons,
    tower,
    stuck,
    games,
    check,
    sizes,
    pictures,
    python,
]
of_batteries = [hills, ground, grass, manhattan, roads, loop, wide, boost, trips, plain]
for benchmark in [*of_levels, *of_batteries, playground]:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        print(f"\n## {benchmark.__name__}\n", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            benchmark()
            os.chdir("/")
