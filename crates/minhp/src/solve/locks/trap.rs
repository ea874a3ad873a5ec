//! What [`stuck`](crate::stuck) finds.

use std::fmt;

use super::way::Way;
use crate::space::{AnySpace, Space};
use crate::{Level, Notation, Pos, Route, Step};

/// Whether the player can get stuck.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "released so, and a level has only one")]
pub enum Stuck {
    /// It is proven that a goal can be reached from the end of every walk.
    Never,
    /// This walk ends where none can.
    Possible(Trap),
    /// Time or memory ran out.
    Undecided,
}

/// A walk that gets stuck. It displays as what its last step does.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trap {
    /// The moves from the start.
    pub route: Route,
    /// Where they end.
    pub pos: Pos,
    /// What is wrong with the last of them.
    pub cause: TrapCause,
    notation: Notation,
}

/// What gets a walk stuck.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrapCause {
    /// No goal can be reached even from the start.
    Start,
    /// The step cannot be taken back.
    #[non_exhaustive]
    OneWay {
        /// The room that it leaves.
        from: Pos,
        /// The step.
        step: Step,
    },
    /// It opens a door with keys that are needed elsewhere.
    #[non_exhaustive]
    Spent {
        /// The name of the keys.
        key: String,
        /// How many the door takes.
        count: u64,
        /// How many the walker has left.
        held: u64,
    },
}

impl Trap {
    pub(super) fn at_end_of(level: &Level, space: &AnySpace<'_>, Way { hops, spent }: Way) -> Self {
        let mut rooms = hops.iter().rev().map(|hop| level.grid.pos(space.room(hop.node as usize)));
        let (pos, from) =
            (rooms.next().unwrap_or(level.start), rooms.next().unwrap_or(level.start));
        let cause = match (hops.last(), spent) {
            (None, _) => TrapCause::Start,
            (_, Some((name, count, held))) => {
                TrapCause::Spent { key: level.items.key_names[name].clone(), count, held }
            }
            (Some(&hop), None) => TrapCause::OneWay { from, step: level.step_of(space, hop) },
        };
        let route = hops.iter().map(|&hop| level.step_of(space, hop)).collect();
        Self { route, pos, cause, notation: level.notation.clone() }
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.notation.place(self.pos);
        match &self.cause {
            TrapCause::Start => f.write_str("no goal can be reached even from the start"),
            TrapCause::OneWay { from, step } => {
                let kind = if matches!(step, Step::Link(_)) { "link" } else { "move" };
                let from = self.notation.place(*from);
                write!(f, "the {kind} from {from:#} to {end:#} cannot be taken back")
            }
            TrapCause::Spent { key, count, held } => {
                write!(f, "opening the door at {end:#} spends ")?;
                match (count, held, key.escape_debug()) {
                    (1, 0, key) => write!(f, "the last {key} key"),
                    (_, 0, key) => write!(f, "the last {count} {key} keys"),
                    (_, _, key) => write!(f, "{count} of the {} {key} keys in hand", count + held),
                }
            }
        }
    }
}
