//! Finds the grids among the arrays of a text. What lies between them is passed over.

use super::literal::{Array, GridSpan, Parser, cut_short, unexpected};
use super::rooms::{Cells, Rooms, no_rooms};
use super::tokens::{Kind, MAX_BRACKETS, Token, Tokens, unquote};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell;
use crate::remedy::{advice, option};
use crate::source::text::{self, FaultAt};

/// A grid that was found.
struct FoundGrid {
    span: GridSpan,
    is_flat: bool,
    /// Whether words stand between it and the array before.
    is_named: bool,
    /// Whether it is flat, but laid out or declared like a grid.
    seems_folded: bool,
    /// The last key of an object before it.
    key: Option<String>,
}

/// What stands outside the arrays of a text.
#[derive(Default)]
struct Outside {
    /// The last key of an object.
    key: Option<String>,
    /// How many values of objects there are, and how many bare numbers.
    values: usize,
    numbers: usize,
    /// How many curly brackets are open.
    depth: usize,
}

impl Outside {
    fn pass_over(&mut self, text: &str) {
        let (mut tokens, mut before) = (Tokens::new(text), Kind::End);
        while let token = tokens.next()
            && token.kind != Kind::End
        {
            match token.kind {
                Kind::Open(b'{') => self.depth += 1,
                Kind::Close(b'{') => self.depth = self.depth.saturating_sub(1),
                Kind::Word if self.depth > 0 && tokens.peek().kind == Kind::Mark(b':') => {
                    self.key = Some(unquote(token.text).trim_matches(['"', '\'']).to_owned());
                }
                Kind::Word if self.depth > 0 && before == Kind::Mark(b':') => self.values += 1,
                Kind::Word if !matches!(before, Kind::Mark(b':' | b'=')) => {
                    self.numbers += usize::from(cell::is_number(token.text))
                }
                _ => {}
            }
            before = token.kind;
        }
    }
}

/// Refuses an array that the code around it reshapes, negates or repeats.
fn check_untouched(before: &str, open: &Token<'_>, mut after: Tokens<'_>) -> Result<(), FaultAt> {
    let arguments = std::iter::repeat_with(|| after.next());
    let is_argument = |token: &Token<'_>| token.kind == Kind::Close(b'(');
    let next = arguments.take(MAX_BRACKETS).find(|token| !is_argument(token));
    let changes = |token: &Token<'_>| {
        let is_times = token.text.starts_with('*')
            && !token.text.starts_with("**")
            && !after.text[..token.span.start].trim_end_matches(' ').ends_with('\n');
        is_times
            || [".reshape", ".T", ".transpose", "'"].contains(&token.text)
                && !(token.text == "'" && before.ends_with('\''))
    };
    let span = next.filter(changes).map(|token| token.span);
    let span = span.or(["-np.array(", "-array("]
        .iter()
        .any(|call| before.ends_with(call))
        .then(|| open.span.clone()));
    let help = "paste the array as it comes out, for example by printing it";
    span.map_or(Ok(()), |span| {
        Err(FaultAt(span, fault("the code changes this array, and minhp runs no code", help)))
    })
}

/// Whether a row's text is several lines with as many rooms each.
fn has_even_lines(row: &str) -> bool {
    let count = |line: &str| line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).count();
    let mut counts = row.split(['\n', '\r']).map(count).filter(|&count| count > 0).peekable();
    let first = counts.next().unwrap_or(0);
    first > 1 && counts.peek().is_some() && counts.all(|count| count == first)
}

fn find_cases(
    mut parser: Parser<'_, '_>,
    outside: &mut Outside,
) -> Result<Vec<FoundGrid>, FaultAt> {
    let (mut cases, mut brackets, mut previous_end) = (Vec::new(), 0, 0);
    while parser.tokens.find_array(&mut brackets).map_err(|stray| unexpected(&stray))?.is_some() {
        let open = parser.tokens.next();
        let before = &parser.tokens.text[previous_end..open.span.start];
        outside.pass_over(before);
        let is_named = before.contains(char::is_alphabetic);
        let (spans, is_flat) = match parser.array(&open, 1)? {
            Array::Row(rooms) if rooms.is_empty() => return Err(FaultAt(open.span, no_rooms())),
            Array::Row(rooms) => (vec![GridSpan { cols: rooms.len(), rooms }], true),
            Array::Grid(span) => (vec![span], false),
            Array::Grids(spans) => (spans, false),
        };
        check_untouched(before, &open, parser.tokens)?;
        let inside = &parser.tokens.text[open.span.end..parser.tokens.at - 1];
        let seems_folded = is_flat && (before.contains("][") || has_even_lines(inside));
        cases.extend(spans.into_iter().map(|span| FoundGrid {
            span,
            is_flat,
            is_named,
            seems_folded,
            key: if outside.depth > 0 { outside.key.clone() } else { None },
        }));
        previous_end = parser.tokens.at;
    }
    outside.pass_over(&parser.tokens.text[previous_end..]);
    let end = parser.tokens.text.trim_ascii_end().len();
    let ends_in_a_list = parser.tokens.text[previous_end.min(end)..end]
        .trim_ascii()
        .trim_start_matches(',')
        .is_empty();
    if brackets > 0 && ends_in_a_list { Err(FaultAt(end..end, cut_short())) } else { Ok(cases) }
}

