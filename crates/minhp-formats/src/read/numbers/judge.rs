//! Input of an online judge: `R C` and then the numbers, with an optional count
//! of cases first.

use super::rooms::{Cells, Doubts, Rooms, no_rooms};
use crate::error::{Error, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::{self, Mark};
use crate::read::tables::fields::content;
use crate::remedy::{Advice, advice, option};
use crate::source::prepare::HEAD;
use crate::source::text::{self, FaultAt, span_in};

fn help() -> Advice {
    advice![
        "judge input is `R C` and then R × C numbers; if these are rows of rooms, give ",
        option("format").set("delimited")
    ]
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.split(['\n', '\r']).map(content).filter(|line| !line.trim_ascii().is_empty());
    // A title such as `Sample input 1`.
    lines.skip_while(|line| line.trim_ascii().chars().take_while(|c| c.is_alphabetic()).count() > 4)
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).flat_map(str::split_ascii_whitespace)
}

fn size(word: &str) -> Option<usize> {
    word.parse().ok().filter(|&size| size > 0)
}

/// How many cases there are and how many words say so, if the words add up.
fn fitting_start(text: &str) -> Option<(usize, usize)> {
    let fits = |&(cases, skipped): &(usize, usize)| {
        let mut words = words(text).skip(skipped);
        let mut case = || {
            let rooms = size(words.next()?)?.checked_mul(size(words.next()?)?)?;
            words.nth(rooms - 1)
        };
        (0..cases).all(|_| case().is_some()) && words.next().is_none()
    };
    let mut starts = [(1, 0), (size(words(text).next()?)?, 1)];
    if lines(text).next()?.split_ascii_whitespace().count() == 1 {
        starts.reverse();
    }
    starts.into_iter().find(fits)
}

/// Whether text that is no rectangle is meant for a judge.
pub(super) fn is_likely(job: &Job<'_>) -> Result<bool, Error> {
    let head = job.source.slice(0..HEAD)?;
    let text = text::fold(&head);
    let widths: Vec<usize> =
        lines(&text).take(40).map(|line| line.split_ascii_whitespace().count()).collect();
    let starts_with_sizes = words(&text)
        .take(if widths.first() == Some(&1) { 3 } else { 2 })
        .all(|word| size(word).is_some());
    let is_uneven = widths.iter().any(|&width| width != widths[0]);
    let is_whole = job.source.len() <= HEAD;
    Ok(starts_with_sizes
        && is_uneven
        && (widths[0] <= 2 || is_whole && fitting_start(&text).is_some()))
}

/// Warns if text that was read as `rooms` rooms is judge input just as well.
pub(super) fn warn_if_it_fits(job: &mut Job<'_>, rooms: usize) -> Result<(), Error> {
    let source = job.source.clone();
    let head = source.slice(0..HEAD)?;
    let text = text::fold(&head);
    let sizes: Vec<usize> = words(&text).take(3).map_while(size).collect();
    let fits = match sizes[..] {
        [_, _, ..] if source.len() <= HEAD => {
            fitting_start(&text).is_some() && words(&text).count() == rooms
        }
        [rows, cols, ..] => rows.checked_mul(cols) == rooms.checked_sub(2),
        _ => false,
    };
    if fits {
        job.warn(advice![
            "the first numbers could be the sizes of judge input, but are read as rooms; ",
            option("format").set("judge"),
            " reads them as sizes, and ",
            option("format").set("delimited"),
            " keeps them quietly"
        ]);
    }
    Ok(())
}

fn parse(job: &Job<'_>, text: &str, doubts: &mut Doubts) -> Result<Vec<Cells>, FaultAt> {
    let spot = |word: &str, cause: String| FaultAt(span_in(text, word), fault(cause, help()));
    let end = &text[text.trim_ascii_end().len()..][..0];
    let mut words = words(text);
    let next_size = |words: &mut dyn Iterator<Item = &str>, what: &str| {
        let word = words
            .next()
            .ok_or_else(|| spot(end, format!("the text ends where {what} should be")))?;
        let size = size(word)
            .ok_or_else(|| spot(word, format!("{} should be {what}, above 0", quoted(word))))?;
        Ok((size, span_in(text, word)))
    };
    let has_count = match fitting_start(text) {
        Some((_, skipped)) => skipped == 1,
        None => lines(text).next().is_some_and(|line| line.split_ascii_whitespace().count() == 1),
    };
    let cases = if has_count { next_size(&mut words, "the number of cases")?.0 } else { 1 };
    let (mut grids, mut held) = (Vec::new(), 0);
    for _ in 0..cases {
        let (rows, first) = next_size(&mut words, "the number of rows")?;
        let (cols, last) = next_size(&mut words, "the number of columns")?;
        let at_sizes = |fault| FaultAt(first.start..last.end, fault);
        let too_few = |found| {
            at_sizes(fault(
                format!(
                    "this announces {rows} × {cols} rooms, but the text ends after {}",
                    counted(found, "number")
                ),
                help(),
            ))
        };
        if rows.saturating_mul(cols) > text.len() - last.end {
            return Err(too_few(words.count()));
        }
        held += rows * cols;
        job.reading
            .check_size(rows, cols)
            .and_then(|_| job.reading.check_size(1, held))
            .map_err(at_sizes)?;
        let mut rooms = Rooms::default();
        for found in 0..rows * cols {
            let word = words.next().ok_or_else(|| too_few(found))?;
            let cell = cell::parse(word, Mark::LikelyPoint, job.numbers);
            let pushed = cell.and_then(|cell| rooms.push(cell));
            pushed.map_err(|fault| FaultAt(span_in(text, word), fault))?;
        }
        doubts.take_from(&mut rooms.doubts);
        grids.push(rooms.split_off(0, cols).map_err(at_sizes)?);
    }
    match words.next() {
        Some(word) => Err(spot(word, "there are more numbers than the sizes announce".into())),
        None => Ok(grids),
    }
}

pub(super) fn read(job: &mut Job<'_>) -> Result<Vec<Cells>, Error> {
    let source = job.source.clone();
    let bytes = source.all()?;
    let (text, mut doubts) = (text::fold(&bytes), Doubts::default());
    let first_line = lines(&text).next().ok_or_else(|| source.error(no_rooms()))?;
    let grids = parse(job, &text, &mut doubts).map_err(|fault| fault.locate(&source, 0, &bytes))?;
    if !job.reading.is_format_given && first_line.split_ascii_whitespace().count() > 2 {
        job.warn(advice![
            "the rows are uneven, so the first numbers are read as sizes; ",
            option("format").set("judge"),
            " confirms that"
        ]);
    }
    if let [grid] = &grids[..]
        && grid.rows() != grid.cols
        && grid.rows() > 1
        && grid.cols > 1
    {
        let widths = lines(&text).map(|line| line.split_ascii_whitespace().count());
        if widths
            .skip_while(|&width| width == 1)
            .eq([2].into_iter().chain(std::iter::repeat_n(grid.rows(), grid.cols)))
        {
            job.warn("the sizes are read as rows and then columns, but the lines fit them the other way round");
        }
    }
    doubts.warn(job);
    Ok(grids)
}
