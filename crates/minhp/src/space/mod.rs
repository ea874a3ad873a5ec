//! Which moves leave and enter a room, and at what cost. Solvers know a level's
//! shape only through a [`Space`].
//!
//! A *node* is a room as far as moves can tell. Most nodes have the number of their
//! room. A forced room has a second, its *forced node*, for when an ordinary move entered it.
//! Each waypoint adds a [copy](staged) of all those. Last come the *hubs* of large groups of portals.
//! A hub is its own room, past the grid's last: it has the value 0, holds nothing, and is in no route
//! and no table.

mod graph;
mod ground;
mod joined_grid;
mod linked;
mod obstacle;
mod slopes;
mod square;
mod staged;

pub(crate) use graph::Graph;
pub(crate) use ground::Ground;
use joined_grid::JoinedGrid;
pub(crate) use linked::Linked;
pub use obstacle::Obstacle;
pub(crate) use slopes::{Slope, Slopes};
pub(crate) use square::Square;
pub(crate) use staged::Staged;

use crate::level::passages::MAX_POTENTIAL;
use crate::{Error, Layout, Level, Move, Step};

/// A move, seen from one of its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Hop {
    /// The other end.
    pub(crate) node: u32,
    pub(crate) cost: i32,
    pub(crate) step: Move,
}

/// What a space guarantees, which decides the solver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Right and down on a square grid, so no room is entered twice.
    Sweepable,
    /// Every move can be taken back at the same cost.
    Reversible,
    Any,
}

pub(crate) trait Space {
    fn node_count(&self) -> usize;

    #[inline(always)]
    fn room(&self, node: usize) -> usize {
        node
    }

    #[inline(always)]
    fn forced_node(&self, _room: usize) -> Option<usize> {
        None
    }

    /// How many nodes are in rooms.
    #[inline(always)]
    fn first_hub(&self) -> usize {
        self.node_count()
    }

    #[inline(always)]
    fn is_hub(&self, node: usize) -> bool {
        node >= self.first_hub()
    }

    /// Whether a walker in this node has no waypoint left to enter.
    #[inline(always)]
    fn is_past_the_waypoints(&self, _node: usize) -> bool {
        true
    }

    /// Shows `visit` each such copy of a node.
    fn copies_past_the_waypoints(&self, node: usize, mut visit: impl FnMut(usize)) {
        visit(node);
    }

    /// Shows `visit` the moves that leave a node, in the order that breaks ties.
    fn leaving(&self, node: usize, visit: impl FnMut(Hop));

    /// Shows `visit` the moves that enter a node. Some may come from walls, which
    /// solvers ignore more cheaply than a space can.
    fn entering(&self, node: usize, visit: impl FnMut(Hop));

    /// The move that a step makes from a node. Doors are the walker's concern.
    fn hop(&self, node: usize, step: Step) -> Result<Hop, Obstacle>;

    /// Whether a move that exists can be taken back at the same cost, and made again.
    fn can_undo(&self, from: usize, step: Move, to: usize) -> bool;

    /// Whether every move but a link leads to a room of a higher number.
    fn only_goes_onwards(&self) -> bool;

    /// No move costs less than this and the rise of the potential together.
    fn least_cost(&self) -> i64;

    /// What a walker can win back at most from here. Below [`MAX_POTENTIAL`].
    #[inline(always)]
    fn potential(&self, _node: usize) -> u64 {
        0
    }

    /// Nodes that are likely to be looked at after this one.
    #[inline(always)]
    fn nearby(&self, node: usize) -> [usize; 2] {
        [node; 2]
    }

    /// Asks the cache for what the moves of a node depend on.
    #[inline(always)]
    fn prefetch(&self, _node: usize) {}
}

