//! Which leading rows and columns of a sheet are titles and labels, not rooms.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::read::tables::cell::{self, Mark};
use crate::read::tables::fields::{SAMPLE, is_sheet_error};

/// The first fields of a row that is not blank.
pub(super) struct Sample<'a> {
    pub(super) fields: Vec<&'a str>,
    /// How many fields it has, without empty ones at its end.
    pub(super) width: usize,
    pub(super) has_empty_end: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct TableLayout {
    /// How many of the sampled rows come before the rooms.
    pub(super) headings: usize,
    /// How many fields of a row come before its rooms: empty ones, then a label.
    pub(super) margin: usize,
    pub(super) has_labels: bool,
    /// Whether the last heading names the columns.
    pub(super) has_header: bool,
    pub(super) cols: usize,
    pub(super) mark: Option<Mark>,
}

impl TableLayout {
    /// The labels of some rows; none if they have none.
    pub(super) fn labels<'a>(&self, rows: &'a [Sample<'a>]) -> impl Iterator<Item = &'a str> {
        column(if self.has_labels { rows } else { &[] }, self.margin.saturating_sub(1)).copied()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    Wall,
    /// Perhaps a number, mistyped or missing.
    Doubtful,
    Word,
}

fn kind(field: &str) -> Kind {
    let letters = field.chars().filter(|c| c.is_alphabetic()).count();
    let lower = field.to_ascii_lowercase();
    let is_gap = ["n/a", "na", "n.a.", "inf", "infinity", "true", "false"]
        .contains(&lower.trim_start_matches(['-', '+']));
    let is_lookalike = field.chars().all(|c| c.is_ascii_digit() || "OolI-+.".contains(c));
    let starts_as_number =
        !field.starts_with(char::is_alphabetic) && field.contains(|c: char| c.is_ascii_digit());
    if field.is_empty() {
        Kind::Empty
    } else if cell::is_number(field) {
        Kind::Number
    } else if cell::wall(field).is_some() {
        Kind::Wall
    } else if letters == 0
        || is_gap
        || is_lookalike
        || is_sheet_error(field)
        || starts_as_number && letters < 4
    {
        Kind::Doubtful
    } else {
        Kind::Word
    }
}

/// Whether these are 0, 1, 2… or 1, 2, 3…
pub(super) fn counts_up<'a>(fields: impl Iterator<Item = &'a &'a str> + Clone) -> bool {
    fields.clone().next().is_some()
        && [0, 1].iter().any(|&first| {
            fields.clone().zip(first..).all(|(field, n)| field.parse() == Ok(f64::from(n)))
        })
}

/// Whether these could be the row numbers of a frame that was sorted or filtered.
pub(super) fn is_index<'a>(mut fields: impl Iterator<Item = &'a &'a str>) -> bool {
    let mut seen = HashSet::new();
    fields.all(|field| field.parse::<u64>().is_ok_and(|number| seen.insert(number)))
        && !seen.is_empty()
}

/// Whether a header calls a column the one of labels.
pub(super) fn is_corner(name: &str) -> bool {
    ["", "#", "row", "rows", "index", "idx", "id", "unnamed: 0"]
        .contains(&&*name.to_ascii_lowercase())
}

impl<'a> Sample<'a> {
    pub(super) fn new(fields: impl Iterator<Item = &'a str> + Clone, has_empty_end: bool) -> Self {
        let filled = fields.clone().zip(1..).filter(|(field, _)| !field.is_empty());
        let width = filled.last().map_or(0, |last| last.1);
        Self { fields: fields.take(SAMPLE.min(width)).collect(), width, has_empty_end }
    }

    pub(super) fn count(&self, wanted: Kind) -> usize {
        self.fields.iter().filter(|field| kind(field) == wanted).count()
    }

    fn field(&self, nth: usize) -> &str {
        self.fields.get(nth).copied().unwrap_or("")
    }

    /// Whether this is a title or header above rows of `width` fields.
    fn is_heading(&self, width: usize, rows_have_labels: bool) -> bool {
        let (words, numbers) = (self.count(Kind::Word), self.count(Kind::Number));
        let is_prose =
            self.fields.iter().any(|field| kind(field) == Kind::Word && field.chars().count() > 2);
        let could_be_a_row = self.width == width || rows_have_labels;
        match numbers {
            0 => {
                words > 0
                    && words >= self.count(Kind::Wall)
                    && (words >= self.count(Kind::Doubtful) || self.width != width)
            }
            _ => is_prose && (words > numbers || words == numbers && !could_be_a_row),
        }
    }
}

/// The width that most rows have; of equals, the earliest.
fn usual_width<'a>(rows: impl Iterator<Item = &'a Sample<'a>> + Clone) -> usize {
    let votes = |width| rows.clone().filter(|row| row.width == width).count();
    rows.clone().map(|row| row.width).min_by_key(|&width| Reverse(votes(width))).unwrap_or(0)
}

