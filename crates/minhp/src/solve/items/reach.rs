//! How far the walker gets among items.
//!
//! Beams find real walks to each stop. Then a proof is asked for a walk that gets to some stop with
//! more than the best so far, until there is none. The rooms between stops only take health.

use super::beam::{Beam, Breadth};
use super::blame::Claim;
use super::board::Board;
use super::contract::{Monsters, contract};
use super::effort::{Effort, FIRST_TURN, Halt, LONGEST_TURN, both, threads_for};
use super::proof::{Proof, Provers};
use super::prover::{Prover, Question};
use super::tour::{self, Stage};
use crate::level::rules::{NEVER, UNCAPPED};
use crate::solve::arrivals::more_of;
use crate::solve::clock::Deadline;
use crate::solve::queue::Queue;
use crate::space::Space;
use crate::{Error, Level, Options, memory};

/// Picks the methods that prove something on a board.
pub(crate) type Picker = fn(&Board<'_>) -> Vec<Proof>;

pub(crate) struct Range {
    /// For each room the most spare that some walk has there, or [`NEVER`].
    pub(crate) spares: Vec<i64>,
    /// Whether it is proven that no walk has more.
    pub(crate) is_exact: bool,
    /// A room in which health has no bound. The search ends as soon as there is one.
    pub(crate) endless: Option<usize>,
}

/// For a walker who starts with a spare, and whose walk ends at a goal.
pub(crate) fn most_spares(
    level: &Level,
    spare: i64,
    pick: Picker,
    deadline: Deadline,
    options: &Options,
) -> Result<Range, Error> {
    let threads = options.thread_count();
    let board = &contract(Board::of_nodes(level)?, Monsters::All, threads, deadline)?;
    let mut beams = Beams { board, breadth: Some(Breadth::NARROWEST), beam: None };
    let mut provers = Provers::new(pick(board));
    // One more than the most spare that a real walk has at each stop.
    let mut wanted = memory::filled(0, board.stop_count())?;
    wanted[board.entrance() as usize] = NEVER;
    let (mut work, mut is_exact) = (FIRST_TURN, false);
    loop {
        options.check_interrupt()?;
        let (mut first, mut second) = (Effort(work), Effort(work));
        // What the first beam finds would take a proof many tours.
        let may_prove = beams.breadth != Some(Breadth::NARROWEST);
        let prove = || may_prove && prove(board, &mut provers, spare, &mut wanted, &mut first);
        is_exact |= both(threads_for(work, threads), prove, || beams.work(spare, &mut second)).0;
        beams.report(&mut wanted);
        let endless = board.stops().find(|&stop| is_endless(board, spare, wanted[stop as usize]));
        let have_given_up = may_prove && first.0 > 0 && second.0 > 0;
        if is_exact
            || endless.is_some()
            || have_given_up
            || work == LONGEST_TURN && deadline.has_passed()
        {
            let endless = endless.map(|stop| board.room(stop));
            return Ok(Range { spares: in_rooms(board, &wanted)?, is_exact, endless });
        }
        work = (2 * work).min(LONGEST_TURN);
    }
}

fn is_endless(board: &Board<'_>, first_spare: i64, spare: i64) -> bool {
    board.headroom == UNCAPPED && first_spare < UNCAPPED && spare > UNCAPPED / 2
}

/// Ever wider beams, each of which goes everywhere.
struct Beams<'s, 'a> {
    board: &'s Board<'a>,
    /// Of the one that is under way, or is next; `None` after the widest.
    breadth: Option<Breadth>,
    /// With its breadth.
    beam: Option<(Beam<'s, 'a>, Breadth)>,
}

impl Beams<'_, '_> {
    /// Ends a turn early with a beam, so that what that has found can be reported.
    fn work(&mut self, spare: i64, effort: &mut Effort) {
        let Some(breadth) = self.breadth else { return };
        match self.attempt(breadth, spare, effort) {
            Ok(()) => (self.breadth, effort.0) = (breadth.wider(), 0),
            Err(Halt::Paused) => {}
            Err(Halt::GaveUp) => self.breadth = None,
        }
    }

    fn attempt(&mut self, breadth: Breadth, spare: i64, effort: &mut Effort) -> Result<(), Halt> {
        self.beam.take_if(|beam| beam.1 != breadth);
        let (beam, _) = match &mut self.beam {
            Some(beam) => beam,
            None => self.beam.insert((Beam::of(self.board, breadth)?, breadth)),
        };
        let nothing = memory::filled(NEVER, self.board.stop_count())?;
        beam.find(Question { spare, wanted: &nothing, reached: &[] }, effort).map(drop)
    }

    fn report(&self, wanted: &mut [i64]) {
        for (wanted, best) in wanted.iter_mut().zip(self.beam.iter().flat_map(|beam| &beam.0.bests))
        {
            *wanted = (best.spare + 1).max(*wanted);
        }
    }
}

/// Returns whether it is proven that no walk has what is wanted anywhere.
fn prove<'s>(
    board: &'s Board<'_>,
    provers: &mut Provers<'s>,
    spare: i64,
    wanted: &mut [i64],
    effort: &mut Effort,
) -> bool {
    while effort.0 > 0
        && let Some(prover) = provers.current(board)
    {
        match prover.find(Question { spare, wanted, reached: &[] }, effort) {
            Ok(None) => return true,
            Ok(Some(tour)) => {
                effort.spend(64 * tour.len());
                if !learn(board, prover, spare, &tour, wanted) {
                    provers.give_up();
                }
            }
            Err(Halt::GaveUp) => provers.give_up(),
            Err(Halt::Paused) => {}
        }
    }
    false
}

