//! Where each label came from, for plans that need loops.
//!
//! A record points to the record that it came from, not to a node, whose label may
//! have fallen since. So records lead to a goal without a circle.

use crate::space::Hop;
use crate::walk::plan::{Part, Plan};
use crate::{Error, memory};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Record {
    Hop(Hop),
    /// Repeat the last so many hops.
    Loop(u32),
}

pub(super) struct Trail {
    /// Each with the one that follows it, which is always older.
    records: Vec<(Record, u32)>,
    /// The record of each node's label.
    current: Vec<u32>,
    /// When there are this many records, those that no label leads to are dropped.
    sweep_at: usize,
}

impl Trail {
    pub(super) fn new(nodes: usize) -> Result<Self, Error> {
        Ok(Self { records: Vec::new(), current: memory::filled(NONE, nodes)?, sweep_at: 2 * nodes })
    }

    /// Notes that a node took the offer of a hop.
    #[inline(never)]
    pub(super) fn add_hop(&mut self, node: usize, hop: Hop) -> Result<(), Error> {
        self.add(node, Record::Hop(hop), hop.node as usize)
    }

    /// Notes that a node goes round a cycle until its former label is met.
    pub(super) fn add_loop(&mut self, node: usize, cycle: &[Hop]) -> Result<(), Error> {
        self.add(node, Record::Loop(cycle.len() as u32), node)?;
        cycle.iter().rev().try_for_each(|&hop| self.add(node, Record::Hop(hop), node))
    }

    fn add(&mut self, node: usize, record: Record, then: usize) -> Result<(), Error> {
        if self.records.len() >= self.sweep_at.min(NONE as usize - 1) {
            self.drop_unused()?;
        }
        memory::push(&mut self.records, (record, self.current[then]))?;
        self.current[node] = self.records.len() as u32 - 1;
        Ok(())
    }

    fn drop_unused(&mut self) -> Result<(), Error> {
        let mut moved_to = memory::filled(NONE, self.records.len())?;
        for mut at in self.current.iter().map(|&at| at as usize) {
            while moved_to.get(at) == Some(&NONE) {
                (moved_to[at], at) = (0, self.records[at].1 as usize);
            }
        }
        let mut kept = 0;
        for at in 0..self.records.len() {
            if moved_to[at] != NONE {
                let (record, next) = self.records[at];
                self.records[kept] = (record, moved_to.get(next as usize).copied().unwrap_or(NONE));
                (moved_to[at], kept) = (kept as u32, kept + 1);
            }
        }
        self.records.truncate(kept);
        self.current
            .iter_mut()
            .for_each(|at| *at = moved_to.get(*at as usize).copied().unwrap_or(NONE));
        self.sweep_at = self.sweep_at.max(2 * kept);
        if kept > NONE as usize / 2 {
            return Err(Error::TooLarge(
                "the route would take over 2^31 moves besides its laps; use a smaller level".into(),
            ));
        }
        Ok(())
    }

    pub(super) fn plan_from(&self, node: usize) -> Result<Plan, Error> {
        let (mut plan, mut at) = (Plan::new(), self.current[node]);
        while let Some(&(record, next)) = self.records.get(at as usize) {
            let part = match record {
                Record::Hop(hop) => Part::Hop(hop),
                Record::Loop(hops) => Part::loop_of(&plan[plan.len() - hops as usize..]),
            };
            memory::push(&mut plan, part)?;
            at = next;
        }
        Ok(plan)
    }
}
