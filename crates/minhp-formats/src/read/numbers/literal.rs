//! Arrays as pasted from JSON, source code, a problem page or NumPy.
//! Inside an array, nothing is passed over.

use std::ops::Range;

use super::rooms::{Rooms, ragged};
use super::tokens::{Kind, MAX_BRACKETS, Token, Tokens, unquote};
use crate::error::{Fault, fault, quoted};
use crate::read::job::too_many;
use crate::read::tables::cell::{self, Cell, Mark, Numbers};
use crate::source::text::FaultAt;

/// Rooms in a list, rows in a list, or grids in a list.
const MAX_DEPTH: usize = 3;

/// Where a grid's rooms lie among all that were read.
#[derive(Clone)]
pub(super) struct GridSpan {
    pub(super) rooms: Range<usize>,
    pub(super) cols: usize,
}

pub(super) enum Array {
    Row(Range<usize>),
    Grid(GridSpan),
    Grids(Vec<GridSpan>),
}

pub(super) struct Parser<'a, 'r> {
    pub(super) tokens: Tokens<'a>,
    pub(super) numbers: Numbers,
    pub(super) rooms: &'r mut Rooms,
    pub(super) max_rooms: usize,
}

pub(super) fn cut_short() -> Fault {
    fault("the array is never closed, so the text seems cut short", "paste or save all of it")
}

fn too_deep(at: &Token<'_>) -> FaultAt {
    let cause = format!("arrays are nested over {MAX_DEPTH} deep");
    FaultAt(at.span.clone(), fault(cause, "give a row, a grid or a list of grids"))
}

pub(super) fn unexpected(token: &Token<'_>) -> FaultAt {
    let fault = match token.kind {
        Kind::End => cut_short(),
        Kind::Word => cell::not_a_number(token.text),
        Kind::Close(_) => fault(
            format!("{} closes nothing that is open", quoted(token.text)),
            "check the brackets",
        ),
        _ => fault(
            format!("{} does not belong here", quoted(token.text)),
            "check the brackets and commas",
        ),
    };
    FaultAt(token.span.clone(), fault)
}

/// A number without the suffix that gives its type in C, Java or Rust.
fn without_suffix(word: &str) -> &str {
    let suffixes = ["i8", "i16", "i32", "i64", "isize", "f32", "f64", "LL", "L", "f", "F"];
    let bare = suffixes.iter().find_map(|suffix| word.strip_suffix(suffix));
    bare.map(|bare| bare.trim_end_matches('_')).filter(|bare| cell::is_number(bare)).unwrap_or(word)
}

