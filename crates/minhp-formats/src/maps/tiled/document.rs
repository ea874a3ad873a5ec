//! Tiled's files as JSON trees, whichever way they are written.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::xml;
use crate::error::{Error, fault, quoted};
use crate::prepare::to_utf8;
use crate::reader::Reader;
use crate::source::Source;

pub(super) const RESAVE: &str = "open the map in Tiled and save it again";

/// The offset of a line and a column, both counted from 1.
fn offset_of(text: &str, line: usize, column: usize) -> u64 {
    let before: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text.floor_char_boundary(before + column.saturating_sub(1)) as u64
}

pub(super) fn parse(source: &Source) -> Result<Value, Error> {
    let bytes = source.all()?;
    let text = String::from_utf8_lossy(&bytes);
    let parsed = if text.trim_start().starts_with('<') {
        xml::to_json(&text)
    } else {
        serde_json::from_str(&text)
            .map_err(|error| (error.line(), error.column(), error.to_string()))
    };
    parsed.map_err(|(line, column, cause)| {
        let at = offset_of(&text, line, column);
        source.error_at(
            at..at,
            fault(
                format!(
                    "this is no whole Tiled file: {}",
                    &cause[..cause.floor_char_boundary(200)]
                ),
                RESAVE,
            ),
        )
    })
}

/// A file, and the chain of files that led to it.
#[derive(Clone)]
pub(super) struct Origin<'a> {
    pub(super) reader: &'a Reader,
    pub(super) source: Source,
    chain: Vec<PathBuf>,
}

impl<'a> Origin<'a> {
    pub(super) fn new(reader: &'a Reader, source: Source) -> Self {
        let chain = source.path().and_then(|path| path.canonicalize().ok()).into_iter().collect();
        Self { reader, source, chain }
    }

    /// Reads the tileset or template that this file refers to.
    pub(super) fn follow(&self, what: &str, reference: &str) -> Result<(Self, Value), Error> {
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
        let source = self.reader.spooling(|spool| to_utf8(&Source::open(&path, spool)?, spool))?;
        let document = parse(&source)?;
        Ok((
            Self { reader: self.reader, source, chain: [&self.chain[..], &[real]].concat() },
            document,
        ))
    }
}
