//! Tables to files, in the user's own units and with the names of their rooms.

use std::io::{self, Write};
use std::path::Path;

use minhp::{Notation, Pos, Table};
use serde::{Serialize, Serializer};

use crate::error::printable;
use crate::position::Position;
use crate::write::{GridFormat, rasters, write_npy, write_table};

/// How a table is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Aligned for reading, with `-` for none.
    Text,
    /// With -1 for none. A graph has a row for each node, and joined maps one for each room.
    Csv,
    /// Rows, with `null` for none; an object by node for a graph, and by map for joined maps.
    Json,
    /// `int64` with -1 for none, or with a resolution `float64` with an infinity.
    Npy,
    /// An ESRI ASCII grid, with -1 for none.
    Asc,
    /// A GeoTIFF of `float64`, with -1 for none.
    Tif,
}

impl TableFormat {
    /// The format that a path's extension names.
    ///
    /// # Errors
    /// A message that lists the extensions.
    pub fn of_path(path: &Path) -> Result<Self, &'static str> {
        Ok(match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "csv" => Self::Csv,
            "json" => Self::Json,
            "npy" => Self::Npy,
            "asc" => Self::Asc,
            "tif" | "tiff" => Self::Tif,
            _ => {
                return Err(
                    "a table is written as .csv, .json or .npy, or as the raster .asc or .tif; end the name so",
                );
            }
        })
    }
}

/// An amount for JSON: whole, or a decimal if there is a resolution.
pub fn json_amount(notation: &Notation, units: i64) -> serde_json::Value {
    notation.resolution.map_or(units.into(), |resolution| resolution.to_f64(units).into())
}

/// A table with what its numbers and rooms mean. It serializes as [`TableFormat::Json`] says.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NamedTable {
    /// The numbers.
    pub table: Table,
    /// Their units, and the names of the rooms.
    pub notation: Notation,
    /// Whether they are the range from the start, and not needs; false by default.
    pub is_range: bool,
    /// Where a raster puts them.
    pub position: Option<Position>,
}

/// Some rows of a table, from its left edge.
#[derive(Clone, Copy)]
struct Block<'a> {
    of: &'a NamedTable,
    top: usize,
    size: (usize, usize),
}

impl Block<'_> {
    fn rows(self) -> impl Iterator<Item = impl Iterator<Item = Option<i64>>> {
        let rows = self.top..self.top + self.size.0;
        rows.map(move |row| (0..self.size.1).map(move |col| self.of.table.get(Pos::new(row, col))))
    }

    fn write(self, out: &mut dyn Write, none: &str, between: &str, width: usize) -> io::Result<()> {
        for row in self.rows() {
            for (col, cell) in row.enumerate() {
                out.write_all(if col > 0 { between.as_bytes() } else { b"" })?;
                match cell {
                    Some(units) => write!(out, "{:width$}", self.of.notation.amount(units))?,
                    None => write!(out, "{none:>width$}")?,
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl Serialize for Block<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let amount = |cell: Option<i64>| cell.map(|units| json_amount(&self.of.notation, units));
        serializer.collect_seq(self.rows().map(|row| Vec::from_iter(row.map(amount))))
    }
}

impl Serialize for NamedTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let atlas = &self.notation.atlas;
        let amount = |cell: Option<i64>| cell.map(|units| json_amount(&self.notation, units));
        match atlas.maps() {
            _ if atlas.is_graph() => {
                serializer.collect_map(atlas.nodes().iter().zip(self.cells().map(amount)))
            }
            [] => self.whole().serialize(serializer),
            _ => serializer.collect_map(self.maps()),
        }
    }
}

/// A name that a spreadsheet will not take for a formula.
fn inert(name: &str) -> String {
    let is_a_formula =
        name.starts_with(['=', '+', '-', '@', '\t', '\r']) && name.parse::<f64>().is_err();
    format!("{}{name}", if is_a_formula { "'" } else { "" })
}

impl NamedTable {
    /// A table of needs, which lies nowhere in particular.
    pub fn new(table: Table, notation: Notation) -> Self {
        Self { table, notation, is_range: false, position: None }
    }

