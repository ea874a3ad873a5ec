//! Maps, whose rooms get their meaning from a legend.

mod canvas;
mod entry;
mod legend;
mod marks;
mod shape;
mod survey;
mod text_map;
mod tile_ids;
mod tiled;

pub(crate) use canvas::Canvas;
pub(crate) use entry::Entry;
pub use legend::Legend;
pub use survey::Survey;
pub(crate) use text_map::{paint as paint_text, survey as survey_text};
pub(crate) use tile_ids::paint as paint_ids;
pub(crate) use tiled::{paint as paint_tiled, survey as survey_tiled};