impl<'a> Parser<'a, '_> {
    fn room(&mut self, mut token: Token<'a>) -> Result<(), FaultAt> {
        // NumPy 2 shows a list of scalars as `[np.int64(3)]`.
        let is_scalar =
            ["np.int", "np.uint", "np.float"].iter().any(|name| token.text.starts_with(name));
        if is_scalar || token.text == "float" {
            let (open, inner, close) = (self.tokens.next(), self.tokens.next(), self.tokens.next());
            if (open.kind, inner.kind, close.kind)
                == (Kind::Open(b'('), Kind::Word, Kind::Close(b'('))
            {
                token = inner;
            }
        }
        let cell = match without_suffix(unquote(token.text)) {
            "--" | "np.nan" | "math.nan" | "nil" => Ok(Cell::Missing),
            word => cell::parse(word, Mark::Point, self.numbers),
        };
        let pushed = cell.and_then(|cell| self.rooms.push(cell));
        pushed.map_err(|fault| FaultAt(token.span.clone(), fault))?;
        if self.rooms.len() > self.max_rooms {
            return Err(FaultAt(token.span, too_many("there are more rooms", self.max_rooms)));
        }
        Ok(())
    }

    /// Reads rooms up to the next token that is neither a room nor a comma.
    fn rooms(&mut self) -> Result<Range<usize>, FaultAt> {
        let first = self.rooms.len();
        let (mut uses_commas, mut after_comma) = (None, true);
        loop {
            let mut ahead = self.tokens;
            let token = ahead.next();
            match token.kind {
                Kind::Mark(b',') if after_comma => {
                    return Err(FaultAt(token.span, cell::not_a_number("")));
                }
                Kind::Mark(b',') => (self.tokens, after_comma) = (ahead, true),
                Kind::Word => {
                    if self.rooms.len() > first
                        && *uses_commas.get_or_insert(after_comma) != after_comma
                    {
                        let cause =
                            "some rooms of this row have a comma between them and some have none";
                        return Err(FaultAt(
                            token.span,
                            fault(cause, "put a comma between all of them"),
                        ));
                    }
                    (self.tokens, after_comma) = (ahead, false);
                    self.room(token)?;
                }
                _ => return Ok(first..self.rooms.len()),
            }
        }
    }

    /// Adds an item to the items of a list so far.
    fn join(&self, list: Option<Array>, item: Array, at: &Token<'_>) -> Result<Array, FaultAt> {
        let spot = |fault| FaultAt(at.span.clone(), fault);
        Ok(match (list, item) {
            (_, Array::Row(row)) if row.is_empty() => {
                return Err(spot(fault("this row is empty", "give it at least one room")));
            }
            (None, Array::Row(rooms)) => Array::Grid(GridSpan { cols: rooms.len(), rooms }),
            (Some(Array::Grid(GridSpan { cols, .. })), Array::Row(row)) if row.len() != cols => {
                return Err(spot(ragged(row.len(), cols)));
            }
            (Some(Array::Grid(GridSpan { rooms, cols })), Array::Row(row)) => {
                Array::Grid(GridSpan { rooms: rooms.start..row.end, cols })
            }
            (None, Array::Grid(span)) => Array::Grids(vec![span]),
            (Some(Array::Grids(mut spans)), Array::Grid(span)) => {
                spans.push(span);
                Array::Grids(spans)
            }
            (None, Array::Grids(_)) => return Err(too_deep(at)),
            _ => {
                return Err(spot(fault(
                    "this list is nested unlike those before it",
                    "check the brackets",
                )));
            }
        })
    }

    /// Reads what follows the bracket `open`, up to its partner.
    pub(super) fn array(&mut self, open: &Token<'_>, brackets: usize) -> Result<Array, FaultAt> {
        if brackets > MAX_BRACKETS {
            return Err(too_deep(open));
        }
        let array =
            if self.tokens.is_at_list() { self.lists(open, brackets)? } else { self.row(open)? };
        let close = self.tokens.next();
        match (open.kind, close.kind) {
            (Kind::Open(opened), Kind::Close(closed)) if opened == closed => Ok(array),
            _ => Err(unexpected(&close)),
        }
    }

    /// A row, or rows between semicolons as in MATLAB and Julia.
    fn row(&mut self, open: &Token<'_>) -> Result<Array, FaultAt> {
        let (mut row, mut grid) = (self.rooms()?, None);
        while let semicolon @ Token { kind: Kind::Mark(b';'), .. } = self.tokens.peek() {
            if self.tokens.text[..open.span.start].ends_with('!')
                || row.len() == 1 && self.is_rust_repeat()
            {
                return Err(FaultAt(
                    semicolon.span,
                    fault("`[value; count]` is not read", "write the rooms out"),
                ));
            }
            self.tokens.next();
            grid = Some(self.join(grid, Array::Row(row), &semicolon)?);
            row = self.rooms()?;
        }
        match grid {
            Some(grid) if row.is_empty() => Ok(grid),
            Some(grid) => self.join(Some(grid), Array::Row(row), &self.tokens.peek()),
            None => Ok(Array::Row(row)),
        }
    }

    fn is_rust_repeat(&self) -> bool {
        let mut ahead = self.tokens;
        let kinds = [(); 3].map(|()| ahead.next().kind);
        kinds == [Kind::Mark(b';'), Kind::Word, Kind::Close(b'[')]
    }

    fn lists(&mut self, open: &Token<'_>, brackets: usize) -> Result<Array, FaultAt> {
        let is_call = open.kind == Kind::Open(b'(');
        let mut list = None;
        loop {
            // Only what a language puts before a list may be passed over.
            let word = self.tokens.peek();
            let is_prefix = |text: &str| {
                text.len() > 2 && text.starts_with(char::is_alphabetic) || text.starts_with('&')
            };
            let Some(inner) = self.tokens.open_list() else { break };
            if word.kind == Kind::Word && !is_prefix(word.text) {
                return Err(unexpected(&word));
            }
            let item = self.array(&inner, brackets + 1)?;
            if self.tokens.peek().text == ".to_vec" {
                self.tokens.at +=
                    self.tokens.text[self.tokens.at..].find(')').map_or(0, |at| at + 1);
            }
            if matches!(self.tokens.peek().kind, Kind::Mark(b',')) {
                self.tokens.next();
            }
            let is_last = !self.tokens.is_at_list();
            if is_call && is_last {
                self.skip_arguments();
                if list.is_none() {
                    return Ok(item);
                }
            }
            list = Some(self.join(list, item, &inner)?);
        }
        list.ok_or_else(|| unexpected(&self.tokens.peek()))
    }

    /// Passes over arguments such as `dtype=int16`.
    fn skip_arguments(&mut self) {
        if !self.tokens.peek().text.starts_with(char::is_alphabetic) {
            return;
        }
        let mut open = 0;
        loop {
            match self.tokens.peek().kind {
                Kind::End => return,
                Kind::Close(_) if open == 0 => return,
                Kind::Close(_) => open -= 1,
                Kind::Open(_) => open += 1,
                _ => {}
            }
            self.tokens.next();
        }
    }
}

/// Reads the inside of one row.
pub(super) fn read_row(text: &str, numbers: Numbers, rooms: &mut Rooms) -> Result<(), FaultAt> {
    let mut parser = Parser { tokens: Tokens::new(text), numbers, rooms, max_rooms: usize::MAX };
    parser.rooms()?;
    let rest = parser.tokens.next();
    if rest.kind == Kind::End { Ok(()) } else { Err(unexpected(&rest)) }
}
