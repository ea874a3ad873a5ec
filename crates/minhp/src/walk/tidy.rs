//! Cuts out the round trips that a plan can do without.

use rustc_hash::FxHashMap;

use super::judge::Judge;
use super::plan::{Part, Plan};
use crate::space::Hop;

/// How many steps may be replayed in the hunt for idle detours.
const MAX_STEPS: usize = 2_000_000;

struct Hunt<'j, 'a> {
    judge: &'j Judge<'a>,
    /// The spare that the plan needs, which no cut may raise.
    allowed: i64,
    steps_left: usize,
}

pub(super) fn cut_detours(judge: &Judge<'_>, plan: &mut Plan) {
    let mut hunt = Hunt { judge, allowed: judge.spare(&*plan), steps_left: MAX_STEPS };
    // The hunt goes on from each cut, and at last starts over, for a cut can make an earlier trip idle.
    let mut from = 0;
    loop {
        from = match hunt.cut_one(plan, from) {
            Some(at) => at.max(1),
            None if from > 0 => 0,
            None => return,
        };
    }
}

impl Hunt<'_, '_> {
    /// Cuts the first idle round trip that ends after `from` parts, and says where it began.
    fn cut_one(&mut self, plan: &mut Plan, from: usize) -> Option<usize> {
        let effects = self.judge.effects(&*plan)?;
        plan.truncate(effects.len() - 1);
        // A longer plan could afford too few tries to be worth the memory.
        if plan.len() > MAX_STEPS / 16 {
            return None;
        }
        self.steps_left = self.steps_left.checked_sub(2 * plan.len())?;
        // When the walker was at each node, or one move back from it during laps.
        let place = |node: u32| self.judge.space.split(node as usize).1;
        let mut visits: FxHashMap<usize, Vec<(usize, Option<Part>)>> = FxHashMap::default();
        for (now, effect) in effects.iter().enumerate() {
            let earlier = visits.entry(place(effect.node)).or_default();
            for (then, back) in &*earlier {
                if now < from || then + usize::from(back.is_some()) >= now {
                    continue;
                }
                self.steps_left = self.steps_left.checked_sub(plan.len())?;
                let shorter = || plan[..*then].iter().chain(back).chain(&plan[now..]);
                let needed = self.judge.spare(shorter());
                if needed <= self.allowed {
                    *plan = shorter().cloned().collect();
                    self.allowed = needed;
                    return Some(*then);
                }
            }
            earlier.push((now, None));
            if let (Some(_), Some(Part::Hop(hop))) = (effect.lap, plan[..now].last()) {
                let node = effects[now - 1].node;
                let back = Part::Hop(Hop { node, step: hop.step.reversed(), ..*hop });
                visits.entry(place(node)).or_default().push((now, Some(back)));
            }
        }
        None
    }
}
