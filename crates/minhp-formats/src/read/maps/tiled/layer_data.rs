//! The tiles of a tile layer, in every encoding.

use std::io::Read;

use base64::Engine;

use super::model::{Chunk, Data, Layer, RESAVE};
use crate::error::{Fault, counted, fault, quoted};
use crate::read::job::Reading;
use crate::read::maps::tile_ids::ID_MASK;

fn damaged(cause: impl std::fmt::Display) -> Fault {
    fault(format!("its data is damaged ({cause})"), RESAVE)
}

type Visit<'a> = &'a mut dyn FnMut(u32) -> Result<(), Fault>;

/// Unpacks a piece at a time, so a visitor that fails at the first tile too many bounds the work.
fn each_packed_gid(letters: &str, compression: &str, visit: Visit<'_>) -> Result<(), Fault> {
    let letters: Vec<u8> = letters.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let bytes = base64::prelude::BASE64_STANDARD.decode(letters).map_err(damaged)?;
    let mut stream: Box<dyn Read> = match compression {
        "" => Box::new(&bytes[..]),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&bytes[..])),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&bytes[..]).map_err(damaged)?),
        other => return Err(unknown("compression", other)),
    };
    let mut piece = Vec::new();
    while stream.by_ref().take(1 << 16).read_to_end(&mut piece).map_err(damaged)? > 0 {
        let (gids, []) = piece.as_chunks() else { return Err(damaged("it ends within a tile")) };
        gids.iter().try_for_each(|&gid| visit(u32::from_le_bytes(gid)))?;
        piece.clear();
    }
    Ok(())
}

fn unknown(what: &str, name: &str) -> Fault {
    fault(format!("the {what} {} is not known", quoted(name)), RESAVE)
}

fn each_gid(layer: &Layer, data: &Option<Data>, visit: Visit<'_>) -> Result<(), Fault> {
    match (data, &*layer.encoding) {
        (Some(Data::Ids(gids)), _) => gids.iter().copied().try_for_each(visit),
        (Some(Data::Text(csv)), "csv" | "") => {
            for gid in csv.split([',', ' ', '\n', '\r', '\t']).filter(|gid| !gid.is_empty()) {
                visit(gid.parse().map_err(|_| damaged(format!("{} is no tile id", quoted(gid))))?)?;
            }
            Ok(())
        }
        (Some(Data::Text(letters)), "base64") => {
            each_packed_gid(letters, &layer.compression, visit)
        }
        (Some(Data::Text(_)), other) => Err(unknown("encoding", other)),
        (None, _) => Err(damaged("there is none")),
    }
}

/// Shows `visit` the editor's x and y and the id, with its flips, of every tile that is not empty.
pub(super) fn each_tile(
    layer: &Layer,
    reading: &Reading,
    mut visit: impl FnMut(i64, i64, u32) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut read = |chunk: &Chunk| {
        let (cols, rows) = (chunk.width.0, chunk.height.0);
        let (expected, mut count) = (reading.check_size(rows, cols)?, 0);
        let miscount = |found: String| {
            fault(format!("it declares {cols} × {rows} tiles, but holds {found}"), RESAVE)
        };
        each_gid(layer, &chunk.data, &mut |gid| {
            count += 1;
            match gid & ID_MASK {
                _ if count > expected => Err(miscount("more".into())),
                0 => Ok(()),
                _ => visit(
                    i64::from(chunk.x.0) + ((count - 1) % cols) as i64,
                    i64::from(chunk.y.0) + ((count - 1) / cols) as i64,
                    gid,
                ),
            }
        })?;
        if count == expected { Ok(()) } else { Err(miscount(counted(count, "tile"))) }
    };
    let chunks =
        if layer.chunks.is_empty() { std::slice::from_ref(&layer.whole) } else { &layer.chunks };
    chunks
        .iter()
        .try_for_each(&mut read)
        .map_err(|fault| fault.within(format!("the layer {}", quoted(&layer.name))))
}
