//! Grids and tables to files, which appear whole or not at all.

mod rasters;
pub(crate) mod tables;
pub(crate) mod track;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use minhp::{Pos, Table};

/// How a grid of numbers is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridFormat {
    /// Commas, a line a row.
    Csv,
    /// A list of rows.
    Json,
    /// NumPy's `.npy`, version 1.
    Npy,
    /// `R C`, then a line a row.
    Judge,
}

impl GridFormat {
    /// The format that a path's extension names: `.csv`, `.json`, `.npy` or `.in`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let formats =
            [("csv", Self::Csv), ("json", Self::Json), ("npy", Self::Npy), ("in", Self::Judge)];
        let extension = path.extension()?;
        formats
            .into_iter()
            .find(|(name, _)| extension.eq_ignore_ascii_case(name))
            .map(|format| format.1)
    }
}

/// Writes a file out of sight, and puts it in its place once it is complete. On Linux
/// it has no name until then, so nothing is left behind however the process ends.
///
/// # Errors
/// If the file there is read-only, or `write` or the system fails. What was at `path`
/// is then untouched.
#[cfg(not(target_family = "wasm"))]
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), crate::Error> {
    use std::fs::File;

    use atomic_write_file::AtomicWriteFile;

    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let attempt = || {
        // Write through a link, and leave a device or a pipe what it is.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        match target.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                fill(&File::options().write(true).open(&target)?)
            }
            Ok(metadata) if metadata.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            _ => {
                let draft = AtomicWriteFile::open(&target)?;
                fill(draft.as_file())?;
                draft.commit()
            }
        }
    };
    attempt().map_err(|error| crate::Error::io(&path.to_string_lossy(), "write it", &error))
}

/// Writes a table. A room without a need is `null` in JSON and -1 elsewhere; NPY is `int64`.
///
/// # Errors
/// If `out` fails.
pub fn write_table(out: &mut dyn Write, format: GridFormat, table: &Table) -> io::Result<()> {
    let none = if format == GridFormat::Json { "null" } else { "-1" };
    let size = (table.rows(), table.cols());
    let needs =
        (0..size.0).flat_map(|row| (0..size.1).map(move |col| table.get(Pos::new(row, col))));
    match format {
        GridFormat::Npy => write_npy(
            out,
            "<i8",
            &[size.0, size.1],
            needs.map(|need| need.unwrap_or(-1).to_le_bytes()),
        ),
        _ => write_text(out, format, size, none, needs),
    }
}

/// Writes rooms as they come, row by row, in a form that [`Reader`](crate::Reader)
/// reads back. `None` is a wall. NPY is `int32`, or `float64` if it `has_walls`.
///
/// # Errors
/// If `out` fails, or a wall comes although none was announced.
pub fn write_grid(
    out: &mut dyn Write,
    format: GridFormat,
    (rows, cols): (usize, usize),
    has_walls: bool,
    rooms: impl Iterator<Item = Option<i32>>,
) -> io::Result<()> {
    let size = (rows, cols);
    match format {
        GridFormat::Npy if has_walls => write_npy(
            out,
            "<f8",
            &[rows, cols],
            rooms.map(|room| room.map_or(f64::NAN, f64::from).to_le_bytes()),
        ),
        GridFormat::Npy => {
            write_npy(out, "<i4", &[rows, cols], rooms.map_while(|room| room.map(i32::to_le_bytes)))
        }
        GridFormat::Json => {
            write_text(out, format, size, "\"X\"", rooms.map(|room| room.map(i64::from)))
        }
        _ => write_text(out, format, size, "X", rooms.map(|room| room.map(i64::from))),
    }
}

fn too_few_cells() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "the cells do not fill the grid")
}

pub(crate) fn write_npy<const SIZE: usize>(
    out: &mut dyn Write,
    descr: &str,
    shape: &[usize],
    mut cells: impl Iterator<Item = [u8; SIZE]>,
) -> io::Result<()> {
    let sizes = Vec::from_iter(shape.iter().map(usize::to_string)).join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({sizes}{comma}), }}");
    // With the 10 bytes before it, the header fills 128.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    (0..shape.iter().product())
        .try_for_each(|_| out.write_all(&cells.next().ok_or_else(too_few_cells)?))?;
    out.flush()
}

fn write_text(
    out: &mut dyn Write,
    format: GridFormat,
    (rows, cols): (usize, usize),
    none: &str,
    mut cells: impl Iterator<Item = Option<i64>>,
) -> io::Result<()> {
    let sizes = format!("{rows} {cols}\n");
    let (first, between_cells, between_rows, last) = match format {
        GridFormat::Json => ("[[", ",", "],\n[", "]]\n"),
        GridFormat::Judge => (&*sizes, " ", "\n", "\n"),
        _ => ("", ",", "\n", "\n"),
    };
    let (mut out, mut digits) = (BufWriter::with_capacity(1 << 16, out), itoa::Buffer::new());
    for row in 0..rows {
        for col in 0..cols {
            let before = if col > 0 {
                between_cells
            } else if row > 0 {
                between_rows
            } else {
                first
            };
            out.write_all(before.as_bytes())?;
            let cell = cells.next().ok_or_else(too_few_cells)?;
            out.write_all(cell.map_or(none, |cell| digits.format(cell)).as_bytes())?;
        }
    }
    out.write_all(last.as_bytes())?;
    out.flush()
}
