"""The charge that a rover needs to get home, from every cell of made-up terrain.

Usage: python examples/rover.py [rover.png]
"""

import sys

import numpy as np

import minhp

# Hills on a slope that rises to the east, in metres, with a cell every 30 m.
y, x = np.mgrid[0:120, 0:160]
heights = 1.2 * x + 45 * np.sin(x / 13) * np.cos(y / 17) + 18 * np.sin((x + 2 * y) / 11)
home, summit = (105, 12), (18, 148)

# In watt-hours: 0.02 for a metre of driving, and 0.5 for a metre of climbing.
rover = minhp.terrain(heights, spacing=30, flat=0.02, climb=0.5, recover=0.4, max_grade=0.2)
print(f"Up: {minhp.solve(rover, start=home, goal=summit).need} Wh")
print(f"Down: {minhp.solve(rover, start=summit, goal=home).need} Wh")

chargers = [(85, 55), (60, 85), (40, 120)]
smallest = minhp.least_cap(rover, start=home, goal=summit, refill=chargers).cap
print(f"The smallest battery that gets up, with three chargers: {smallest} Wh")

trip: minhp.Rules = {"start": home, "goal": summit, "refill": chargers, "cap": 90, "unit": "Wh"}
print(f"Cells from which 90 Wh get there: {minhp.table(rover, **trip).count()} of {heights.size}")
minhp.show(rover, sys.argv[1] if len(sys.argv) > 1 else "rover.png", title="The rover", **trip)
