//! What kind of file this is, by its content.

use crate::error::Error;
use crate::numbers::{NPY_MAGIC, first_array, has_number_row};
use crate::prepare::{HEAD, to_utf8, unzip};
use crate::source::{Source, Spool};
use crate::{Format, text};

/// The content of a source, and its format unless that was given. Judge input
/// shows only when it is read, so it comes out as `Auto`: delimited, or else judge.
pub(crate) fn detect(
    source: &Source,
    format: Format,
    expects_map: bool,
    spool: Spool<'_>,
) -> Result<(Source, Format), Error> {
    let source = unzip(source, spool)?;
    let magic = source.slice(0..8)?.into_owned();
    let format = match format {
        Format::Auto if magic.starts_with(NPY_MAGIC) => Format::Npy,
        Format::Auto
            if magic.starts_with(b"PK\x03\x04") || magic.starts_with(b"\xd0\xcf\x11\xe0") =>
        {
            Format::Xlsx
        }
        other => other,
    };
    if matches!(format, Format::Npy | Format::Xlsx) {
        return Ok((source, format));
    }
    let source = to_utf8(&source, spool)?;
    let format = match format {
        Format::Auto if is_tiled(&source)? => Format::Tiled,
        Format::Auto if expects_map => Format::Map,
        Format::Auto => text_format(&text::fold(&source.slice(0..HEAD)?)),
        other => other,
    };
    Ok((source, format))
}

fn is_tiled(source: &Source) -> Result<bool, Error> {
    let head = source.slice(0..HEAD)?;
    let start = head.trim_ascii_start();
    if ["<?xml", "<map", "<!--", "<!DOCTYPE", "<tileset", "<template"]
        .iter()
        .any(|tag| start.starts_with(tag.as_bytes()))
    {
        return Ok(true);
    }
    // Tiled sorts its keys, so these may come after all the layers.
    let tail = source.slice(source.len().saturating_sub(HEAD)..u64::MAX)?;
    let has = |key: &str| {
        [&head, &tail].iter().any(|part| memchr::memmem::find(part, key.as_bytes()).is_some())
    };
    Ok(start.starts_with(b"{")
        && ["\"tilewidth\"", "\"tilesets\"", "\"tilelayer\""].into_iter().any(has))
}

fn text_format(head: &str) -> Format {
    let array = first_array(head);
    if array.is_some_and(|(_, depth)| depth > 1) {
        return Format::Literal;
    }
    // A title may hold brackets or an S. Rows of numbers settle it.
    let has_numbers = has_number_row(head);
    let has_start_mark = head.contains(['S', '@']);
    let is_walled = head.trim_ascii_start().starts_with("###") && head.contains(".#");
    let is_drawn =
        is_walled || head.contains(['#', '.']) && head.chars().all(|c| "#.E> \r\n".contains(c));
    match array {
        Some((at, _))
            if !has_numbers
                || head[at..]
                    .split(['\n', '\r'])
                    .next()
                    .is_some_and(|line| !line.contains([']', '}'])) =>
        {
            Format::Literal
        }
        _ if !has_numbers && (has_start_mark || is_drawn) => Format::Map,
        _ => Format::Auto,
    }
}
