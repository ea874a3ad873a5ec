//! One-time rooms, keys and doors. `docs/solvers.md` explains the method.
//!
//! More health is never worse, so the need is narrowed from both sides by asking
//! whether one spare is enough. Relaxed levels give the first bounds. Then a greedy
//! search, which finds routes, takes turns with a proof, each turn longer than the last.

mod agenda;
mod blame;
mod board;
mod bounds;
mod estimate;
mod front;
mod greedy;
mod labelling;
mod proof;
mod relax;
mod sets;
mod stops;
mod tracking;
mod unroll;

pub(crate) use relax::fold;
pub(crate) use unroll::unroll;

use std::convert::Infallible;

use super::locks::{self, Passage};
use crate::level::items::Item;
use crate::level::rules::NEVER;
use crate::space::Space;
use crate::walk::plan::Plan;
use crate::{Answer, Error, Level, Options, Reason, memory};
use board::Board;
use bounds::{Bounds, Stopped};
use greedy::{BeamSettings, Greedy};
use proof::Proof;
use relax::Relaxer;

/// The work of the first turn: a millisecond or so.
const FIRST_TURN: usize = 100_000;

/// The search for a level's need. Its owner solves the simpler levels that it begins with.
pub(crate) struct Search<'a> {
    level: &'a Level,
    bounds: Bounds<'a>,
    passage: Passage,
    relaxer: Relaxer<'a>,
    stopped: Option<Stopped>,
}

impl<'a> Search<'a> {
    /// For a level that could be won without its doors, given health enough.
    pub(crate) fn new(level: &'a Level, options: &'a Options) -> Result<Self, Error> {
        let (mut bounds, mut stopped) = (Bounds::new(level, options)?, None);
        let passage = match level.items.has_doors {
            true => locks::passage(level, options, bounds.deadline.share(20))?,
            false => Passage::Open(Vec::new()),
        };
        match &passage {
            Passage::Open(plan) => drop(bounds.offer(plan.clone())),
            Passage::Locked(_) => {
                bounds.raise(NEVER);
                stopped = Some(Stopped(None));
            }
            Passage::Unknown => {}
        }
        Ok(Self { level, bounds, passage, relaxer: Relaxer::new(level), stopped })
    }

    /// A level without items, whose answer is worth [learning](Self::learn).
    pub(crate) fn next_simpler_level(&mut self) -> Option<Level> {
        if self.stopped.is_some() {
            return None;
        }
        self.relaxer.next().unwrap_or_else(|error| {
            self.stopped = Some(error.into());
            None
        })
    }

    /// Takes in the last simpler level's least spare and its plan, if it has any.
    pub(crate) fn learn(&mut self, found: Result<Option<(i64, Plan)>, Error>) {
        let (spare, plan) = match found {
            Ok(found) => found.unwrap_or((NEVER, Plan::new())),
            Err(error) => return self.stopped = Some(error.into()),
        };
        self.bounds.offer(plan);
        self.bounds.work += self.level.grid.cells.len();
        if self.relaxer.is_a_lower_bound {
            self.bounds.raise(spare);
            self.stopped = self.bounds.check().err();
        }
    }

    pub(crate) fn finish(self, with_route: bool) -> Result<Answer, Error> {
        let Self { level, mut bounds, mut passage, stopped, .. } = self;
        let Err(stopped) = stopped.map_or_else(|| narrow(level, &mut bounds), Err);
        if let Stopped(Some(error)) = stopped {
            return Err(error);
        } else if !bounds.is_impossible() {
            return bounds.into_answer(with_route);
        } else if matches!(passage, Passage::Unknown) {
            passage = locks::passage(level, bounds.options, bounds.deadline)?;
        }
        Ok(Answer::impossible(match passage {
            Passage::Locked(key) => Reason::Key(key),
            Passage::Unknown if level.rules.cap.is_none() => {
                Reason::Key(level.items.key_names[0].clone())
            }
            _ => Reason::Cap,
        }))
    }
}

/// Narrows the bounds until they meet, settle the question or run out of time.
fn narrow(level: &Level, bounds: &mut Bounds<'_>) -> Result<Infallible, Stopped> {
    bounds.check()?;
    let board = Board::new(level)?;
    let mut greedy = Greedy::new(&board)?;
    let mut beam = BeamSettings::PLAIN;
    lower_the_need(&mut greedy, beam, bounds)?;
    let (mut turn, mut proof, mut second) =
        (FIRST_TURN.max(bounds.work), Proof::new(&board, bounds)?, None);
    let spends_keys =
        level.items.all.iter().any(|item| matches!(item, Item::Door(_, lock) if lock.spends));
    loop {
        settle_from_above(&mut proof, bounds.work.saturating_add(turn), &mut greedy, bounds)?;
        let second = match &mut second {
            Some(second) => second,
            None => second.insert(proof.fork(true)?),
        };
        if second.gives_up_from <= bounds.open().start {
            *second = proof.fork(false)?;
        }
        settle_from_below(second, bounds.work.saturating_add(turn / 8), &mut greedy, bounds)?;
        if spends_keys && level.rules.cap.is_none() {
            bisect_afresh(
                &board,
                bounds.work.saturating_add(turn.saturating_mul(3)),
                &mut greedy,
                bounds,
            )?;
        }
        let until = bounds.work.saturating_add(turn / 8);
        while bounds.work < until {
            beam = BeamSettings {
                seed: beam.seed + 1,
                width: 1 << (beam.seed.trailing_ones() * 2).min(16),
                slots: if beam.seed.is_multiple_of(2) { 4 } else { 1 },
            };
            lower_the_need(&mut greedy, beam, bounds)?;
        }
        turn = turn.saturating_add(turn / 2);
    }
}

