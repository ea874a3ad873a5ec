//! Strips and tiles in zstd, which `tiff` unpacks only with a library in C.
//!
//! Each is unpacked here into a plain TIFF of one tile. So `tiff` still sees to byte
//! orders, predictors and types of samples.

use std::io::{self, Read};

use ruzstd::decoding::StreamingDecoder;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, CompressionMethod, Tag, Type};
use tiff::{TiffError, TiffResult};

use crate::source::{Source, Stream};

/// The chunks of an image in zstd.
pub(super) struct ZstdChunks {
    offsets: Vec<u64>,
    sample_bytes: u64,
    /// The tags that say what the unpacked bytes mean.
    sample_tags: Vec<(Tag, u32)>,
}

impl ZstdChunks {
    /// `None` if the image is packed in another way.
    pub(super) fn of(file: &mut Decoder<Stream<'_>>) -> TiffResult<Option<Self>> {
        if file.find_tag_unsigned(Tag::Compression)? != Some(CompressionMethod::ZSTD.to_u16()) {
            return Ok(None);
        }
        let mut sample_tags = Vec::new();
        for tag in
            [Tag::BitsPerSample, Tag::PhotometricInterpretation, Tag::Predictor, Tag::SampleFormat]
        {
            if let Some(&[value, ..]) = file.find_tag_unsigned_vec(tag)?.as_deref() {
                sample_tags.push((tag, value));
            }
        }
        let offsets = file.get_tag_u64_vec(match file.get_chunk_type() {
            ChunkType::Strip => Tag::StripOffsets,
            ChunkType::Tile => Tag::TileOffsets,
        })?;
        let sample_bytes = u64::from(file.colortype()?.bit_depth() / 8);
        Ok(Some(Self { offsets, sample_bytes, sample_tags }))
    }

    /// As [`Decoder::read_chunk`].
    pub(super) fn read(
        &self,
        file: &mut Decoder<Stream<'_>>,
        chunk: u32,
    ) -> TiffResult<DecodingResult> {
        let (cols, rows) = file.chunk_data_dimensions(chunk);
        let padded_cols = file.chunk_dimensions().0;
        let size = u64::from(padded_cols) * u64::from(rows) * self.sample_bytes;
        let mut tags = vec![
            (Tag::ImageWidth, cols),
            (Tag::ImageLength, rows),
            (Tag::TileWidth, padded_cols),
            (Tag::TileLength, rows),
            (Tag::TileByteCounts, size.try_into().unwrap_or(u32::MAX)),
        ];
        tags.extend(&self.sample_tags);
        let mut plain = header(file.byte_order(), tags);
        file.goto_offset_u64(self.offsets[chunk as usize])?;
        let mut missing = size;
        // A chunk may have several frames.
        while missing > 0 {
            let frame = StreamingDecoder::new(file.inner() as &mut dyn Read);
            let frame = frame.map_err(|error| TiffError::IoError(io::Error::other(error)))?;
            missing -= frame.take(missing).read_to_end(&mut plain)? as u64;
        }
        let plain = Source::from_bytes("", plain);
        Decoder::new(plain.reader())?.with_limits(Limits::unlimited()).read_chunk(0)
    }
}

/// The start of a TIFF with these tags, whose one tile follows.
fn header(order: ByteOrder, mut tags: Vec<(Tag, u32)>) -> Vec<u8> {
    let is_big = order == ByteOrder::BigEndian;
    let short = |number: u16| if is_big { number.to_be_bytes() } else { number.to_le_bytes() };
    let long = |number: u32| if is_big { number.to_be_bytes() } else { number.to_le_bytes() };
    let count = tags.len() as u16 + 1;
    tags.push((Tag::TileOffsets, 14 + 12 * u32::from(count)));
    let mut bytes = Vec::from(if is_big { *b"MM\0*\0\0\0\x08" } else { *b"II*\0\x08\0\0\0" });
    bytes.extend(short(count));
    for (tag, value) in tags {
        bytes.extend([short(tag.to_u16()), short(Type::LONG.to_u16())].concat());
        bytes.extend([long(1), long(value)].concat());
    }
    // No other image follows.
    bytes.extend(long(0));
    bytes
}
