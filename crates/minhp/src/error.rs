//! Why a call was refused.

use crate::Pos;

/// Why a call was refused. An impossible level is an [`Answer`](crate::Answer),
/// not an error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The grid has no rooms.
    #[error("the grid is empty; give it at least one room")]
    Empty,
    /// The cells do not fill whole rows.
    #[error("{cells} rooms do not fill rows of {cols}; give every row the same length")]
    #[non_exhaustive]
    Ragged {
        /// How many cells were given.
        cells: usize,
        /// The length of a row.
        cols: usize,
    },
    /// A value does not fit an `i32`.
    #[error(
        "the value {value} at {pos} is out of range; keep values from -2147483648 to 2147483647"
    )]
    #[non_exhaustive]
    OutOfRange {
        /// The room that holds it.
        pos: Pos,
        /// The value.
        value: i64,
    },
    /// A rule, a position or a given health is not allowed.
    #[error("{0}")]
    Invalid(String),
    /// The question needs a start, and the level has none.
    #[error("the level has no start; give it one")]
    NoStart,
    /// The question needs a goal, and the level has none.
    #[error("the level has no goal; give it one")]
    NoGoal,
    /// The text of a route cannot be read.
    #[error("cannot read the route at character {}: {cause}", .at + 1)]
    #[non_exhaustive]
    Route {
        /// How many characters come before the fault.
        at: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The operation does not serve this level.
    #[error("{0}")]
    Unsupported(String),
    /// The operation would pass one of its stated bounds.
    #[error("{0}")]
    TooLarge(String),
    /// The system has no memory for the operation.
    #[error("there is no memory for another {} MB; free some, or use a smaller level", .bytes.div_ceil(1 << 20))]
    #[non_exhaustive]
    OutOfMemory {
        /// How much more was asked for.
        bytes: usize,
    },
    /// The check given to [`Options::interrupt_if`](crate::Options::interrupt_if) said to stop.
    #[error("the work was interrupted")]
    Interrupted,
}
