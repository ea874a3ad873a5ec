//! ESRI ASCII grids: a header of names and numbers, and then the cells.

use std::collections::HashMap;

use super::band::{Band, number};
use super::raster::Raster;
use crate::earth::Position;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::source::reserve;
use crate::source::text::{self, FaultAt, span_in};

const NAMES: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const EXPORT: &str = "export the raster again";

pub(crate) fn is_esri(head: &str) -> bool {
    let first = head.split_whitespace().step_by(2).take(6).map(str::to_lowercase);
    let names: Vec<_> = first.take_while(|name| NAMES.contains(&&**name)).collect();
    names.len() > 1 && names.iter().any(|name| name == "ncols" || name == "nrows")
}

/// The numbers of a header, by their names in lower case.
struct Header(HashMap<String, f64>);

impl Header {
    fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }

    /// The rows and columns, and where they lie; or the name that is lacking.
    fn layout(&self) -> Result<(usize, usize, Position), &'static str> {
        let count =
            |name| self.get(name).filter(|count| *count >= 1.0 && count.fract() == 0.0).ok_or(name);
        let (rows, cols) = (count("nrows")? as usize, count("ncols")? as usize);
        let size = |name| {
            let size = self.get(name).or(self.get("cellsize"));
            size.filter(|size| *size > 0.0 && size.is_finite()).ok_or("cellsize")
        };
        let cell = (size("dx")?, size("dy")?);
        let edge = |corner, centre, size: f64| {
            self.get(corner).or(self.get(centre).map(|at| at - size / 2.0)).unwrap_or(0.0)
        };
        let left = edge("xllcorner", "xllcenter", cell.0);
        let top = edge("yllcorner", "yllcenter", cell.1) + cell.1 * rows as f64;
        Ok((rows, cols, Position { corner: (left, top), cell, ..Position::default() }))
    }
}

fn cell(word: &str, none: f64) -> Result<f64, Fault> {
    match number(word) {
        Some(cell) if cell == none || !cell.is_infinite() => Ok(cell),
        _ => {
            let help = "write a number, or the NODATA_value";
            Err(fault(format!("{} is no height", quoted(word)), help))
        }
    }
}

fn parse(text: &str, job: &Job<'_>) -> Result<(Raster, Band), FaultAt> {
    let at = |word: &str, cause: String| FaultAt(span_in(text, word), fault(cause, EXPORT));
    let is_name = |word: &&str| NAMES.iter().any(|name| word.eq_ignore_ascii_case(name));
    let (mut words, mut header) =
        (text.split_ascii_whitespace().peekable(), Header(HashMap::new()));
    while let Some(name) = words.next_if(is_name) {
        let value = words.next().and_then(number);
        let value = value.ok_or_else(|| at(name, format!("{name} has no number")))?;
        header.0.insert(name.to_lowercase(), value);
    }
    let next = words.peek().copied().unwrap_or(&text[text.len()..]);
    let lacks = |name| at(next, format!("the header ends here, and has no usable {name}"));
    let (rows, cols, position) = header.layout().map_err(lacks)?;
    let (mut heights, none) = (Vec::new(), header.get("nodata_value").unwrap_or(-9999.0));
    let wanted = job.reading.check_size(rows, cols).map_err(|fault| FaultAt(0..0, fault))?;
    reserve(&mut heights, wanted.min(text.len() / 2 + 1)).map_err(|fault| FaultAt(0..0, fault))?;
    for word in words {
        let height = cell(word, none).map_err(|fault| FaultAt(span_in(text, word), fault))?;
        if heights.len() == wanted {
            return Err(at(
                word,
                format!("this is one cell more than the header's {rows} × {cols}"),
            ));
        }
        heights.push(height);
        if heights.len() % 65_536 == 0 {
            job.reading.check_interrupt().map_err(|fault| FaultAt(0..0, fault))?;
        }
    }
    if heights.len() < wanted {
        let (found, end) = (heights.len(), text.trim_end().len());
        let cause = format!(
            "the raster is cut short: it has {found} of the header's {rows} × {cols} cells"
        );
        return Err(FaultAt(end..end, fault(cause, "get the whole file")));
    }
    let mut band = Band::default();
    band.no_data.push(none);
    Ok((Raster { cells: heights, cols, position: Some(position), ..Raster::default() }, band))
}

pub(super) fn read(job: &Job<'_>) -> Result<(Raster, Band), Error> {
    let (source, bytes) = (&job.source, job.source.all()?);
    let (mut raster, mut band) =
        parse(&text::fold(&bytes), job).map_err(|fault| fault.locate(source, 0, &bytes))?;
    band.read_files_beside(job, &mut raster.position)?;
    Ok((raster, band))
}
