//! Where the start of a sheet has a second sensible reading.

use super::labels::{Kind, Sample, TableLayout, counts_up, is_corner, is_index};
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

/// Warnings about what was taken for headings, labels and rooms.
pub(super) fn about_labels(
    rows: &[Sample<'_>],
    layout: &TableLayout,
    reading: &Reading,
) -> Vec<Advice> {
    let (headings, body) = rows.split_at(layout.headings);
    let (width, mut doubts) = (layout.margin + layout.cols, Vec::new());
    let column =
        |nth: usize, from: usize| body.iter().skip(from).filter_map(move |row| row.fields.get(nth));

    for row in headings.iter().filter(|row| row.width == width && reading.header.is_none()) {
        let rooms = row.count(Kind::Number) + row.count(Kind::Wall);
        if row.count(Kind::Word) < 2 * rooms && !counts_up(row.fields.iter().skip(layout.margin)) {
            let row = quoted(&row.fields.join(" "));
            doubts.push(advice![
                format!("the row {row} is read as a header; "),
                option("header").set("yes"),
                " confirms that"
            ]);
        }
    }

    let top = body.first().and_then(|top| top.fields.get(layout.margin..)).unwrap_or_default();
    let is_numbered = (top.len() > 2 || top == ["0", "1"])
        && counts_up(top.iter())
        && body.len() > 1
        && !layout.has_header;
    if is_numbered && reading.header.is_none() {
        doubts.push(either("the first row counts up like a header", option("header")));
    }

    let header = headings.last().filter(|_| layout.has_header);
    let first = |from| column(layout.margin, from);
    let counts = |from| first(from).count() > 2 && counts_up(first(from));
    let name = header
        .and_then(|header| header.fields.get(layout.margin).filter(|_| header.width == width));
    let is_unnamed =
        header.is_some() && name.is_none_or(|name| is_corner(name)) && is_index(first(0));
    let looks_like_labels = layout.cols > 1 && reading.row_labels.is_none();
    if looks_like_labels
        && !layout.has_labels
        && (is_unnamed || counts(0) || is_numbered && counts(1))
    {
        doubts.push(either("the first column looks like row labels", option("row-labels")));
    } else if looks_like_labels && is_unnamed {
        doubts.push("the second column looks like row labels too, but is read as rooms; delete it if it holds none".into());
    }

    let is_one_wider = |row: &&Sample<'_>| {
        let is_names =
            row.count(Kind::Number) == 0 && row.fields.iter().all(|name| !name.contains(' '));
        row.width == width + 1 && is_names && row.count(Kind::Empty) <= layout.margin
    };
    if headings.last().filter(is_one_wider).is_some() && body.iter().all(|row| row.has_empty_end) {
        doubts.push(
            format!(
                "the header names {} columns, but the last is empty and is left out",
                width + 1
            )
            .into(),
        );
    }

    let labels = || {
        column(layout.margin.wrapping_sub(1), 0)
            .filter(|_| layout.has_labels && reading.row_labels.is_none())
    };
    if let Some((_, label)) =
        labels().enumerate().find(|&(nth, label)| labels().take(nth).any(|other| other == label))
    {
        doubts.push(advice![
            format!(
                "the label {} stands on several rows, as in a list of records; ",
                quoted(label)
            ),
            option("row-labels").set("yes"),
            " confirms that they are rows of rooms"
        ]);
    }
    let names = header.map_or(&[][..], |header| &header.fields);
    if reading.header.is_none()
        && names.len() > 2
        && names[0].eq_ignore_ascii_case("x")
        && names[1].eq_ignore_ascii_case("y")
    {
        doubts.push(advice![
            "the header names x and y, as in a list of points, but the numbers are read as rooms; ",
            option("header").set("yes"),
            " confirms that"
        ]);
    }
    doubts
}

/// Whether a line that is passed over, wholly or in part, could be a row of `cols` rooms.
pub(super) fn about_skipped<'a>(
    fields: impl Iterator<Item = &'a str> + Clone,
    cols: usize,
) -> Option<Doubt> {
    let is_room =
        |field: &str| field == "#" || cell::is_number(field) || cell::wall(field).is_some();
    let filled = fields.clone().filter(|field| !field.is_empty());
    if filled.clone().next().is_none() {
        (fields.count() >= cols.max(2)).then_some(Doubt::EmptyCells)
    } else {
        // The first may be a label.
        let is_a_row = filled.clone().count() >= cols && filled.clone().skip(1).all(is_room);
        (is_a_row && { filled }.any(|field| field == "#")).then_some(Doubt::Comment)
    }
}
