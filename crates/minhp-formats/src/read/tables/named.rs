//! A table whose header names its columns, and whose fields may be any text.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::cell::{Mark, is_number, mark_of, parse_float};
use super::fields::{Delimiter, Field, first_field};
use crate::error::{Fault, counted, fault, quoted};
use crate::source::text::{FaultAt, fold, span_in};

/// The earlier wins.
const DELIMITERS: [Delimiter; 5] = [
    Delimiter::Byte(b','),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b'|'),
    Delimiter::Blanks,
];
/// Among so many lines the header must be.
const TOP_LINES: usize = 40;

pub(crate) type Row<'a> = [Cow<'a, str>];

pub(crate) struct NamedColumns<'a> {
    pub(crate) names: Vec<Cow<'a, str>>,
    pub(crate) delimiter: Delimiter,
    text: &'a str,
    /// What lies under the header.
    body: &'a str,
    /// The decimal mark of each column, once it was needed.
    marks: Vec<OnceCell<Mark>>,
}

/// Whether a field ends as `1.400` and `1,400` do.
fn may_have_either_mark(field: &str) -> bool {
    field.len() <= 8 && matches!(field.as_bytes(), [.., b'.' | b',', _, _, _])
}

/// Whether the quote that opens a field is never closed, or only by chance on a later line.
fn is_left_open(field: &Field<'_>) -> bool {
    match field.closing_quote {
        None => true,
        Some(at) => at + 1 < field.text.len() && field.text.contains(['\n', '\r']),
    }
}

/// Puts the fields of a text's first row in `row`, and returns what follows that row.
fn split_row<'a>(
    mut text: &'a str,
    delimiter: Delimiter,
    row: &mut Vec<Cow<'a, str>>,
) -> Result<&'a str, Fault> {
    row.clear();
    loop {
        // An apostrophe is part of a name, as in 's-Hertogenbosch.
        let field = first_field(text, delimiter, &['"']);
        if text.starts_with('"') && is_left_open(&field) {
            let help = "close it, or write a quote within a name twice, as in \"6\"\" pipe\"";
            return Err(fault("a quote opens in this row and is not closed", help));
        }
        let value = match field.closing_quote {
            None => Cow::Borrowed(field.text),
            Some(at) => {
                let whole = field.text[1..at].replace("\"\"", "\"") + &field.text[at + 1..];
                Cow::Owned(whole.trim().to_owned())
            }
        };
        if delimiter != Delimiter::Blanks || !value.is_empty() {
            row.push(value);
        }
        match field.rest.bytes().next() {
            Some(byte) if delimiter.is(byte) => text = &field.rest[1..],
            _ => return Ok(field.rest),
        }
    }
}

impl<'a> NamedColumns<'a> {
    /// Under the first line near the top that `is_header`, which is shown it and the next line.
    pub(crate) fn find(
        text: &'a str,
        is_header: impl Fn(&Row<'_>, &Row<'_>) -> bool,
    ) -> Option<Self> {
        let lines = || text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
        let (mut names, mut below) = (Vec::new(), Vec::new());
        for (line, next) in lines().zip(lines().skip(1).chain([""])).take(TOP_LINES) {
            for delimiter in DELIMITERS {
                if split_row(line.trim_start_matches(['#', ' ']), delimiter, &mut names).is_err() {
                    continue;
                }
                // A quote may close on a later line. If it does not, reading the rows tells.
                let _ = split_row(next.trim_start_matches(['#', ' ']), delimiter, &mut below);
                // A title such as "roads from here to there" is no header.
                let is_like_next =
                    names.len() == below.len() && (line.contains('\t') || !next.contains('\t'));
                let is_prose = delimiter == Delimiter::Blanks && !is_like_next;
                if !is_prose && is_header(&names, &below) {
                    let body = &text[span_in(text, line).end..];
                    let marks = vec![OnceCell::new(); names.len()];
                    return Some(Self { names, delimiter, text, body, marks });
                }
            }
        }
        None
    }

    /// A field that must not be empty.
    pub(crate) fn filled<'r>(&self, row: &'r Row<'_>, column: usize) -> Result<&'r str, Fault> {
        match row.get(column) {
            Some(field) if !field.is_empty() => Ok(field),
            _ => {
                let cause = format!("this row has nothing under {}", quoted(&self.names[column]));
                Err(fault(cause, "fill it in, or delete the row"))
            }
        }
    }

