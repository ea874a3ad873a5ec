//! What the fuzz targets check.

use minhp::Options;
use minhp_formats::{Format, Reader, Source};

pub fn reader(format: Format) -> Reader {
    let mut reader = Reader::default();
    (reader.format, reader.max_cells, reader.max_spool) = (format, 20_000, 1 << 21);
    reader
}

/// An error is short and safe for a terminal.
pub fn check_error(error: &minhp_formats::Error) {
    let message = error.to_string();
    assert!(message.len() < 4000 && !message.contains(|c: char| c.is_control() && c != '\n'));
}

/// A number grid gives one answer whether it is streamed or held.
pub fn check_numbers(mut reader: Reader, bytes: &[u8]) {
    reader.scale = bytes.len().is_multiple_of(5).then(|| "100".parse().unwrap());
    let (source, options) = (Source::from_bytes("fuzz", bytes), Options::default());
    match (reader.read(&source), reader.route(&source, &options)) {
        (Ok(held), streamed) => {
            let held: Vec<_> =
                held.cases.iter().map(|level| level.route(&options).unwrap()).collect();
            assert!(streamed.unwrap().cases.iter().map(|solution| &solution.answer).eq(&held));
        }
        (Err(error), streamed) => {
            check_error(&error);
            assert!(streamed.is_err() || error.to_string().contains("--max-cells"));
        }
    }
}

/// A map is read or refused, and its survey is a rules file.
pub fn check_map(reader: &Reader, bytes: &[u8]) {
    let (source, mut survey) =
        (Source::from_bytes("fuzz", bytes), minhp_formats::Survey::default());
    reader.read(&source).err().inspect(check_error);
    if reader.survey(&source, &mut survey).is_ok() {
        Reader::default().add_rules(&Source::from_bytes("survey", survey.to_string())).unwrap();
    }
}
