//! From blockers in their order to a tour that clears them, and fetches each prize when it can.

use super::map::Map;
use crate::solve::items::board::{Board, Leg};
use crate::solve::items::tour::{Stage, Tour};
use crate::{Error, memory};

struct Walker<'s, 'a> {
    board: &'s Board<'a>,
    map: &'s Map,
    tour: Tour,
    /// The blockers that are still there, and the prizes.
    is_blocked: Vec<bool>,
    has_a_prize: Vec<bool>,
    /// For each stop that the current search has met, the leg there and where from.
    came_by: Vec<Option<(Leg, u32)>>,
}

/// The last of the blockers is a goal.
pub(super) fn tour(board: &Board<'_>, map: &Map, blockers: &[u32]) -> Result<Tour, Error> {
    let count = board.stop_count();
    let (is_blocked, has_a_prize) = (memory::filled(false, count)?, memory::filled(false, count)?);
    let (tour, came_by) = (Tour::new(), memory::filled(None, count)?);
    let mut walker = Walker { board, map, tour, is_blocked, has_a_prize, came_by };
    for place in &map.places {
        place.blocker.inspect(|&stop| walker.is_blocked[stop as usize] = true);
        place.prizes.iter().for_each(|&stop| walker.has_a_prize[stop as usize] = true);
    }
    for &blocker in blockers {
        while walker.go(|walker, stop| walker.has_a_prize[stop] && !walker.is_blocked[stop])? {}
        walker.go(|walker, stop| walker.map.place_of[stop] == blocker)?;
    }
    Ok(walker.tour)
}

impl Walker<'_, '_> {
    /// Walks past no blocker to the nearest stop that is wanted. Returns whether there is one.
    fn go(&mut self, is_wanted: impl Fn(&Self, usize) -> bool) -> Result<bool, Error> {
        let here = self.tour.last().map_or(self.board.entrance(), |stage| stage.leg.to);
        let (mut queue, mut nth, mut end) = (vec![here], 0, None);
        while let (Some(&from), None) = (queue.get(nth), end) {
            for &leg in self.board.legs(from) {
                let to = leg.to as usize;
                if is_wanted(self, to) {
                    end = end.or(Some((leg, from)));
                } else if !self.is_blocked[to] && self.came_by[to].is_none() && leg.to != here {
                    self.came_by[to] = Some((leg, from));
                    memory::push(&mut queue, leg.to)?;
                }
            }
            nth += 1;
        }
        let first = self.tour.len();
        for (leg, _) in std::iter::successors(end, |&(_, from)| self.came_by[from as usize]) {
            memory::push(
                &mut self.tour,
                Stage { leg, spare: 0, progress: 0, repeats_after: None },
            )?;
            (self.is_blocked[leg.to as usize], self.has_a_prize[leg.to as usize]) = (false, false);
        }
        self.tour[first..].reverse();
        queue.iter().for_each(|&stop| self.came_by[stop as usize] = None);
        Ok(end.is_some())
    }
}
