"""Shapes, data frames and arrays as the files that they stand in for."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np


def is_a_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def is_a_shape(value: object) -> bool:
    """Whether it is GeoJSON, or can be: a GeoDataFrame, or geometries of shapely."""
    if isinstance(value, (list, tuple)):
        return bool(value) and all(map(is_a_shape, value))
    if isinstance(value, Mapping):
        return isinstance(value.get("type"), str) and len(value) > 1
    return hasattr(type(value), "__geo_interface__")


def is_a_file(value: object) -> bool:
    """Whether it is the path of a file, or shapes that stand in for one."""
    return is_a_path(value) or is_a_shape(value)


def is_a_frame(value: object) -> bool:
    return hasattr(value, "columns") and (hasattr(value, "to_csv") or hasattr(value, "write_csv"))


def crs_text(crs: Any) -> str | None:
    """A system as the native module takes it."""
    if crs is None or crs == "":
        return None
    if isinstance(crs, int):
        return f"EPSG:{crs}"
    return str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


def _as_geojson(shape: Any) -> Any:
    if isinstance(shape, (list, tuple)):
        features = [{"type": "Feature", "geometry": _as_geojson(it)} for it in shape]
        return {"type": "FeatureCollection", "features": features}
    if getattr(shape, "crs", None) is not None:
        shape = shape.geometry.to_crs(4326)
    return getattr(shape, "__geo_interface__", shape)


def geojson_of(shape: Any) -> bytes:
    return json.dumps(_as_geojson(shape), default=str).encode()


def refuse_labels(name: str, cells: Any) -> None:
    """Such an array may be in any order."""
    if hasattr(cells, "iloc") or hasattr(cells, "dims"):
        advice = f"put it in the level's order and give np.asarray({name})"
        raise TypeError(f"{name} has labels, and the level has none to match them with; {advice}")


def npy_of(name: str, cells: Any) -> bytes:
    refuse_labels(name, cells)
    array, file = np.ma.asanyarray(cells), io.BytesIO()
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise TypeError(f"{name} must be a path or a grid of numbers, not {cells!r:.60}")
    np.save(file, np.atleast_2d(array.astype(np.float64).filled(np.nan)))
    return file.getvalue()


def csv_of(frame: Any) -> bytes:
    """A frame of pandas or polars, with its index if that has a name."""
    if not hasattr(frame, "to_csv"):
        return str(frame.write_csv()).encode()
    return str(with_index(frame).to_csv(index=False)).encode()


def with_index(frame: Any) -> Any:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def nodes_csv(frame: Any) -> bytes:
    """A frame of nodes, whose points become their x and y."""
    if hasattr(frame, "crs"):
        frame = frame.assign(x=frame.geometry.x, y=frame.geometry.y)
    has_names = {str(name).lower() for name in frame.columns} & {
        "node",
        "node_id",
        "osmid",
        "id",
        "name",
    }
    if hasattr(frame, "index") and frame.index.name is None and not has_names:
        frame = frame.rename_axis("node")
    return csv_of(frame)
