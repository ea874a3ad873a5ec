//! What a proof keeps track of. All that it leaves out works in the walker's favour:
//! a monster that is not tracked does no harm, and a potion is back in its place
//! once the walker has left the zone in which it is remembered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;

const MAX_TRACKED: usize = 4096;
/// So few potions are all remembered everywhere.
const FEW_POTIONS: usize = 20;
/// Up to so many are each remembered among their nearest from the start.
const MANY_POTIONS: usize = 512;
const NEAREST: usize = 3;

#[derive(Clone)]
pub(super) struct Tracked {
    /// What it does to health.
    pub(super) value: i64,
    /// For a potion, the nodes of the potions at which it is remembered; `None` for all.
    zone: Option<FxHashSet<u32>>,
}

#[derive(Clone)]
pub(super) struct Tracking {
    /// By bit.
    pub(super) all: Vec<Tracked>,
    bits: FxHashMap<u32, usize>,
    pub(super) has_zones: bool,
}

impl Tracking {
    pub(super) fn new(board: &Board<'_>, work: &mut usize) -> Self {
        let count = board.values.iter().filter(|&&value| value > 0).count();
        // Without a cap, a potion that came back would heal without end.
        let has_zones = count > FEW_POTIONS && board.level.rules.cap.is_some();
        let mut tracking = Self { all: Vec::new(), bits: FxHashMap::default(), has_zones };
        if count > MANY_POTIONS {
            return tracking;
        }
        for node in 0..board.node_count() as u32 {
            for (potion, _) in board.pickups(node).filter(|pickup| pickup.1 > 0) {
                tracking.remember(board, potion, node, &[], work);
            }
        }
        tracking
    }

    #[inline]
    pub(super) fn bit(&self, pickup: u32) -> Option<usize> {
        self.bits.get(&pickup).copied()
    }

    /// Returns whether the pickup was not tracked before, and now is.
    pub(super) fn track(&mut self, board: &Board<'_>, pickup: u32) -> bool {
        let is_new = self.all.len() < MAX_TRACKED && !self.bits.contains_key(&pickup);
        if is_new {
            let value = board.values[pickup as usize].into();
            self.bits.insert(pickup, self.all.len());
            self.all.push(Tracked {
                value,
                zone: (value > 0 && self.has_zones).then(FxHashSet::default),
            });
        }
        is_new
    }

    /// Widens the zone of a potion that lies at `home`, to hold the `nodes` and a
    /// few more. Returns whether that changes anything.
    pub(super) fn remember(
        &mut self,
        board: &Board<'_>,
        potion: u32,
        home: u32,
        nodes: &[u32],
        work: &mut usize,
    ) -> bool {
        let is_new = self.track(board, potion);
        let Some(zone) = self.bit(potion).and_then(|bit| self.all[bit].zone.as_mut()) else {
            return is_new;
        };
        let known = zone.len();
        zone.extend(nodes.iter().filter(|&&node| board.has_potion(node)));
        // The nearest others, in moves.
        let wanted = zone.len() + zone.len() / 2 + NEAREST + usize::from(known == 0);
        let (mut seen, mut queue, mut nth) = (FxHashSet::from_iter([home]), vec![home], 0);
        while zone.len() < wanted
            && let Some(&node) = queue.get(nth)
        {
            zone.extend(board.has_potion(node).then_some(node));
            queue.extend(board.hops(node).iter().map(|hop| hop.node).filter(|&to| seen.insert(to)));
            nth += 1;
        }
        *work += 4 * nth;
        zone.len() > known
    }

    /// The bits of the potions that are back in their places once the walker is at a node.
    pub(super) fn forgotten_at(&self, board: &Board<'_>, node: u32) -> impl Iterator<Item = usize> {
        let may_forget = if self.has_zones && board.has_potion(node) { self.all.len() } else { 0 };
        (0..may_forget).filter(move |&bit| {
            self.all[bit].zone.as_ref().is_some_and(|zone| !zone.contains(&node))
        })
    }
}
