//! GeoTIFF: an image of one band, with tags that say where it lies.

use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::band::{Band, number_for};
use super::chunks::Chunks;
use super::raster::Raster;
use crate::earth::{Position, RASTER_TYPE};
use crate::error::{Error, Fault, fault};
use crate::read::job::Job;
use crate::source::{Stream, check_memory, reserve};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// No compression that is read here packs more cells into a byte.
const MOST_CELLS_A_BYTE: u64 = 40_000;

type Tiff<'a> = Decoder<Stream<'a>>;

pub(crate) fn is_tiff(magic: &[u8]) -> bool {
    [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|known| magic.starts_with(*known))
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        let convert = "convert it with `gdal_translate -b 1 -co COMPRESS=DEFLATE`";
        match error {
            TiffError::UnsupportedError(what) => {
                fault(format!("this kind of TIFF is not read: {:.200}", what.to_string()), convert)
            }
            other => fault(
                format!("the raster is cut short or damaged: {:.200}", other.to_string()),
                "get the whole file",
            ),
        }
    }
}

fn text(file: &mut Tiff<'_>, tag: Tag) -> TiffResult<String> {
    file.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string())
}

fn numbers(file: &mut Tiff<'_>, tag: Tag) -> TiffResult<Vec<f64>> {
    file.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec())
}

/// GDAL's six numbers, if the tags place the raster.
fn transform(file: &mut Tiff<'_>, scale: &[f64], ties: &[f64]) -> TiffResult<Option<[f64; 6]>> {
    Ok(match (scale, ties, &numbers(file, Tag::ModelTransformationTag)?[..]) {
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) => {
            Some([x - col * dx, dx, 0.0, y + row * dy, 0.0, -dy])
        }
        (.., &[dx, turn_x, _, x, turn_y, dy, _, y, ..]) => Some([x, dx, turn_x, y, turn_y, dy]),
        _ => None,
    })
}

fn position(file: &mut Tiff<'_>, transform: [f64; 6]) -> TiffResult<Position> {
    let mut position = Position::of_raster(transform, None);
    position.keys = file.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
    position.numbers = numbers(file, Tag::GeoDoubleParamsTag)?;
    position.texts = text(file, Tag::GeoAsciiParamsTag)?;
    // The tie point may be the centre of a cell. It is kept as its corner.
    if let Some(key) =
        position.keys.as_chunks_mut::<4>().0.iter_mut().find(|key| **key == [RASTER_TYPE, 0, 1, 2])
    {
        key[3] = 1;
        position.corner = position.point_at(-0.5, -0.5);
    }
    Ok(position)
}

fn floats(chunk: DecodingResult) -> Vec<f64> {
    macro_rules! convert {
        ($($kind:ident),*) => {
            match chunk {
                $(DecodingResult::$kind(cells) => cells.into_iter().map(|cell| cell as f64).collect(),)*
                DecodingResult::F16(cells) => cells.into_iter().map(f64::from).collect(),
                DecodingResult::F64(cells) => cells,
            }
        };
    }
    convert!(U8, U16, U32, U64, I8, I16, I32, I64, F32)
}

fn check_samples(file: &mut Tiff<'_>) -> Result<(), Fault> {
    let bands = file.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1_u32);
    if bands != 1 {
        let cause = format!("the raster has {bands} bands, and heights are one");
        return Err(fault(cause, "pick it with `gdal_translate -b 1`"));
    } else if !matches!(file.colortype()?, tiff::ColorType::Gray(8 | 16 | 32 | 64)) {
        let cause = "the raster holds colours, or numbers that are no whole bytes";
        return Err(fault(cause, "give the heights with `gdal_translate -ot Float32`"));
    } else if file.find_tag_unsigned(Tag::FillOrder)? == Some(2_u32) {
        let cause = "the bits of its bytes are in reverse order, which is not read";
        return Err(fault(cause, "convert it with `gdal_translate`"));
    }
    Ok(())
}

/// Refuses any further image but a smaller copy.
fn check_other_images(file: &mut Tiff<'_>) -> Result<(), Fault> {
    while file.more_images() && file.next_image().is_ok() {
        let kind = file.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0_u32);
        if kind == 0 {
            let cause = "the file has several images, and heights are one band";
            return Err(fault(cause, "pick one with `gdal_translate`"));
        } else if kind > 1 {
            let help = "give them a value with `gdalwarp -dstnodata -9999`";
            return Err(fault("a mask marks its cells without data", help));
        }
    }
    Ok(())
}

