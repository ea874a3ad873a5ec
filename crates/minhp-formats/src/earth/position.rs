//! Where a level lies, as its file says it.

use serde::{Deserialize, Serialize};

use super::Point;
use super::definition::Definition;
use super::geokeys::GeoKeys;
use super::system::System;
use crate::error::Fault;

/// Where a raster or a graph lies. With it, places can be given by their coordinates, and results
/// can be written to the same place.
// Pickles hold these fields, so later versions must read them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// The x and y of the outer corner of the first cell.
    pub(crate) corner: Point,
    /// How x grows with each column, and y falls with each row.
    pub(crate) cell: (f64, f64),
    /// How x grows with each row, and y with each column. Both are 0 if north is up.
    pub(crate) turn: (f64, f64),
    /// GeoTIFF's account of the coordinate system: its keys, their numbers and their texts.
    pub(crate) keys: Vec<u16>,
    pub(crate) numbers: Vec<f64>,
    pub(crate) texts: String,
    /// The same as text, which wins over the keys.
    pub(crate) prj: Option<String>,
}

impl Position {
    /// A raster's, by GDAL's six numbers: the x of its outer corner, what a column and a row add to
    /// that, and the same three for y. `system` is WKT, PROJ's text, or a code such as `EPSG:4326`.
    pub fn of_raster(transform: [f64; 6], system: Option<&str>) -> Self {
        let mut position = Self { prj: system.map(str::to_owned), ..Self::default() };
        position.place(transform);
        position
    }

    pub(crate) fn place(&mut self, [x, dx, turn_x, y, turn_y, dy]: [f64; 6]) {
        (self.corner, self.cell, self.turn) = ((x, y), (dx, -dy), (turn_x, turn_y));
    }

    /// The text that named its system, if one did, as a `.prj` file does.
    pub fn prj(&self) -> Option<&str> {
        self.prj.as_deref()
    }

    /// Its system as well-known text, for the `.prj` file that goes with an `.asc`.
    pub fn wkt(&self) -> Option<String> {
        let text = self.definition().ok()??;
        let wkt = Definition::of_text(&text).map_or(text, |definition| definition.wkt);
        wkt.contains('[').then_some(wkt)
    }

    fn geokeys(&self) -> GeoKeys<'_> {
        GeoKeys(&self.keys, &self.numbers, &self.texts)
    }

    fn definition(&self) -> Result<Option<String>, Fault> {
        match self.prj.as_ref().filter(|text| !text.trim().is_empty()) {
            Some(text) => Ok(Some(text.clone())),
            None => self.geokeys().definition(),
        }
    }

    /// `None` if it names none.
    pub(crate) fn system(&self) -> Result<Option<System>, Fault> {
        self.definition()?.map(|text| System::of_text(&text)).transpose()
    }

    /// The metres in a unit of height, if it says.
    pub(crate) fn height_unit(&self) -> Result<Option<f64>, Fault> {
        let text = self.definition().ok().flatten().unwrap_or_default();
        let definition =
            Definition::of_text(&text).unwrap_or(Definition { wkt: text, proj: String::new() });
        definition
            .height_unit()?
            .map_or_else(|| self.geokeys().height_unit(), |unit| Ok(Some(unit)))
    }

    pub(crate) fn has_vertical_system(&self) -> bool {
        self.geokeys().has_vertical_system()
    }

    pub(crate) fn is_north_up(&self) -> bool {
        self.cell.0 > 0.0 && self.cell.1 > 0.0 && self.turn == (0.0, 0.0)
    }

    /// The point that lies so many rows and columns from the outer corner.
    pub(crate) fn point_at(&self, row: f64, col: f64) -> Point {
        let (x, y) = self.corner;
        (x + col * self.cell.0 + row * self.turn.0, y - row * self.cell.1 + col * self.turn.1)
    }

    /// The reverse of that.
    pub(crate) fn row_and_col(&self, (x, y): Point) -> (f64, f64) {
        let ((dx, dy), (x, y)) = (self.cell, (x - self.corner.0, y - self.corner.1));
        let area = dx * dy + self.turn.0 * self.turn.1;
        ((x * self.turn.1 - y * dx) / area, (x * dy + y * self.turn.0) / area)
    }
}