/// Whether people keep a grid under this key of an object.
fn names_a_grid(key: &str, is_flat: bool) -> bool {
    let key = key.to_lowercase();
    let words =
        ["grid", "dungeon", "matrix", "board", "rooms", "cells", "values", "input", "cases"];
    words.iter().any(|word| key.contains(word)) || !is_flat && key.len() == 1
}

/// Refuses arrays that are a small part of something else, or warns of them.
fn check_surroundings(
    job: &mut Job<'_>,
    cases: &[FoundGrid],
    has_grid: bool,
    outside: &Outside,
) -> Result<(), Fault> {
    let mut keys: Vec<&str> = cases.iter().filter_map(|case| case.key.as_deref()).collect();
    keys.dedup();
    let is_a_part = outside.values > 0 || keys.len() > 1;
    let is_data = |case: &FoundGrid| {
        let is_unknown = case.key.as_deref().is_some_and(|key| !names_a_grid(key, case.is_flat));
        is_unknown && (!has_grid || is_a_part && !case.is_flat)
    };
    if cases.iter().any(is_data) {
        let mut picked: Vec<_> = cases
            .iter()
            .filter(|case| !(has_grid && case.is_flat))
            .filter_map(|case| case.key.as_deref().map(quoted))
            .collect();
        picked.dedup();
        let picked = picked[..picked.len().min(5)].join(", ");
        let cause = format!("this is an object of data, with arrays under {picked}, not a level");
        if job.reading.has_legend {
            return Err(fault(cause, "give only levels together with a legend"));
        } else if !job.reading.is_format_given {
            let help = advice!["if those are rooms, give ", option("format").set("literal")];
            return Err(fault(cause, help));
        }
        job.warn(format!("this is an object that holds other data too, and only what is under {picked} is read as rooms"));
    }
    let inside: usize = cases.iter().map(|case| case.span.rooms.len()).sum();
    if !cases.is_empty() && !has_grid && outside.numbers > inside {
        let cause = format!(
            "most numbers here stand outside brackets, and only {inside} inside, so this is no pasted array"
        );
        return Err(fault(cause, "put brackets around all the rooms, or around none"));
    }
    Ok(())
}

pub(super) fn read(job: &mut Job<'_>) -> Result<Vec<Cells>, Error> {
    let source = job.source.clone();
    let bytes = source.all()?;
    let (text, mut rooms) = (text::fold(&bytes), Rooms::default());
    let (numbers, max_rooms) = (job.numbers, job.reading.max_cells);
    let parser = Parser {
        tokens: Tokens::new(text.trim_ascii_end()),
        numbers,
        rooms: &mut rooms,
        max_rooms,
    };
    let mut outside = Outside::default();
    let cases =
        find_cases(parser, &mut outside).map_err(|fault| fault.locate(&source, 0, &bytes))?;
    let has_grid = cases.iter().any(|case| !case.is_flat);
    check_surroundings(job, &cases, has_grid, &outside).map_err(|fault| source.error(fault))?;
    rooms.doubts.warn(job);

    // Beside a grid, `start = [0, 0]` or `Output: [7]` is no level.
    let is_aside = |case: &FoundGrid| has_grid && case.is_flat && case.is_named;
    let asides = cases.iter().filter(|case| is_aside(case)).count();
    if asides > 0 {
        job.warn(format!("passed over {} beside the grid", counted(asides, "flat array")));
    } else if !has_grid
        && cases.len() > 1
        && cases.iter().all(|case| case.span.cols == cases[0].span.cols)
    {
        job.warn(format!(
            "{} flat arrays are read as that many cases; put brackets around them all to make them the rows of one grid",
            cases.len()
        ));
    }
    if cases.iter().any(|case| case.seems_folded && !is_aside(case)) {
        job.warn("a flat array is read as one row, although it looks like a grid; put brackets around each row to make it one");
    }
    let mut grids = Vec::new();
    for case in cases.iter().rev() {
        let grid = rooms.split_off(case.span.rooms.start, case.span.cols);
        if !is_aside(case) {
            grids.push(grid.map_err(|fault| source.error(fault))?);
        }
    }
    grids.reverse();
    if grids.is_empty() { Err(source.error(no_rooms())) } else { Ok(grids) }
}
