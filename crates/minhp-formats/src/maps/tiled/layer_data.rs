//! The tiles of a tile layer, in every encoding.

use std::io::Read;
use std::sync::Arc;

use base64::Engine;
use serde_json::Value;

use super::document::RESAVE;
use super::node::{list, text, whole};
use super::tilesets::GID_MASK;
use crate::error::{Fault, counted, fault, quoted};
use crate::reader::Reader;

pub(super) struct TileLayer<'a> {
    pub(super) node: &'a Value,
    /// The groups it lies in, then itself.
    pub(super) layers: Arc<[String]>,
    /// Whether it is drawn half a tile or more away from its rooms.
    pub(super) is_shifted: bool,
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    fault(format!("its data is damaged ({cause})"), RESAVE)
}

/// Shows `visit` each id. Compressed data is unpacked a piece at a time, so a
/// visitor that fails at the first tile too many bounds the work.
fn each_gid(
    layer: &Value,
    data: &Value,
    mut visit: impl FnMut(u32) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let no_id = |text: &str| damaged(format!("{} is no tile id", quoted(text)));
    match (data, text(layer, "encoding")) {
        (Value::Array(gids), _) => gids.iter().try_for_each(|gid| {
            visit(
                gid.as_u64()
                    .and_then(|gid| gid.try_into().ok())
                    .ok_or_else(|| no_id(&gid.to_string()))?,
            )
        }),
        (Value::String(csv), "csv" | "") => {
            let gids = csv.split([',', ' ', '\n', '\r', '\t']).filter(|gid| !gid.is_empty());
            { gids }.try_for_each(|gid| visit(gid.parse().map_err(|_| no_id(gid))?))
        }
        (Value::String(letters), "base64") => {
            let letters: Vec<u8> =
                letters.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let bytes = base64::prelude::BASE64_STANDARD.decode(letters).map_err(damaged)?;
            let mut stream: Box<dyn Read> = match text(layer, "compression") {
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
        (Value::String(_), other) => {
            Err(fault(format!("the encoding {} is not known", quoted(other)), RESAVE))
        }
        _ => Err(damaged("there is none")),
    }
}

impl TileLayer<'_> {
    pub(super) fn title(&self) -> String {
        format!("the layer {}", quoted(text(self.node, "name")))
    }

    /// Shows `visit` the editor's x and y and the id of every tile that is not empty.
    pub(super) fn each_tile(
        &self,
        reader: &Reader,
        mut visit: impl FnMut(i64, i64, u32) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let chunks = list(self.node, "chunks");
        let mut read = |part: &Value| {
            let (left, top) = (whole::<i32>(part, "x")?, whole::<i32>(part, "y")?);
            let (cols, rows) = (whole::<usize>(part, "width")?, whole::<usize>(part, "height")?);
            let (expected, mut count) = (reader.check_size(rows, cols)?, 0);
            let miscount = |found: String| {
                fault(format!("it declares {cols} × {rows} tiles, but holds {found}"), RESAVE)
            };
            each_gid(self.node, &part["data"], |gid| {
                count += 1;
                match gid & GID_MASK {
                    _ if count > expected => Err(miscount("more".into())),
                    0 => Ok(()),
                    gid => visit(
                        i64::from(left) + ((count - 1) % cols) as i64,
                        i64::from(top) + ((count - 1) / cols) as i64,
                        gid,
                    ),
                }
            })?;
            if count == expected { Ok(()) } else { Err(miscount(counted(count, "tile"))) }
        };
        let parts = if chunks.is_empty() { std::slice::from_ref(self.node) } else { chunks };
        parts.iter().try_for_each(&mut read).map_err(|fault| fault.within(self.title()))
    }
}
