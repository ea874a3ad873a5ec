//! Which leading rows and columns of a sheet are titles and labels, not rooms.

use std::cmp::Reverse;

use super::cell::{self, Mark};
use super::fields::is_sheet_error;
use crate::error::quoted;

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
    pub(super) cols: usize,
    pub(super) mark: Option<Mark>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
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
fn counts_up<'a>(fields: impl Iterator<Item = &'a &'a str> + Clone) -> bool {
    fields.clone().next().is_some()
        && [0, 1].iter().any(|&first| {
            fields.clone().zip(first..).all(|(field, n)| field.parse() == Ok(f64::from(n)))
        })
}

impl Sample<'_> {
    fn count(&self, wanted: Kind) -> usize {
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
    for row in rows[..first].iter().filter(|row| row.width == width && header.is_none()) {
        if row.count(Kind::Number) + row.count(Kind::Wall) > 0
            && row.count(Kind::Word) < 2 * row.count(Kind::Wall) + 2 * row.count(Kind::Number)
        {
            let row = quoted(&row.fields.join(" "));
            layout
                .warnings
                .push(format!("the row {row} is read as a header; --header yes confirms that"));
        }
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
    let is_corner = |field: &str| {
        ["", "#", "row", "rows", "index", "idx", "id", "unnamed: 0"]
            .contains(&&*field.to_ascii_lowercase())
    };

    // Numbered columns are plainly a header only above row labels, as pandas writes them.
    if let Some(top) = rows.get(first).filter(|_| !has_header && first + 1 < rows.len()) {
        let is_shifted = top.width + 1 == width
            && first + 2 < rows.len()
            && counts_up(top.fields[margin..].iter());
        let has_corner =
            is_corner(top.field(margin)) && counts_up(top.fields.iter().skip(margin + 1));
        let is_plain = (is_shifted || has_corner)
            && (counts_up(column(first + 1)) || is_named(first + 1) || labels == Some(true));
        first += usize::from(header.unwrap_or(is_plain));
    }
    let corner = first.checked_sub(1).map(|above| &rows[above]).filter(|above| is_as_wide(above));
    let has_corner = corner.is_some_and(|above| {
        let is_left_out = above.width < width && counts_up(column(first));
        is_left_out
            || above.width == width
                && is_corner(above.field(margin))
                && (above.field(margin).is_empty() || counts_up(column(first)))
    });
    let width = usual_width(rows[first..].iter());
    layout.has_labels = labels.unwrap_or(width > margin + 1 && (is_named(first) || has_corner));
    layout.margin = margin + usize::from(layout.has_labels);
    (layout.headings, layout.cols) = (first, width.saturating_sub(layout.margin));

    let body = &rows[first..];
    let names = first
        .checked_sub(1)
        .map(|above| &rows[above])
        .filter(|above| above.count(Kind::Empty) <= layout.margin);
    let is_cut = |names: &&Sample<'_>| {
        names.width == width + 1
            && names.count(Kind::Number) == 0
            && names.fields.iter().all(|name| !name.contains(' '))
    };
    let short_rows = names.filter(is_cut).filter(|_| body.iter().all(|row| row.has_empty_end));
    let top = body.first().and_then(|top| top.fields.get(layout.margin..)).unwrap_or_default();
    let is_long_enough =
        |count: usize, first: Option<&&str>| count > 2 || count == 2 && first == Some(&"0");
    if header.is_none()
        && corner.is_none()
        && body.len() > 1
        && is_long_enough(top.len(), top.first())
        && counts_up(top.iter())
    {
        layout.warnings.push(
            "the first row counts up like a header, but is read as rooms; \
             --header yes drops it, and --header no keeps it quietly"
                .into(),
        );
    }
    let from = first + usize::from(!layout.warnings.is_empty() && !counts_up(column(first)));
    if labels.is_none()
        && !layout.has_labels
        && layout.cols > 1
        && column(from).count() > 2
        && counts_up(column(from))
    {
        layout.warnings.push(
            "the first column counts up like row labels, but is read as rooms; \
             --row-labels yes drops it, and --row-labels no keeps it quietly"
                .into(),
        );
    }
    if let Some(names) = short_rows {
        layout.warnings.push(format!(
            "the header names {} columns, but the last is empty and is left out",
            names.width
        ));
    }
    let is_total = |label: &&&str| ["total", "totals", "sum"].contains(&&*label.to_lowercase());
    if let Some(label) = column(first).find(is_total).filter(|_| layout.has_labels) {
        layout.warnings.push(format!(
            "the row {} is read as rooms; delete it if it only adds up the others",
            quoted(label)
        ));
    }
    layout.mark = body
        .iter()
        .flat_map(|row| row.fields.iter().skip(layout.margin))
        .find_map(|field| cell::mark_of(field));
    layout
}
