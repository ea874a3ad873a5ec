"""Projections, units and written files, against what other libraries make of them."""

import json
import pickle
import subprocess
import sys

import geopandas
import gpxpy
import networkx as nx
import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import rasterio.features
import rasterio.shutil
import rioxarray
import shapely
import xarray as xr

import minhp

FOOT = 0.3048
# Each system, and a longitude and latitude at which it is at home.
SYSTEMS = [
    ("EPSG:4326", 8, 47),
    ("EPSG:32633", 16, 60),
    ("EPSG:32719", -70, -33),
    ("EPSG:3857", 10, 1),
    ("EPSG:3395", 15, 60),
    ("EPSG:27700", -3, 55),
    ("EPSG:31467", 9, 50),
    ("EPSG:5513", 15, 50),
    ("EPSG:28992", 5, 52),
    ("EPSG:2154", 2, 46),
    ("EPSG:3035", 20, 65),
    ("EPSG:5070", -100, 40),
    ("EPSG:3413", -40, 85),
    ("EPSG:3031", 100, -80),
    ("EPSG:6933", 20, 50),
    ("EPSG:4087", 20, 60),
    ("ESRI:54008", 1, 40),
    ("ESRI:102003", -90, 35),
    ("+proj=tmerc +lon_0=10 +k=0.9 +ellps=GRS80 +units=km", 11, 50),
    ("+proj=merc +lat_ts=30 +datum=WGS84", 11, 50),
    ("+proj=lcc +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=5 +datum=WGS84", 11, 40),
    ("+proj=laea +lat_0=50 +lon_0=10 +datum=WGS84", 11, 52),
    ("+proj=eqc +lat_ts=20 +R=3396190", 77, 50),
    ("+proj=stere +lat_0=-90 +k=1 +R=1737400", 30, -75),
    ("+proj=longlat +a=3396190 +b=3376200", 137, -5),
]


def write(name, heights, crs, transform, **options):
    heights = np.asarray(heights, np.float32)
    size = {"height": heights.shape[0], "width": heights.shape[1], "count": 1, "dtype": "float32"}
    with rasterio.open(name, "w", crs=crs, transform=transform, **size, **options) as file:
        file.write(heights, 1)


def minhp_command(*args):
    subprocess.run([sys.executable, "-m", "minhp", *args], check=True, capture_output=True)


def to_degrees(crs):
    is_on_earth = crs.ellipsoid.semi_major_metre > 6e6
    return pyproj.Transformer.from_crs(
        crs, 4326 if is_on_earth else crs.geodetic_crs, always_xy=True
    )


