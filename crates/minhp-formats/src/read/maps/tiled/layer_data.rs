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

/// Shows `visit` each id. Compressed data is unpacked a piece at a time, so a
/// visitor that fails at the first tile too many bounds the work.
fn each_gid(
    layer: &Layer,
    data: &Option<Data>,
    mut visit: impl FnMut(u32) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let no_id = |text: &str| damaged(format!("{} is no tile id", quoted(text)));
    match (data, &*layer.encoding) {
        (Some(Data::Ids(gids)), _) => gids.iter().copied().try_for_each(visit),
        (Some(Data::Text(csv)), "csv" | "") => {
            let gids = csv.split([',', ' ', '\n', '\r', '\t']).filter(|gid| !gid.is_empty());
            { gids }.try_for_each(|gid| visit(gid.parse().map_err(|_| no_id(gid))?))
        }
        (Some(Data::Text(letters)), "base64") => {
            let letters: Vec<u8> =
                letters.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let bytes = base64::prelude::BASE64_STANDARD.decode(letters).map_err(damaged)?;
            let mut stream: Box<dyn Read> = match &*layer.compression {
                "" => Box::new(&bytes[..]),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&bytes[..])),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
                "zstd" => {
                    Box::new(ruzstd::decoding::StreamingDecoder::new(&bytes[..]).map_err(damaged)?)
                }
                other => {
                    return Err(fault(
                        format!("the compression {} is not known", quoted(other)),
                        RESAVE,
                    ));
                }
            };
            let mut piece = Vec::new();
            while stream.by_ref().take(1 << 16).read_to_end(&mut piece).map_err(damaged)? > 0 {
                let (gids, []) = piece.as_chunks() else {
                    return Err(damaged("it ends within a tile"));
                };
                gids.iter().try_for_each(|&gid| visit(u32::from_le_bytes(gid)))?;
                piece.clear();
            }
            Ok(())
        }
        (Some(Data::Text(_)), other) => {
            Err(fault(format!("the encoding {} is not known", quoted(other)), RESAVE))
        }
        _ => Err(damaged("there is none")),
    }
}

/// Shows `visit` the editor's x and y and the id of every tile that is not empty.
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
        each_gid(layer, &chunk.data, |gid| {
            count += 1;
            match gid & ID_MASK {
                _ if count > expected => Err(miscount("more".into())),
                0 => Ok(()),
                gid => visit(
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
