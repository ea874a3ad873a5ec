//! XML, with its nesting bounded.

use roxmltree::{Document, ParsingOptions};

/// The parser and the conversion recurse, so nesting is bounded first.
const MAX_DEPTH: usize = 100;

fn is_too_deep(text: &str) -> bool {
    let mut depth = 0_usize;
    text.split('<').skip(1).any(|tag| {
        // A `>` within quotes does not end the tag.
        let mut quote = None;
        let end = tag.find(|c| {
            quote = if quote == Some(c) {
                None
            } else {
                quote.or(Some(c).filter(|c| "\"'".contains(*c)))
            };
            c == '>' && quote.is_none()
        });
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !end.is_some_and(|end| tag[..end].ends_with('/'))
        {
            depth += 1;
        }
        depth > MAX_DEPTH
    })
}

/// The tree, or the line, the column and the cause.
pub(crate) fn parse(text: &str) -> Result<Document<'_>, (usize, usize, String)> {
    if is_too_deep(text) {
        return Err((1, 1, format!("its elements nest over {MAX_DEPTH} deep")));
    }
    // Old versions of Tiled wrote a DOCTYPE.
    let options =
        ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            (text.lines().count(), 1, "it is cut short".into())
        }
        _ => (error.pos().row as usize, error.pos().col as usize, error.to_string()),
    })
}
