//! A workbook's sheet. It becomes tab-separated text, a line a row, so that titles
//! and labels are treated as in any other file.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{DataRef, DataType, Reader, Xlsx};

use super::delimited::{self, Delimited};
use super::fields::Delimiter;
use super::records::Records;
use crate::error::{Error, Fault, fault, quoted};
use crate::reader::Job;
use crate::source::{Source, reserve};

/// The rows and columns that Excel allows.
const SHEET_SIZE: (u32, u32) = (1 << 20, 1 << 14);

fn unreadable(error: impl std::fmt::Display) -> Fault {
    fault(
        format!("this is no workbook that minhp can read ({error})"),
        "save it as .xlsx or CSV, without a password; unpack .zip and .npz first",
    )
}

fn pick_sheet(names: &[String], wanted: Option<&str>) -> Result<String, Fault> {
    let found = wanted.map_or(names.first(), |wanted| {
        let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        names.iter().find(|name| name.eq_ignore_ascii_case(wanted)).or_else(by_number)
    });
    found.cloned().ok_or_else(|| {
        let names: Vec<String> = names.iter().take(20).map(|name| quoted(name)).collect();
        fault(
            format!("there is no sheet {}", quoted(wanted.unwrap_or("1"))),
            format!("--sheet takes one of {}", names.join(", ")),
        )
    })
}

fn to_text(job: &Job<'_>, bytes: &[u8]) -> Result<(String, Vec<u8>), Fault> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheet = pick_sheet(&workbook.sheet_names(), job.reader.sheet.as_deref())?;
    let (mut cells, mut formulas) =
        (workbook.worksheet_cells_reader(&sheet).map_err(unreadable)?, Vec::new());
    while let Some(cell) = cells.next_formula().map_err(unreadable)? {
        formulas.extend((!cell.get_value().is_empty()).then(|| cell.get_position()));
    }
    drop(cells);
    let mut cells = workbook.worksheet_cells_reader(&sheet).map_err(unreadable)?;
    let (mut text, mut field, mut at, mut count) = (Vec::new(), String::new(), (0, 0), 0);
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        field.clear();
        let words = |words: &str| format!("\"{}\"", words.replace(['\t', '\n', '\r', '"'], " "));
        let is_blank = cell.get_value().is_empty() || cell.get_value().get_string() == Some("");
        let _ = match cell.get_value() {
            _ if is_blank && formulas.binary_search(&cell.get_position()).is_ok() => {
                let cause = format!(
                    "a formula in row {} has no saved value",
                    cell.get_position().0.saturating_add(1)
                );
                return Err(fault(
                    cause,
                    "open the workbook in a spreadsheet program and save it again",
                ));
            }
            DataRef::Empty => continue,
            DataRef::Int(number) => write!(field, "{number}"),
            // Excel shows 15 digits, and means no more.
            DataRef::Float(number) => {
                write!(field, "{}", format!("{number:.14e}").parse().unwrap_or(*number))
            }
            DataRef::String(text) => write!(field, "{}", words(text)),
            DataRef::SharedString(text) => write!(field, "{}", words(text)),
            DataRef::Bool(truth) => write!(field, "{truth}"),
            DataRef::Error(error) => write!(field, "\"{error}\""),
            _ => write!(field, "(a date)"),
        };
        if field.starts_with("\"# ") {
            field.remove(0);
        }
        let to = cell.get_position();
        if to.0 >= SHEET_SIZE.0 || to.1 >= SHEET_SIZE.1 || count > 0 && to <= at {
            return Err(unreadable("its cells are out of order"));
        }
        let (lines, tabs) =
            ((to.0 - at.0) as usize, (to.1 - if to.0 == at.0 { at.1 } else { 0 }) as usize);
        (at, count) = (to, count + tabs.max(1));
        job.reader.check_size(1, count)?;
        reserve(&mut text, lines + tabs + field.len())?;
        text.extend(
            std::iter::repeat_n(b'\n', lines)
                .chain(std::iter::repeat_n(b'\t', tabs))
                .chain(field.bytes()),
        );
    }
    Ok((sheet, text))
}

pub(super) fn open(job: &mut Job<'_>) -> Result<Records<Delimited>, Error> {
    let (sheet, text) =
        to_text(job, &job.source.all()?).map_err(|fault| job.source.error(fault))?;
    job.source = Source::from_bytes(&format!("{}[{sheet}]", job.source.name()), text);
    delimited::open(job, Some(Delimiter::Byte(b'\t')))
}