/// A chunk that is left out is filled with `blank`.
fn read_cells(
    job: &Job<'_>,
    file: &mut Tiff<'_>,
    rows: usize,
    cols: usize,
    blank: f64,
) -> Result<Vec<f64>, Fault> {
    let (width, height) = (file.chunk_dimensions().0 as usize, file.chunk_dimensions().1 as usize);
    let (across, mut cells) = (cols.div_ceil(width), Vec::new());
    reserve(&mut cells, rows * cols)?;
    // A chunk is held packed, unpacked and as floats.
    check_memory((width * height.min(rows)).saturating_mul(32))?;
    let chunks = Chunks::of(file)?;
    for chunk in 0..across * rows.div_ceil(height) {
        job.reading.check_interrupt()?;
        let (top, left) = (chunk / across * height, chunk % across * width);
        let samples = chunks.read(file, chunk as u32)?.map_or(Vec::new(), floats);
        cells.resize((top + height).min(rows) * cols, blank);
        let shown = width.min(cols - left);
        for (row, samples) in cells[top * cols..].chunks_mut(cols).zip(samples.chunks_exact(width))
        {
            row[left..][..shown].copy_from_slice(&samples[..shown]);
        }
    }
    Ok(cells)
}

/// The rows and columns, if the file can hold that many.
fn size(job: &Job<'_>, file: &mut Tiff<'_>) -> Result<(usize, usize), Fault> {
    let ((cols, rows), (width, height)) = (file.dimensions()?, file.chunk_dimensions());
    let [rows, cols, width, height] = [rows, cols, width, height].map(|count| count as usize);
    let (count, bytes) = (job.reading.check_size(rows, cols)?, job.source.len());
    let chunk_cells = job.reading.check_size(height.min(rows), width)?;
    if count.max(chunk_cells) as u64 / MOST_CELLS_A_BYTE > bytes || chunk_cells == 0 {
        let cause = format!("the raster is cut short: it claims {rows} × {cols} cells");
        return Err(fault(cause, "get the whole file"));
    }
    Ok((rows, cols))
}

/// All but the cells.
fn read_tags(file: &mut Tiff<'_>) -> Result<(Raster, Band), Fault> {
    check_samples(file)?;
    let (scale, ties) =
        (numbers(file, Tag::ModelPixelScaleTag)?, numbers(file, Tag::ModelTiepointTag)?);
    let mut position = transform(file, &scale, &ties)?.map(|it| position(file, it)).transpose()?;
    let mut band = Band::default();
    // As in GDAL, the third dimension of those tags counts only in a vertical system.
    if let (&[_, _, dz], &[_, _, cell, _, _, height, ..]) = (&scale[..], &ties[..])
        && dz != 0.0
        && position.as_ref().is_some_and(Position::has_vertical_system)
    {
        (band.scale, band.offset) = (dz, height - cell * dz);
    }
    let none = text(file, Tag::GdalNodata)?;
    if !none.trim().is_empty() {
        band.no_data.push(number_for("no-data value", &none)?);
    }
    band.read_xml(&text(file, GDAL_METADATA)?, &mut position)?;
    Ok((
        Raster { is_warped: position.is_none() && !ties.is_empty(), position, ..Raster::default() },
        band,
    ))
}

pub(super) fn read(job: &Job<'_>) -> Result<(Raster, Band), Error> {
    let refuse = |fault: Fault| job.source.error(fault);
    let mut file = Decoder::new(job.source.reader()).map_err(|error| refuse(error.into()))?;
    let (mut raster, mut band) = read_tags(&mut file).map_err(refuse)?;
    let (rows, cols) = size(job, &mut file).map_err(refuse)?;
    band.read_files_beside(job, &mut raster.position)?;
    // That is how GDAL fills what a sparse file leaves out.
    let blank = if band.no_data.is_empty() { 0.0 } else { f64::NAN };
    let cells = read_cells(job, &mut file, rows, cols, blank).map_err(refuse)?;
    check_other_images(&mut file).map_err(refuse)?;
    Ok((Raster { cells, cols, ..raster }, band))
}
