//! The entry rule in a loop: the judge of every route.

use super::enter::{Barrier, Entry, Inventory, KeyChange, damage_ahead, enter, spare_after};
use super::inventory::FullInventory;
use super::mileage::{Edges, Mileage};
use super::report::MAX_VISITS;
use super::{Choices, Fight, KeyEvent, Outcome, Visit, Walk};
use crate::space::{AnySpace, Hop, Space};
use crate::{Error, Level, Obstacle, Route, Step, memory};

struct Walker<'a> {
    level: &'a Level,
    space: AnySpace<'a>,
    inventory: FullInventory,
    node: usize,
    walk: Walk,
    choices: &'a Choices,
    /// `None` unless the level is a graph.
    edges: Option<Edges<'a>>,
    /// Whether to skip laps. Shorter routes are walked whole, for their path.
    skips: bool,
}

impl Walker<'_> {
    fn block(&mut self, step: Option<Step>, obstacle: Obstacle) -> Outcome {
        self.walk.blocked = Some((step, obstacle));
        Outcome::Blocked
    }

    fn obstacle(&self, barrier: &Barrier) -> Obstacle {
        let items = &self.level.items;
        let in_hand = |&name: &usize| (items.key_names[name].clone(), self.inventory.held(name));
        match barrier {
            Barrier::Door(door) => {
                let (key, held) = in_hand(&door.name);
                Obstacle::Door { key, count: door.count, held }
            }
            Barrier::Gear(formula) => {
                Obstacle::Gear { held: items.gear[*formula].names.iter().map(in_hand).collect() }
            }
        }
    }

    /// Makes a step. An `Err` ends the walk.
    fn make(&mut self, step: Step) -> Result<(), Outcome> {
        let (level, before) = (self.level, self.walk.last.step);
        let mut hop = self.space.hop(self.node, step).map_err(|why| self.block(Some(step), why))?;
        let (rooms, mut link, mut edge) =
            ((self.space.room(self.node), self.space.room(hop.node as usize)), None, None);
        if let Some(lists) = &self.edges {
            let chosen = self.choices.links.get(&before.saturating_add(1)).copied();
            let taken = lists.taken(rooms, hop.cost, chosen);
            (hop.cost, link, edge) = (taken.link.cost, taken.link.number, taken.edge);
        }
        let entered = self.enter(Some((step, hop)), edge);
        if entered != Err(Outcome::Blocked) {
            self.walk.mileage.add(level, rooms, hop, link);
        }
        entered
    }

    /// Enters the start, or else the room that a step leads to.
    fn enter(&mut self, by: Option<(Step, Hop)>, edge: Option<u32>) -> Result<(), Outcome> {
        let (level, last) = (self.level, self.walk.last);
        let (node, cost, step) = match by {
            Some((_, hop)) => (hop.node as usize, hop.cost, last.step.saturating_add(1)),
            None => (self.node, 0, 0),
        };
        let room = self.space.room(node);
        let damage = damage_ahead(level, room, &self.inventory);
        let mut entry = enter(level, room, cost, &mut self.inventory)
            .map_err(|barrier| self.block(by.map(|(step, _)| step), self.obstacle(&barrier)))?;
        entry.refills = entry.refills && !self.choices.passes.contains(&step);
        let (walk, pos) = (&mut self.walk, level.grid.pos(room));
        if let Some(damage) = damage.filter(|_| walk.fights.len() < MAX_VISITS) {
            walk.fights.push(Fight { step, pos, damage });
        }
        for KeyChange { name, kind, count, held } in self.inventory.key_changes.drain(..) {
            let key = level.items.key_names[name].clone();
            walk.keys.push(KeyEvent { step, pos, key, kind, count, held });
        }
        let health = entry.health_after(last.health, &level.rules);
        let on_arrival = Entry { refills: false, ..entry }.health_after(last.health, &level.rules);
        let has_refilled = entry.refills && on_arrival >= level.rules.floor;
        self.node = node;
        walk.stop_count = walk.stop_count.saturating_add(has_refilled.into());
        walk.last = Visit {
            step,
            pos,
            health,
            before_refill: has_refilled.then_some(on_arrival),
            total: last.total.saturating_add(entry.change),
            entered_by: by.map(|(_, hop)| hop.step),
            edge,
        };
        if step == 0 || on_arrival < walk.lowest.health {
            walk.lowest = walk.last.on_arrival();
        }
        if walk.visits.len() < MAX_VISITS {
            walk.visits.push(walk.last);
        }
        if health < level.rules.floor {
            return Err(Outcome::Died);
        }
        walk.waypoints.resize(self.space.passed(node), walk.last);
        if level.is_goal_node(&self.space, node) { Err(Outcome::Arrived) } else { Ok(()) }
    }

    fn follow(&mut self, route: &Route) -> Result<(), Outcome> {
        if self.walk.last.health < self.level.rules.floor {
            return Err(Outcome::Died);
        }
        self.enter(None, None)?;
        route.steps().try_for_each(|(steps, laps)| self.stretch(steps, laps))
    }

    fn stretch(
        &mut self,
        steps: impl Iterator<Item = Step> + Clone,
        laps: u64,
    ) -> Result<(), Outcome> {
        let (mut done, mut since_a_waypoint) = (0, 0);
        while done < laps {
            let (before, passed) = (self.node, self.walk.waypoints.len());
            let may_skip = self.skips && since_a_waypoint == 2 && laps - done > 2;
            let so_far = may_skip.then(|| (self.walk.mileage.clone(), self.walk.stop_count));
            steps.clone().try_for_each(|step| self.make(step))?;
            done += 1;
            since_a_waypoint =
                if self.walk.waypoints.len() > passed { 0 } else { since_a_waypoint + 1 };
            // The first lap may come from elsewhere, the second uses up what acts once,
            // and the third meets the cap.
            if let (Some((mileage, stops)), 3) = (so_far, since_a_waypoint)
                && self.node == before
            {
                let skipped = self.skip(steps.clone(), laps - done - 1);
                let more_stops = (self.walk.stop_count - stops).saturating_mul(skipped);
                self.walk.stop_count = self.walk.stop_count.saturating_add(more_stops);
                self.walk.mileage.repeat(&mileage, skipped);
                done += skipped;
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
        for step in steps {
            let Ok(hop) = self.space.hop(node, step) else { break };
            node = hop.node as usize;
            let room = self.space.room(node);
            let entry = Entry::without_pickups(level, room, hop.cost)
                .less(self.inventory.lasting_damage(level, room));
            gain += i128::from(entry.change);
            dip = dip.min(gain);
            limit = spare_after(limit, entry.change, level.rules.cap.unwrap_or(i64::MAX));
            length += 1;
            refills |= entry.refills;
        }
        let lap_total = gain;
        if refills {
            // Every lap is like the last.
            gain = 0;
            limit = last.health;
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
    /// Walks a route from the start, with a health that the cap allows.
    pub(crate) fn walk_route(&self, health: i64, route: &Route) -> Result<Walk, Error> {
        // The laps of a trip may differ by its choices, but it has few enough to be walked whole.
        let skips = route.len() >= MAX_VISITS as u64 && route.choices == Choices::default();
        let walk = self.walk(health, route, skips)?;
        // It may have ended early after skipping laps, and then its whole path is wanted after all.
        let is_short = (1..MAX_VISITS as u64).contains(&walk.last.step);
        if is_short && walk.visits.len() as u64 <= walk.last.step {
            self.walk(health, route, false)
        } else {
            Ok(walk)
        }
    }

    fn walk(&self, health: i64, route: &Route, skips: bool) -> Result<Walk, Error> {
        let first = Visit {
            step: 0,
            pos: self.start,
            health,
            before_refill: None,
            total: 0,
            entered_by: None,
            edge: None,
        };
        let most_laps = if skips { 6 } else { u64::MAX };
        let walked = route
            .stretches()
            .map(|(moves, laps)| laps.min(most_laps).saturating_mul(moves.len() as u64))
            .fold(1, u64::saturating_add);
        let mut visits = Vec::new();
        memory::reserve(&mut visits, walked.min(MAX_VISITS as u64) as usize)?;
        let outcome = Outcome::StoppedShort;
        let walk = Walk {
            outcome,
            last: first,
            lowest: first,
            visits,
            keys: Vec::new(),
            fights: Vec::new(),
            waypoints: Vec::new(),
            stop_count: 0,
            mileage: Mileage::new(self),
            blocked: None,
        };
        let (space, inventory) = (self.any_space()?, FullInventory::new(self));
        let (node, choices, edges) = (self.start_node(), &route.choices, Edges::of(self)?);
        let mut walker =
            Walker { level: self, space, inventory, node, walk, choices, edges, skips };
        if let Err(outcome) = walker.follow(route) {
            walker.walk.outcome = outcome;
        }
        Ok(walker.walk)
    }
}
