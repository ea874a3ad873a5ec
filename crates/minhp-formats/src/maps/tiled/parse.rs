//! Reads Tiled's files, whichever way they are written, and those that they refer to.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::model::RESAVE;
use super::xml;
use crate::error::{Error, fault, quoted};
use crate::job::Reading;
use crate::prepare::to_utf8;
use crate::source::{Source, reserve};

/// The offset of a line and a column, both counted from 1.
fn offset_of(text: &str, line: usize, column: usize) -> u64 {
    let before: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text.floor_char_boundary(before + column.saturating_sub(1)) as u64
}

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

pub(super) fn open(reading: &Reading, path: &Path) -> Result<Source, Error> {
    reading.spooling(|spool| to_utf8(&Source::open(path, spool)?, spool))
}

/// A file, and the chain of files that led to it.
#[derive(Clone)]
pub(super) struct Origin<'a> {
    pub(super) reading: &'a Reading,
    pub(super) source: Source,
    chain: Vec<PathBuf>,
}

impl<'a> Origin<'a> {
    pub(super) fn new(reading: &'a Reading, source: Source) -> Self {
        let chain = source.path().and_then(|path| path.canonicalize().ok()).into_iter().collect();
        Self { reading, source, chain }
    }

    /// Reads the tileset or template that this file refers to.
    pub(super) fn follow<T: DeserializeOwned>(
        &self,
        what: &str,
        reference: &str,
    ) -> Result<(Self, T), Error> {
        const MAX_CHAIN: usize = 16;
        let folder = self.source.path().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = folder.join(reference.replace('\\', "/"));
        let refuse = |cause: &str, help| {
            self.source.error(fault(format!("its {what} {} {cause}", quoted(reference)), help))
        };
        let Some(real) = path.canonicalize().ok().filter(|path| path.is_file()) else {
            return Err(refuse(
                &format!("is not found at {}", path.display()),
                "put it there, or embed it in the map",
            ));
        };
        if self.chain.contains(&real) || self.chain.len() > MAX_CHAIN {
            return Err(refuse(
                "leads back to a file that refers to it, in a circle",
                "remove one of the references",
            ));
        }
        let source = open(self.reading, &path)?;
        let document = source.if_unchanged(parse(&source))?;
        Ok((
            Self { reading: self.reading, source, chain: [&self.chain[..], &[real]].concat() },
            document,
        ))
    }
}
