//! What the fuzz targets check.

use std::time::Duration;

use minhp::{Level, MAX_HEALTH, Options, Outcome, Stuck, Trap, TrapCause};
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
                held.cases.iter().map(|level| minhp::route(level, &options).unwrap()).collect();
            assert!(streamed.unwrap().cases.iter().map(|solution| &solution.answer).eq(&held));
        }
        (Err(error), streamed) => {
            check_error(&error);
            assert!(streamed.is_err() || error.to_string().contains("--max-cells"));
        }
    }
}

/// A route arrives with its need, and not with less if that need is exact.
fn check_level(level: &Level) {
    let mut options = Options::default();
    options.time_limit = Duration::from_millis(20);
    let answer = minhp::route(level, &options).unwrap();
    if let (Some(need), Some(route)) = (answer.need(), answer.route()) {
        let arrives = |health| {
            minhp::replay(level, health, route, &options).unwrap().outcome() == Outcome::Arrived
        };
        if need <= MAX_HEALTH {
            assert!(arrives(need));
            assert!(!answer.is_exact() || need == 0 || !arrives(need - 1));
        }
        let is_shut = matches!(
            minhp::stuck(level, &options).unwrap(),
            Stuck::Possible(Trap { cause: TrapCause::Start, .. })
        );
        assert!(!is_shut);
    }
}

/// A map is refused or else solved, and its survey is a rules file.
pub fn check_map(reader: &Reader, bytes: &[u8]) {
    let (source, mut survey) =
        (Source::from_bytes("fuzz", bytes), minhp_formats::Survey::default());
    match reader.read(&source) {
        Ok(loaded) => loaded.cases.iter().for_each(check_level),
        Err(error) => check_error(&error),
    }
    if reader.survey(&source, &mut survey).is_ok() {
        Reader::default().add_rules(&Source::from_bytes("survey", survey.to_string())).unwrap();
    }
}
