//! `minhp._native`. The typed layer in `python/minhp` checks arguments and shapes
//! results; this one computes, without the GIL.

mod convert;
mod level;
mod picture;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::num::NonZeroUsize;

    use numpy::{Element, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::level::Level;
    #[pymodule_export]
    use crate::picture::Picture;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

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

    /// The classic need of an array that can be read in place. `None` for any
    /// other, and for bad cells, whose error the careful way words.
    #[pyfunction]
    fn min_health(array: &Bound<'_, PyAny>, threads: Option<NonZeroUsize>) -> Option<i64> {
        let mut options = minhp::Options::default();
        options.threads = threads;
        [in_place::<i64>, in_place::<i32>, in_place::<i16>, in_place::<i8>]
            .iter()
            .find_map(|solve| solve(array, &options))
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| minhp_cli::run(args))
    }
}
