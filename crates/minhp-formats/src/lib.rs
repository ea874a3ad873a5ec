//! Files to [`minhp`] levels, and tables to files.
//!
//! A [`Reader`] takes number grids as people have them (pasted literals,
//! delimited text, judge input, NPY, workbooks), text maps and Tiled maps.
//!
//! ```
//! use minhp_formats::{Reader, Source};
//!
//! let source = Source::from_bytes("pasted", "dungeon = [[-2,-3,3],[-5,-10,1]]");
//! let loaded = Reader::default().read(&source)?;
//! assert_eq!(loaded.cases[0].solve(&minhp::Options::default()).unwrap().need(), Some(6));
//! # Ok::<(), minhp_formats::Error>(())
//! ```

mod detect;
mod error;
mod maps;
mod numbers;
mod prepare;
mod reader;
mod rules_file;
mod settings;
mod source;
mod text;
mod write;

pub use error::{Error, printable};
pub use maps::{Legend, Survey};
pub use numbers::{Scale, grid_from_array};
pub use reader::{Journey, Loaded, Reader, Solution};
pub use settings::{Format, Settings, parse_moves, parse_once};
pub use source::Source;
pub use write::{GridFormat, write_file, write_grid, write_table};
