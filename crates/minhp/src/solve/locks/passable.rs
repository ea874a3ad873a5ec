//! The moves that count when health is left aside: all but those that kill even at the cap.

use rustc_hash::FxHashSet;

use crate::space::{AnySpace, Hop, Space};
use crate::{Error, Level, Move, memory};

pub(super) struct Passable<'a> {
    pub(super) space: AnySpace<'a>,
    /// For each room, the most that a move into it may cost. Empty if no move is left out.
    dearest: Vec<i64>,
    /// The pickups on which it depends whether some entry kills, sorted. Such an entry counts
    /// as one that can be made.
    pub(super) deciding: Vec<usize>,
    /// Whether that depends on anything at all, be it only on gear.
    pub(super) is_in_doubt: bool,
}

impl<'a> Passable<'a> {
    /// Even the moves that kill.
    pub(super) fn all(level: &'a Level) -> Result<Self, Error> {
        Ok(Self {
            space: level.any_space()?,
            dearest: Vec::new(),
            deciding: Vec::new(),
            is_in_doubt: false,
        })
    }

    pub(super) fn survivable(level: &'a Level) -> Result<Self, Error> {
        let mut moves = Self::all(level)?;
        if level.rules.cap.is_none() {
            return Ok(moves);
        }
        let (rooms, headroom) = (level.grid.cells.len(), level.rules.headroom());
        let (least, most) = (level.least_damages(), level.most_damages());
        let value = |room, damages: &[i64]| {
            i64::from(level.split(room).0) - level.lasting_damage(room, |formula| damages[formula])
        };
        let at_best = |room| level.pickups_at(room, &least);
        let without_monsters = |room| {
            let potions: i64 = at_best(room).map(|(_, value)| value.max(0)).sum();
            headroom + value(room, &least) + potions
        };
        let mut dearest = memory::collect((0..rooms).map(without_monsters))?;
        // A monster that no entry survives is always there.
        let mut beatable = FxHashSet::default();
        moves.each_entry(level, |room, cost| {
            let survived = at_best(room).filter(|&(_, value)| cost <= dearest[room] + value);
            beatable.extend(survived.map(|(pickup, _)| pickup));
        });
        for (room, cost) in dearest.iter_mut().enumerate() {
            let lasting = at_best(room).filter(|(pickup, _)| !beatable.contains(pickup));
            *cost += lasting.map(|(_, value)| value.min(0)).sum::<i64>();
        }
        let (mut deciding, mut is_in_doubt) = (FxHashSet::default(), false);
        moves.each_entry(level, |room, cost| {
            let monsters: i64 = level.pickups_at(room, &most).map(|(_, value)| value.min(0)).sum();
            let always_survived = headroom + value(room, &most) + monsters;
            if always_survived < cost && cost <= dearest[room] {
                is_in_doubt = true;
                deciding.extend(at_best(room).map(|(pickup, _)| pickup));
            }
        });
        (moves.dearest, moves.deciding) = (dearest, Vec::from_iter(deciding));
        moves.deciding.sort_unstable();
        Ok(Self { is_in_doubt, ..moves })
    }

    /// Shows `visit` the room and the cost of each move, and of entering the start.
    fn each_entry(&self, level: &Level, mut visit: impl FnMut(usize, i64)) {
        if !level.has_pickups() && !level.items.has_gear() {
            return;
        }
        visit(level.start_node(), 0);
        let (space, mut hops) = (&self.space, Vec::new());
        for node in 0..space.node_count() {
            if level.grid.value(space.room(node)).is_none() {
                continue;
            }
            for hop in space.hops_from(node, &mut hops) {
                if !space.is_hub(hop.node as usize) {
                    visit(space.room(hop.node as usize), hop.cost.into());
                }
            }
        }
    }

    fn allows(&self, node: usize, cost: i32) -> bool {
        self.dearest.get(self.space.room(node)).is_none_or(|&most| i64::from(cost) <= most)
    }

    /// The free move into the start, unless it kills.
    pub(super) fn first_hop(&self, level: &Level) -> Option<Hop> {
        let node = level.start_node();
        self.allows(node, 0).then_some(Hop { node: node as u32, cost: 0, step: Move::Link })
    }

    /// The moves that leave a node, which are put in `hops`.
    pub(super) fn hops_from<'h>(&self, node: usize, hops: &'h mut Vec<Hop>) -> &'h [Hop] {
        self.space.hops_from(node, hops);
        hops.retain(|hop| self.allows(hop.node as usize, hop.cost));
        hops
    }

    /// Adds the nodes from which a move enters this one.
    pub(super) fn add_sources(&self, node: usize, sources: &mut Vec<usize>) {
        self.space.entering(node, |hop| {
            if self.allows(node, hop.cost) {
                sources.push(hop.node as usize);
            }
        });
    }
}
