//! Tables as ESRI ASCII and as GeoTIFF.

use std::io::{self, Cursor, Seek, Write};

use tiff::TiffResult;
use tiff::encoder::{
    Compression, DirectoryEncoder, TiffEncoder, TiffKindStandard, colortype::Gray64Float,
};
use tiff::tags::Tag;

use crate::earth::{MODEL, Position, RASTER_TYPE};

/// `cells` are texts, with -1 for none.
pub(super) fn write_esri(
    out: &mut dyn Write,
    (rows, cols): (usize, usize),
    position: Option<&Position>,
    cells: impl Iterator<Item = String>,
) -> io::Result<()> {
    let ((left, top), (dx, dy)) =
        position.map_or(((0.0, rows as f64), (1.0, 1.0)), |at| (at.corner, at.cell));
    if position.is_some_and(|at| !at.is_north_up()) {
        return Err(io::Error::other("an .asc has north up, and the input has not; write a .tif"));
    }
    writeln!(
        out,
        "ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {}",
        top - dy * rows as f64
    )?;
    if (dx - dy).abs() <= dx * 1e-9 {
        writeln!(out, "cellsize {dx}")?
    } else {
        writeln!(out, "dx {dx}\ndy {dy}")?
    }
    writeln!(out, "NODATA_value -1")?;
    cells.zip(1..).try_for_each(|(cell, nth)| {
        write!(out, "{cell}{}", if nth % cols == 0 { '\n' } else { ' ' })
    })
}

/// The position with a system that is given as text cited in GeoTIFF's keys, if they can hold it.
fn with_citation(mut position: Position) -> Position {
    const CITATION: u16 = 3073;
    if let Some(prj) = position.prj().and(position.wkt())
        && prj.len() < 60_000
    {
        let prj = prj.trim().replace(|c: char| !c.is_ascii() || c == '|', "?");
        position.texts = format!("ESRI PE String = {prj}|");
        let citation = [CITATION, Tag::GeoAsciiParamsTag.to_u16(), position.texts.len() as u16, 0];
        position.keys =
            [[1, 1, 0, 3], [MODEL, 0, 1, 32767], [RASTER_TYPE, 0, 1, 1], citation].concat();
    }
    position
}

fn write_position(
    tags: &mut DirectoryEncoder<'_, impl Write + Seek, TiffKindStandard>,
    position: Position,
) -> TiffResult<()> {
    let is_north_up = position.is_north_up();
    let Position { corner: (x, y), cell: (dx, dy), turn, keys, numbers, texts, .. } = position;
    if is_north_up {
        tags.write_tag(Tag::ModelPixelScaleTag, &[dx, dy, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
    } else {
        let matrix =
            [dx, turn.0, 0.0, x, turn.1, -dy, 0.0, y, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        tags.write_tag(Tag::ModelTransformationTag, &matrix[..])?;
    }
    if !keys.is_empty() {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
    }
    if !numbers.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &numbers[..])?;
    }
    if !texts.is_empty() {
        let texts = texts.replace(|c: char| !c.is_ascii() || c == '\0', "?");
        tags.write_tag(Tag::GeoAsciiParamsTag, &*texts)?;
    }
    Ok(())
}

/// `cells` have -1 for none.
pub(super) fn write_geotiff(
    out: &mut dyn Write,
    (rows, cols): (usize, usize),
    position: Option<&Position>,
    cells: Vec<f64>,
) -> io::Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encode = || {
        let deflate = Compression::Deflate(Default::default());
        let mut file = TiffEncoder::new(&mut bytes)?.with_compression(deflate);
        let mut image = file.new_image::<Gray64Float>(cols.try_into()?, rows.try_into()?)?;
        image.encoder().write_tag(Tag::GdalNodata, "-1")?;
        if let Some(position) = position {
            write_position(image.encoder(), with_citation(position.clone()))?;
        }
        image.write_data(&cells)
    };
    encode().map_err(io::Error::other)?;
    out.write_all(bytes.get_ref())
}