/// Runs `$work` with `$space` bound to a level's space, compiled once for each kind.
/// Returns early if the level is too large to be searched.
macro_rules! with_space {
    ($level:expr, $space:ident => $work:expr) => {{
        let level: &$crate::Level = $level;
        level.check_searchable()?;
        let has_waypoints = !level.rules.via.is_empty();
        let is_plain = level.passages.is_empty() && level.is_one_square_grid() && !has_waypoints;
        let is_eight = level.rules.moves == $crate::Moves::Eight;
        if let (Some(terrain), true) = (level.terrain(), is_plain && is_eight) {
            let $space = &$crate::space::Slopes::<8>::new(level, terrain);
            $work
        } else if level.is_a_plain_graph() && !has_waypoints {
            let $space = &$crate::space::Graph::new(level)?;
            $work
        } else if level.is_a_plain_graph() {
            let $space = &$crate::space::Staged::new(level, $crate::space::Graph::new(level)?)?;
            $work
        } else if is_plain && level.terrain().is_none() && level.rules.moves == $crate::Moves::Four
        {
            let $space = &$crate::space::Square::<4>::new(level);
            $work
        } else if is_plain && is_eight {
            let $space = &$crate::space::Square::<8>::new(level);
            $work
        } else {
            let $space = &level.any_space()?;
            $work
        }
    }};
}
pub(crate) use with_space;

/// The space that serves every level, for work that is not worth compiling for each.
pub(crate) type AnySpace<'a> = Staged<'a, Linked<'a, Ground<'a>>>;

impl AnySpace<'_> {
    /// The moves that leave a node, which are put in `hops`.
    #[inline(never)]
    pub(crate) fn hops_from<'h>(&self, node: usize, hops: &'h mut Vec<Hop>) -> &'h [Hop] {
        hops.clear();
        self.leaving(node, |hop| hops.push(hop));
        hops
    }
}

impl Level {
    pub(crate) fn shape(&self) -> Shape {
        match self.moves().len() {
            _ if !self.passages.is_empty() || self.terrain().is_some() => Shape::Any,
            _ if !self.rules.via.is_empty() => Shape::Any,
            2 if self.is_one_square_grid() => Shape::Sweepable,
            4.. => Shape::Reversible,
            _ => Shape::Any,
        }
    }

    /// Whether [`Graph`] serves it.
    pub(crate) fn is_a_plain_graph(&self) -> bool {
        matches!(self.layout, Layout::Graph(_)) && self.passages.exits.is_empty()
    }

    /// Whether a move and the room that it enters may give more than the potential falls.
    pub(crate) fn may_gain(&self, space: &impl Space) -> bool {
        i64::from(self.grid.best_value()) > space.least_cost()
    }

    /// Refuses a level whose nodes cannot be numbered in 32 bits.
    pub(crate) fn check_searchable(&self) -> Result<(), Error> {
        let nodes_a_room = if self.passages.is_empty() { 1 } else { 2 };
        if self.grid.cells.len().saturating_mul(nodes_a_room) < u32::MAX as usize {
            return Ok(());
        }
        Err(Error::TooLarge("these rules serve up to 2^32 rooms, and half as many with links or exits; use a smaller level".into()))
    }

    pub(crate) fn any_space(&self) -> Result<AnySpace<'_>, Error> {
        self.check_searchable()?;
        Staged::new(self, Linked::new(self, Ground::new(self))?)
    }

    pub(crate) fn start_node(&self) -> usize {
        self.grid.index(self.start)
    }

    pub(crate) fn goal_nodes(&self, space: &impl Space) -> Vec<usize> {
        let mut nodes = Vec::new();
        for room in self.goals.iter().map(|&goal| self.grid.index(goal)) {
            for node in [Some(room), space.forced_node(room)].into_iter().flatten() {
                space.copies_past_the_waypoints(node, |copy| nodes.push(copy));
            }
        }
        nodes
    }

    #[inline]
    pub(crate) fn is_goal_node(&self, space: &impl Space, node: usize) -> bool {
        self.is_goal(self.grid.pos(space.room(node))) && space.is_past_the_waypoints(node)
    }

    /// The step of a route that makes a hop.
    pub(crate) fn step_of(&self, space: &impl Space, hop: Hop) -> Step {
        match hop.step {
            Move::Link => Step::Link(self.grid.pos(space.room(hop.node as usize))),
            step => Step::Move(step),
        }
    }
}
