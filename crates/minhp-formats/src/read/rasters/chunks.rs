//! The strips and tiles of a TIFF.
//!
//! Each is handed to `tiff` as a plain TIFF of one tile, so that it still sees to byte orders,
//! predictors and types of samples. In the file itself it would need a library in C for zstd,
//! invert the samples of MinIsWhite, read a block that is left out, and fail on some padded
//! tiles in LZW.

use std::io::{self, Read};

use ruzstd::decoding::StreamingDecoder;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, CompressionMethod, PhotometricInterpretation, Tag, Type};
use tiff::{TiffError, TiffResult};

use crate::source::{Source, Stream};

pub(super) struct Chunks {
    /// Where each begins, and its length.
    spans: Vec<(u64, u64)>,
    is_zstd: bool,
    sample_bytes: u64,
    /// The tags that say what the bytes mean.
    sample_tags: Vec<(Tag, u32)>,
}

impl Chunks {
    pub(super) fn of(file: &mut Decoder<Stream<'_>>) -> TiffResult<Self> {
        let is_zstd =
            file.find_tag_unsigned(Tag::Compression)? == Some(CompressionMethod::ZSTD.to_u16());
        let black_is_zero = PhotometricInterpretation::BlackIsZero.to_u16();
        let mut sample_tags = vec![(Tag::PhotometricInterpretation, black_is_zero.into())];
        let tags = [Tag::Compression, Tag::BitsPerSample, Tag::Predictor, Tag::SampleFormat];
        for &tag in &tags[usize::from(is_zstd)..] {
            if let Some(&[value, ..]) = file.find_tag_unsigned_vec(tag)?.as_deref() {
                sample_tags.push((tag, value));
            }
        }
        let (offsets, lengths) = match file.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let spans = file.get_tag_u64_vec(offsets)?.into_iter().zip(file.get_tag_u64_vec(lengths)?);
        let sample_bytes = u64::from(file.colortype()?.bit_depth() / 8);
        Ok(Self { spans: spans.collect(), is_zstd, sample_bytes, sample_tags })
    }

    /// The samples of a chunk, with the padding on its right. `None` if a sparse file leaves it out.
    pub(super) fn read(
        &self,
        file: &mut Decoder<Stream<'_>>,
        chunk: u32,
    ) -> TiffResult<Option<DecodingResult>> {
        let Some(&(offset, length)) = self.spans.get(chunk as usize) else {
            return Err(io::Error::other("a chunk is not listed").into());
        };
        if length == 0 {
            return Ok(None);
        }
        let (cols, rows) = (file.chunk_dimensions().0, file.chunk_data_dimensions(chunk).1);
        let unpacked = u64::from(cols) * u64::from(rows) * self.sample_bytes;
        let size = if self.is_zstd { unpacked } else { length };
        let mut tags = vec![
            (Tag::ImageWidth, cols),
            (Tag::ImageLength, rows),
            (Tag::TileWidth, cols),
            (Tag::TileLength, rows),
            (Tag::TileByteCounts, size.try_into().unwrap_or(u32::MAX)),
        ];
        tags.extend(&self.sample_tags);
        let mut plain = header(file.byte_order(), tags);
        file.goto_offset_u64(offset)?;
        if self.is_zstd {
            unpack_zstd(file.inner(), size, &mut plain)?;
        } else {
            file.inner().take(size).read_to_end(&mut plain)?;
        }
        let plain = Source::from_bytes("", plain);
        Decoder::new(plain.reader())?.with_limits(Limits::unlimited()).read_chunk(0).map(Some)
    }
}

/// A chunk may have several frames.
fn unpack_zstd(packed: &mut dyn Read, mut missing: u64, bytes: &mut Vec<u8>) -> TiffResult<()> {
    while missing > 0 {
        let frame = StreamingDecoder::new(&mut *packed);
        let frame =
            frame.map_err(|_| TiffError::IoError(io::Error::other("a chunk is no whole zstd")))?;
        missing -= frame.take(missing).read_to_end(bytes)? as u64;
    }
    Ok(())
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
