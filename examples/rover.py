"""The charge that a rover needs to reach a charger, from every cell of made-up terrain.

Usage: python examples/rover.py [rover.png]
"""

import sys

import numpy as np

import minhp

# Rolling hills with two craters. All amounts are in watt-hours.
y, x = np.mgrid[0:120, 0:160]
height = 6 * np.sin(x / 13) * np.cos(y / 17) + 3 * np.sin((x + 2 * y) / 11)
craters = (np.hypot(x - 55, y - 45) < 16) | (np.hypot(x - 105, y - 85) < 20)

# Slopes drain the battery. In the sunny patches the panels give more than driving takes.
sun = (np.hypot(x - 20, y - 95) < 7) | (np.hypot(x - 92, y - 22) < 6)
energy = np.where(sun, 1.5, -0.2 - 2.5 * np.hypot(*np.gradient(height)))

rules: minhp.Rules = {
    "scale": 10,  # count in tenths of a watt-hour
    "walls": craters,
    "moves": 8,
    "step_cost": 5,
    "diagonal_cost": 7,
    "floor": 0,  # an empty battery at the charger is fine
    "cap": 1600,  # the battery holds 160 Wh
    "start": (10, 8),
    "goal": [(110, 150), (30, 150)],
}

reserve = minhp.table(energy, **rules) / 10
stranded = np.count_nonzero(np.ma.getmaskarray(reserve) & ~craters)
print(f"From the landing site: {reserve[10, 8]} Wh")
print(f"From the median cell: {np.median(reserve.compressed())} Wh")
print(f"Cells that a full battery cannot leave: {stranded}")

path = sys.argv[1] if len(sys.argv) > 1 else "rover.png"
minhp.show(energy, path, title="The rover, in tenths of a Wh,", **rules)
