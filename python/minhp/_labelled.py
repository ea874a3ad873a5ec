"""What the arrays of xarray and rioxarray say about their cells, and about where they lie."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._geo import crs_text

_EASTINGS = {"x", "xc", "lon", "longitude", "easting", "projection_x_coordinate", "degrees_east"}
_NORTHINGS = {"y", "yc", "lat", "latitude", "northing", "projection_y_coordinate", "degrees_north"}
_METRES = {"m": 1.0, "km": 1000.0, "ft": 0.3048, "feet": 0.3048, "foot": 0.3048}


def is_labelled(array: Any) -> bool:
    """Whether it is an array of xarray."""
    return hasattr(array, "dims") and hasattr(array, "coords") and hasattr(array, "attrs")


def without_band(array: Any) -> Any:
    """A labelled raster without the axes before its rows, if they have one place each."""
    if not is_labelled(array) or np.ndim(array) <= 2:
        return array
    return array.squeeze([name for name in array.dims[:-2] if array.sizes[name] == 1], drop=True)


def as_band(array: Any) -> Any:
    """A labelled raster of rows and columns only, with its no-data, scale and offset applied."""
    if not is_labelled(array):
        return array
    if not hasattr(array, "dtype"):
        raise TypeError(
            f"this is a dataset; give one of its arrays, such as [{next(iter(array), '')!r}]"
        )
    array = without_band(array)
    attrs = array.attrs
    scale, offset = attrs.get("scale_factor", 1), attrs.get("add_offset", 0)
    for name in ("_FillValue", "missing_value", "nodata", "nodatavals"):
        for none in np.ravel(attrs.get(name, [])):
            array = array if none is None else array.where(array != none)
    array = array if (scale, offset) == (1, 0) else array.astype(np.float64) * scale + offset
    applied = ("scale_factor", "add_offset")
    return array.assign_attrs({name: it for name, it in attrs.items() if name not in applied})


def _mapping(array: Any) -> Mapping[str, Any]:
    """The attributes that say which system an array has, as rioxarray keeps them."""
    name = array.attrs.get("grid_mapping", array.encoding.get("grid_mapping", "spatial_ref"))
    return dict(array.coords[name].attrs if name in array.coords else array.attrs)


def system_of(array: Any) -> str | None:
    """The system that a labelled array names."""
    mapping = _mapping(array)
    return crs_text(mapping.get("crs_wkt") or mapping.get("spatial_ref") or mapping.get("crs"))


def _words(coordinate: Any) -> set[str]:
    """What a coordinate is called, and what its attributes call it."""
    said = (coordinate.attrs.get(key) for key in ("axis", "standard_name", "units"))
    return {str(word).lower() for word in (coordinate.name, *said)}


def _coordinates(array: Any) -> list[Any]:
    """The x and the y of the cells; none if it has no such numbers."""
    numbers = [it for it in array.coords.values() if it.ndim and it.dtype.kind in "iuf"]
    numbers.sort(key=lambda it: it.name not in array.dims)
    named = [[it for it in numbers if _words(it) & words] for words in (_EASTINGS, _NORTHINGS)]
    if all(named):
        return [found[0] for found in named]
    by_name = {it.name: it for it in numbers}
    return [by_name[name] for name in array.dims[::-1]] if by_name.keys() >= {*array.dims} else []


def _plane(array: Any, coordinate: Any, stored: list[float]) -> list[float]:
    """A coordinate at the outer corner, and what a column and a row add to it."""
    centres = coordinate.broadcast_like(array).transpose(*array.dims).values
    steps = []
    for lines, usual in [(centres[[0, -1]], stored[1]), (centres.T[[0, -1]], stored[2])]:
        count = lines.shape[1]
        step = (float(lines[0, -1]) - float(lines[0, 0])) / (count - 1) if count > 1 else usual
        # Coordinates in float32 are rough.
        slack = max(0.01 * abs(step), 2 * float(np.spacing(np.abs(lines).max())))
        if not np.abs(lines[:, :1] + step * np.arange(count) - lines).max() <= slack:
            raise ValueError(f"the coordinate {coordinate.name!r} has no even steps")
        steps.append(step)
    return [float(centres[0, 0]) - sum(steps) / 2, *steps]


def _implied_system(array: Any, x: Any, y: Any) -> str | None:
    """The system of an array that names none. With None, the native module goes by its numbers."""
    if _mapping(array).get("grid_mapping_name", "latitude_longitude") != "latitude_longitude":
        raise ValueError("its projection is given without `crs_wkt`")
    if _words(x) & {"lon", "longitude", "degrees_east"}:
        return "EPSG:4326"
    unit = _METRES.get(str(x.attrs.get("units")).lower())
    if unit is None and x.min() != 0 and y.min() != 0:
        return None
    return f'LOCAL_CS["unknown",UNIT["unknown",{unit or 1}]]'


def _placing(array: Any) -> dict[str, object]:
    stored = [float(it) for it in _mapping(array).get("GeoTransform", "").split()]
    coordinates = _coordinates(array)
    if not coordinates:
        # Slicing outdates the stored numbers, and nothing would tell.
        if stored or system_of(array):
            raise ValueError("it has a position, but no coordinates")
        return {}
    x, y = coordinates
    stored = stored or [0, 1, 0, 0, 0, 1]
    transform = _plane(array, x, stored[:3]) + _plane(array, y, stored[3:])
    return {"transform": transform, "crs": system_of(array) or _implied_system(array, x, y)}


def position_of(array: Any, has_spacing: bool) -> dict[str, object]:
    """Where a labelled array of heights lies, and their unit."""
    if not is_labelled(array) or array.ndim != 2:
        return {}
    if str(array.attrs.get("positive")).lower() == "down":
        raise ValueError("the heights are depths, which count downwards; give their negative")
    unit = array.attrs.get("units")
    parts: dict[str, object] = {"unit": unit if isinstance(unit, str) else None}
    try:
        return parts | _placing(array)
    except ValueError as why:
        if has_spacing:
            return parts
        raise ValueError(f"the spacing of the heights is not known: {why}; give spacing=") from None


def check_same_system(name: str, one: Any, other: Any) -> None:
    """Refuses a second array that names another system."""
    if not (is_labelled(one) and is_labelled(other) and system_of(one) and system_of(other)):
        return
    # One system can be written in many ways, which rioxarray sees through.
    systems = [it.rio.crs if hasattr(it, "rio") else system_of(it) for it in (one, other)]
    if systems[0] != systems[1]:
        raise ValueError(f"{name} has another coordinate system than the heights; reproject it")
