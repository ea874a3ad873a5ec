//! Finds out why a walk that a proof allowed is not real.
//!
//! Such a walk *cheats*: it drinks a potion again, or passes a monster unharmed. Only
//! the cheats that get it somewhere new are worth keeping track of.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::labelling::Stage;
use crate::walk::enter::Entry;

pub(super) enum Cheat {
    Monster(u32),
    /// With the node where it lies, and the stops at which it should have been remembered.
    Potion(u32, u32, Vec<u32>),
}

/// What a stage does under the real rules.
#[derive(Default)]
struct RealStage {
    entries: Vec<Entry>,
    cheats: Vec<Cheat>,
}

fn replay(board: &Board<'_>, stages: &[Stage]) -> Vec<RealStage> {
    let nodes = |stages: &[Stage]| stages.iter().map(|stage| stage.node).collect();
    // The stage in which each pickup last acted.
    let mut used = FxHashMap::default();
    let mut real_stages = Vec::new();
    for (now, stage) in stages.iter().enumerate() {
        let mut real = RealStage::default();
        for hop in &stage.hops {
            real.entries.push(board.enter(*hop, |pickup, value| match used.get(&pickup) {
                None => {
                    if value < 0 {
                        real.cheats.push(Cheat::Monster(pickup));
                    }
                    used.insert(pickup, now);
                    true
                }
                Some(&then) => {
                    if stage.potions.contains(&pickup) {
                        real.cheats.push(Cheat::Potion(
                            pickup,
                            hop.node,
                            nodes(&stages[then..=now]),
                        ));
                        used.insert(pickup, now);
                    }
                    false
                }
            }));
        }
        let lap = &stages[stage.repeats_after.map_or(now, |since| since + 1)..now];
        for part in lap {
            real.cheats.extend(
                part.potions.iter().map(|&potion| Cheat::Potion(potion, part.node, nodes(lap))),
            );
        }
        real_stages.push(real);
    }
    real_stages
}

/// The cheats of a walk, in groups that are worth tracking together, the likeliest
/// first. Monsters that are tracked already are among them. Stages that `are_real` are
/// known to be within reach of some real walk.
pub(super) fn cheats(
    board: &Board<'_>,
    stages: &[Stage],
    headroom: i64,
    is_real: impl Fn(&Stage) -> bool,
) -> [Vec<Cheat>; 2] {
    let mut real_stages = replay(board, stages);
    let first_new = stages.iter().position(|stage| !is_real(stage)).unwrap_or(0);
    let window = shortfall(stages, &real_stages, headroom, first_new).unwrap_or(0..0);
    let mut take = |range: std::ops::Range<usize>| {
        real_stages[range].iter_mut().flat_map(|real| std::mem::take(&mut real.cheats)).collect()
    };
    [take(window), take(0..stages.len())]
}

/// The stages that cannot really be walked with the spare that they began with: the
/// first such that end at `focus` or later, and as few as can be.
fn shortfall(
    stages: &[Stage],
    real_stages: &[RealStage],
    headroom: i64,
    focus: usize,
) -> Option<std::ops::Range<usize>> {
    let mut end = focus;
    loop {
        let mut needed = 0;
        for now in (1..=end).rev() {
            let before = stages[now - 1].spare;
            if stages[now].repeats_after.is_some() && real_stages[now].cheats.is_empty() {
                needed = needed.min(before);
            }
            for entry in real_stages[now].entries.iter().rev() {
                needed = entry.spare_before(needed, headroom);
            }
            if needed > before {
                return Some(now..end + 1);
            }
        }
        if end + 1 >= stages.len() {
            return None;
        }
        // Looking back from every stage would take long on a long walk, so the strides grow.
        end = (end + 1 + (end - focus) / 4).min(stages.len() - 1);
    }
}
