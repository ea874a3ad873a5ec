//! A route on the globe, which Python keeps as JSON so that it can be pickled.

use std::path::PathBuf;

use minhp_formats::{Track, TrackFormat, write_file};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::file_error;

fn parse(track: &str) -> PyResult<Track> {
    serde_json::from_str(track)
        .map_err(|error| PyValueError::new_err(format!("the route is damaged: {error}")))
}

/// Its line as GeoJSON.
#[pyfunction]
pub(crate) fn line_of_track(track: &str) -> PyResult<String> {
    Ok(parse(track)?.line().to_string())
}

#[pyfunction]
pub(crate) fn save_track(track: &str, path: PathBuf) -> PyResult<()> {
    let format = TrackFormat::of_path(&path)
        .map_err(|help| PyValueError::new_err(format!("{}: {help}", path.display())))?;
    let track = parse(track)?;
    write_file(&path, |out| track.write(out, format)).map_err(file_error)
}
