//! The readers, a folder for each kind of file. They only read: `build` makes the levels.

pub(crate) mod detect;
pub(crate) mod geojson;
pub(crate) mod graphs;
pub(crate) mod job;
pub(crate) mod maps;
pub(crate) mod numbers;
pub(crate) mod rasters;
pub(crate) mod references;
pub(crate) mod tables;
