//! Routes, and their text.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mileage::ChosenLink;
use crate::{Atlas, Error, Move, Notation, Pos, Step};

/// A list of moves, in which groups may repeat. One that a question gave displays its links with
/// the names of the level's rooms, and [`Notation::parse_route`] reads those.
///
/// The route of a [`trip`](crate::trip) also knows which of parallel edges it takes, and which refills
/// it passes. Its text does not, and means the cheapest edge and every refill.
///
/// ```
/// let route: minhp::Route = "rr (D U)*500 SE @3,4".parse()?;
/// assert_eq!(route.to_string(), "R R (D U)*500 SE @3,4");
/// assert_eq!(route.len(), 1004);
/// # Ok::<(), minhp::Error>(())
/// ```
#[derive(Debug, Clone, Default, Eq)]
pub struct Route {
    moves: Vec<Move>,
    /// Where each [`Move::Link`] among them leads.
    links: Vec<Pos>,
    /// The stretches of `moves` that repeat, in order, with their laps.
    groups: Vec<(Range<usize>, u64)>,
    /// What the rooms are called when it is displayed.
    atlas: Atlas,
    pub(crate) choices: Choices,
}

/// What the text of a route leaves out. Each is known by the moves made with it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    pub(crate) links: FxHashMap<u64, ChosenLink>,
    /// The refills that are not taken.
    pub(crate) passes: FxHashSet<u64>,
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        (&self.moves, &self.links, &self.groups) == (&other.moves, &other.links, &other.groups)
            && self.choices == other.choices
    }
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

    pub(crate) fn name_rooms_by(&mut self, atlas: &Atlas) {
        self.atlas = atlas.clone();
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

    /// Adds steps, each with the node that it enters. Laps that follow each other become a group.
    pub(crate) fn push_walked(&mut self, steps: &[(Step, u32)]) {
        let (mut seen_at, mut written, mut now) = (FxHashMap::default(), 0, 0);
        while now < steps.len() {
            now += 1;
            // A lap ends here if the walker has been in this node, since the last group.
            let Some(began) = seen_at.insert(steps[now - 1].1, now).filter(|&at| at >= written)
            else {
                continue;
            };
            let lap = &steps[began..now];
            let laps = steps[began..].chunks(lap.len()).take_while(|&next| next == lap).count();
            if laps > 1 {
                steps[written..began].iter().for_each(|&(step, _)| self.push(step));
                self.push_laps(lap.iter().map(|&(step, _)| step), laps as u64);
                now = began + laps * lap.len();
                written = now;
            }
        }
        steps[written..].iter().for_each(|&(step, _)| self.push(step));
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
        Notation::new(self.atlas.clone(), None).route(self).fmt(f)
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
        Self::parse(text, &Atlas::default())
    }
}

/// The name that follows an `@`, and how many characters it takes. Rows and columns end with
/// their digits, so that a move may follow at once.
fn link_name(text: &str, is_numbered: bool) -> Option<(String, usize)> {
    let (name, bytes) = if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        (strings.next()?.ok()?, strings.byte_offset())
    } else {
        let mut commas = 0;
        let end = text.find(|c: char| match is_numbered {
            true if c == ',' => std::mem::replace(&mut commas, 1) == 1,
            true => !c.is_ascii_digit(),
            false => c.is_whitespace() || "()".contains(c),
        });
        let name = &text[..end.unwrap_or(text.len())];
        (name.to_owned(), name.len())
    };
    Some((name, text[..bytes].chars().count()))
}

impl Route {
    pub(crate) fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        link: impl Fn(&mut fmt::Formatter<'_>, Pos) -> fmt::Result,
    ) -> fmt::Result {
        for (nth, (steps, laps)) in self.steps().enumerate() {
            f.write_str(if nth > 0 { " " } else { "" })?;
            f.write_str(if laps != 1 { "(" } else { "" })?;
            for (nth, step) in steps.enumerate() {
                f.write_str(if nth > 0 { " " } else { "" })?;
                match step {
                    Step::Move(step) => f.write_str(step.name())?,
                    Step::Link(to) => link(f, to)?,
                }
            }
            if laps != 1 {
                write!(f, ")*{laps}")?;
            }
        }
        Ok(())
    }

    pub(crate) fn parse(text: &str, atlas: &Atlas) -> Result<Self, Error> {
        let (mut offsets, mut passed) = (text.char_indices().map(|found| found.0), 0);
        let is_numbered = atlas.size().is_none();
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
                    let skipped = at - std::mem::replace(&mut passed, at + 1);
                    let rest = &text[offsets.nth(skipped).unwrap_or(0) + 1..];
                    let (name, length) = link_name(rest, is_numbered)
                        .ok_or_else(|| fault(at, "the name in quotes is no whole JSON string"))?;
                    let to = atlas.find(&name).or_else(|why| {
                        // A comma may stand between moves.
                        let bare = name.strip_suffix(',').and_then(|bare| atlas.find(bare).ok());
                        // Of a room's number only the digits were taken.
                        let word = rest.split_whitespace().next().unwrap_or("");
                        let shown = if is_numbered { word } else { &name };
                        bare.ok_or_else(|| fault(at, &format!("the link to {shown:.40?} {why}")))
                    })?;
                    chars.by_ref().take(length).for_each(drop);
                    route.push(Step::Link(to));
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

struct RouteText<'a>(&'a Notation, &'a Route);

impl fmt::Display for RouteText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.write(f, |f, to| f.write_str(&self.0.step(Step::Link(to))))
    }
}

impl Notation {
    /// A route.
    pub fn route<'a>(&'a self, route: &'a Route) -> impl fmt::Display {
        RouteText(self, route)
    }

    /// Reads a route.
    ///
    /// # Errors
    /// If the text is no route, or a link names no room.
    pub fn parse_route(&self, text: &str) -> Result<Route, Error> {
        Route::parse(text, &self.atlas)
    }
}
