//! The ordinary moves of any level, picked at run time.

use super::square::BY_THE_RULES;
use super::{Hop, JoinedGrid, Obstacle, Slopes, Space, Square};
use crate::{Level, Move, Step};

#[expect(clippy::large_enum_variant, reason = "a search has only one")]
pub(crate) enum Ground<'a> {
    Square(Square<'a, BY_THE_RULES>),
    Slopes(Slopes<'a, BY_THE_RULES>),
    JoinedGrid(JoinedGrid<'a>),
}

impl<'a> Ground<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        if let Some(terrain) = level.terrain() {
            Self::Slopes(Slopes::new(level, terrain))
        } else if level.is_one_square_grid() {
            Self::Square(Square::new(level))
        } else {
            Self::JoinedGrid(JoinedGrid::new(level))
        }
    }
}

macro_rules! pass_on {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $type),*) $(-> $result)? {
            match self {
                Self::Square(space) => space.$name($($argument),*),
                Self::Slopes(space) => space.$name($($argument),*),
                Self::JoinedGrid(space) => space.$name($($argument),*),
            }
        }
    )*};
}

impl Space for Ground<'_> {
    pass_on! {
        fn node_count() -> usize;
        fn leaving(node: usize, visit: impl FnMut(Hop));
        fn entering(node: usize, visit: impl FnMut(Hop));
        fn hop(node: usize, step: Step) -> Result<Hop, Obstacle>;
        fn can_undo(from: usize, step: Move, to: usize) -> bool;
        fn only_goes_onwards() -> bool;
        fn least_cost() -> i64;
        fn potential(node: usize) -> u64;
        fn nearby(node: usize) -> [usize; 2];
    }
}
