//! What a raster's cells stand for, by its own tags and by the files that GDAL puts beside it.

use std::path::{Path, PathBuf};

use super::no_data::{blank_undeclared, is_declared};
use crate::earth::Position;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::source::xml;

const FLATTEN: &str = "make one plain file of it with `gdal_translate -unscale -ot Float32`";

/// A height is `cell * scale + offset`.
pub(super) struct Band {
    pub(super) scale: f64,
    pub(super) offset: f64,
    pub(super) no_data: Vec<f64>,
    pub(super) unit: Option<String>,
}

impl Default for Band {
    fn default() -> Self {
        Self { scale: 1.0, offset: 0.0, no_data: Vec::new(), unit: None }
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

/// Takes in the six numbers that place a raster, in GDAL's order.
fn place(position: &mut Option<Position>, numbers: &[f64]) -> Result<(), Fault> {
    let damaged = |_| {
        fault("it does not have the six numbers that place a raster", "export the raster again")
    };
    position.get_or_insert_default().place(numbers.try_into().map_err(damaged)?);
    Ok(())
}

fn numbers_in(text: &str, separators: &[char]) -> Vec<f64> {
    text.split(separators).filter_map(|word| number(word.trim())).collect()
}

/// The first file that is there, of those whose names `name` makes from these endings.
fn beside(job: &Job<'_>, endings: &[&str], name: fn(&Path, String) -> PathBuf) -> Option<PathBuf> {
    let path = job.source.path().unwrap_or(Path::new(job.source.name()));
    let endings = endings.iter().flat_map(|&ending| [ending.to_owned(), ending.to_uppercase()]);
    endings.map(|ending| name(path, ending)).find(|path| job.reading.has_file(path))
}

/// Places a raster by the world file beside it, if there is one.
fn read_world_file(job: &Job<'_>, position: &mut Option<Position>) -> Result<(), Error> {
    let path = beside(job, &["tfw", "tifw", "tiffw", "wld"], Path::with_extension);
    let Some(source) = path.map_or(Ok(None), |path| job.reading.open_text(&path))? else {
        return Ok(());
    };
    let mut numbers = numbers_in(&source.text()?, &['\n', '\r', ' ']);
    // It gives the centre of the first cell.
    if let [dx, turn, other_turn, dy, x, y] = numbers[..] {
        numbers =
            vec![x - dx.midpoint(other_turn), dx, other_turn, y - dy.midpoint(turn), turn, dy];
    }
    place(position, &numbers).map_err(|fault| source.error(fault))
}

/// Gives a raster without a known system that of the `.prj` beside it, if there is one.
fn read_prj(job: &Job<'_>, position: &mut Position) -> Result<(), Error> {
    let path = beside(job, &["prj"], Path::with_extension)
        .filter(|_| !matches!(position.system(), Ok(Some(_))));
    if let Some(source) = path.map_or(Ok(None), |path| job.reading.open_text(&path))? {
        position.prj = Some(source.text()?);
    }
    Ok(())
}

impl Band {
    /// Takes in the XML of a TIFF's tag, or of an `.aux.xml`.
    pub(super) fn read_xml(
        &mut self,
        text: &str,
        position: &mut Option<Position>,
    ) -> Result<(), Fault> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let document = xml::parse(text).map_err(|(.., cause)| {
            fault(format!("GDAL's metadata is damaged: {cause:.200}"), FLATTEN)
        })?;
        let mut system = None;
        for node in document.descendants() {
            let label = ["role", "name", "key"].into_iter().find_map(|name| node.attribute(name));
            let text = node.text().unwrap_or("");
            match (node.tag_name().name(), label) {
                ("Scale", _) | ("Item", Some("scale")) => self.scale = number_for("scale", text)?,
                ("Offset", _) | ("Item", Some("offset")) => {
                    self.offset = number_for("offset", text)?
                }
                ("NoDataValue", _) | (_, Some("NODATA_VALUES")) => {
                    self.no_data.push(number_for("no-data value", text)?);
                }
                ("UnitType", _) | ("Item", Some("unittype")) => self.unit = Some(text.to_owned()),
                ("GeoTransform", _) => place(position, &numbers_in(text, &[',']))?,
                ("SRS", _) if !text.trim().is_empty() => system = Some(text.to_owned()),
                _ => {}
            }
        }
        if let (Some(position), true) = (position, system.is_some()) {
            position.prj = system;
        }
        Ok(())
    }

    /// As in GDAL, an `.aux.xml` wins over the raster's own tags, and those over a world file.
    pub(super) fn read_files_beside(
        &mut self,
        job: &Job<'_>,
        position: &mut Option<Position>,
    ) -> Result<(), Error> {
        if let Some(mask) = beside(job, &["msk"], Path::with_added_extension) {
            let name = quoted(&mask.file_name().unwrap_or_default().to_string_lossy());
            let cause = format!("the mask in {name} marks its cells without data");
            let help = "give them a value with `gdalwarp -dstnodata -9999`";
            return Err(job.source.error(fault(cause, help)));
        } else if position.is_none() {
            read_world_file(job, position)?;
        }
        position.iter_mut().try_for_each(|position| read_prj(job, position))?;
        let Some(path) = beside(job, &["aux.xml"], Path::with_added_extension) else {
            return Ok(());
        };
        let Some(source) = job.reading.open_text(&path)? else { return Ok(()) };
        self.read_xml(&source.text()?, position).map_err(|fault| source.error(fault))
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
