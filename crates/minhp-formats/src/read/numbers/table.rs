//! Rows of fields as rooms, whether they come from delimited text or from a workbook.

use super::doubts;
use super::foreign;
use super::labels::{Sample, TableLayout, lay_out};
use super::rooms::{Doubt, Rooms, check_cols, no_rooms, ragged};
use crate::error::{Fault, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::{self, Mark, Numbers};
use crate::remedy::{advice, option};

/// How many rows decide the layout.
pub(super) const SAMPLE_ROWS: usize = 40;

pub(super) struct Table {
    pub(super) layout: TableLayout,
    pub(super) mark: Mark,
    pub(super) numbers: Numbers,
}

/// A word or a gap among the rooms may be a label that was not seen to be one.
fn with_label_advice(fault: Fault, field: &str) -> Fault {
    if !field.is_empty() && !field.contains(char::is_alphabetic) {
        return fault;
    }
    let (header, labels) = (option("header"), option("row-labels"));
    let help = advice![
        fault.help,
        "; for labels see ",
        header,
        " and ",
        labels,
        ", and # starts a comment line"
    ];
    Fault { help, ..fault }
}

impl Table {
    /// Lays a table out from its first rows, and warns of other ways to read those.
    pub(super) fn new(
        job: &mut Job<'_>,
        samples: &[Sample<'_>],
        usual_mark: Mark,
    ) -> Result<Self, Fault> {
        let layout = lay_out(samples, job.reading.header, job.reading.row_labels);
        foreign::check_table(samples, &layout, job.reading)?;
        if layout.headings >= samples.len() || layout.cols == 0 {
            return Err(no_rooms());
        }
        check_cols(layout.cols)?;
        doubts::about_labels(samples, &layout, job.reading)
            .into_iter()
            .for_each(|doubt| job.warn(doubt));
        Ok(Self { layout, mark: layout.mark.unwrap_or(usual_mark), numbers: job.numbers })
    }

    /// Notes a row that only adds up the others.
    pub(super) fn check_label(label: &[u8], rooms: &mut Rooms) {
        if [&b"total"[..], b"totals", b"sum"].iter().any(|word| label.eq_ignore_ascii_case(word)) {
            rooms.doubt(Doubt::Total, || String::from_utf8_lossy(label).into_owned());
        }
    }

    /// Appends a row's rooms. A fault comes with the number of its field, if it has one.
    pub(super) fn read_row<'a>(
        &self,
        fields: impl Iterator<Item = &'a str> + Clone,
        rooms: &mut Rooms,
    ) -> Result<(), (Option<usize>, Fault)> {
        let (TableLayout { margin, has_labels, cols, .. }, mut count) = (self.layout, 0);
        for (nth, field) in fields.clone().enumerate() {
            if has_labels && nth + 1 == margin {
                Self::check_label(field.as_bytes(), rooms);
            } else if nth < margin && !field.is_empty() {
                let cause = format!("{} stands left of the grid", quoted(field));
                return Err((Some(nth), fault(cause, "fill that column in every row, or in none")));
            } else if nth >= margin && count < cols {
                let cell = cell::parse(field, self.mark, self.numbers);
                let pushed = cell.and_then(|cell| rooms.push(cell));
                pushed.map_err(|fault| (Some(nth), with_label_advice(fault, field)))?;
                count += 1;
            } else if nth >= margin && !field.is_empty() {
                let more = fields.skip(nth).filter(|field| !field.is_empty());
                return Err((Some(nth), ragged(cols + more.count(), cols)));
            }
        }
        if count == cols { Ok(()) } else { Err((None, ragged(count, cols))) }
    }
}
