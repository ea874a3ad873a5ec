//! Files to [`minhp`] levels, and tables to files.
//!
//! A [`Reader`] takes number grids as people have them (pasted literals,
//! delimited text, judge input, NPY, workbooks), and maps as text or from Tiled and LDtk.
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
mod case;
mod choices;
mod detect;
mod error;
mod job;
mod loading;
mod maps;
mod numbers;
mod prepare;
mod reader;
mod references;
mod remedy;
mod rules_file;
mod scale;
mod sections;
mod settings;
mod solution;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod threads;
mod write;

pub use amount::Amount;
pub use case::{Case, Want};
pub use choices::{Format, Join, parse_moves, parse_once};
pub use error::{Error, printable};
pub use maps::{Legend, Survey};
pub use numbers::grid_from_array;
pub use reader::{Loaded, Reader};
pub use remedy::{Remedy, Wording};
pub use scale::Scale;
pub use settings::{Setting, Settings};
pub use solution::{Journey, Solution};
pub use source::Source;
pub use threads::in_order;
pub use write::{GridFormat, write_file, write_grid, write_table};
