//! Loops that gain health.

use super::enter::{Entry, spare_after, spare_before};
use crate::Level;
use crate::space::{Hop, Space};

/// What going round a loop does: it takes a spare of at least `need` to `min(limit, spare + gain)`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lap {
    /// The spare it takes to survive a lap.
    need: i64,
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
        let need = changes.clone().rfold(0, |after, change| spare_before(after, change, headroom));
        let limit = changes.fold(headroom, |spare, change| spare_after(spare, change, headroom));
        (need <= limit).then_some(Self { need, limit, gain })
    }

    /// The loop of taking a hop back and making it again.
    #[inline]
    pub(crate) fn back_and_forth(
        level: &Level,
        space: &impl Space,
        from: usize,
        hop: Hop,
    ) -> Option<Self> {
        Self::back_and_forth_less(level, space, from, hop, |_| 0)
    }

    /// The same, where each room also takes a damage.
    #[inline]
    pub(crate) fn back_and_forth_less(
        level: &Level,
        space: &impl Space,
        from: usize,
        hop: Hop,
        damage: impl Fn(usize) -> i64,
    ) -> Option<Self> {
        let to = hop.node as usize;
        let entries = [space.room(from), space.room(to)]
            .map(|room| Entry::without_pickups(level, room, hop.cost).less(damage(room)));
        let lap = Self::of(entries.iter().map(|entry| entry.change), level.rules.headroom())?;
        let can_repeat = space.can_undo(from, hop.step, to)
            && !entries.iter().any(|entry| entry.refills)
            && !level.is_goal_node(space, to);
        can_repeat.then_some(lap)
    }

    /// The least spare from which enough laps leave `after`.
    pub(crate) fn spare_before(self, after: i64) -> i64 {
        if after <= self.limit { after.min(self.need) } else { after }
    }

    /// The spare after as many laps as help.
    #[inline]
    pub(crate) fn heal(self, spare: i64) -> i64 {
        if spare >= self.need { spare.max(self.limit) } else { spare }
    }
}
