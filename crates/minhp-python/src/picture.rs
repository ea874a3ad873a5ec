//! A scene, to be drawn on demand.

use std::path::PathBuf;

use minhp_draw::{Medium, Scene};
use minhp_formats::write_file;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::file_error;

#[pyclass(frozen, module = "minhp._native")]
pub(crate) struct Picture(pub(crate) Scene);

#[pymethods]
impl Picture {
    fn text(&self, py: Python<'_>, width: usize) -> String {
        py.detach(|| self.0.terminal(width, false))
    }

    fn svg(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.svg())
    }

    fn png(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.png())
    }

    fn html(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.html())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let medium = Medium::of_path(&path)
            .map_err(|help| PyValueError::new_err(format!("{}: {help}", path.display())))?;
        py.detach(|| write_file(&path, |out| out.write_all(&medium.render(&self.0))))
            .map_err(file_error)
    }
}
