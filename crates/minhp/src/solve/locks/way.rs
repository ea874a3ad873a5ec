//! From a path of states to moves from room to room.

use super::key_states::KeyStates;
use super::passable::Passable;
use super::states::States;
use crate::space::{Hop, Space};
use crate::{Error, Level, memory};

#[derive(Default)]
pub(super) struct Way {
    pub(super) hops: Vec<Hop>,
    /// If the last hop spends keys: their name, how many, and how many are left.
    pub(super) spent: Option<(usize, u64, u64)>,
}

struct Walker<'s, 'a> {
    moves: &'s Passable<'s>,
    states: &'s mut States<'a>,
    node: usize,
    keys: u32,
    way: Way,
    /// For each node that the current search has met, the hop there and where from.
    came_by: Vec<Option<(Hop, u32)>>,
}

/// A short way through these states, which fetches keys only as it needs them.
pub(super) fn along(
    level: &Level,
    moves: &Passable<'_>,
    states: &mut States<'_>,
    path: &[u32],
) -> Result<Way, Error> {
    let keys = states.enter(KeyStates::FIRST, states.regions.start).unwrap_or(KeyStates::FIRST);
    let (way, came_by) = (Way::default(), memory::filled(None, moves.space.node_count())?);
    let mut walker = Walker { moves, states, node: level.start_node(), keys, way, came_by };
    for pair in path.windows(2) {
        let [from, to] = [0, 1].map(|nth| walker.states.all[pair[nth] as usize].region);
        let takes_all_keys = walker.states.takes_all_keys(from);
        if takes_all_keys && walker.states.may_lose_keys(from) {
            while walker.go(true, |_, is_a_free_key| is_a_free_key)? {}
        }
        let mut fetched = 0;
        while !walker.go(takes_all_keys, |region, _| region == to)? {
            // A search that fails floods the whole zone, so ever more keys are fetched before the next.
            let (before, wanted) = (fetched, fetched + 1 + fetched / 4 * 3);
            while fetched < wanted && walker.go(takes_all_keys, |_, is_a_free_key| is_a_free_key)? {
                fetched += 1;
            }
            assert!(fetched > before, "the states prove that there is a way");
        }
    }
    walker.leave_hubs()?;
    Ok(walker.way)
}

impl Walker<'_, '_> {
    /// Walks to the nearest region that `is_wanted`, if its zone borders on one. That
    /// is told whether the region has a key that can be fetched at no cost.
    fn go(
        &mut self,
        takes_all_keys: bool,
        is_wanted: impl Fn(u32, bool) -> bool,
    ) -> Result<bool, Error> {
        let (regions, keys) = (self.states.regions, self.keys);
        let (mut queue, mut hops, mut end) = (vec![self.node as u32], Vec::new(), None);
        let can_roam = self.states.enter(keys, regions.of[self.node]).is_some();
        'search: for nth in 0.. {
            let Some(&node) = queue.get(nth) else { break };
            let from = regions.of[node as usize];
            for &hop in self.moves.hops_from(node as usize, &mut hops) {
                if hop.node as usize == self.node || self.came_by[hop.node as usize].is_some() {
                    continue;
                }
                let to = regions.of[hop.node as usize];
                let Some(after) = self.states.enter(keys, to) else { continue };
                let is_free = can_roam
                    && (from == to || regions.is_two_way(from, to))
                    && (after == keys
                        || takes_all_keys
                            && self.states.key_states.doors(after)
                                == self.states.key_states.doors(keys));
                if is_wanted(to, is_free && after != keys) {
                    end = Some((hop, node));
                    break 'search;
                } else if is_free {
                    self.came_by[hop.node as usize] = Some((hop, node));
                    memory::push(&mut queue, hop.node)?;
                }
            }
        }
        let back: Vec<Hop> = std::iter::successors(end, |&(_, from)| self.came_by[from as usize])
            .map(|step| step.0)
            .collect();
        queue.iter().for_each(|&node| self.came_by[node as usize] = None);
        back.iter().rev().try_for_each(|&hop| self.make(hop))?;
        Ok(end.is_some())
    }

    /// Goes on to a room of the same region, for a way cannot end at a hub.
    fn leave_hubs(&mut self) -> Result<(), Error> {
        while self.moves.space.is_hub(self.node) {
            let (region_of, mut hops) = (&self.states.regions.of, Vec::new());
            let mut onward = self.moves.hops_from(self.node, &mut hops).iter().copied();
            let stays = |hop: &Hop| region_of[hop.node as usize] == region_of[self.node];
            self.make(onward.find(stays).expect("its region has a room"))?;
        }
        Ok(())
    }

    fn make(&mut self, hop: Hop) -> Result<(), Error> {
        let before = self.keys;
        self.node = hop.node as usize;
        self.keys = self.states.enter(before, self.states.regions.of[self.node]).unwrap_or(before);
        self.way.spent = self.states.key_states.spent(before, self.keys);
        if self.moves.space.is_hub(self.node) {
            Ok(())
        } else {
            memory::push(&mut self.way.hops, hop)
        }
    }
}
