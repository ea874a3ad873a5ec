"""Terrain, graphs and the habits of NumPy's users."""

import csv
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import rasterio
import scipy.sparse
import xarray as xr

import minhp

DATA = Path(os.environ.get("MINHP_TEST_DATA", ""))
needs_data = pytest.mark.skipif(not DATA.name, reason="reads files from MINHP_TEST_DATA")
BIKE = {"flat": 0.01, "climb": 0.3, "recover": 0.5}
HEIGHTS = np.random.default_rng(1).integers(0, 60, (20, 35))
PLACE = {"crs": "EPSG:32613", "transform": rasterio.Affine(30, 0, 500_000, 0, -20, 4_000_000)}


def command(*args):
    words = [sys.executable, "-m", "minhp", *map(str, args)]
    return subprocess.run(words, capture_output=True, text=True)


def write_raster(bands, **options):
    count, height, width = bands.shape
    with rasterio.open(
        "a.tif", "w", "GTiff", width, height, count, dtype=bands.dtype, **PLACE, **options
    ) as raster:
        raster.write(bands)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "float32", "float64"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compress": "lzw", "predictor": 2},
        {"compress": "packbits", "bigtiff": "yes"},
        {"compress": "zstd", "endianness": "big"},
        {"compress": "deflate", "tiled": True, "blockxsize": 16, "blockysize": 16},
    ],
)
def test_a_geotiff_gives_what_its_array_gives(dtype, options):
    write_raster(HEIGHTS.astype(dtype)[None], nodata=7, **options)
    array = minhp.terrain(np.ma.masked_equal(HEIGHTS, 7), spacing=(20, 30), **BIKE)
    loaded = minhp.load("a.tif", **BIKE)
    assert minhp.table(loaded, goal=(3, 4)).tolist() == minhp.table(array, goal=(3, 4)).tolist()


def test_a_table_lies_on_top_of_its_input():
    output = "needs.tif"
    write_raster(HEIGHTS.astype("int16")[None], nodata=7)
    assert command("table", "a.tif", "--climb", 0.3, "--goal", "3,4", "-o", output).returncode == 0
    expected = minhp.table(minhp.load("a.tif", climb=0.3), goal=(3, 4))
    with rasterio.open(output) as raster:
        assert (raster.crs, raster.transform) == (PLACE["crs"], PLACE["transform"])
        assert raster.read(1, masked=True).tolist() == expected.tolist()


def test_a_raster_of_several_bands_or_cut_short_is_refused():
    write_raster(np.stack([HEIGHTS] * 3).astype("uint8"))
    with pytest.raises(ValueError, match="band"):
        minhp.load("a.tif", **BIKE)
    write_raster(HEIGHTS.astype("int16")[None])
    Path("a.tif").write_bytes(Path("a.tif").read_bytes()[:-200])
    with pytest.raises(ValueError, match=r"a\.tif"):
        minhp.load("a.tif", **BIKE)


def test_every_form_of_a_graph_gives_one_answer():
    source, target, cost = [0, 2, 0], [2, 1, 1], [5.5, -3, 6]
    roads = nx.MultiDiGraph()
    roads.add_weighted_edges_from([*zip(source, target, cost, strict=True), (0, 1, 9)])
    for edges in [
        roads,
        scipy.sparse.coo_array((cost, (source, target)), shape=(3, 3)),
        (source, target, cost),
    ]:
        level = pickle.loads(pickle.dumps(minhp.graph(edges)))
        best = minhp.route(level, start=0, goal=1)
        assert (best.need, list(best.path)) == (5.5, [0, 2, 1])
        assert minhp.replay(level, 5.5, best.path, start=0, goal=1).outcome == "arrived"
        assert minhp.replay(level, 5.499, best.path, start=0, goal=1).outcome == "died"


def test_a_labelled_mask_is_lined_up_or_refused():
    grid = xr.DataArray([[0, -1], [-5, 0]], dims=("y", "x"))
    assert minhp.solve(grid, walls=(grid == -1).T).need == 6
    assert minhp.solve(grid, goal=(grid == -1).T, cap=np.inf).need == 2
    frame = pd.DataFrame(grid.values, index=["a", "b"], columns=["c", "d"])
    assert minhp.solve(frame, walls=(frame == -1).iloc[::-1, ::-1]).need == 6
    with pytest.raises(ValueError, match="label"):
        minhp.solve(frame, walls=(frame == -1).set_axis(["e", "f"]))


def test_terrain_pickles_and_its_path_replays():
    level = minhp.terrain(HEIGHTS, spacing=30, start=(0, 0), goal=(19, 34), **BIKE)
    best = minhp.route(pickle.loads(pickle.dumps(level)))
    assert best.need == minhp.solve(level).need
    assert minhp.replay(level, best.need, best.path).outcome == "arrived"
    assert minhp.reach(level, best.need)[19, 34] >= best.end_health


@needs_data
@pytest.mark.parametrize("cap", [40, 50, 95])
def test_manhattan_agrees_with_fimdp(cap):
    folder = DATA / "graphs/manhattan"
    level = minhp.load(
        folder / "edges.csv",
        DATA / "graphs/manhattan.toml",
        nodes=str(folder / "nodes.csv"),
        cost="consumption",
    )
    needs = dict(
        zip(level.nodes, minhp.table(level, goal="42442415", cap=cap).tolist(), strict=True)
    )
    rows = csv.DictReader((folder / "nodes.csv").read_text().splitlines())
    assert needs == {
        row["node"]: int(row[f"cap{cap}"]) if row[f"cap{cap}"] else None for row in rows
    }


