//! Routes, and their text.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, Pos};

/// One move. North is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// `R`
    Right,
    /// `D`
    Down,
    /// `L`
    Left,
    /// `U`
    Up,
    /// `SE`
    SouthEast,
    /// `SW`
    SouthWest,
    /// `NW`
    NorthWest,
    /// `NE`
    NorthEast,
}

impl Move {
    pub(crate) const ALL: [Self; 8] = [
        Self::Right,
        Self::Down,
        Self::Left,
        Self::Up,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
        Self::NorthEast,
    ];

    /// How the row and the column change.
    #[inline]
    pub fn offset(self) -> (isize, isize) {
        [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)][self as usize]
    }

    /// Where the move leads; `None` above the first row or left of the first column.
    #[inline]
    pub fn apply(self, from: Pos) -> Option<Pos> {
        let (rows, cols) = self.offset();
        Some(Pos::new(from.row.checked_add_signed(rows)?, from.col.checked_add_signed(cols)?))
    }

    #[inline]
    pub(crate) fn is_diagonal(self) -> bool {
        self as usize >= 4
    }

    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    fn name(self) -> &'static str {
        ["R", "D", "L", "U", "SE", "SW", "NW", "NE"][self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A list of moves, in which groups may repeat.
///
/// ```
/// let route: minhp::Route = "rr (D U)*500 SE".parse()?;
/// assert_eq!(route.to_string(), "R R (D U)*500 SE");
/// assert_eq!(route.len(), 1003);
/// # Ok::<(), minhp::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Route {
    moves: Vec<Move>,
    /// The stretches of `moves` that repeat, in order, with their laps.
    groups: Vec<(Range<usize>, u64)>,
}

impl Route {
    /// The number of moves, with every lap counted. Stops at `u64::MAX`.
    pub fn len(&self) -> u64 {
        let lengths = self.stretches().map(|(moves, laps)| laps.saturating_mul(moves.len() as u64));
        lengths.fold(0, u64::saturating_add)
    }

    /// Whether the route has no moves, as when the start is a goal.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The route as stretches of moves, each with how often it is walked.
    pub fn stretches(&self) -> impl Iterator<Item = (&[Move], u64)> {
        let end = self.moves.len();
        let mut done = 0;
        let groups = self.groups.iter().cloned().chain([(end..end, 1)]);
        groups
            .flat_map(move |(group, laps)| {
                let before = std::mem::replace(&mut done, group.end)..group.start;
                [(&self.moves[before], 1), (&self.moves[group], laps)]
            })
            .filter(|(moves, _)| !moves.is_empty())
    }

    pub(crate) fn push(&mut self, step: Move) {
        self.moves.push(step);
    }

    pub(crate) fn push_laps(&mut self, lap: [Move; 2], laps: u64) {
        self.moves.extend(lap);
        if laps != 1 {
            self.groups.push((self.moves.len() - 2..self.moves.len(), laps));
        }
    }
}

impl FromIterator<Move> for Route {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self { moves: moves.into_iter().collect(), groups: Vec::new() }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (nth, (moves, laps)) in self.stretches().enumerate() {
            f.write_str(if nth > 0 { " " } else { "" })?;
            f.write_str(if laps != 1 { "(" } else { "" })?;
            for (nth, step) in moves.iter().enumerate() {
                f.write_str(if nth > 0 { " " } else { "" })?;
                f.write_str(step.name())?;
            }
            if laps != 1 {
                write!(f, ")*{laps}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let fault = |at, cause: &str| Error::Route { at, cause: cause.to_owned() };
        let is_gap = |c: char| c.is_whitespace() || c == ',' || c == '\u{feff}';
        let mut chars = text.chars().map(|c| c.to_ascii_uppercase()).enumerate().peekable();
        let mut route = Self::default();
        let mut open = None;
        while let Some((at, c)) = chars.next() {
            match c {
                '(' if open.is_some() => return Err(fault(at, "groups do not nest")),
                '(' => open = Some((at, route.moves.len())),
                ')' => {
                    let (_, first) = open.take().ok_or_else(|| fault(at, "`)` closes no group"))?;
                    let mut count = String::new();
                    while chars.next_if(|&(_, c)| c == ' ').is_some() {}
                    if chars.next_if(|&(_, c)| c == '*').is_some() {
                        while chars.next_if(|&(_, c)| c == ' ').is_some() {}
                        while let Some((_, digit)) = chars.next_if(|(_, c)| c.is_ascii_digit()) {
                            count.push(digit);
                        }
                    }
                    let laps = count.parse().map_err(|_| {
                        fault(at, "a group needs a count below 2^64, as in `(R L)*500`")
                    })?;
                    route.groups.push((first..route.moves.len(), laps));
                }
                _ if is_gap(c) => {}
                _ => {
                    let second = chars.next_if(|&(_, next)| "NS".contains(c) && !is_gap(next));
                    let word = || std::iter::once(c).chain(second.map(|(_, c)| c));
                    let step = Move::ALL.into_iter().find(|step| step.name().chars().eq(word()));
                    route.push(step.ok_or_else(|| {
                        let word: String = word().collect();
                        fault(at, &format!("{word:?} is no move; use U D L R NE NW SE SW"))
                    })?);
                }
            }
        }
        open.map_or(Ok(route), |(at, _)| Err(fault(at, "this group is never closed")))
    }
}
