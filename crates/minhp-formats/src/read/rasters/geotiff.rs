//! GeoTIFF: an image of one band, with tags that say where it lies.

use std::io::{Read, Seek};

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::raster::Raster;
use super::zstd::ZstdChunks;
use crate::error::{Error, Fault, fault};
use crate::position::{Position, RASTER_TYPE, unplaced};
use crate::read::job::Job;
use crate::source::reserve;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// No compression that is read here packs more cells into a byte.
const MOST_CELLS_A_BYTE: u64 = 40_000;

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

fn text<R: Read + Seek>(file: &mut Decoder<R>, tag: Tag) -> TiffResult<String> {
    file.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string())
}

fn numbers<R: Read + Seek>(file: &mut Decoder<R>, tag: Tag) -> TiffResult<Vec<f64>> {
    file.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec())
}

fn position<R: Read + Seek>(file: &mut Decoder<R>) -> Result<Option<Position>, Fault> {
    let (scale, ties) =
        (numbers(file, Tag::ModelPixelScaleTag)?, numbers(file, Tag::ModelTiepointTag)?);
    let (corner, cell) =
        match (&scale[..], &ties[..], &numbers(file, Tag::ModelTransformationTag)?[..]) {
            (&[dx, dy, ..], &[col, row, _, x, y, ..], _) => {
                ((x - col * dx, y + row * dy), (dx, dy))
            }
            (.., &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => ((x, y), (dx, -dy)),
            (_, [], []) => return Ok(None),
            _ => {
                return Err(Fault {
                    help: "turn it north up with `gdalwarp`".into(),
                    ..unplaced("it is turned or warped")
                });
            }
        };
    let keys = file.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
    let (numbers, texts) =
        (numbers(file, Tag::GeoDoubleParamsTag)?, text(file, Tag::GeoAsciiParamsTag)?);
    let mut position = Position { corner, cell, keys, numbers, texts, prj: None };
    // The tie point may be the centre of a cell. It is kept as its corner.
    if let Some(key) =
        position.keys.as_chunks_mut::<4>().0.iter_mut().find(|key| **key == [RASTER_TYPE, 0, 1, 2])
    {
        (key[3], position.corner) = (1, (corner.0 - cell.0 / 2.0, corner.1 + cell.1 / 2.0));
    }
    Ok(Some(position))
}

fn floats(chunk: DecodingResult, none: f64) -> Vec<f64> {
    macro_rules! convert {
        ($($kind:ident),*) => {
            match chunk {
                $(DecodingResult::$kind(cells) => cells.into_iter().map(|cell| (cell as f64, cell as f64 == none)).collect(),)*
                DecodingResult::F16(cells) => cells.into_iter().map(|cell| (cell.into(), f64::from(cell) == none)).collect(),
                DecodingResult::F32(cells) => Vec::from_iter(cells.into_iter().map(|cell| (cell.into(), cell == none as f32))),
            }
        };
    }
    let cells = convert!(U8, U16, U32, U64, I8, I16, I32, I64, F64);
    cells.into_iter().map(|(cell, is_none)| if is_none { f64::NAN } else { cell }).collect()
}

fn decode(job: &Job<'_>) -> Result<Raster, Fault> {
    let mut file = Decoder::new(job.source.reader())?;
    let bands = file.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1_u32);
    if bands != 1 {
        let cause = format!("the raster has {bands} bands, and heights are one");
        return Err(fault(cause, "pick it with `gdal_translate -b 1`"));
    } else if !matches!(file.colortype()?, tiff::ColorType::Gray(8 | 16 | 32 | 64)) {
        return Err(fault(
            "the raster holds colours or single bits, not heights",
            "give the heights as numbers",
        ));
    }
    let ((cols, rows), (width, height)) = (file.dimensions()?, file.chunk_dimensions());
    let [rows, cols, width, height] = [rows, cols, width, height].map(|count| count as usize);
    let count = job.reading.check_size(rows, cols)?;
    let (across, padded) =
        (cols.div_ceil(width.max(1)), job.reading.check_size(height.min(rows), width)?);
    if count.max(padded) as u64 / MOST_CELLS_A_BYTE > job.source.len() || padded == 0 {
        return Err(fault(
            format!("the raster is cut short: it claims {rows} × {cols} cells"),
            "get the whole file",
        ));
    }
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(8 * padded);
    limits.intermediate_buffer_size =
        limits.intermediate_buffer_size.max(job.source.len() as usize);
    let mut file = file.with_limits(limits);
    let (position, metadata) = (position(&mut file)?, text(&mut file, GDAL_METADATA)?);
    let none = text(&mut file, Tag::GdalNodata)?.trim().parse().unwrap_or(f64::NAN);
    let item = |role: &str| {
        metadata.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()?.parse().ok()
    };
    let (times, plus, mut heights) =
        (item("scale").unwrap_or(1.0), item("offset").unwrap_or(0.0), Vec::new());
    reserve(&mut heights, count)?;
    let zstd = ZstdChunks::of(&mut file)?;
    for chunk in 0..across * rows.div_ceil(height) {
        let (top, left) = (chunk / across * height, chunk % across * width);
        let cells = match &zstd {
            Some(zstd) => zstd.read(&mut file, chunk as u32)?,
            None => file.read_chunk(chunk as u32)?,
        };
        let cells = floats(cells, none);
        heights.resize((top + height).min(rows) * cols, f64::NAN);
        for (row, cells) in
            heights[top * cols..].chunks_mut(cols).zip(cells.chunks(width.min(cols - left)))
        {
            row[left..]
                .iter_mut()
                .zip(cells)
                .for_each(|(height, cell)| *height = cell * times + plus);
        }
    }
    while file.more_images() && file.next_image().is_ok() {
        match file.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0_u32) {
            1 => {}
            0 => {
                return Err(fault(
                    "the file has several images, and heights are one band",
                    "pick one with `gdal_translate`",
                ));
            }
            _ => {
                return Err(fault(
                    "a mask marks its cells without data",
                    "give them a value with `gdalwarp -dstnodata -9999`",
                ));
            }
        }
    }
    Ok(Raster { heights, cols, position })
}

pub(super) fn read(job: &Job<'_>) -> Result<Raster, Error> {
    decode(job).map_err(|fault| job.source.error(fault))
}
