"""Rasters as GDAL writes them, against what GDAL reads."""

from pathlib import Path

import numpy as np
import pytest
import rasterio

import minhp

PLACE = {"crs": "EPSG:32613", "transform": rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)}
RULES = {"climb": 1, "flat": 0.01, "recover": 0.5, "goal": (0, 0)}


def write(heights, name="a.tif", **options):
    shape = {"height": heights.shape[0], "width": heights.shape[1], "count": 1}
    with rasterio.open(name, "w", dtype=heights.dtype, **shape, **PLACE, **options) as file:
        file.write(heights, 1)


def assert_read_as_by_gdal(name="a.tif"):
    with rasterio.open(name) as file:
        heights = file.read(1, masked=True).astype(float) * file.scales[0] + file.offsets[0]
    read, given = minhp.load(name, **RULES), minhp.terrain(heights, spacing=30, **RULES)
    assert np.array_equal(minhp.table(read).filled(), minhp.table(given).filled())


@pytest.mark.parametrize("compress", ["none", "lzw", "deflate", "zstd", "packbits"])
@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_every_layout_of_chunks(compress, dtype):
    rng = np.random.default_rng(len(compress + dtype))
    for _ in range(8):
        heights = rng.integers(1, 40, rng.integers(60, 300, 2)).cumsum(1).astype(dtype)
        heights[32:, 32:] *= rng.integers(2).astype(dtype)
        options = {
            "tiled": rng.random() < 0.7,
            "blockxsize": rng.choice([16, 128, 256]),
            "blockysize": rng.choice([16, 32, 256]),
            "predictor": rng.choice([1, 3 if "float" in dtype else 2]),
            "photometric": rng.choice(["minisblack", "miniswhite"]),
            "endianness": rng.choice(["little", "big"]),
            "nodata": [None, 0][rng.integers(2)],
        }
        write(heights, compress=compress, sparse_ok=True, **options)
        assert_read_as_by_gdal()


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_files_beside_a_raster(name):
    write(np.array([[10, 500, 70], [20, 30, 40]], "int16"), name)
    band = "<NoDataValue>7.0E+01</NoDataValue><Offset>5</Offset><Scale>0.1</Scale>"
    beside = Path(f"{name}.aux.xml")
    beside.write_text(f'<PAMDataset><PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>')
    needs = minhp.table(minhp.load(name, climb=1, goal=(0, 1), moves=4))
    assert needs.tolist() == [[49, 0, None], [48, 47, 47]]
    beside.write_text("<PAMDataset><GeoTransform>0, 5, 1, 0, 1</GeoTransform></PAMDataset>")
    with pytest.raises(ValueError, match=r"aux\.xml: it does not have the six numbers"):
        minhp.load(name, climb=1)
    Path(f"{name}.msk").touch()
    with pytest.raises(ValueError, match=r"the mask in `a\....\.msk`"):
        minhp.load(name, climb=1)


def test_a_world_file_or_an_aux_file_places_a_baseline_tiff():
    heights = np.array([[10, 50, 70], [20, 30, 40]], "int16")
    write(heights, profile="baseline", tfw="yes")
    assert_read_as_by_gdal()
    Path("a.tif.aux.xml").write_text("")
    assert_read_as_by_gdal()


def test_a_system_and_no_data_in_an_aux_file_win():
    write(np.zeros((64, 64), "int16"), sparse_ok=True)
    beside = Path("a.tif.aux.xml")
    band = '<PAMRasterBand band="1"><NoDataValue>-5</NoDataValue></PAMRasterBand>'
    for inside in [band, '<Metadata><MDI key="NODATA_VALUES">0</MDI></Metadata>']:
        beside.write_text(f"<PAMDataset>{inside}</PAMDataset>")
        with pytest.raises(ValueError, match=r"wall|no data"):
            minhp.table(minhp.load("a.tif", **RULES))
    degrees = rasterio.CRS.from_epsg(4326).to_wkt()
    place = "<GeoTransform>0, 0.1, 0, 3.2, 0, -0.1</GeoTransform>"
    beside.write_text(f"<PAMDataset><SRS>{degrees}</SRS>{place}</PAMDataset>")
    need = minhp.solve(minhp.load("a.tif", **RULES), start=(0, 1)).need
    assert need == pytest.approx(111.32, abs=0.01)


@pytest.mark.parametrize("none", [-999, -8888, -32766, -9999.9, np.finfo("float32").min])
def test_a_usual_number_for_no_data_is_no_cliff(none):
    write(np.array([[100, none, 100]], "float32"))
    with pytest.warns(UserWarning, match="taken for no data"):
        assert minhp.solve(minhp.load("a.tif", **RULES), start=(0, 2)).need is None
