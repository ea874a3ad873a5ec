//! Maps, whose rooms get their meaning from a legend.

pub(crate) mod canvas;
mod draft;
mod kinds;
mod ldtk;
mod marks;
mod nodes;
mod painter;
mod projection;
mod shape;
pub(crate) mod sheet;
mod survey;
mod text_map;
mod tile_ids;
mod tiled;

pub(crate) use canvas::Canvas;
pub(crate) use nodes::{paint as paint_nodes, survey as survey_nodes};
pub(crate) use painter::NO_WALL;
pub(crate) use sheet::{Book, Sheet};
pub use survey::Survey;
pub(crate) use text_map::{could_be_a_map, is_moving_ai};
pub(crate) use tile_ids::{paint as paint_ids, survey as survey_ids};
pub(crate) use tiled::is_world;

use crate::error::Error;
use crate::read::job::Job;
use crate::rules::choices::Format;

/// The maps of a source; `None` for a format that holds numbers.
pub(crate) fn paint(
    job: &mut Job<'_>,
    format: Format,
    book: Book<'_>,
) -> Result<Option<Vec<Sheet>>, Error> {
    Ok(Some(match format {
        Format::Map => vec![Sheet::new(&job.source, Ok(text_map::paint(job, book.legend)?))],
        Format::Tiled => tiled::paint(job, book)?,
        Format::Ldtk => ldtk::paint(job, book)?,
        _ => return Ok(None),
    }))
}

/// Returns false for a format that holds numbers.
pub(crate) fn survey(job: &Job<'_>, format: Format, survey: &mut Survey) -> Result<bool, Error> {
    match format {
        Format::Map => text_map::survey(job, survey)?,
        Format::Tiled => tiled::survey(job, survey)?,
        Format::Ldtk => ldtk::survey(job, survey)?,
        _ => return Ok(false),
    }
    Ok(true)
}
