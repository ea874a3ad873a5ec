//! What a raster's cells stand for, by its own tags and by the files that GDAL puts beside it.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::no_data::{blank_undeclared, is_declared};
use super::raster::Raster;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::source::xml;

const FLATTEN: &str = "make one plain file of it with `gdal_translate -unscale -ot Float32`";

/// A height is `cell * scale + offset`.
pub(super) struct Band {
    scale: f64,
    offset: f64,
    pub(super) no_data: Vec<f64>,
}

impl Default for Band {
    fn default() -> Self {
        Self { scale: 1.0, offset: 0.0, no_data: Vec::new() }
    }
}

/// Some locales write a comma for the point.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

pub(super) fn number_for(what: &str, text: &str) -> Result<f64, Fault> {
    number(text.trim())
        .ok_or_else(|| fault(format!("its {what} {} is no number", quoted(text)), FLATTEN))
}

/// Refuses cells of another size than the raster's own.
fn check_transform(node: Node<'_, '_>, raster: &Raster) -> Result<(), Fault> {
    let numbers =
        Vec::from_iter(node.text().unwrap_or("").split(',').filter_map(|it| number(it.trim())));
    let is_same = |own: f64, other: f64| (own / other - 1.0).abs() < 1e-6;
    match (&numbers[..], &raster.position) {
        (&[_, dx, 0.0, _, 0.0, dy], Some(own))
            if is_same(own.cell.0, dx) && is_same(own.cell.1, -dy) =>
        {
            Ok(())
        }
        _ => Err(fault("its GeoTransform is not applied", FLATTEN)),
    }
}

impl Band {
    /// Takes in the XML of a TIFF's tag, or of an `.aux.xml`.
    pub(super) fn read_xml(&mut self, text: &str, raster: &Raster) -> Result<(), Fault> {
        let document = xml::parse(text).map_err(|(.., cause)| {
            fault(format!("GDAL's metadata is damaged: {cause:.200}"), FLATTEN)
        })?;
        for node in document.descendants() {
            let (name, text) = (
                node.attribute("role").unwrap_or(node.tag_name().name()),
                node.text().unwrap_or(""),
            );
            match name {
                "scale" | "Scale" => self.scale = number_for("scale", text)?,
                "offset" | "Offset" => self.offset = number_for("offset", text)?,
                "NoDataValue" => self.no_data.push(number_for("no-data value", text)?),
                "GeoTransform" => check_transform(node, raster)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn read_files_beside(
        &mut self,
        job: &Job<'_>,
        raster: &Raster,
    ) -> Result<(), Error> {
        let path = job.source.path().unwrap_or(Path::new(job.source.name()));
        let beside = |ending: &str| {
            [ending.to_owned(), ending.to_uppercase()].map(|it| path.with_added_extension(it))
        };
        let found = |paths: [PathBuf; 2]| paths.into_iter().find(|path| job.reading.has_file(path));
        if let Some(mask) = found(beside("msk")) {
            let cause = format!(
                "the mask in {} marks its cells without data",
                quoted(&mask.file_name().unwrap_or_default().to_string_lossy())
            );
            return Err(job
                .source
                .error(fault(cause, "give them a value with `gdalwarp -dstnodata -9999`")));
        }
        let Some(path) = found(beside("aux.xml")) else { return Ok(()) };
        let Some(source) = job.reading.open_text(&path)? else { return Ok(()) };
        self.read_xml(&source.text()?, raster).map_err(|fault| source.error(fault))
    }

    /// Makes heights of the cells.
    pub(super) fn apply(&self, job: &mut Job<'_>, cells: &mut [f64]) {
        for &none in &self.no_data {
            for cell in cells.iter_mut().filter(|cell| is_declared(**cell, none)) {
                *cell = f64::NAN;
            }
        }
        if (self.scale, self.offset) == (1.0, 0.0) {
            return;
        }
        // Once they are scaled, nobody could tell.
        if let Some(warning) = blank_undeclared(cells) {
            job.warn(warning);
        }
        for cell in cells {
            *cell = *cell * self.scale + self.offset;
        }
    }
}
