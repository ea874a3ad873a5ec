//! Typographic and full-width characters, folded to the ASCII they stand for.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, Fault};
use crate::source::Source;

/// One character for one, so that a place in folded text leads back to the original.
fn fold_char(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' => '-',
        '\u{201c}'..='\u{201e}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '、' | '،' => ',',
        '【' => '[',
        '】' => ']',
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => ' ',
        // Old Windows tools end a file with this.
        '\u{1a}' => ' ',
        '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if !c.is_ascii() && c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The characters of UTF-8 text with their lengths in bytes. Other bytes are U+FFFD.
fn chars(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid =
            Some((char::REPLACEMENT_CHARACTER, chunk.invalid().len())).filter(|found| found.1 > 0);
        chunk.valid().chars().map(|c| (c, c.len_utf8())).chain(invalid)
    })
}

pub(crate) fn fold(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() && memchr::memchr(0x1a, bytes).is_none() => text.into(),
        _ => chars(bytes).map(|(c, _)| fold_char(c)).collect::<String>().into(),
    }
}

/// Lines at any line end, with where each starts. CRLF yields an empty line too.
pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, &bytes[start..end]))
    })
}

/// Where `part` lies in `whole`, of which it is a slice.
pub(crate) fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A fault at some bytes of a text.
#[derive(Debug)]
pub(crate) struct FaultAt(pub(crate) Range<usize>, pub(crate) Fault);

impl FaultAt {
    /// The error, where the text is all of `source` as it is.
    pub(crate) fn locate_unfolded(self, source: &Source) -> Error {
        source.error_at(self.0.start as u64..self.0.end as u64, self.1)
    }

    /// The error, given the bytes that were folded and where they lie in `source`.
    pub(crate) fn locate(self, source: &Source, offset: u64, original: &[u8]) -> Error {
        let folded = fold(original);
        let unfold = |at: usize| match &folded {
            Cow::Borrowed(_) => at,
            Cow::Owned(text) => chars(original).take(text[..at].chars().count()).map(|c| c.1).sum(),
        };
        source.error_at(
            offset + unfold(self.0.start) as u64..offset + unfold(self.0.end) as u64,
            self.1,
        )
    }
}

/// The offset of a line and a column, both counted from 1.
pub(crate) fn offset_of(text: &str, line: usize, column: usize) -> u64 {
    let before: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text.floor_char_boundary(before + column.saturating_sub(1)) as u64
}

/// A bound on what a tree of some text takes, by the bytes that each of these marks costs.
pub(crate) fn tree_bytes(text: &str, marks: &[(u8, usize)]) -> usize {
    let cost = |&(mark, bytes): &(u8, usize)| {
        memchr::memchr_iter(mark, text.as_bytes()).count().saturating_mul(bytes)
    };
    marks.iter().map(cost).fold(text.len().saturating_mul(2), usize::saturating_add)
}
