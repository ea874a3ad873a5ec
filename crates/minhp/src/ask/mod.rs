//! The questions, a file each. Each is a function of a level and of [`Options`](crate::Options),
//! checks what it needs of the level, and has `pick` choose the solver.

mod blocker;
mod doubts;
mod hopeless;
mod least_cap;
mod margin;
mod need;
mod pick;
mod plain;
mod reach;
mod reachable;
mod replay;
mod stuck;
mod table;
mod tradeoff;
mod trip;

pub use blocker::{Blocker, blocker};
pub use doubts::{doubt_of_rounding, doubts};
pub use hopeless::{can_still_arrive, is_hopeless};
pub use least_cap::{LeastCap, least_cap};
pub use margin::{Margin, margin};
pub use need::{route, solve};
pub use reach::{Reach, Survivable, reach, reach_and_back, survivable};
pub use reachable::{Reachable, reachable};
pub use replay::replay;
pub use stuck::stuck;
pub use table::table;
pub use tradeoff::tradeoff;
pub use trip::{Trip, Wishes, trip};
