//! Loops that gain health.

use crate::Level;
use crate::level::rules::spare_before;
use crate::space::{Hop, Space};

/// What going round a loop does: it takes a spare of `entry` to `min(limit, spare + gain)`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lap {
    /// The spare it takes to survive a lap.
    pub(super) entry: i64,
    /// The spare that enough laps end with.
    pub(super) limit: i64,
    pub(super) gain: i64,
}

impl Lap {
    /// The loop whose moves change health so; `None` unless it gains.
    #[inline]
    pub(crate) fn of(
        changes: impl DoubleEndedIterator<Item = i64> + Clone,
        headroom: i64,
    ) -> Option<Self> {
        let gain = changes.clone().sum();
        if gain <= 0 {
            return None;
        }
        let entry = changes.clone().rfold(0, |after, change| spare_before(after, change, headroom));
        let limit = changes.fold(headroom, |spare, change| (spare + change).min(headroom));
        (entry <= limit).then_some(Self { entry, limit, gain })
    }

    /// The loop of taking a hop back and making it again.
    #[inline]
    pub(crate) fn back_and_forth(
        level: &Level,
        space: &impl Space,
        from: usize,
        hop: Hop,
    ) -> Option<Self> {
        let rooms = [space.room(from), space.room(hop.node as usize)];
        let changes = rooms.map(|room| i64::from(level.split(room).0) - i64::from(hop.cost));
        Self::of(changes.into_iter(), level.rules.headroom()).filter(|_| {
            space.can_undo(from, hop.step, hop.node as usize)
                && !rooms.iter().any(|&room| level.refills(room))
                && !level.is_goal_node(space, hop.node as usize)
        })
    }

    /// The spare after as many laps as help.
    #[inline]
    pub(crate) fn heal(self, spare: i64) -> i64 {
        if spare >= self.entry { spare.max(self.limit) } else { spare }
    }
}
