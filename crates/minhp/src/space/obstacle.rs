//! Why a step cannot be made.

use std::fmt;

/// Why a step cannot be made. It displays as the rest of a sentence that begins
/// with the step.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The rules have no such move.
    NotAllowed,
    /// It leads into a wall or off the grid.
    Wall,
    /// A diagonal passes the corner of a wall or a door.
    Corner,
    /// It is steeper than the vehicle can take.
    Steep,
    /// It crosses a fence.
    Fence,
    /// It is not among the room's exits.
    NoExit,
    /// The room is forced, and only a link leaves it.
    Forced,
    /// No link leads from here to that room.
    NoLink,
    /// It leads to a door, and the walker holds too few keys.
    #[non_exhaustive]
    Door {
        /// The name of the keys.
        key: String,
        /// How many the door takes.
        count: u64,
        /// How many the walker holds.
        held: u64,
    },
    /// It leads to a room whose damage is no finite number with the gear that is held.
    #[non_exhaustive]
    Gear {
        /// The names in the formula, and how many keys of each the walker holds.
        held: Vec<(String, u64)>,
    },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotAllowed => "is not among the allowed moves",
            Self::Wall => "leads into a wall or off the grid",
            Self::Corner => "passes the corner of a wall or a door",
            Self::Steep => "is too steep",
            Self::Fence => "crosses a fence",
            Self::NoExit => "is not among the exits of this room",
            Self::Forced => "is no link, and only a link leaves this room",
            Self::NoLink => "is no link of this room",
            Self::Gear { held } => {
                let held =
                    Vec::from_iter(held.iter().map(|(name, count)| format!("{name} {count}")));
                return write!(f, "takes more gear than {}", held.join(" and "));
            }
            Self::Door { key, count: 1, .. } => {
                return write!(f, "meets a door that needs the key {key:?}");
            }
            Self::Door { key, count, held } => {
                return write!(
                    f,
                    "meets a door that needs {count} of the key {key:?}, with {held} in hand"
                );
            }
        })
    }
}