    fn whole(&self) -> Block<'_> {
        Block { of: self, top: 0, size: (self.table.rows(), self.table.cols()) }
    }

    fn cells(&self) -> impl Iterator<Item = Option<i64>> {
        self.whole().rows().flatten()
    }

    fn maps(&self) -> impl Iterator<Item = (&str, Block<'_>)> {
        let maps = self.notation.atlas.maps().iter();
        maps.map(|map| {
            (
                &*map.name,
                Block {
                    of: self,
                    top: map.in_level(Pos::default()).row,
                    size: (map.rows, map.cols),
                },
            )
        })
    }

    fn text(&self, cell: Option<i64>, none: &str) -> String {
        cell.map_or_else(|| none.to_owned(), |units| self.notation.amount(units).to_string())
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let widths =
            self.cells().flatten().map(|units| self.notation.amount(units).to_string().len());
        let (width, atlas) = (widths.max().unwrap_or(1), &self.notation.atlas);
        for (name, cell) in atlas.nodes().iter().zip(self.cells()) {
            writeln!(out, "{:>width$}  {}", self.text(cell, "-"), printable(name))?;
        }
        for (nth, (name, block)) in self.maps().enumerate() {
            writeln!(out, "{}{}", if nth > 0 { "\n" } else { "" }, printable(name))?;
            block.write(out, "-", " ", width)?;
        }
        if atlas.size().is_none() { self.whole().write(out, "-", " ", width) } else { Ok(()) }
    }

    fn write_list(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut csv, atlas) = (csv::Writer::from_writer(out), &self.notation.atlas);
        let places: &[&str] = if atlas.is_graph() { &["node"] } else { &["map", "row", "col"] };
        csv.write_record(places.iter().chain([if self.is_range { &"health" } else { &"need" }]))?;
        for (name, cell) in atlas.nodes().iter().zip(self.cells()) {
            csv.write_record([inert(name), self.text(cell, "-1")])?;
        }
        for (name, block) in self.maps() {
            for (nth, cell) in block.rows().flatten().enumerate() {
                let [row, col] = [nth / block.size.1, nth % block.size.1].map(|at| at.to_string());
                csv.write_record([inert(name), row, col, self.text(cell, "-1")])?;
            }
        }
        csv.flush()
    }

    /// Writes it.
    ///
    /// # Errors
    /// If `out` fails, or the format holds one grid and this is a graph or several maps.
    pub fn write(&self, out: &mut dyn Write, format: TableFormat) -> io::Result<()> {
        let (Self { table, notation, .. }, size) = (self, self.whole().size);
        let (is_plain, is_one_grid) =
            (*notation == Notation::default(), notation.atlas.size().is_none());
        let floats = |none: f64| {
            let resolution = notation.resolution.unwrap_or(minhp::Resolution::ONE);
            self.cells().map(move |cell| cell.map_or(none, |units| resolution.to_f64(units)))
        };
        let shape = if notation.atlas.is_graph() { &[size.0][..] } else { &[size.0, size.1] };
        match format {
            TableFormat::Text => self.write_text(out),
            TableFormat::Csv if is_plain => write_table(out, GridFormat::Csv, table),
            TableFormat::Csv if is_one_grid => self.whole().write(out, "-1", ",", 0),
            TableFormat::Csv => self.write_list(out),
            TableFormat::Json if is_plain => write_table(out, GridFormat::Json, table),
            TableFormat::Json => serde_json::to_writer(&mut *out, self)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out)),
            TableFormat::Npy if notation.atlas.maps().is_empty() => match notation.resolution {
                None => write_npy(
                    out,
                    "<i8",
                    shape,
                    self.cells().map(|cell| cell.unwrap_or(-1).to_le_bytes()),
                ),
                Some(_) => {
                    let none = if self.is_range { f64::NEG_INFINITY } else { f64::INFINITY };
                    write_npy(out, "<f8", shape, floats(none).map(f64::to_le_bytes))
                }
            },
            TableFormat::Asc if is_one_grid => rasters::write_esri(
                out,
                size,
                self.position.as_ref(),
                self.cells().map(|cell| self.text(cell, "-1")),
            ),
            TableFormat::Tif if is_one_grid => {
                rasters::write_geotiff(out, size, self.position.as_ref(), floats(-1.0).collect())
            }
            _ => Err(io::Error::other(
                "that format holds one grid, and this level is none; write .csv or .json",
            )),
        }
    }
}
