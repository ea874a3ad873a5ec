//! A plan of few moves for a margin that is known to be enough.
//!
//! A breadth-first search goes forwards, through rooms where the walker still has
//! the margin it takes. Entering each room once always arrives when no loop is
//! needed. Failing that, a room may be entered again with a margin that is
//! better by some tolerance, which shrinks to nothing: then the search is complete.

use super::Margins;
use crate::plan::Lap;
use crate::rules::NEVER;
use crate::{Level, Move};

const NONE: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Arrival {
    margin: i64,
    previous: usize,
    room: u32,
    step: Move,
}

/// `None` if `margin` is above the cap.
pub(super) fn find(level: &Level, margins: &Margins, margin: i64) -> Option<Vec<Move>> {
    let headroom = level.rules.headroom();
    level.rules.health(margin)?;
    let shrinking = std::iter::successors(Some(headroom / 4), |&t| (t > 0).then_some(t / 16));
    let mut tolerances = std::iter::once(NEVER).chain(shrinking);
    tolerances.find_map(|tolerance| search(level, margins, margin, tolerance))
}

fn search(level: &Level, margins: &Margins, margin: i64, tolerance: i64) -> Option<Vec<Move>> {
    let (grid, headroom) = (&level.grid, level.rules.headroom());
    let start = grid.index(level.start);
    let margin = (margin + i64::from(grid.cells[start])).min(headroom);
    let mut arrivals =
        vec![Arrival { margin, previous: NONE, room: start as u32, step: Move::Right }];
    // One more than each room's latest arrival, so that untouched memory means none.
    let mut latest = vec![0; grid.cells.len()];
    latest[start] = 1;
    let (mut current, mut next_layer) = (0, 0);
    loop {
        if current == next_layer {
            next_layer = arrivals.len();
        }
        let here = *arrivals.get(current)?;
        let from = grid.pos(here.room as usize);
        if level.is_goal(from) {
            let back = std::iter::successors(Some(&here), |arrival| arrivals.get(arrival.previous));
            let mut plan: Vec<Move> = back.map(|arrival| arrival.step).collect();
            plan.pop();
            plan.reverse();
            return Some(plan);
        }
        for (step, to) in level.neighbours(from) {
            let room = grid.index(to);
            let change = i64::from(grid.cells[room]) - level.rules.cost(step);
            let mut margin = (here.margin + change).min(headroom);
            if margin < margins.after(to) {
                continue;
            }
            if let Some(lap) = Lap::of(level, from, step, to).filter(|_| tolerance != NEVER) {
                margin = lap.heal(margin);
            }
            let arrival = Arrival { margin, previous: current, room: room as u32, step };
            match usize::checked_sub(latest[room], 1) {
                Some(rival) if margin <= arrivals[rival].margin => {}
                Some(rival) if rival >= next_layer => arrivals[rival] = arrival,
                Some(rival) if margin - arrivals[rival].margin <= tolerance => {}
                _ => {
                    arrivals.push(arrival);
                    latest[room] = arrivals.len();
                }
            }
        }
        current += 1;
    }
}
