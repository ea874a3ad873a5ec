//! Reads Tiled's files, whichever way they are written.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::model::RESAVE;
use super::xml;
use crate::error::{Error, fault};
use crate::source::text::offset_of;
use crate::source::{Source, reserve};

pub(super) fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Error> {
    let text = source.text()?;
    // A tree takes many times the memory of its text.
    reserve(&mut Vec::<[u8; 24]>::new(), text.len()).map_err(|fault| source.error(fault))?;
    let tree = if text.trim_start().starts_with('<') {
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
