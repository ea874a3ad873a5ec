//! The entry rule in a loop: the judge of every route.

use super::inventory::Inventory;
use super::report::MAX_VISITS;
use super::{KeyEvent, Outcome, Visit, Walk};
use crate::space::{AnySpace, Hop, Space};
use crate::{Error, Level, Obstacle, Route, Step, memory};

struct Walker<'a> {
    level: &'a Level,
    space: AnySpace<'a>,
    inventory: Inventory<'a>,
    node: usize,
    walk: Walk,
    /// Whether to skip laps. Shorter routes are walked whole, for their path.
    skips: bool,
}

impl Walker<'_> {
    fn block(&mut self, step: Option<Step>, obstacle: Obstacle) -> Outcome {
        self.walk.blocked = Some((step, obstacle));
        Outcome::Blocked
    }

    /// Enters the start, or else the room that a step leads to.
    fn enter(&mut self, by: Option<(Step, Hop)>) -> Result<(), Outcome> {
        let (level, last) = (self.level, self.walk.last);
        let node = by.map_or(self.node, |(_, hop)| hop.node as usize);
        let room = self.space.room(node);
        let (pos, step) = (level.grid.pos(room), last.step.saturating_add(by.is_some().into()));
        let change = self.inventory.enter(room, |name, kind, count, held| {
            let key = level.items.key_names[name].clone();
            self.walk.keys.push(KeyEvent { step, pos, key, kind, count, held });
        });
        let change = change.map_err(|door| self.block(by.map(|by| by.0), door))?;
        let change = change - by.map_or(0, |by| by.1.cost.into());
        let (mut health, total) =
            (level.rules.enter(last.health, change), last.total.saturating_add(change));
        let is_alive = health >= level.rules.floor;
        if is_alive && level.refills(room) {
            health = level.rules.cap.unwrap_or(health);
        }
        let walk = &mut self.walk;
        (self.node, walk.last) =
            (node, Visit { step, pos, health, total, entered_by: by.map(|by| by.1.step) });
        if step == 0 || health < walk.lowest.health {
            walk.lowest = walk.last;
        }
        if walk.visits.len() < MAX_VISITS {
            walk.visits.push(walk.last);
        }
        match () {
            () if !is_alive => Err(Outcome::Died),
            () if level.is_goal(pos) => Err(Outcome::Arrived),
            () => Ok(()),
        }
    }

    fn stretch(
        &mut self,
        steps: impl Iterator<Item = Step> + Clone,
        laps: u64,
    ) -> Result<(), Outcome> {
        let mut done = 0;
        while done < laps {
            let before = self.node;
            for step in steps.clone() {
                let hop =
                    self.space.hop(self.node, step).map_err(|why| self.block(Some(step), why))?;
                self.enter(Some((step, hop)))?;
            }
            done += 1;
            // The first lap may come from elsewhere, the second uses up what acts once,
            // and the third meets the cap.
            if done == 3 && laps > 4 && self.skips && self.node == before {
                done += self.skip(steps.clone(), laps - 4);
            }
        }
        Ok(())
    }

    /// Passes over up to `most` laps of a loop, but never the walker's last two.
    /// Each maps health `h` to `min(limit, h + gain)`.
    fn skip(&mut self, steps: impl Iterator<Item = Step>, most: u64) -> u64 {
        let (level, last) = (self.level, &mut self.walk.last);
        let (mut node, mut gain, mut dip, mut limit) = (self.node, 0, 0, i64::MAX);
        let (mut length, mut refills) = (0_u64, false);
        for hop in steps.map_while(|step| {
            self.space.hop(node, step).ok().inspect(|hop| node = hop.node as usize)
        }) {
            let room = self.space.room(hop.node as usize);
            let change = i64::from(level.split(room).0) - i64::from(hop.cost);
            gain += i128::from(change);
            dip = dip.min(gain);
            limit = level.rules.enter(limit, change);
            (length, refills) = (length + 1, refills | level.refills(room));
        }
        let lap_total = gain;
        if refills {
            // Every lap is like the last.
            (gain, limit) = (0, last.health);
        }
        let spare = i128::from(last.health) - i128::from(level.rules.floor) + dip;
        let survived = if gain < 0 { (spare / -gain).max(0) } else { i128::MAX };
        let laps = u64::try_from(survived).map_or(most, |laps| laps.min(most));
        let health = gain.saturating_mul(laps.into()).saturating_add(last.health.into());
        last.health = i64::try_from(health).map_or(limit, |health| health.min(limit));
        let total = lap_total.saturating_mul(laps.into()).saturating_add(last.total.into());
        last.total = total.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        last.step = last.step.saturating_add(laps.saturating_mul(length));
        laps
    }
}

impl Level {
    /// Walks a route from the start with this much health.
    ///
    /// The walk ends on entering a goal, whatever moves are left. Time does not
    /// grow with the laps of a loop. Health stops rising at `i64::MAX`.
    ///
    /// # Errors
    /// If `health` is negative or above the cap, or memory runs out.
    pub fn replay(&self, health: i64, route: &Route) -> Result<Walk, Error> {
        self.check_health(health, i64::MAX)?;
        let walk = self.walk(health, route, route.len() >= MAX_VISITS as u64)?;
        // It may have ended early after skipping laps, and then its whole path is wanted after all.
        let is_short = (1..MAX_VISITS as u64).contains(&walk.last.step);
        if is_short && walk.visits.len() as u64 <= walk.last.step {
            self.walk(health, route, false)
        } else {
            Ok(walk)
        }
    }

    /// Refuses a starting health that is negative, or above the cap or else `most`.
    pub(crate) fn check_health(&self, health: i64, most: i64) -> Result<(), Error> {
        let what = match self.rules.cap {
            Some(_) => "the starting health, which may not be above the cap,",
            None => "the starting health",
        };
        self.notation.check_range(what, health, 0, self.rules.cap.unwrap_or(most))
    }

    fn walk(&self, health: i64, route: &Route, skips: bool) -> Result<Walk, Error> {
        let first = Visit { step: 0, pos: self.start, health, total: 0, entered_by: None };
        let (mut visits, keys, blocked) = Default::default();
        let most_laps = if skips { 6 } else { u64::MAX };
        let walked = route
            .stretches()
            .map(|(moves, laps)| laps.min(most_laps).saturating_mul(moves.len() as u64));
        memory::reserve(
            &mut visits,
            walked.fold(1, u64::saturating_add).min(MAX_VISITS as u64) as usize,
        )?;
        let walk =
            Walk { outcome: Outcome::Died, last: first, lowest: first, visits, keys, blocked };
        let (space, inventory) = (self.any_space()?, Inventory::new(self));
        let mut walker =
            Walker { level: self, space, inventory, node: self.start_node(), walk, skips };
        let mut run = || {
            if health < self.rules.floor {
                return Err(Outcome::Died);
            }
            walker.enter(None)?;
            route.steps().try_for_each(|(steps, laps)| walker.stretch(steps, laps))
        };
        walker.walk.outcome = run().err().unwrap_or(Outcome::StoppedShort);
        Ok(walker.walk)
    }
}
