//! Reads Tiled's files, whichever way they are written.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::model::RESAVE;
use super::xml;
use crate::error::{Error, fault};
use crate::source::text::{offset_of, tree_bytes};
use crate::source::{Source, check_memory};

pub(super) fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Error> {
    let text = source.text()?;
    let is_xml = text.trim_start().starts_with('<');
    let marks = if is_xml { [(b'<', 1500), (b'=', 250)] } else { [(b'{', 1500), (b',', 130)] };
    check_memory(tree_bytes(&text, &marks)).map_err(|fault| source.error(fault))?;
    let tree = if is_xml {
        xml::to_json(&text)
    } else {
        serde_json::from_str(&text)
            .map_err(|error| (error.line(), error.column(), error.to_string()))
    };
    let tree: Value = tree.map_err(|(line, column, cause)| {
        let at = offset_of(&text, line, column);
        source.error_at(at..at, fault(format!("this is no whole Tiled file: {cause:.200}"), RESAVE))
    })?;
    serde_path_to_error::deserialize(tree)
        .map_err(|error| source.error(fault(format!("{:.300}", error.to_string()), RESAVE)))
}
