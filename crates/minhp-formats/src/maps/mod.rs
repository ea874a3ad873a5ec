//! Maps, whose rooms get their meaning from a legend.

mod legend;
mod paint;
mod survey;
mod text_map;
mod tiled;

pub use legend::Legend;
pub(crate) use legend::{Amount, Entry};
pub use survey::Survey;

use minhp::Level;

use crate::error::fault;
use crate::reader::Job;
use crate::{Error, Format};

pub(crate) fn read(job: &mut Job<'_>, format: Format) -> Result<Level, Error> {
    let canvas = if format == Format::Tiled { tiled::paint(job)? } else { text_map::paint(job)? };
    canvas.into_level(job).map_err(|fault| job.source.error(fault))
}

pub(crate) fn survey(job: &Job<'_>, format: Format, survey: &mut Survey) -> Result<(), Error> {
    match format {
        Format::Tiled => tiled::survey(job, survey),
        Format::Map => text_map::survey(job, survey),
        _ => Err(job.source.error(fault(
            "this is a number grid, which needs no legend",
            "give a text map or a Tiled map",
        ))),
    }
}
