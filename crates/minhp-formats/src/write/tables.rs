//! Tables to files, in the user's own units and with the names of their rooms.

use std::io::{self, Write};
use std::path::Path;

use minhp::{Notation, Pos, Resolution, Table};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::earth::{Position, Rooms, Site};
use crate::error::{Fault, printable};
use crate::write::track::{feature, lies_nowhere, write_features};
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
    /// A point for each node of a graph, in WGS 84, with `null` for none.
    GeoJson,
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
            "geojson" => Self::GeoJson,
            "tif" | "tiff" => Self::Tif,
            _ => {
                return Err(
                    "a table is written as .csv, .json or .npy, as the raster .asc or .tif, or as the points .geojson; end the name so",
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
    /// Where the rooms lie.
    pub position: Option<Position>,
}

/// How the rooms of a table are listed.
#[derive(Clone, Copy)]
enum Shape {
    Grid,
    Maps,
    Nodes,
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

    /// The length of its longest number.
    fn width(self) -> usize {
        let amounts = self.rows().flatten().flatten().map(|units| self.of.notation.amount(units));
        amounts.map(|amount| amount.to_string().len()).max().unwrap_or(1)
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
        let amount = |cell: Option<i64>| cell.map(|units| json_amount(&self.notation, units));
        match self.shape() {
            Shape::Grid => self.whole().serialize(serializer),
            Shape::Maps => serializer.collect_map(self.maps()),
            Shape::Nodes => {
                serializer.collect_map(self.nodes().map(|(name, cell)| (name, amount(cell))))
            }
        }
    }
}

/// A name as a field of CSV, which a spreadsheet will not take for a formula.
fn csv_field(name: &str) -> String {
    let is_a_formula =
        name.starts_with(['=', '+', '-', '@', '\t', '\r']) && name.parse::<f64>().is_err();
    let text = format!("{}{name}", if is_a_formula { "'" } else { "" });
    if text.contains([',', '"', '\n', '\r']) {
        return format!("\"{}\"", text.replace('"', "\"\""));
    }
    text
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

    fn shape(&self) -> Shape {
        match (self.notation.atlas.maps(), self.notation.atlas.nodes()) {
            ([], []) => Shape::Grid,
            (_, []) => Shape::Maps,
            _ => Shape::Nodes,
        }
    }

    fn nodes(&self) -> impl Iterator<Item = (&String, Option<i64>)> {
        self.notation.atlas.nodes().iter().zip(self.cells())
    }

    fn maps(&self) -> impl Iterator<Item = (&str, Block<'_>)> {
        self.notation.atlas.maps().iter().map(|map| {
            let top = map.in_level(Pos::default()).row;
            (&*map.name, Block { of: self, top, size: (map.rows, map.cols) })
        })
    }

    fn text(&self, cell: Option<i64>, none: &str) -> String {
        cell.map_or_else(|| none.to_owned(), |units| self.notation.amount(units).to_string())
    }

    fn floats(&self, none: f64) -> impl Iterator<Item = f64> {
        let resolution = self.notation.resolution.unwrap_or(Resolution::ONE);
        self.cells().map(move |cell| cell.map_or(none, |units| resolution.to_f64(units)))
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.shape() {
            Shape::Grid => self.whole().write(out, "-", " ", self.whole().width())?,
            Shape::Maps => {
                let width = self.maps().map(|(_, block)| block.width()).max().unwrap_or(1);
                for (nth, (name, block)) in self.maps().enumerate() {
                    writeln!(out, "{}{}", if nth > 0 { "\n" } else { "" }, printable(name))?;
                    block.write(out, "-", " ", width)?;
                }
            }
            Shape::Nodes => {
                let width = self.whole().width();
                for (name, cell) in self.nodes() {
                    writeln!(out, "{:>width$}  {}", self.text(cell, "-"), printable(name))?;
                }
            }
        }
        Ok(())
    }

    fn heading(&self) -> &'static str {
        if self.is_range { "health" } else { "need" }
    }

    fn write_points(&self, out: &mut dyn Write) -> io::Result<()> {
        let refuse = |fault: Fault| io::Error::other(fault.into_text());
        let points = self.notation.atlas.points();
        let position = self.position.as_ref().filter(|_| !points.is_empty());
        let site = Site::new(position.ok_or_else(|| refuse(lies_nowhere()))?, Rooms::Nodes(points));
        let features = self.nodes().zip(points).map(|((name, cell), &point)| {
            let amount = cell.map_or(Value::Null, |units| json_amount(&self.notation, units));
            let properties =
                [("node".to_owned(), json!(name)), (self.heading().to_owned(), amount)];
            Ok(feature(
                "Point",
                json!(site.degrees_of(point).map_err(refuse)?),
                &properties.into_iter().collect(),
            ))
        });
        write_features(out, features)
    }

    /// A row for each node or room. `places` heads the columns that name it.
    fn write_list(&self, out: &mut dyn Write, places: &str) -> io::Result<()> {
        writeln!(out, "{places},{}", self.heading())?;
        for (name, cell) in self.nodes() {
            writeln!(out, "{},{}", csv_field(name), self.text(cell, "-1"))?;
        }
        for (name, block) in self.maps() {
            let name = csv_field(name);
            for (nth, cell) in block.rows().flatten().enumerate() {
                let (row, col) = (nth / block.size.1, nth % block.size.1);
                writeln!(out, "{name},{row},{col},{}", self.text(cell, "-1"))?;
            }
        }
        Ok(())
    }

    fn write_array(&self, out: &mut dyn Write, shape: &[usize]) -> io::Result<()> {
        if self.notation.resolution.is_none() {
            let needs = self.cells().map(|cell| cell.unwrap_or(-1));
            return write_npy(out, "<i8", shape, needs.map(i64::to_le_bytes));
        }
        let none = if self.is_range { f64::NEG_INFINITY } else { f64::INFINITY };
        write_npy(out, "<f8", shape, self.floats(none).map(f64::to_le_bytes))
    }

    /// Writes it.
    ///
    /// # Errors
    /// If `out` fails, or the format holds one grid and this is a graph or several maps.
    pub fn write(&self, out: &mut dyn Write, format: TableFormat) -> io::Result<()> {
        let (size, position) = (self.whole().size, self.position.as_ref());
        let is_plain = self.notation == Notation::default();
        match (format, self.shape()) {
            (TableFormat::Text, _) => self.write_text(out),
            (TableFormat::Csv, _) if is_plain => write_table(out, GridFormat::Csv, &self.table),
            (TableFormat::Csv, Shape::Grid) => self.whole().write(out, "-1", ",", 0),
            (TableFormat::Csv, Shape::Maps) => self.write_list(out, "map,row,col"),
            (TableFormat::Csv, Shape::Nodes) => self.write_list(out, "node"),
            (TableFormat::Json, _) if is_plain => write_table(out, GridFormat::Json, &self.table),
            (TableFormat::Json, _) => {
                serde_json::to_writer(&mut *out, self)?;
                writeln!(out)
            }
            (TableFormat::Npy, Shape::Grid) => self.write_array(out, &[size.0, size.1]),
            (TableFormat::Npy, Shape::Nodes) => self.write_array(out, &[size.0]),
            (TableFormat::Asc, Shape::Grid) => rasters::write_esri(
                out,
                size,
                position,
                self.cells().map(|cell| self.text(cell, "-1")),
            ),
            (TableFormat::Tif, Shape::Grid) => {
                rasters::write_geotiff(out, size, position, self.floats(-1.0).collect())
            }
            (TableFormat::GeoJson, Shape::Nodes) => self.write_points(out),
            (TableFormat::GeoJson, _) => Err(io::Error::other(
                "that format holds the nodes of a graph; write a grid as .tif or .asc",
            )),
            _ => Err(io::Error::other(
                "that format holds one grid, and this level is none; write .csv or .json",
            )),
        }
    }

    /// Writes it to a file, whole or not at all. An `.asc` gets its `.prj`.
    ///
    /// # Errors
    /// As for [`write`](Self::write) and [`write_file`](crate::write_file).
    #[cfg(not(target_family = "wasm"))]
    pub fn save(&self, path: &Path, format: TableFormat) -> Result<(), crate::Error> {
        let (beside, is_esri) = (path.with_extension("prj"), format == TableFormat::Asc);
        let prj = self.position.as_ref().and_then(|it| it.wkt().or(it.prj().map(str::to_owned)));
        if is_esri && prj.is_none() && beside.exists() {
            let cause = "the level names no system, and this would give the new raster a wrong one";
            let fault = crate::error::fault(cause, "delete it, or give the raster another name");
            return Err(crate::Error::new(&beside.to_string_lossy(), None, fault));
        }
        super::write_file(path, |out| self.write(out, format))?;
        match prj.filter(|_| is_esri) {
            Some(prj) => super::write_file(&beside, |out| out.write_all(prj.as_bytes())),
            None => Ok(()),
        }
    }
}