@pytest.mark.parametrize("name", ["a.tif", "a.asc", "xarray"])
@pytest.mark.parametrize(("system", "longitude", "latitude"), SYSTEMS)
def test_distances_and_places_are_those_of_pyproj(name, system, longitude, latitude):
    crs = pyproj.CRS(system)
    degrees = to_degrees(crs)
    x, y = degrees.transform(longitude, latitude, direction="INVERSE")
    size = 0.001 if crs.is_geographic else 50 / crs.axis_info[0].unit_conversion_factor
    transform = rasterio.Affine(size, 0, x, 0, -size, y)
    write("a.tif" if name == "xarray" else name, np.zeros((5, 5)), crs, transform)
    rules = {"climb": 1, "flat": 1}
    level = (
        minhp.terrain(rioxarray.open_rasterio("a.tif"), **rules)
        if name == "xarray"
        else minhp.load(name, **rules)
    )
    for row, col in [(2, 3), (3, 2)]:
        ends = [
            degrees.transform(*rasterio.transform.xy(transform, *it)) for it in [(2, 2), (row, col)]
        ]
        start, goal = (f"geo:{end[1]},{end[0]}" for end in ends)
        if (name, system) == ("a.asc", "EPSG:5513"):
            # This `.prj` names its datum without its shift.
            with pytest.warns(UserWarning, match="some hundred metres off"):
                minhp.route(level, start=start, goal=goal)
            continue
        route = minhp.route(level, start=start, goal=goal)
        assert route.path.tolist() == [[2, 2], [row, col]]
        assert route.need == pytest.approx(crs.get_geod().inv(*ends[0], *ends[1])[2], rel=0.0051)
        assert np.allclose(shapely.geometry.shape(route).coords, ends, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
@pytest.mark.parametrize(
    ("system", "unit", "climb", "flat"),
    [
        ("EPSG:26918+6360", None, 100 * FOOT, 100),
        ("EPSG:26918+8228", None, 100 * FOOT, 100),
        ("EPSG:2263+5703", None, 100, 100 * FOOT),
        ("EPSG:2263+6360", None, 100, 100),
        ("EPSG:2263", None, 100, 100),
        ("EPSG:2263", "m", 100, 100 * FOOT),
        ("EPSG:26918", "Feet", 100 * FOOT, 100),
        ("EPSG:26918", "cm", 1, 100),
    ],
)
def test_heights_and_distances_get_one_unit(name, system, unit, climb, flat):
    corner = (984_000, 194_000) if "2263" in system else (584_000, 4_506_000)
    transform = rasterio.Affine(100, 0, corner[0], 0, -100, corner[1])
    write("a.tif", [[0, 100]], system, transform)
    if unit:
        with rasterio.open("a.tif", "r+") as file:
            file.units = [unit]
    if name == "a.asc":
        rasterio.shutil.copy("a.tif", name, driver="AAIGrid")
    needs = [minhp.solve(minhp.load(name, climb=a, flat=1 - a)).need for a in (1, 0)]
    assert needs == pytest.approx([climb, flat], rel=1e-3)


@pytest.mark.parametrize(
    ("system", "transform", "words"),
    [
        ("EPSG:4326", (20, 0, 0, 0, -20, 80), "one spacing"),
        ("ESRI:54008", (50, 0, 6e6, 0, -50, 6e6), "lean"),
        ("EPSG:4326", (1, 0, 0, 0, -1, 200), "off the globe"),
        ("EPSG:4807", (0.01, 0, 0, 0, -0.01, 50), "not in degrees"),
        ("+proj=vandg +datum=WGS84", (50, 0, 0, 0, -50, 0), "not served|not understood"),
    ],
)
def test_what_cannot_be_measured_is_refused_unless_a_spacing_is_given(system, transform, words):
    write("a.tif", np.zeros((3, 3)), system, rasterio.Affine(*transform))
    with pytest.raises(ValueError, match=words):
        minhp.load("a.tif", climb=1, flat=1)
    assert minhp.solve(minhp.load("a.tif", climb=1, flat=1, spacing=5, moves=4)).need == 20


def test_depths_are_no_heights():
    write("a.tif", [[1, 2]], "EPSG:26918+6357", rasterio.Affine(9, 0, 5e5, 0, -9, 4e6))
    with pytest.raises(ValueError, match="depths"):
        minhp.load("a.tif", climb=1)


UTM = rasterio.Affine(30, 0, 500_000, 0, -30, 5_000_000)
BIKE = {"climb": 0.3, "flat": 0.01, "recover": 0.5}


@pytest.fixture
def heights():
    heights = np.random.default_rng(3).random((40, 50)).cumsum(1)
    heights[5, 5:9] = -9999
    write("a.tif", heights, "EPSG:32633", UTM, nodata=-9999)
    return heights


@pytest.mark.parametrize("turn", [0, 25])
@pytest.mark.parametrize("system", ["EPSG:32633", "+proj=tmerc +lon_0=15.1 +x_0=5e5 +ellps=GRS80"])
def test_a_table_lies_where_its_level_does(heights, system, turn):
    transform = UTM @ rasterio.Affine.rotation(turn)
    write("a.tif", heights, system, transform, nodata=-9999)
    loaded = minhp.load("a.tif", **BIKE)
    for level in [
        loaded,
        pickle.loads(pickle.dumps(loaded)),
        minhp.terrain(rioxarray.open_rasterio("a.tif"), **BIKE),
    ]:
        table = minhp.table(
            level, goal="xy:{},{}".format(*rasterio.transform.xy(transform, 20, 30))
        )
        assert np.array_equal(table.filled(), minhp.table(loaded, goal=(20, 30)).filled())
        for name in ["t.tif"] if turn else ["t.tif", "t.asc"]:
            level.save(table, name)
            with rasterio.open(name) as file:
                assert file.transform.almost_equals(transform)
                assert to_degrees(pyproj.CRS(file.crs)).transform(5e5, 5e6) == pytest.approx(
                    to_degrees(pyproj.CRS(system)).transform(5e5, 5e6)
                )
                assert np.allclose(file.read(1), table.filled(-1))


def test_a_labelled_array_gives_the_same_however_it_is_cut_or_turned(heights):
    array = rioxarray.open_rasterio("a.tif", masked=True)[0]
    places = {"start": "xy:500100,4999900", "goal": "xy:501000,4999110"}
    need = minhp.solve(minhp.load("a.tif", **BIKE), **places).need
    for other in [array, array.T, array.sortby("y"), array[1:, 2:], array.drop_vars("spatial_ref")]:
        assert minhp.solve(minhp.terrain(other, **BIKE), **places).need == need
    with pytest.raises(ValueError, match="no even steps"):
        minhp.terrain(array[[0, 1, 5]], **BIKE)
    renamed = array.drop_vars("spatial_ref").rename(y="north", x="east")
    assert minhp.solve(minhp.terrain(renamed, **BIKE), **places).need == need
    with pytest.raises(ValueError, match="no coordinates"):
        minhp.terrain(array.drop_vars(["x", "y"]), **BIKE)
    degrees = xr.DataArray([[0, 0]] * 2, {"lat": [60.001, 60], "lon": [8, 8.001]})
    assert minhp.solve(degrees, climb=1, flat=1, goal=(0, 1)).need == pytest.approx(55.8, abs=0.1)


def test_polygons_close_the_cells_and_nodes_that_others_find_in_them(heights):
    rng = np.random.default_rng(4)
    x, y = (np.ravel(it) for it in rasterio.transform.xy(UTM, *np.indices(heights.shape)))
    roads = nx.path_graph(len(x))
    roads.graph["crs"] = "EPSG:32633"
    nx.set_edge_attributes(roads, 1, "cost")
    nx.set_node_attributes(roads, {node: {"x": x[node], "y": y[node]} for node in roads})
    for _ in range(20):
        discs = shapely.buffer(
            shapely.points(rng.uniform([499_900, 4_998_700], [501_600, 5_000_100], (6, 2))),
            rng.uniform(50, 500, 6),
            quad_segs=2,
        )
        areas = geopandas.GeoSeries([discs[0] - discs[1], discs[2] | discs[3], discs[4]], crs=32633)
        areas = areas[~areas.is_empty]
        inside = rasterio.features.rasterize(areas, heights.shape, transform=UTM) > 0
        areas.to_file("areas.geojson")
        for walls in ["areas.geojson", areas, inside]:
            closed = minhp.load("a.tif", walls=walls, **BIKE).values.mask
            assert np.array_equal(closed, inside | (heights == -9999))
        assert np.array_equal(minhp.graph(roads, walls=areas).values.mask.ravel(), inside.ravel())


def test_friction_is_a_file_or_an_array(heights):
    factors = np.full(heights.shape, 2.0)
    factors[9, 9] = np.nan
    write("f.tif", factors, "EPSG:32633", UTM)
    twice = minhp.table(minhp.load("a.tif", **BIKE | {"flat": 0.02}, walls=np.isnan(factors)))
    array, labelled = (rioxarray.open_rasterio(name) for name in ("a.tif", "f.tif"))
    for level in [
        minhp.load("a.tif", **BIKE, friction="f.tif"),
        pickle.loads(pickle.dumps(minhp.load("a.tif", **BIKE, friction=factors))),
        minhp.terrain(array, **BIKE, friction=labelled.sortby("y")),
    ]:
        assert np.array_equal(minhp.table(level).filled(), twice.filled())
    write("f.tif", factors, "EPSG:32634", UTM)
    with pytest.raises(ValueError, match=r"f\.tif: it does not line up: it has another coord"):
        minhp.load("a.tif", **BIKE, friction="f.tif")


NAME = '<b> & "c" \x01'


@pytest.fixture
def frames():
    points = shapely.points([(500_000, 5e6), (500_900, 5e6), (502_000, 5e6)])
    nodes = geopandas.GeoDataFrame(
        {"node": [1, NAME, 3], "elevation": [5, 6, 7]}, geometry=points, crs=32633
    )
    lines = [
        [(500_000, 5e6), (500_400, 5_000_300), (500_900, 5e6)],
        [(500_900, 5e6), (502_000, 5e6)],
    ]
    columns = {"u": [1, NAME], "v": [NAME, 3], "cost": [4, 5]}
    edges = geopandas.GeoDataFrame(
        columns, geometry=list(map(shapely.LineString, lines)), crs=32633
    )
    return nodes, edges


def test_other_libraries_read_a_route_and_a_table(frames):
    nodes, edges = frames
    level = minhp.graph(edges.set_index(["u", "v"]), nodes=nodes, undirected=True, cap=6)
    route = pickle.loads(pickle.dumps(minhp.route(level, start=3, goal=1, refill=nodes[1:2])))
    assert (route.need, route.path) == (5, [3, NAME, 1])
    line = shapely.line_merge(edges.to_crs(4326).union_all()).reverse()
    route.save("r.geojson")
    written = geopandas.read_file("r.geojson")
    assert written["kind"].tolist() == ["route", "stop", "tightest"]
    assert written.geometry[0].equals_exact(line, 1e-6)
    route.save("r.gpx")
    with open("r.gpx", encoding="utf-8") as file:
        gpx = gpxpy.parse(file)
    assert np.allclose(
        [(it.longitude, it.latitude) for it in gpx.tracks[0].segments[0].points], line.coords
    )
    assert (gpx.waypoints[0].name, gpx.waypoints[0].elevation) == ("stop 1", 6)
    assert NAME[:-1] in gpx.waypoints[0].description
    level.save(minhp.table(level, goal=1), "t.geojson")
    table = geopandas.read_file("t.geojson").to_crs(32633)
    assert table["need"].fillna(-1).tolist() == [0, 4, -1]
    assert table.geom_equals_exact(nodes.geometry, 0.02).all()


def test_graphml_has_its_system_and_its_shapes(frames):
    roads = nx.MultiDiGraph(crs="epsg:32633")
    roads.add_nodes_from([(1, {"x": 500_000, "y": 5e6}), (2, {"x": 500_900, "y": 5e6})])
    roads.add_edge(1, 2, cost=9, geometry="")
    roads.add_edge(1, 2, cost=4, geometry=frames[1].geometry[0].wkt)
    nx.write_graphml(roads, "g.graphml")
    minhp_command(
        "route", "g.graphml", "--start", "geo:45.153,15", "--goal", "2", "-o", "r.geojson"
    )
    with open("r.geojson") as file:
        line = json.load(file)["features"][0]
    assert shapely.geometry.shape(line).equals_exact(frames[1].to_crs(4326).geometry[0], 1e-6)
    assert minhp.route(minhp.graph(roads), start=1, goal=2).__geo_interface__ == line


def test_a_data_frame_is_read_as_a_table_of_edges():
    edges = pd.DataFrame({"a": [1, 2], "b": [2, 3], "cost": [1.5, 2], "reverse_cost": [7, -1]})
    level = minhp.graph(edges, column={"from": "a", "to": "b"}, potions={2: 1})
    assert level.nodes == [1, 2, 3]
    assert [minhp.solve(level, start=a, goal=b).need for a, b in [(1, 3), (2, 1), (3, 1)]] == [
        2.5,
        6,
        None,
    ]
    with pytest.raises(ValueError, match="no header names"):
        minhp.graph(edges)


def test_a_route_that_lies_nowhere_says_so():
    route = minhp.route([[0, 0]])
    assert not hasattr(route, "__geo_interface__")
    with pytest.raises(ValueError, match="where it lies"):
        route.save("r.gpx")


def test_help_lists_only_what_applies():
    assert "friction" in minhp.terrain.__doc__
    assert not any(word in minhp.terrain.__doc__ for word in ("undirected", "join", "keys"))


@pytest.mark.parametrize(
    ("units", "first", "need"), [("km", 3, 500), ("degrees_east", 3, 55_660), (None, 0, 0.5)]
)
def test_coordinates_have_their_units(units, first, need):
    array = xr.DataArray([[0, 0]] * 2, {"a": [0, 0.5], "b": [first, first + 0.5]})
    array["b"].attrs["units"] = units
    assert minhp.solve(array, climb=1, flat=1, goal=(0, 1)).need == pytest.approx(need, rel=1e-3)


def test_a_turned_array_may_be_thinned():
    write("a.tif", np.zeros((9, 9)), "EPSG:32633", UTM @ rasterio.Affine.rotation(30))
    thinned = rioxarray.open_rasterio("a.tif")[:, ::2, ::2]
    assert minhp.solve(thinned, climb=1, flat=1, goal=(0, 4)).need == pytest.approx(240)


def test_a_mask_of_the_whole_world_closes_all_but_its_hole(heights):
    hole = geopandas.GeoSeries([shapely.box(500_300, 4_999_400, 500_600, 4_999_700)], crs=32633)
    world = shapely.box(-180, -90, 180, 90) - hole.to_crs(4326)[0]
    assert minhp.load("a.tif", walls=[world], **BIKE).values.count() == 100


def test_doubtful_ground_gets_a_warning(heights):
    river = shapely.LineString([(499_000, 4_999_000), (503_000, 4_999_700)]).buffer(4)
    with pytest.warns(UserWarning, match="narrower than a cell"):
        minhp.load("a.tif", walls=geopandas.GeoSeries([river], crs=32633), **BIKE)
    with pytest.warns(UserWarning, match="friction of 0"):
        minhp.load("a.tif", friction=np.eye(*heights.shape), **BIKE)


def test_frames_of_nodes_go_by_their_index_and_their_geometry(frames):
    edges = pd.DataFrame({"u": [0, 1], "v": [1, 2], "length": 100})
    nodes = pd.DataFrame({"zone": [2, 1, 0], "elevation": [0, 0, 50]})
    assert minhp.solve(minhp.graph(edges, nodes=nodes, climb=1), start=0, goal=2).need == 50
    with pytest.raises(TypeError, match="labels"):
        minhp.graph(edges, cost="length", walls=pd.Series({2: True, 1: False, 0: False}))
    stale = frames[0].assign(x=15.0, y=45.5)
    level = minhp.graph(frames[1].to_crs(4326), nodes=stale)
    assert [level.find(it) for it in ("xy:502000,5e6", stale.to_crs(4326).geometry[0])] == [3, 1]


def test_nodes_may_be_points():
    one, other = shapely.Point(0, 0), shapely.Point(1, 1)
    assert minhp.solve(minhp.graph([(one, other, 2)]), start=one, goal=[other]).need == 2