/// Finds the least spare with which the greedy search arrives, if it beats the best so far.
fn lower_the_need(
    greedy: &mut Greedy<'_, '_>,
    beam: BeamSettings,
    bounds: &mut Bounds<'_>,
) -> Result<(), Stopped> {
    let mut arrives = |spare: i64, bounds: &mut Bounds<'_>| {
        greedy.attempt(spare, beam, bounds).map(|()| bounds.open().end <= spare)
    };
    for spare in bounds.questions() {
        arrives(spare, bounds)?;
    }
    // The lower bound is often the need. Failing that, most attempts beat nothing.
    let mut too_little = bounds.open().start;
    if beam.seed == 0 && arrives(too_little, bounds)? || !arrives(bounds.open().end - 1, bounds)? {
        return Ok(());
    }
    too_little -= i64::from(beam.seed != 0);
    while let most = bounds.open().end - 1
        && too_little < most
    {
        let spare = (too_little + 1).midpoint(most);
        if !arrives(spare, bounds)? {
            too_little = spare;
        }
    }
    Ok(())
}

/// Works on the caller's questions, or else on the spare just below the best route's,
/// which would settle everything.
fn settle_from_above(
    proof: &mut Proof<'_, '_>,
    until: usize,
    greedy: &mut Greedy<'_, '_>,
    bounds: &mut Bounds<'_>,
) -> Result<(), Stopped> {
    loop {
        let spare = bounds.questions().first().copied().unwrap_or(bounds.open().end - 1);
        proof.settle(spare, until, greedy, bounds)?;
        if bounds.open().contains(&spare) {
            return Ok(());
        } else if bounds.open().end <= spare {
            lower_the_need(greedy, BeamSettings::PLAIN, bounds)?;
        }
    }
}

/// Each monster that is tracked multiplies the ways to spend keys. So a proof that has come to
/// track the wrong ones can take far longer than a new one.
fn bisect_afresh(
    board: &Board<'_>,
    until: usize,
    greedy: &mut Greedy<'_, '_>,
    bounds: &mut Bounds<'_>,
) -> Result<(), Stopped> {
    let mut proof = Proof::new(board, bounds)?;
    loop {
        let open = bounds.open();
        let spare = open.start.midpoint(open.end - 1);
        proof.settle(spare, until, greedy, bounds)?;
        if bounds.open().contains(&spare) {
            return Ok(());
        }
    }
}

/// Proofs get harder as the spare rises, so this climbs in growing strides.
fn settle_from_below(
    proof: &mut Proof<'_, '_>,
    until: usize,
    greedy: &mut Greedy<'_, '_>,
    bounds: &mut Bounds<'_>,
) -> Result<(), Stopped> {
    let mut stride = 1_i64;
    while let open = bounds.open()
        && open.start < proof.gives_up_from
        && bounds.work < until
    {
        let middle = open.start.midpoint(open.end.min(proof.gives_up_from) - 1);
        let paused = Some(proof.spare).filter(|spare| (open.start..=middle).contains(spare));
        let spare = paused.unwrap_or(open.start.saturating_add(stride - 1).min(middle));
        proof.settle(spare, until, greedy, bounds)?;
        if bounds.open().contains(&spare) && spare < proof.gives_up_from {
            break;
        }
        stride = stride.saturating_mul(4);
    }
    Ok(())
}

/// The rooms that the walker is sure to reach with all the health the cap allows.
pub(crate) fn survivable(level: &Level, options: &Options) -> Result<Vec<bool>, Error> {
    let mut options = options.clone();
    options.settle.clear();
    let (board, mut bounds) = (Board::new(level)?, Bounds::new(level, &options)?);
    let mut greedy = Greedy::new(&board)?;
    // If time runs out, what was reached by then still stands.
    if let Err(Stopped(Some(error))) =
        greedy.survey(BeamSettings { seed: 0, width: 64, slots: 1 }, &mut bounds)
    {
        return Err(error);
    }
    let mut rooms = memory::filled(false, level.grid.cells.len())?;
    for node in (0..board.space.first_hub()).filter(|&node| greedy.reached[node] > 0) {
        rooms[board.space.room(node)] = true;
    }
    Ok(rooms)
}
