//! Files to [`minhp`] levels, and tables to files.
//!
//! A [`Reader`] takes number grids as people have them (pasted literals,
//! delimited text, judge input, NPY, workbooks), maps as text or from Tiled and LDtk,
//! rasters of heights, and graphs.
//!
//! ```
//! use minhp_formats::{Reader, Source};
//!
//! let source = Source::from_bytes("pasted", "dungeon = [[-2,-3,3],[-5,-10,1]]");
//! let loaded = Reader::default().levels(&source)?;
//! let answer = minhp::solve(&loaded.cases[0], &minhp::Options::default()).unwrap();
//! assert_eq!(answer.need(), Some(6));
//! # Ok::<(), minhp_formats::Error>(())
//! ```

mod beside;
mod build;
mod compat;
mod earth;
mod error;
mod read;
mod remedy;
mod rules;
mod source;
#[cfg(test)]
mod tests;
mod write;

#[doc(hidden)]
pub use beside::{ends_in, is_no_level};
#[doc(hidden)]
pub use build::case::MapNotes;
pub use build::case::{Case, Want};
pub use build::explainer::Explainer;
#[doc(hidden)]
pub use build::landmarks::{Coverage, Landmark};
pub use build::reader::{Loaded, Reader};
pub use build::solution::{Journey, Solution};
pub use earth::Position;
pub use error::{Error, printable};
pub use read::graphs::Graph;
pub use read::maps::Survey;
pub use read::numbers::grid_from_array;
pub use remedy::{Remedy, Wording};
pub use rules::amount::Amount;
pub use rules::choices::{Format, Join, parse_moves, parse_once};
pub use rules::legend::Legend;
pub use rules::scale::Scale;
pub use rules::settings::{Setting, Settings};
pub use source::Source;
pub use source::threads::in_order;
pub use write::tables::{NamedTable, TableFormat, json_amount};
pub use write::track::{Track, TrackFormat};
#[cfg(not(target_family = "wasm"))]
pub use write::write_file;
pub use write::{GridFormat, write_grid, write_table};
