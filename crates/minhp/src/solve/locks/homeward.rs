//! A quick proof that nobody gets stuck, where the sets of keys in hand are far too many to try.
//!
//! If the level can be won without the keys that run out, it can from the start with whatever was
//! picked up or spent. So it is enough that each region leads to the start or a goal, through doors that
//! are open to every walk there.

use std::collections::VecDeque;

use super::entered::with_keys_kept;
use super::key_states::{KeyStates, names_that_run_out};
use super::regions::{Kind, Regions};
use super::states::{Aim, States};
use crate::level::items::Item;
use crate::solve::clock::Deadline;
use crate::{Error, Level, Options};

/// The most counts that are kept, for all regions together.
const MAX_COUNTS: usize = 10_000_000;

/// What a walker has for sure: a count of keys for each name, and then a 1 for each door that is paid.
type Sure = Vec<u64>;

struct Proof<'a> {
    level: &'a Level,
    regions: &'a Regions,
    runs_out: Vec<bool>,
    /// The numbers of the doors that spend keys which run out, sorted.
    paid_doors: Vec<usize>,
}

/// For a level with doors.
pub(super) fn is_never_stuck(
    level: &Level,
    regions: &Regions,
    options: &Options,
    deadline: Deadline,
) -> Result<bool, Error> {
    let mut runs_out = vec![false; level.items.key_names.len()];
    names_that_run_out(level).into_iter().for_each(|(_, name)| runs_out[name] = true);
    let is_paid = |&nth: &usize| matches!(level.items.all[nth], Item::Door(name, lock) if lock.spends && runs_out[name]);
    let paid_doors = Vec::from_iter((0..level.items.all.len()).filter(is_paid));
    let counts = regions.kinds.len().saturating_mul(runs_out.len() + paid_doors.len());
    let proof = Proof { level, regions, runs_out, paid_doors };
    if counts > MAX_COUNTS || !proof.all_lead_home() {
        return Ok(false);
    }
    let poorer = proof.without_keys_that_run_out()?;
    Ok(States::explore(regions, KeyStates::new(&poorer), Aim::Goal, options, deadline.share(2))?
        .has_arrived())
}

impl Proof<'_> {
    fn without_keys_that_run_out(&self) -> Result<Level, Error> {
        let mut poorer = self.level.try_clone()?;
        for item in &mut poorer.items.all {
            if matches!(*item, Item::Key(name, _) if self.runs_out[name]) {
                *item = Item::Pickup(0);
            }
        }
        for (name, _) in self.level.items.key_names.iter().zip(&self.runs_out).filter(|it| *it.1) {
            poorer.rules.keys.remove(name);
        }
        Ok(poorer)
    }

    fn all_lead_home(&self) -> bool {
        let (regions, sure) = (self.regions, self.sure_in_each_region());
        let is_home = |&region: &u32| {
            region == regions.start || matches!(regions.kinds[region as usize], Kind::Goal(_))
        };
        let mut todo = Vec::from_iter((0..sure.len() as u32).filter(is_home));
        let mut leads_home = vec![false; sure.len()];
        todo.iter().for_each(|&region| leads_home[region as usize] = true);
        while let Some(to) = todo.pop() {
            for &from in regions.back.of(to) {
                if !leads_home[from as usize]
                    && sure[from as usize].as_ref().is_some_and(|it| self.is_open(to, it))
                {
                    leads_home[from as usize] = true;
                    todo.push(from);
                }
            }
        }
        sure.iter().zip(leads_home).all(|(sure, leads_home)| leads_home || sure.is_none())
    }

    /// The room of a region that has a key or a door.
    fn room_of(&self, region: u32) -> Option<usize> {
        match self.regions.kinds[region as usize] {
            Kind::Door(room) | Kind::Key(room, _) | Kind::Goal(Some(room)) => Some(room as usize),
            _ => None,
        }
    }

    /// Where it is noted that a door is paid.
    fn place_of(&self, door: usize) -> Option<usize> {
        self.paid_doors.binary_search(&door).ok().map(|nth| self.runs_out.len() + nth)
    }

    fn is_open(&self, region: u32, sure: &Sure) -> bool {
        let Some(room) = self.room_of(region) else { return true };
        let opens = |(number, item)| match item {
            Item::Door(name, _) if self.runs_out[name] => {
                self.place_of(number).is_some_and(|at| sure[at] == 1)
            }
            Item::Door(name, lock) => sure[name] >= lock.count.into(),
            _ => true,
        };
        self.level.items.in_room(room).all(opens)
            && !self.level.is_barred(room, &self.level.damages(sure))
    }

    fn enter(&self, region: u32, sure: &mut Sure) {
        for (number, item) in
            self.room_of(region).into_iter().flat_map(|room| self.level.items.in_room(room))
        {
            match item {
                Item::Key(name, count) => {
                    sure[name] =
                        sure[name].max(self.level.starting_keys_of(name) + u64::from(count))
                }
                Item::Door(name, lock) => sure[name] = sure[name].max(lock.count.into()),
                _ => {}
            }
            if let Some(at) = self.place_of(number) {
                sure[at] = 1;
            }
        }
    }

    /// `None` for a region that no walk enters.
    fn sure_in_each_region(&self) -> Vec<Option<Sure>> {
        let (regions, may_enter) = (self.regions, with_keys_kept(self.level, self.regions));
        let first = [self.level.starting_keys(), vec![0; self.paid_doors.len()]].concat();
        let mut all: Vec<Option<Sure>> = vec![None; regions.kinds.len()];
        let mut todo = VecDeque::from([(regions.start, first)]);
        while let Some((region, mut sure)) = todo.pop_front() {
            self.enter(region, &mut sure);
            let known = &mut all[region as usize];
            sure.iter_mut()
                .zip(known.iter().flatten())
                .for_each(|(count, &known)| *count = known.min(*count));
            if may_enter[region as usize] && known.as_ref() != Some(&sure) {
                todo.extend(regions.onward.of(region).iter().map(|&to| (to, sure.clone())));
                *known = Some(sure);
            }
        }
        all
    }
}