/// Whether a column holds names rather than rooms. `is_below_a_row` is false for a
/// sheet's very first row on.
fn is_named<'a>(column: impl Iterator<Item = &'a &'a str> + Clone, is_below_a_row: bool) -> bool {
    let count = |wanted| column.clone().filter(|field| kind(field) == wanted).count();
    count(Kind::Number) + count(Kind::Empty) == 0
        && (count(Kind::Word) > count(Kind::Wall) || is_below_a_row && count(Kind::Doubtful) > 1)
}

pub(super) fn column<'a>(
    rows: &'a [Sample<'a>],
    nth: usize,
) -> impl Iterator<Item = &'a &'a str> + Clone {
    rows.iter().filter_map(move |row| row.fields.get(nth))
}

impl Sample<'_> {
    /// Whether this may name the columns of rows of `width` fields.
    fn is_as_wide(&self, width: usize) -> bool {
        self.width == width || self.width + 1 == width && self.width > 1
    }
}

/// How many leading rows are titles and headers in words, and how wide the others are.
fn count_headings(rows: &[Sample<'_>], header: Option<bool>) -> (usize, usize) {
    let numeric = rows.iter().filter(|row| {
        row.count(Kind::Number) + row.count(Kind::Wall) >= row.count(Kind::Word).max(1)
    });
    let width = usual_width(numeric.clone().skip(usize::from(numeric.clone().count() > 1)));
    let first_kind = |row: &Sample<'_>| {
        row.fields.iter().map(|field| kind(field)).find(|&kind| kind != Kind::Empty)
    };
    let seem_labelled = numeric.clone().next_back().and_then(first_kind) == Some(Kind::Word);
    let is_heading = |row: &&Sample<'_>| {
        row.is_heading(width, seem_labelled) && !(header == Some(false) && row.width == width)
    };
    // With words alone, the first of them is to be reported as no number.
    (rows.iter().take_while(is_heading).count() % rows.len().max(1), width)
}

/// Numbered columns are plainly a header only above row labels, as pandas writes them.
fn is_numbered_header(top: &Sample<'_>, below: &[Sample<'_>], margin: usize, width: usize) -> bool {
    let labels = || column(below, margin);
    let is_shifted =
        top.width + 1 == width && below.len() > 1 && counts_up(top.fields[margin..].iter());
    let is_indexed = match kind(top.field(margin)) {
        Kind::Empty => is_index(labels()) || is_named(labels(), true),
        _ if is_corner(top.field(margin)) && is_named(labels(), true) => true,
        Kind::Number | Kind::Wall => false,
        _ => counts_up(labels()) && top.width > margin + 2,
    };
    is_indexed && counts_up(top.fields.iter().skip(margin + 1))
        || is_shifted && (counts_up(labels()) || is_named(labels(), true))
}

/// Whether a header leaves the first column of `body` to labels.
fn has_corner(header: &Sample<'_>, body: &[Sample<'_>], margin: usize, width: usize) -> bool {
    let (name, counts) = (header.field(margin), counts_up(column(body, margin)));
    let is_numbered = header.count(Kind::Number) + 1 >= width.saturating_sub(margin)
        && header.count(Kind::Word) == 1;
    if header.width == width {
        name.is_empty() || (is_corner(name) || is_numbered) && counts
    } else {
        counts
    }
}

/// Lays out a sheet from its first rows. `header` and `labels` are the user's word.
pub(super) fn lay_out(
    rows: &[Sample<'_>],
    header: Option<bool>,
    labels: Option<bool>,
) -> TableLayout {
    let (mut headings, width) = count_headings(rows, header);
    let header_among =
        |headings: usize| rows[..headings].last().filter(|last| last.is_as_wide(width));
    let indent = |row: &Sample<'_>| row.fields.iter().take_while(|field| field.is_empty()).count();
    let indent = rows[headings..].iter().map(indent).min().unwrap_or(0);
    if let ([top, below @ ..], None) = (&rows[headings..], header_among(headings)) {
        headings += usize::from(
            !below.is_empty()
                && header.unwrap_or_else(|| is_numbered_header(top, below, indent, width)),
        );
    }
    let (body, header) = (&rows[headings..], header_among(headings));
    let seem_labelled = is_named(column(body, indent), headings > 0)
        || header.is_some_and(|header| has_corner(header, body, indent, width));
    let has_labels = labels.unwrap_or(usual_width(body.iter()) > indent + 1 && seem_labelled);
    let margin = indent + usize::from(has_labels);
    let mark = body
        .iter()
        .flat_map(|row| row.fields.iter().skip(margin))
        .find_map(|field| cell::mark_of(field));
    let cols = usual_width(body.iter()).saturating_sub(margin);
    TableLayout { headings, margin, has_labels, has_header: header.is_some(), cols, mark }
}
