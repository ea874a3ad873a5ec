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
//! let loaded = Reader::default().read(&source)?;
//! assert_eq!(loaded.cases[0].solve(&minhp::Options::default()).unwrap().need(), Some(6));
//! # Ok::<(), minhp_formats::Error>(())
//! ```

mod amount;
mod batteries;
mod case;
mod choices;
mod detect;
mod error;
mod graphs;
mod job;
mod loading;
mod maps;
mod numbers;
mod prepare;
mod rasters;
mod reader;
mod references;
mod remedy;
mod rules_file;
mod scale;
mod sections;
mod settings;
mod solution;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod threads;
mod write;
mod xml;

pub use amount::Amount;
pub use case::{Case, Want};
pub use choices::{Format, Join, parse_moves, parse_once};
pub use error::{Error, printable};
pub use graphs::Graph;
pub use maps::{Legend, Survey};
pub use numbers::grid_from_array;
pub use rasters::Position;
pub use reader::{Loaded, Reader};
pub use remedy::{Remedy, Wording};
pub use scale::Scale;
pub use settings::{Setting, Settings};
pub use solution::{Journey, Solution};
pub use source::Source;
pub use tables::{NamedTable, TableFormat, json_amount};
pub use threads::in_order;
#[cfg(not(target_family = "wasm"))]
pub use write::write_file;
pub use write::{GridFormat, write_grid, write_table};