    /// A field of a column as a number.
    pub(crate) fn number(&self, field: &str, column: usize) -> Result<f64, Fault> {
        let text = fold(field.as_bytes());
        if !may_have_either_mark(&text) {
            return parse_float(&text, Mark::Point);
        }
        parse_float(&text, *self.marks[column].get_or_init(|| self.mark_in(column)))
    }

    /// A field of a column, with a decimal point and no other mark if it is a number.
    pub(crate) fn plain(&self, field: &str, column: usize) -> Result<String, Fault> {
        if (field.contains(',') || may_have_either_mark(field)) && is_number(field) {
            return Ok(self.number(field, column)?.to_string());
        }
        Ok(field.to_owned())
    }

    /// The decimal mark of a column: the one that a number there gives away, or else the one that
    /// goes with the delimiter, unless something speaks against that.
    fn mark_in(&self, column: usize) -> Mark {
        const SAMPLE: usize = 1000;
        let own = || self.rows().filter_map(|row| row.into_iter().nth(column));
        let given_away = |field: Cow<'_, str>| is_number(&field).then(|| mark_of(&field))?;
        if let Some(mark) = own().find_map(given_away) {
            return mark;
        }
        let elsewhere = self.rows().take(SAMPLE).flatten().find_map(given_away);
        let has_commas = own().any(|field| field.contains(','));
        match (self.delimiter, has_commas, elsewhere) {
            (Delimiter::Byte(b','), true, Some(Mark::Comma)) => Mark::Unknown,
            (Delimiter::Byte(b','), ..) => Mark::Point,
            (Delimiter::Byte(b';'), true, None | Some(Mark::Comma)) => Mark::Comma,
            (_, _, Some(Mark::Comma)) => Mark::Unknown,
            // As in 900 and 1.400.
            (Delimiter::Byte(b';'), _, None) if own().any(|it| it.parse::<i64>().is_ok()) => {
                Mark::Unknown
            }
            _ => Mark::LikelyPoint,
        }
    }

    /// The rows up to the first that cannot be split.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Vec<Cow<'a, str>>> {
        let mut rest = self.body;
        let rows = std::iter::from_fn(move || {
            let (here, mut row) = (rest.trim_start_matches(['\n', '\r']), Vec::new());
            rest = split_row(here, self.delimiter, &mut row).ok()?;
            (!here.is_empty()).then_some(row)
        });
        rows.filter(|row| !self.passes_over(row))
    }

    /// Whether a row is a comment, a rule of Markdown, or empty.
    fn passes_over(&self, row: &Row<'_>) -> bool {
        let is_comment =
            row.len() < self.names.len() && row.first().is_some_and(|first| first.starts_with('#'));
        let is_rule = self.delimiter == Delimiter::Byte(b'|')
            && row.iter().all(|field| field.trim_matches([':', '-']).is_empty());
        is_comment
            || is_rule
            || row.iter().all(|field| field.is_empty() || field.starts_with('\u{1a}'))
    }

    fn check_width(&self, row: &Row<'_>) -> Result<(), Fault> {
        let width = row.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        if width > self.names.len() {
            let (found, named) = (counted(width, "field"), self.names.len());
            let cause = format!("this row has {found} where the header has {named}");
            return Err(fault(cause, "put a name in quotes if it holds the separator"));
        }
        Ok(())
    }

    /// Shows `visit` each row, with its line.
    pub(crate) fn each_row(
        &self,
        visit: &mut dyn FnMut(&Row<'_>, u32) -> Result<(), Fault>,
    ) -> Result<(), FaultAt> {
        let (mut rest, mut row) = (self.body, Vec::new());
        let (mut line, mut counted_to) = (1, 0);
        while let here = rest.trim_start_matches(['\n', '\r'])
            && !here.is_empty()
        {
            let start = self.text.len() - here.len();
            line += self.text[counted_to..start].bytes().filter(|&byte| byte == b'\n').count();
            counted_to = start;
            let first_line = || start..start + here.find(['\n', '\r']).unwrap_or(here.len());
            let at_row = |fault| FaultAt(first_line(), fault);
            rest = split_row(here, self.delimiter, &mut row).map_err(at_row)?;
            if !self.passes_over(&row) {
                self.check_width(&row).map_err(at_row)?;
                visit(&row, line as u32).map_err(at_row)?;
            }
        }
        Ok(())
    }
}
