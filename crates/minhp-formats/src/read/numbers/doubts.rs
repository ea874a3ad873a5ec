//! Where the start of a sheet has a second sensible reading.

use std::collections::HashSet;

use super::labels::{Kind, Sample, TableLayout, column, counts_up, is_corner, is_index};
use super::rooms::Doubt;
use crate::error::quoted;
use crate::read::job::Reading;
use crate::read::tables::cell;
use crate::remedy::{Advice, Remedy, advice, option};

fn either(doubt: &str, switch: Remedy) -> Advice {
    advice![
        doubt,
        ", but is read as rooms; ",
        switch.set("yes"),
        " drops it, and ",
        switch.set("no"),
        " keeps it quietly"
    ]
}

fn confirmed_by(doubt: impl Into<Advice>, switch: &'static str, what: &str) -> Advice {
    advice![doubt, "; ", option(switch).set("yes"), " confirms that", what]
}

/// The first rows of a sheet, as they were laid out.
struct Start<'a> {
    headings: &'a [Sample<'a>],
    body: &'a [Sample<'a>],
    layout: &'a TableLayout,
    /// The fields of a row, with its margin.
    width: usize,
}

/// Warnings about what was taken for headings, labels and rooms.
pub(super) fn about_labels(
    rows: &[Sample<'_>],
    layout: &TableLayout,
    reading: &Reading,
) -> Vec<Advice> {
    let (headings, body) = rows.split_at(layout.headings);
    let start = Start { headings, body, layout, width: layout.margin + layout.cols };
    let mut doubts = Vec::new();
    if reading.header.is_none() {
        doubts.extend(start.headings_like_rooms());
        if start.top_counts_up() {
            doubts.push(either("the first row counts up like a header", option("header")));
        }
    }
    if reading.row_labels.is_none() {
        doubts.extend(start.rooms_like_labels());
    }
    doubts.extend(start.empty_last_column());
    if reading.row_labels.is_none() {
        doubts.extend(start.repeated_label());
    }
    if reading.header.is_none() {
        doubts.extend(start.points());
    }
    doubts
}

impl<'a> Start<'a> {
    fn header(&self) -> Option<&'a Sample<'a>> {
        if self.layout.has_header { self.headings.last() } else { None }
    }

    fn headings_like_rooms(&self) -> Vec<Advice> {
        let mut doubts = Vec::new();
        for row in self.headings.iter().filter(|row| row.width == self.width) {
            let rooms = row.count(Kind::Number) + row.count(Kind::Wall);
            if row.count(Kind::Word) < 2 * rooms
                && !counts_up(row.fields.iter().skip(self.layout.margin))
            {
                let doubt =
                    format!("the row {} is read as a header", quoted(&row.fields.join(" ")));
                doubts.push(confirmed_by(doubt, "header", ""));
            }
        }
        doubts
    }

    fn top_counts_up(&self) -> bool {
        let [top, _, ..] = self.body else { return false };
        let top = top.fields.get(self.layout.margin..).unwrap_or_default();
        !self.layout.has_header && (top.len() > 2 || top == ["0", "1"]) && counts_up(top.iter())
    }

    fn rooms_like_labels(&self) -> Option<Advice> {
        let TableLayout { margin, has_labels, cols, .. } = *self.layout;
        let from_row = |row: usize| column(self.body.get(row..).unwrap_or_default(), margin);
        let counts = |row| from_row(row).count() > 2 && counts_up(from_row(row));
        let has_no_name = |header: &Sample<'_>| {
            header.width != self.width
                || header.fields.get(margin).is_none_or(|name| is_corner(name))
        };
        let is_unnamed = self.header().is_some_and(has_no_name) && is_index(from_row(0));
        if cols > 1 && !has_labels && (is_unnamed || counts(0) || self.top_counts_up() && counts(1))
        {
            Some(either("the first column looks like row labels", option("row-labels")))
        } else if cols > 1 && is_unnamed {
            Some("the second column looks like row labels too, but is read as rooms; delete it if it holds none".into())
        } else {
            None
        }
    }

    fn empty_last_column(&self) -> Option<Advice> {
        let (top, named) = (self.headings.last()?, self.width + 1);
        let is_left_out = top.width == named
            && top.count(Kind::Number) == 0
            && top.count(Kind::Empty) <= self.layout.margin
            && top.fields.iter().all(|name| !name.contains(' '))
            && self.body.iter().all(|row| row.has_empty_end);
        let doubt =
            format!("the header names {named} columns, but the last is empty and is left out");
        is_left_out.then(|| doubt.into())
    }

    fn repeated_label(&self) -> Option<Advice> {
        let mut seen = HashSet::new();
        let label = quoted(self.layout.labels(self.body).find(|&label| !seen.insert(label))?);
        let doubt = format!("the label {label} stands on several rows, as in a list of records");
        Some(confirmed_by(doubt, "row-labels", " they are rows of rooms"))
    }

    fn points(&self) -> Option<Advice> {
        let [x, y, _, ..] = self.header()?.fields[..] else { return None };
        let doubt =
            "the header names x and y, as in a list of points, but the numbers are read as rooms";
        (x.eq_ignore_ascii_case("x") && y.eq_ignore_ascii_case("y"))
            .then(|| confirmed_by(doubt, "header", ""))
    }
}

/// Whether a line that is passed over, wholly or in part, could be a row of `cols` rooms.
pub(super) fn about_skipped<'a>(
    fields: impl Iterator<Item = &'a str> + Clone,
    cols: usize,
) -> Option<Doubt> {
    let is_room =
        |field: &str| field == "#" || cell::is_number(field) || cell::wall(field).is_some();
    let mut filled = fields.clone().filter(|field| !field.is_empty());
    if filled.clone().next().is_none() {
        (fields.count() >= cols.max(2)).then_some(Doubt::EmptyCells)
    } else {
        // The first may be a label.
        let is_a_row = filled.clone().count() >= cols && filled.clone().skip(1).all(is_room);
        (is_a_row && filled.any(|field| field == "#")).then_some(Doubt::Comment)
    }
}
