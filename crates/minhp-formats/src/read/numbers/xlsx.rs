//! A workbook's sheet. Its titles and labels are treated as in delimited text.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Sheet, SheetType, SheetVisible, Xlsx};

use super::doubts::about_skipped;
use super::labels::Sample;
use super::rooms::{Cells, Doubt, Rooms};
use super::table::{SAMPLE_ROWS, Table};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::{Job, Reading};
use crate::read::tables::cell::Mark;
use crate::read::tables::fields::content;
use crate::remedy::{advice, option};
use crate::source::reserve;
use crate::source::text::fold;

/// The rows and columns that Excel allows.
const SHEET_SIZE: (u32, u32) = (1 << 20, 1 << 14);

/// A row that has cells.
struct Row {
    number: u32,
    /// Its cells up to the last that is not empty, one after the other, and where each ends.
    text: String,
    ends: Vec<usize>,
}

impl Row {
    fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|nth| {
            &self.text[nth.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[nth]]
        })
    }

    fn is_comment(&self) -> bool {
        self.fields().find(|field| !field.is_empty()).is_some_and(|first| content(first).is_empty())
    }
}

fn unreadable(error: impl std::fmt::Display) -> Fault {
    fault(
        format!("this is no workbook that minhp can read ({error})"),
        "save it as .xlsx or CSV, without a password; unpack .zip and .npz first",
    )
}

/// Puts a cell's name, such as `B2`, before the cause.
fn in_cell(fault: Fault, row: u32, col: usize) -> Fault {
    let places = std::iter::successors(Some(col), |&rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    fault.within(format!("cell {}{}", letters.iter().rev().collect::<String>(), row + 1))
}

fn pick_sheet(sheets: &[Sheet], wanted: Option<&str>) -> Result<String, Fault> {
    let first_shown = || {
        sheets.iter().find(|sheet| {
            sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
        })
    };
    let found = wanted.map_or_else(first_shown, |wanted| {
        let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(wanted)).or_else(by_number)
    });
    found.map(|sheet| sheet.name.clone()).ok_or_else(|| {
        let names: Vec<String> = sheets.iter().take(20).map(|sheet| quoted(&sheet.name)).collect();
        let cause = wanted.map_or("there is no visible worksheet".into(), |wanted| {
            format!("there is no sheet {}", quoted(wanted))
        });
        fault(cause, advice![option("sheet"), format!(" takes one of {}", names.join(", "))])
    })
}

/// Whether the workbook asks to have its formulas worked out on opening. Programs that
/// cannot do that save 0 for each, and ask so.
fn awaits_calculation(bytes: &[u8]) -> Option<bool> {
    let (mut archive, mut text) = (zip::ZipArchive::new(Cursor::new(bytes)).ok()?, String::new());
    archive.by_name("xl/workbook.xml").ok()?.take(1 << 24).read_to_string(&mut text).ok()?;
    let value = text.split_once("fullCalcOnLoad=")?.1.get(1..)?;
    Some(value.starts_with('1') || value.starts_with("true"))
}

fn field(value: &DataRef<'_>) -> String {
    let words = |words: &str| fold(words.as_bytes()).trim().to_owned();
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // Excel shows 15 digits, and means no more.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::String(text) => words(text),
        DataRef::SharedString(text) => words(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        _ => "(a date)".to_owned(),
    }
}

fn read_rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    is_unworked: bool,
    reading: &Reading,
) -> Result<Vec<Row>, Fault> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let (mut rows, mut last, mut count) = (Vec::<Row>::new(), None, 0);
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        let (text, (number, col)) = (field(&cell.value), cell.pos);
        if number >= SHEET_SIZE.0 || col >= SHEET_SIZE.1 || last.replace(cell.pos) >= Some(cell.pos)
        {
            return Err(unreadable("its cells are out of order"));
        } else if cell.formula.is_some() && (text.is_empty() || is_unworked && text == "0") {
            let help = "open the workbook in a spreadsheet program, have it recalculate, and save it again";
            return Err(in_cell(
                fault("this formula was never worked out, and has no saved value", help),
                number,
                col as usize,
            ));
        } else if text.is_empty() {
            continue;
        }
        reserve(&mut rows, 1)?;
        let mut row = rows.pop_if(|row| row.number == number).unwrap_or(Row {
            number,
            text: String::new(),
            ends: Vec::new(),
        });
        let more = col as usize + 1 - row.ends.len();
        count = reading.check_size(1, count + more)?;
        reserve(&mut row.ends, more)?;
        row.ends.resize(col as usize, row.text.len());
        row.text += &text;
        row.ends.push(row.text.len());
        rows.push(row);
    }
    Ok(rows)
}

fn to_cells(job: &mut Job<'_>, rows: &[Row]) -> Result<Cells, Fault> {
    let filled: Vec<&Row> = rows.iter().filter(|row| !row.is_comment()).collect();
    let samples: Vec<_> =
        filled.iter().take(SAMPLE_ROWS).map(|row| Sample::new(row.fields(), false)).collect();
    let table = Table { mark: Mark::LikelyPoint, ..Table::new(job, &samples, Mark::LikelyPoint)? };
    let (body, cols, mut rooms) =
        (&filled[table.layout.headings..], table.layout.cols, Rooms::default());
    for row in rows.iter().filter(|row| row.is_comment()) {
        if let Some(doubt) = about_skipped(row.fields(), cols) {
            rooms.doubt(doubt, || Vec::from_iter(row.fields()).join(" "));
        }
    }
    let span = body[0].number..=body[body.len() - 1].number;
    if rows.iter().filter(|row| span.contains(&row.number)).count() < span.count() {
        rooms.doubt(Doubt::Blocks, String::new);
    }
    reserve(&mut rooms.values, job.reading.check_size(body.len(), cols)?)?;
    for row in body {
        table.read_row(row.fields(), &mut rooms).map_err(|(col, fault)| {
            let fault = Fault {
                help: advice![fault.help, "; ", option("sheet"), " picks another sheet"],
                ..fault
            };
            in_cell(fault, row.number, col.unwrap_or(row.ends.len()))
        })?;
    }
    rooms.doubts.warn(job);
    rooms.split_off(0, cols)
}

pub(super) fn read(job: &mut Job<'_>) -> Result<Cells, Error> {
    let source = job.source.clone();
    let bytes = source.all()?;
    let mut workbook =
        Xlsx::new(Cursor::new(&*bytes)).map_err(|error| source.error(unreadable(error)))?;
    let sheet = pick_sheet(workbook.sheets_metadata(), job.reading.sheet.as_deref())
        .map_err(|fault| source.error(fault))?;
    job.source = source.renamed(format!("{}[{sheet}]", source.name()));
    let rows =
        read_rows(&mut workbook, &sheet, awaits_calculation(&bytes) == Some(true), job.reading);
    rows.and_then(|rows| to_cells(job, &rows)).map_err(|fault| job.source.error(fault))
}
