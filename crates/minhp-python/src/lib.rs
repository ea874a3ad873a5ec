//! `minhp._native`. The typed layer in `python/minhp` checks arguments and shapes
//! results; this one computes, without the GIL.

mod build;
mod convert;
mod level;
mod picture;
mod signals;
mod stored;
mod track;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use numpy::{Element, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use crate::convert::Given;
    #[pymodule_export]
    use crate::level::Level;
    #[pymodule_export]
    use crate::picture::Picture;
    #[pymodule_export]
    use crate::track::{line_of_track, save_track};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The keyword of each setting, with the form of its value, its help, and whether it is for reading.
    #[pyfunction]
    fn settings() -> Vec<(String, &'static str, &'static str, bool)> {
        crate::convert::keywords().collect()
    }

    fn in_place<T: Element + minhp::Cell>(
        array: &Bound<'_, PyAny>,
        options: &minhp::Options,
    ) -> Option<i64> {
        let array = array.cast::<PyArray2<T>>().ok()?.try_readonly().ok()?;
        // Fortran order is the transposed grid, which has the same need.
        let cols = array.shape()[usize::from(array.is_c_contiguous())];
        let cells = array.as_slice().ok()?;
        array.py().detach(|| minhp::min_health_with(cells, cols, options).ok())
    }

    /// Whether the arguments leave the game as it is, and there is nothing to say of them.
    fn is_classic(given: &Given) -> Option<bool> {
        let reader = given.reader().ok()?;
        let case = reader.case_of_grid("grid", minhp::Grid::new(vec![0], 1).ok()?).ok()?;
        Some(
            reader.value_scale().is_none()
                && reader.settings.climb.is_none()
                && reader.settings.walls.is_none()
                && case.warnings.is_empty()
                && *case.into_level().ok()?.rules() == minhp::Rules::default(),
        )
    }

    /// The need of an array that can be read in place, if the rules are classic. `None`
    /// for any other, and for bad cells, whose error the careful way words.
    #[pyfunction]
    fn min_health(array: &Bound<'_, PyAny>, given: Option<Given>) -> Option<i64> {
        let mut options = minhp::Options::default();
        if let Some(given) = given {
            if !is_classic(&given)? {
                return None;
            }
            options.threads = given.threads;
        }
        [in_place::<i64>, in_place::<i32>, in_place::<i16>, in_place::<i8>]
            .iter()
            .find_map(|solve| solve(array, &options))
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| minhp_cli::run(args))
    }
}
