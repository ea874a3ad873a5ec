//! What kind of file this is, by its content.

use crate::error::Error;
use crate::read::graphs::{is_edge_list, is_graphml};
use crate::read::maps::{could_be_a_map, is_moving_ai, is_world};
use crate::read::numbers::{NPY_MAGIC, check_text, first_array};
use crate::read::rasters::{is_esri, is_tiff};
use crate::read::tables::fields::has_number_row;
use crate::rules::choices::Format;
use crate::source::prepare::{HEAD, to_utf8, unzip};
use crate::source::text;
use crate::source::{Source, Spool};

/// How likely a text is to be a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expect {
    /// If it has a start mark or a top wall.
    Anything,
    /// The same, and no list of edges, for the user has settled what its header is.
    Numbers,
    /// If it is neither prose nor data.
    LikelyMap,
    /// It is a list of edges unless it is GraphML, for the user has named their columns.
    Graph,
    Map,
}

/// The content of a source, and its format unless that was given. Judge input
/// shows only when it is read, so it comes out as `Auto`: delimited, or else judge.
pub(crate) fn detect(
    source: &Source,
    format: Format,
    expects_map: Expect,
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
    if matches!(format, Format::Auto | Format::Raster) && is_tiff(&magic) {
        return Ok((source, Format::Raster));
    } else if matches!(format, Format::Npy | Format::Xlsx) {
        return Ok((source, format));
    }
    let source = to_utf8(&source, spool)?;
    let format = if format == Format::Auto { by_content(&source, expects_map)? } else { format };
    Ok((source, format))
}

fn by_content(source: &Source, expects_map: Expect) -> Result<Format, Error> {
    // Tiled sorts its keys, so those that tell may come after all the layers.
    let (head, tail) = (
        source.slice(0..HEAD)?,
        source.slice(source.len().saturating_sub(HEAD).max(HEAD)..u64::MAX)?,
    );
    let (head, tail) = (text::fold(&head), text::fold(&tail));
    if is_graphml(&head) {
        return Ok(Format::Graphml);
    } else if expects_map == Expect::Graph {
        return Ok(Format::Edges);
    } else if is_esri(&head) {
        return Ok(Format::Raster);
    } else if is_ldtk(&head) {
        return Ok(Format::Ldtk);
    } else if is_tiled(&head, &tail) || is_world(&head) {
        return Ok(Format::Tiled);
    } else if is_moving_ai(&head) {
        return Ok(Format::Map);
    } else if expects_map != Expect::Numbers && is_edge_list(&head) {
        return Ok(Format::Edges);
    }
    check_text(&head, &tail).map_err(|fault| source.error(fault))?;
    let is_a_map =
        expects_map == Expect::Map || expects_map == Expect::LikelyMap && could_be_a_map(&head);
    Ok(if is_a_map { Format::Map } else { text_format(&head) })
}

fn is_ldtk(head: &str) -> bool {
    let keys = ["\"jsonVersion\"", "\"layerInstances\"", "\"LDtk Project JSON\""];
    head.trim_ascii_start().starts_with('{') && keys.iter().any(|key| head.contains(key))
}

fn is_tiled(head: &str, tail: &str) -> bool {
    let start = head.trim_ascii_start();
    let has = |key: &str| head.contains(key) || tail.contains(key);
    ["<?xml", "<map", "<!--", "<!DOCTYPE", "<tileset", "<template"]
        .iter()
        .any(|tag| start.starts_with(tag))
        || start.starts_with('{')
            && !has("\"__header__\"")
            && ["\"tilewidth\"", "\"tilesets\"", "\"tilelayer\""].into_iter().any(has)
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
