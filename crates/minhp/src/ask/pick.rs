//! The one place that picks a solver. The questions ask it, and no solver does.

use crate::solve::arrivals::Arrivals;
use crate::solve::items::{Board, FORESEEN_POTIONS, Proof, Proofs};
use crate::solve::labels::{Found, Labels};
use crate::solve::spares::{Spares, Wanted};
use crate::solve::tiles::{self, Tuning};
use crate::solve::{buckets, dijkstra, rounds};
use crate::space::{Shape, Space, with_space};
use crate::{Error, Level, Moves, Once, Options, Rules, Tiling};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Solver {
    /// No room is entered twice.
    Sweep,
    /// The spare that a room needs does not depend on the walk so far.
    Spares,
    /// It does.
    Items,
}

impl Rules {
    /// Whether a [`Sweep`](crate::Sweep) can solve a grid under these rules.
    pub fn can_stream(&self) -> bool {
        (self.moves, self.tiling) == (Moves::RightDown, Tiling::Squares)
            && self.refills.is_empty()
            && self.via.is_empty()
    }
}

impl Level {
    /// Whether what a room does can depend on the walk so far, because of one-time
    /// rooms, doors or gear. Such a level has no [`table`](crate::table).
    pub fn has_items(&self) -> bool {
        solver(self) == Solver::Items
    }
}

pub(super) fn solver(level: &Level) -> Solver {
    let acts_once = |room| level.split(room).1 != 0;
    if level.items.keys_matter() || level.items.has_pickups {
        Solver::Items
    } else if level.shape() == Shape::Sweepable && level.rules.can_stream() {
        // Going right and down, the one-time values of the grid act like any other.
        Solver::Sweep
    } else if level.rules.once != Once::None && (0..level.grid.cells.len()).any(acts_once) {
        Solver::Items
    } else {
        Solver::Spares
    }
}

/// Whether the level's items are to be [folded](crate::solve::items::fold) into its rooms before a
/// solver is picked, since no room is entered twice.
pub(super) fn folds(level: &Level) -> bool {
    level.shape() == Shape::Sweepable && level.has_items()
}

/// Each state of [`Proof::Chains`] and [`Proof::Depth`] has a bit for every pickup.
const MANY_PICKUPS: usize = 8192;

/// The methods that prove the need of a level with items.
pub(super) fn proofs(level: &Level, board: &Board<'_>) -> Proofs {
    let (mut from_above, mut from_below) = (exact_proofs(board), exact_proofs(board));
    // Where zones come first, it is hard to tell which will do better. So each gets a side.
    from_below.sort_by_key(|&proof| proof != Proof::Depth);
    if board.pickup_count() <= MANY_PICKUPS && board.is_free_to_walk() {
        from_below.insert(0, Proof::Chains);
        if level.rules.cap.is_none() {
            from_above.insert(0, Proof::Chains);
        }
    }
    Proofs { from_above, from_below }
}

/// The methods that can settle any spare on a board, the likeliest first.
pub(super) fn exact_proofs(board: &Board<'_>) -> Vec<Proof> {
    if board.heals_for_ever() || board.pickup_count() > MANY_PICKUPS {
        vec![Proof::Zones]
    } else if board.potion_count() <= FORESEEN_POTIONS {
        vec![Proof::Depth, Proof::Zones]
    } else {
        vec![Proof::Zones, Proof::Depth]
    }
}

/// Runs the search that finds the spares of a level without items.
pub(super) fn spares(
    level: &Level,
    space: &impl Space,
    wanted: Wanted,
    options: &Options,
) -> Result<Spares, Error> {
    let may_gain = level.may_gain(space);
    let begun = match quick_spares(level, wanted, options)? {
        Some(Found::Labels(after)) => {
            let may_loop = may_gain || level.may_heal_twice_on_a_detour();
            return Ok(Spares { after, first_moves: Vec::new(), may_loop });
        }
        Some(Found::Begun(begun)) => Some(begun),
        None => None,
    };
    if may_gain {
        rounds::search(level, space, wanted, begun, options)
    } else {
        dijkstra::search(level, space, wanted, begun, options)
    }
}

/// Runs a search that is quicker than a queue on most large levels, if there is one for this level.
fn quick_spares(level: &Level, wanted: Wanted, options: &Options) -> Result<Option<Found>, Error> {
    if wanted == Wanted::FirstMoves {
        Ok(None)
    } else if takes_tiles(level)? {
        tiles::backwards(level, wanted, Tuning::new(level, options), options).map(Some)
    } else if buckets::serve(level) {
        buckets::backwards(level, wanted, options).map(Some)
    } else {
        Ok(None)
    }
}

fn takes_tiles(level: &Level) -> Result<bool, Error> {
    Ok(tiles::are_worth_it(level) && tiles::can_hold(level)?)
}

/// For each node of a level without items, the health above the floor that it takes to go on.
pub(super) fn needed_onwards(level: &Level, options: &Options) -> Result<Labels, Error> {
    with_space!(level, space => Ok(spares(level, space, Wanted::Table, options)?.after))
}

/// Runs the search forwards on a level without items, for a walker who starts with a spare.
pub(super) fn arrivals(level: &Level, spare: i64, options: &Options) -> Result<Arrivals, Error> {
    let (spare, mut begun) = (level.spare_in_the_start(spare), None);
    if let (Some(spare), true) = (spare, takes_tiles(level)?)
        && let Some(highest) = tiles::highest_spare(level, spare)?
    {
        match tiles::forwards(level, spare, highest, &Tuning::new(level, options), options)? {
            Found::Begun(so_far) => begun = Some(so_far),
            Found::Labels(below) => return Ok(Arrivals { below, highest }),
        }
    }
    with_space!(level, space => {
        let begun = match begun {
            Some(begun) => begun,
            None => rounds::at_the_start(level, spare)?,
        };
        let below = Labels::Array(rounds::forwards(level, space, begun, false, options)?);
        Ok(Arrivals { below, highest: level.rules.headroom() })
    })
}