@needs_data
def test_the_zelda_dungeons_have_their_needs_and_verdicts():
    folder = DATA / "graphs/zelda"
    ran = command(
        "check",
        *sorted(folder.glob("*.graphml")),
        "--rules",
        DATA / "graphs/zelda.toml",
        "--stuck",
        "--json",
    )
    found = {
        (Path(it["file"]).name, it["need"], it["verdict"])
        for it in map(json.loads, ran.stdout.splitlines())
    }
    expected = map(json.loads, (folder / "expected.jsonl").read_text().splitlines())
    assert found == {(it["file"], it["need"], it["verdict"]) for it in expected}
    assert len(found) == 18


def test_an_option_that_can_do_nothing_is_a_warning():
    roads = minhp.graph((["a"], ["b"], [3]))
    with pytest.warns(UserWarning, match="step.cost.* does nothing"):
        assert minhp.solve(roads, start="a", goal="b", step_cost=1).need == 3
    with pytest.warns(UserWarning, match="diagonal.cost.* does nothing"):
        assert minhp.solve([[0, -2]], diagonal_cost=1).need == 3


def test_the_arrival_at_a_charger_counts():
    roads = minhp.graph((["home", "plug"], ["plug", "work"], [30, 60]), cap=100, refill="plug")
    best = minhp.route(roads, start="home", goal="work")
    assert (best.health.tolist(), best.before_refill.tolist()) == ([30, 100, 40], [30, 0, 40])
    assert best.lowest == (1, 0, 0)


def test_results_on_a_graph_name_their_node():
    edges = (["a", "a", (1, 2)], ["pit", (1, 2), "c"], [0, 3, -1])
    roads = minhp.graph(edges, keys_at={(1, 2): "red"}, doors={"c": "red"}, start="a", goal="c")
    best = pickle.loads(pickle.dumps(minhp.route(roads)))
    assert (repr(best.lowest), best.keys[1].node) == ("Visit(node=(1, 2), health=0)", "c")
    assert (minhp.replay(roads, 2, best).node, minhp.stuck(roads).node) == ((1, 2), "pit")
    assert minhp.route([[1]]).lowest.node is None


def test_a_replay_that_ends_early_warns():
    with pytest.warns(UserWarning, match="after move 0 were not made") as caught:
        walk = minhp.replay([[0, -9]], 1, "R L", moves=4, goal=(0, 0))
    assert (walk.steps, caught[0].filename) == (0, __file__)


def test_coarse_rounding_is_a_warning():
    with pytest.warns(UserWarning, match="400% to an ordinary move"):
        minhp.terrain([[0, 0]], flat=0.0002, climb=1)
    cliff = minhp.terrain([[0, 0, 900]], flat=0.0002, climb=1)
    for question in (minhp.solve, minhp.route):
        with pytest.warns(UserWarning, match="it is 0.0002") as caught:
            assert question(cliff, goal=(0, 1)).need == 0.001
        assert caught[0].filename == __file__


def test_three_edges_are_not_three_columns():
    def need(edges, start=0, goal=2):
        return minhp.solve(minhp.graph(edges), start=start, goal=goal).need

    triples = [(0, 1, 5), (1, 2, 6), (0, 2, 20)]
    assert need(triples) == need(triples[:2]) == need(([0, 1, 0], [1, 2, 2], [5, 6, 20])) == 11
    named = [["a", "b", 5], ["b", "c", 6], ["a", "c", 20]]
    assert need(named, "a", "c") == need(list(zip(*named, strict=True)), "a", "c") == 11
    with pytest.warns(UserWarning, match="may be three edges") as caught:
        assert need([[0, 1, 0], [1, 2, 2], [5, 6, 20]]) == 11
    assert caught[0].filename == __file__


def test_a_column_of_false_makes_no_chargers():
    roads = minhp.graph(([0, 1], [1, 2], [8, 8]), start=0, goal=2, cap=10)
    assert minhp.solve(roads, refill={0: False, 1: np.nan, 2: 0}).need is None
    assert minhp.solve(roads, refill={0: False, 1: True}).need == 8
    with pytest.raises(ValueError, match="mask of booleans"):
        minhp.solve(roads, refill=np.array([0, 0, 1]))


def test_edges_that_would_be_misread_are_refused():
    with pytest.raises(ValueError, match="an end of an edge is missing"):
        minhp.graph((["a", np.nan], [np.nan, "c"], [3, 4]))
    with pytest.raises(ValueError, match="reverse_cost"):
        minhp.graph(nx.DiGraph([("a", "b", {"cost": -1, "reverse_cost": 4})]))


def test_an_empty_list_of_chargers_replaces_those_of_the_level():
    level = minhp.graph([(0, 1, 5), (1, 2, 5)], start=0, goal=2, cap=20, refill=[1])
    assert [minhp.solve(level, refill=it).need for it in (None, [], np.zeros(3, bool))] == [
        5,
        10,
        10,
    ]
