//! What a replay reports.

use super::mileage::{Mileage, rounded};
use crate::{Move, Obstacle, Pos, Step};

/// The most visits that a walk keeps.
pub(super) const MAX_VISITS: usize = 1_000_000;

/// How a walk ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The walker entered a goal alive.
    Arrived,
    /// Health fell below the floor.
    Died,
    /// A step met an [`Obstacle`].
    Blocked,
    /// The moves ran out before a goal.
    StoppedShort,
}

impl Outcome {
    /// `arrived`, `died`, `blocked` or `stopped_short`.
    pub fn name(self) -> &'static str {
        ["arrived", "died", "blocked", "stopped_short"][self as usize]
    }
}

/// The walker just after entering a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The moves made so far.
    pub step: u64,
    /// The room.
    pub pos: Pos,
    /// The health after the room has acted.
    pub health: i64,
    /// At a stop, which is a refill that is taken, the health on arrival.
    pub before_refill: Option<i64>,
    /// What all rooms and moves so far add up to, leaving the cap and refills aside.
    pub total: i64,
    /// The move that entered it; `None` for the start.
    pub entered_by: Option<Move>,
    /// If that was one of a graph's parallel edges, its number among all edges, from 0.
    pub edge: Option<u32>,
}

impl Visit {
    /// The same moment, but before any refill.
    pub fn on_arrival(self) -> Self {
        Self { health: self.before_refill.unwrap_or(self.health), before_refill: None, ..self }
    }
}

/// What happens to a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyUse {
    /// The walker picks it up.
    Taken,
    /// A door opens for it, and the walker keeps it.
    Shown,
    /// A door opens for it, and takes it away.
    Spent,
}

impl KeyUse {
    /// `taken`, `shown` or `spent`.
    pub fn name(self) -> &'static str {
        ["taken", "shown", "spent"][self as usize]
    }
}

/// A key that is picked up, or the first entry of a door.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyEvent {
    /// The moves made so far.
    pub step: u64,
    /// The room.
    pub pos: Pos,
    /// The name of the key.
    pub key: String,
    /// What happens.
    pub kind: KeyUse,
    /// To how many keys.
    pub count: u32,
    /// How many of that name the walker then holds.
    pub held: u64,
}

/// An entry that took a damage which depends on gear.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fight {
    /// The moves made so far.
    pub step: u64,
    /// The room.
    pub pos: Pos,
    /// What it cost, with the gear that was held then.
    pub damage: i64,
}

/// What happened on a route.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Walk {
    pub(super) outcome: Outcome,
    pub(super) last: Visit,
    pub(super) lowest: Visit,
    pub(super) visits: Vec<Visit>,
    pub(super) keys: Vec<KeyEvent>,
    pub(super) fights: Vec<Fight>,
    pub(super) waypoints: Vec<Visit>,
    pub(super) stop_count: u64,
    pub(crate) mileage: Mileage,
    pub(super) blocked: Option<(Option<Step>, Obstacle)>,
}

impl Walk {
    /// How the walk ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Where it ended.
    pub fn last(&self) -> Visit {
        self.last
    }

    /// The tightest room: the first where health is least, [on arrival](Visit::on_arrival).
    pub fn lowest(&self) -> Visit {
        self.lowest
    }

    /// The first entry that hurts most up to the [tightest room](Self::lowest), and what it takes.
    /// This is for blockers, and may change.
    #[doc(hidden)]
    pub fn hardest_entry(&self) -> (Visit, i64) {
        let first = self.visits.first().copied().unwrap_or(self.last);
        let mut hardest = (first, first.total.saturating_neg());
        for pair in self.visits.windows(2).take_while(|pair| pair[1].step <= self.lowest.step) {
            let damage = pair[0].total.saturating_sub(pair[1].total);
            // The outline of a long walk has gaps.
            if damage > hardest.1 && pair[1].step == pair[0].step + 1 {
                hardest = (pair[1], damage);
            }
        }
        hardest
    }

    /// For a walk that was blocked, the step that was refused and why. There is no
    /// step if the start itself is a locked door.
    pub fn obstacle(&self) -> Option<(Option<Step>, &Obstacle)> {
        self.blocked.as_ref().map(|(step, obstacle)| (*step, obstacle))
    }

    /// Where keys were taken and doors opened, in order.
    pub fn keys(&self) -> &[KeyEvent] {
        &self.keys
    }

    /// The visit that passed each [waypoint](crate::Rules::via), as far as the walk got.
    pub fn waypoints(&self) -> &[Visit] {
        &self.waypoints
    }

    /// The visits of the [outline](Self::outline) at which a refill is taken.
    pub fn stops(&self) -> impl Iterator<Item = Visit> {
        self.visits.iter().copied().filter(|visit| visit.before_refill.is_some())
    }

    pub(crate) fn stop_count(&self) -> u64 {
        self.stop_count
    }

    /// The horizontal distance of its moves; `None` unless they have a [length](crate::Measure::Length).
    pub fn length(&self) -> Option<f64> {
        self.mileage.length.map(rounded)
    }

    /// What its rises add up to; `None` unless the rooms have heights.
    pub fn ascent(&self) -> Option<f64> {
        self.mileage.ascent.map(rounded)
    }

    /// The fights of the [outline](Self::outline), in order.
    pub fn fights(&self) -> &[Fight] {
        &self.fights
    }

    /// Every visit, the start included; `None` above a million.
    pub fn path(&self) -> Option<&[Visit]> {
        (self.last.step < MAX_VISITS as u64).then_some(&self.visits)
    }

    /// The path, or for a longer walk up to a million of its visits, in order:
    /// the middle laps of long groups are left out.
    pub fn outline(&self) -> &[Visit] {
        &self.visits
    }
}
