//! Which leading rows and columns of a sheet are titles and labels, not rooms.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cell::{self, Mark};
use super::fields::is_sheet_error;

/// The first fields of a row that is not blank.
pub(super) struct Sample<'a> {
    pub(super) fields: Vec<&'a str>,
    /// How many fields it has, without empty ones at its end.
    pub(super) width: usize,
    pub(super) has_empty_end: bool,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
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
pub(super) fn is_index<'a>(fields: impl Iterator<Item = &'a &'a str>) -> bool {
    let mut seen = HashSet::new();
    { fields }.all(|field| field.parse::<u64>().is_ok_and(|number| seen.insert(number)))
        && !seen.is_empty()
}

/// Whether a header calls a column the one of labels.
pub(super) fn is_corner(name: &str) -> bool {
    ["", "#", "row", "rows", "index", "idx", "id", "unnamed: 0"]
        .contains(&&*name.to_ascii_lowercase())
}

impl Sample<'_> {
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

/// Lays out a sheet from its first rows. `header` and `labels` are the user's word.
pub(super) fn lay_out(rows: &[Sample<'_>], header: Option<bool>, labels: Option<bool>) -> Layout {
    let mut layout = Layout::default();
    let numeric = rows.iter().filter(|row| {
        row.count(Kind::Number) + row.count(Kind::Wall) >= row.count(Kind::Word).max(1)
    });
    let width = usual_width(numeric.clone().skip(usize::from(numeric.clone().count() > 1)));
    let first_kind = |row: &Sample<'_>| {
        row.fields.iter().map(|field| kind(field)).find(|&kind| kind != Kind::Empty)
    };
    let seem_labelled = numeric.clone().next_back().and_then(first_kind) == Some(Kind::Word);
    let is_as_wide =
        |row: &Sample<'_>| row.width == width || row.width + 1 == width && row.width > 1;
    let is_dropped = |row: &&Sample<'_>| {
        row.is_heading(width, seem_labelled) && !(header == Some(false) && row.width == width)
    };
    let mut first = rows.iter().take_while(is_dropped).count();
    if first == rows.len() {
        // Words alone: let the first of them be reported as no number.
        first = 0;
    }
    let has_header = first > 0 && is_as_wide(&rows[first - 1]);
    let indent = |row: &Sample<'_>| row.fields.iter().take_while(|field| field.is_empty()).count();
    let margin = rows[first..].iter().map(indent).min().unwrap_or(0);
    let column = |from: usize| rows[from..].iter().filter_map(move |row| row.fields.get(margin));
    let is_named = |from| {
        let count = |wanted| column(from).filter(|field| kind(field) == wanted).count();
        count(Kind::Number) + count(Kind::Empty) == 0
            && (count(Kind::Word) > count(Kind::Wall) || from > 0 && count(Kind::Doubtful) > 1)
    };
    // Numbered columns are plainly a header only above row labels, as pandas writes them.
    if let Some(top) = rows.get(first).filter(|_| !has_header && first + 1 < rows.len()) {
        let is_shifted = top.width + 1 == width
            && first + 2 < rows.len()
            && counts_up(top.fields[margin..].iter());
        let is_numbered = counts_up(top.fields.iter().skip(margin + 1));
        let is_indexed = match kind(top.field(margin)) {
            Kind::Empty => is_index(column(first + 1)) || is_named(first + 1),
            _ if is_corner(top.field(margin)) && is_named(first + 1) => true,
            Kind::Number | Kind::Wall => false,
            _ => counts_up(column(first + 1)) && top.width > margin + 2,
        };
        let is_plain = is_numbered && is_indexed
            || is_shifted && (counts_up(column(first + 1)) || is_named(first + 1));
        first += usize::from(header.unwrap_or(is_plain));
    }
    let corner = first.checked_sub(1).map(|above| &rows[above]).filter(|above| is_as_wide(above));
    let has_corner = corner.is_some_and(|above| {
        let (name, is_numbered) =
            (above.field(margin), above.count(Kind::Number) + 1 >= width.saturating_sub(margin));
        match above.width == width {
            true => {
                name.is_empty()
                    || (is_corner(name) || is_numbered && above.count(Kind::Word) == 1)
                        && counts_up(column(first))
            }
            false => counts_up(column(first)),
        }
    });
    let width = usual_width(rows[first..].iter());
    layout.has_labels = labels.unwrap_or(width > margin + 1 && (is_named(first) || has_corner));
    layout.margin = margin + usize::from(layout.has_labels);
    (layout.headings, layout.cols) = (first, width.saturating_sub(layout.margin));

    let rooms = rows[first..].iter().flat_map(|row| row.fields.iter().skip(layout.margin));
    layout.mark = { rooms }.find_map(|field| cell::mark_of(field));
    layout.has_header = corner.is_some();
    layout
}