/// Takes in what a tour really does, and has the prover learn if that is less than was wanted.
/// Returns false if it cannot.
fn learn(
    board: &Board<'_>,
    prover: &mut dyn Prover,
    spare: i64,
    tour: &[Stage],
    wanted: &mut [i64],
) -> bool {
    let end = tour[tour.len() - 1].leg.to as usize;
    let claim = Claim { first_spare: spare, last_spare: wanted[end], reached: &[] };
    let mut left = spare;
    for (stage, effect) in tour.iter().zip(tour::effects(board, tour)) {
        let Some(after) = effect.survive(left, board.headroom) else { break };
        left = after;
        wanted[stage.leg.to as usize] = wanted[stage.leg.to as usize].max(left + 1);
    }
    wanted[end] > claim.last_spare || prover.learn(tour, claim)
}

/// From what is wanted at the stops to the most spare in each room, by Dijkstra's method.
fn in_rooms(board: &Board<'_>, wanted: &[i64]) -> Result<Vec<i64>, Error> {
    let fine = board.finer.as_ref().map_or(board, |finer| &finer.0);
    let (mut spares, mut queue) = (memory::filled(-1, fine.stop_count())?, Queue::new());
    for stop in board.stops().filter(|&stop| wanted[stop as usize] > 0) {
        let (node, spare) = (board.stop(stop).node as usize, wanted[stop as usize] - 1);
        spares[node] = spare;
        queue.push((board.headroom - spare).cast_unsigned(), node)?;
    }
    let mut next = [(0, 0)];
    while queue.pop(&mut next).is_some() {
        for &leg in fine.legs(next[0].1).iter().filter(|leg| fine.is_plain(leg.to)) {
            let spare = spares[next[0].1 as usize] + fine.stop(leg.to).value - i64::from(leg.cost);
            if spare > spares[leg.to as usize] {
                spares[leg.to as usize] = spare;
                queue.push((board.headroom - spare).cast_unsigned(), leg.to as usize)?;
            }
        }
    }
    let mut rooms = memory::filled(NEVER, board.level.grid.cells.len())?;
    for node in (0..board.space.first_hub()).filter(|&node| spares[node] >= 0) {
        let most = &mut rooms[board.space.room(node)];
        *most = more_of(*most, spares[node]);
    }
    Ok(rooms)
}
