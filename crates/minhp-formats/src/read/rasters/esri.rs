//! ESRI ASCII grids: a header of names and numbers, and then the cells.

use std::collections::HashMap;
use std::path::Path;

use super::raster::Raster;
use crate::error::{Error, fault, quoted};
use crate::position::Position;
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

/// Some locales write a comma for the point.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

fn parse(text: &str, job: &Job<'_>) -> Result<Raster, FaultAt> {
    let (mut words, mut header) = (text.split_ascii_whitespace().peekable(), HashMap::new());
    let at =
        |word: &str, cause: String, help: &str| FaultAt(span_in(text, word), fault(cause, help));
    while let Some(name) =
        words.next_if(|word| NAMES.iter().any(|name| word.eq_ignore_ascii_case(name)))
    {
        let value = words.next().and_then(number);
        header.insert(
            name.to_lowercase(),
            value.ok_or_else(|| at(name, format!("{name} has no number"), EXPORT))?,
        );
    }
    let (get, next) = (
        |name: &str| header.get(name).copied(),
        words.peek().copied().unwrap_or(&text[text.len()..]),
    );
    let lacks =
        |name: &str| at(next, format!("the header ends here, and has no usable {name}"), EXPORT);
    let count = |name| {
        get(name).filter(|count| *count >= 1.0 && count.fract() == 0.0).ok_or_else(|| lacks(name))
    };
    let (rows, cols) = (count("nrows")? as usize, count("ncols")? as usize);
    let size = |name| {
        get(name)
            .or(get("cellsize"))
            .filter(|size| *size > 0.0 && size.is_finite())
            .ok_or_else(|| lacks("cellsize"))
    };
    let cell = (size("dx")?, size("dy")?);
    let corner = |corner, centre, size: f64| {
        get(corner).or(get(centre).map(|at| at - size / 2.0)).unwrap_or(0.0)
    };
    let corner = (
        corner("xllcorner", "xllcenter", cell.0),
        corner("yllcorner", "yllcenter", cell.1) + cell.1 * rows as f64,
    );
    let (mut heights, none) = (Vec::new(), get("nodata_value").unwrap_or(-9999.0));
    let wanted = job.reading.check_size(rows, cols).map_err(|fault| FaultAt(0..0, fault))?;
    reserve(&mut heights, wanted.min(text.len() / 2 + 1)).map_err(|fault| FaultAt(0..0, fault))?;
    for word in words {
        let height = number(word).filter(|height| *height == none || !height.is_infinite());
        let height = height.ok_or_else(|| {
            at(
                word,
                format!("{} is no height", quoted(word)),
                "write a number, or the NODATA_value",
            )
        })?;
        if heights.len() == wanted {
            return Err(at(
                word,
                format!("this is one cell more than the header's {rows} × {cols}"),
                EXPORT,
            ));
        }
        // The header and the cells may give a float's digits to different lengths.
        heights.push(if height == none || none.abs() > 1e30 && height / none > 0.999 {
            f64::NAN
        } else {
            height
        });
    }
    if heights.len() < wanted {
        let cause = format!(
            "the raster is cut short: it has {} of the header's {rows} × {cols} cells",
            heights.len()
        );
        return Err(at(&text[text.trim_end().len()..][..0], cause, "get the whole file"));
    }
    Ok(Raster { heights, cols, position: Some(Position { corner, cell, ..Position::default() }) })
}

pub(super) fn read(job: &Job<'_>) -> Result<Raster, Error> {
    let (source, bytes) = (&job.source, job.source.all()?);
    let mut raster =
        parse(&text::fold(&bytes), job).map_err(|fault| fault.locate(source, 0, &bytes))?;
    let prj = job
        .reading
        .open_text(&source.path().unwrap_or(Path::new(source.name())).with_extension("prj"))?;
    if let Some((position, prj)) = raster.position.as_mut().zip(prj) {
        position.prj = Some(prj.text()?);
    }
    Ok(raster)
}
