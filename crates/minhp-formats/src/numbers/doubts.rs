//! Where the start of a sheet has a second sensible reading.

use super::cell;
use super::fields::{Delimiter, fields};
use super::labels::{Kind, Layout, Sample, counts_up, is_corner, is_index};
use crate::Reader;
use crate::error::quoted;

/// Warnings about what was taken for headings, labels and rooms.
pub(super) fn about_labels(rows: &[Sample<'_>], layout: &Layout, reader: &Reader) -> Vec<String> {
    let (headings, body) = rows.split_at(layout.headings);
    let (width, mut doubts) = (layout.margin + layout.cols, Vec::new());
    let column =
        |nth: usize, from: usize| body.iter().skip(from).filter_map(move |row| row.fields.get(nth));

    for row in headings.iter().filter(|row| row.width == width && reader.header.is_none()) {
        let rooms = row.count(Kind::Number) + row.count(Kind::Wall);
        if row.count(Kind::Word) < 2 * rooms && !counts_up(row.fields.iter().skip(layout.margin)) {
            let row = quoted(&row.fields.join(" "));
            doubts.push(format!("the row {row} is read as a header; --header yes confirms that"));
        }
    }

    let top = body.first().and_then(|top| top.fields.get(layout.margin..)).unwrap_or_default();
    let is_numbered = (top.len() > 2 || top == ["0", "1"])
        && counts_up(top.iter())
        && body.len() > 1
        && !layout.has_header;
    if is_numbered && reader.header.is_none() {
        doubts.push(
            "the first row counts up like a header, but is read as rooms; \
             --header yes drops it, and --header no keeps it quietly"
                .into(),
        );
    }

    let header = headings.last().filter(|_| layout.has_header);
    let first = |from| column(layout.margin, from);
    let counts = |from| first(from).count() > 2 && counts_up(first(from));
    let name = header
        .and_then(|header| header.fields.get(layout.margin).filter(|_| header.width == width));
    let is_unnamed =
        header.is_some() && name.is_none_or(|name| is_corner(name)) && is_index(first(0));
    let looks_like_labels = layout.cols > 1 && reader.row_labels.is_none();
    if looks_like_labels
        && !layout.has_labels
        && (is_unnamed || counts(0) || is_numbered && counts(1))
    {
        doubts.push(
            "the first column looks like row labels, but is read as rooms; \
             --row-labels yes drops it, and --row-labels no keeps it quietly"
                .into(),
        );
    } else if looks_like_labels && is_unnamed {
        doubts.push("the second column looks like row labels too, but is read as rooms; delete it if it holds none".into());
    }

    let is_one_wider = |row: &&Sample<'_>| {
        let is_names =
            row.count(Kind::Number) == 0 && row.fields.iter().all(|name| !name.contains(' '));
        row.width == width + 1 && is_names && row.count(Kind::Empty) <= layout.margin
    };
    if headings.last().filter(is_one_wider).is_some() && body.iter().all(|row| row.has_empty_end) {
        doubts.push(format!(
            "the header names {} columns, but the last is empty and is left out",
            width + 1
        ));
    }

    let is_total = |label: &&&str| ["total", "totals", "sum"].contains(&&*label.to_lowercase());
    if let Some(label) = column(layout.margin.saturating_sub(1), 0).find(is_total) {
        doubts.push(format!(
            "the row {} is read as rooms; delete it if it only adds up the others",
            quoted(label)
        ));
    }
    doubts
}

/// A warning if a line between rows, which is passed over wholly or in part, could be rooms.
pub(super) fn about_skipped(line: &str, delimiter: Delimiter, cols: usize) -> Option<String> {
    let (count, cells) = (fields(line, delimiter).count(), || fields(line, delimiter));
    let is_room = |field| field == "#" || cell::is_number(field);
    if count >= cols && cols > 1 && line.contains([',', ';']) && cells().all(str::is_empty) {
        Some("a row of empty cells is passed over; write X for a wall".into())
    } else if count >= cols
        && count > 1
        && cells().any(|field| field == "#")
        && cells().all(is_room)
    {
        Some(format!("`#` starts a comment in {}; write X for a wall", quoted(line)))
    } else {
        None
    }
}
