//! Routes, and their text.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, Move, Pos, Step};

/// A list of moves, in which groups may repeat.
///
/// ```
/// let route: minhp::Route = "rr (D U)*500 SE @3,4".parse()?;
/// assert_eq!(route.to_string(), "R R (D U)*500 SE @3,4");
/// assert_eq!(route.len(), 1004);
/// # Ok::<(), minhp::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Route {
    moves: Vec<Move>,
    /// Where each [`Move::Link`] among them leads.
    links: Vec<Pos>,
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

    /// The [stretches](Self::stretches), with where each link leads.
    pub fn steps(&self) -> impl Iterator<Item = (impl Iterator<Item = Step> + Clone, u64)> {
        let mut ahead = &self.links[..];
        self.stretches().map(move |(moves, laps)| {
            let mut links = ahead.iter();
            if !ahead.is_empty() {
                ahead = &ahead[moves.iter().filter(|&&step| step == Move::Link).count()..];
            }
            let steps = moves.iter().map(move |&step| match step {
                Move::Link => links.next().map_or(Step::Move(step), |&to| Step::Link(to)),
                _ => Step::Move(step),
            });
            (steps, laps)
        })
    }

    pub(crate) fn push(&mut self, step: Step) {
        match step {
            Step::Move(step) => self.moves.push(step),
            Step::Link(to) => {
                self.moves.push(Move::Link);
                self.links.push(to);
            }
        }
    }

    pub(crate) fn push_laps(&mut self, lap: impl IntoIterator<Item = Step>, laps: u64) {
        let first = self.moves.len();
        lap.into_iter().for_each(|step| self.push(step));
        if laps != 1 {
            self.groups.push((first..self.moves.len(), laps));
        }
    }

    pub(crate) fn reserve(&mut self, moves: usize) -> Result<(), Error> {
        crate::memory::reserve(&mut self.moves, moves)
    }
}

/// A bare [`Move::Link`] leads nowhere, and blocks a replay.
impl FromIterator<Move> for Route {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self { moves: moves.into_iter().collect(), ..Self::default() }
    }
}

impl FromIterator<Step> for Route {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        const NOWHERE: Pos = Pos::new(usize::MAX, usize::MAX);
        let mut route = Self::default();
        for step in steps {
            route.push(if step == Step::Move(Move::Link) { Step::Link(NOWHERE) } else { step });
        }
        route
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (nth, (steps, laps)) in self.steps().enumerate() {
            f.write_str(if nth > 0 { " " } else { "" })?;
            f.write_str(if laps != 1 { "(" } else { "" })?;
            for (nth, step) in steps.enumerate() {
                f.write_str(if nth > 0 { " " } else { "" })?;
                match step {
                    Step::Move(step) => f.write_str(step.name())?,
                    _ => write!(f, "{step}")?,
                }
            }
            if laps != 1 {
                write!(f, ")*{laps}")?;
            }
        }
        Ok(())
    }
}

impl Move {
    /// Reads a list of ordinary moves, such as `D R`.
    ///
    /// # Errors
    /// If the text holds anything else.
    pub fn parse_exits(text: &str) -> Result<Vec<Self>, Error> {
        let route = text
            .parse::<Route>()
            .ok()
            .filter(|route| route.groups.is_empty() && route.links.is_empty());
        let misfit = || {
            Error::Invalid(format!(
                "{text:?} names no exits; list moves among U D L R NE NW SE SW, as in \"D R\""
            ))
        };
        route.map(|route| route.moves).ok_or_else(misfit)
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
                '@' => {
                    let mut number = |mark: &str| {
                        mark.chars()
                            .try_for_each(|mark| chars.next_if(|next| next.1 == mark).map(drop))?;
                        let digits =
                            std::iter::from_fn(|| chars.next_if(|next| next.1.is_ascii_digit()));
                        digits.map(|(_, digit)| digit).collect::<String>().parse().ok()
                    };
                    let (row, col) = number("").zip(number(",")).ok_or_else(|| {
                        fault(at, "a link needs the row and the column it leads to, as in `@3,4`")
                    })?;
                    route.push(Step::Link(Pos::new(row, col)));
                }
                _ if is_gap(c) => {}
                _ => {
                    let second = chars.next_if(|&(_, next)| "NS".contains(c) && !is_gap(next));
                    let word = || std::iter::once(c).chain(second.map(|(_, c)| c));
                    let step = Move::ALL.into_iter().find(|step| step.name().chars().eq(word()));
                    route.push(step.map(Step::Move).ok_or_else(|| {
                        let word: String = word().collect();
                        fault(at, &format!("{word:?} is no move; use U D L R NE NW SE SW, or a link such as @3,4"))
                    })?);
                }
            }
        }
        open.map_or(Ok(route), |(at, _)| Err(fault(at, "this group is never closed")))
    }
}
