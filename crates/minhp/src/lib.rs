//! The least health with which a grid can be crossed alive, and the route that
//! proves it.
//!
//! Rooms hurt or heal, and health must never fall below a floor. The classic
//! Dungeon Game, with moves right and down, is one call on borrowed cells:
//!
//! ```
//! let cells = [-2, -3, 3, -5, -10, 1, 10, 30, -5];
//! assert_eq!(minhp::min_health(&cells[..], 3)?, 7);
//! # Ok::<(), minhp::Error>(())
//! ```
//!
//! Everything else is a question about a [`Level`], such as [`solve`], [`route`], [`trip`],
//! [`table`] or [`reach`]. A level is made of [maps](Level::of_maps), [heights](Level::of_terrain) or
//! [edges](Level::of_graph), or of a [`Grid`] under [`Rules`]:
//!
//! ```
//! use minhp::{Grid, Level, Moves, Options, Pos, Rules};
//!
//! let mut rules = Rules::default();
//! rules.moves = Moves::Four;
//! rules.start = Some(Pos::new(0, 1));
//! let mut level = Level::new(Grid::new(vec![0, 0, -8, 0], 4)?, rules)?;
//! level.add_pickup(&[Pos::new(0, 0)], 5)?;
//!
//! let answer = minhp::route(&level, &Options::default())?;
//! assert_eq!(answer.need(), Some(4));
//! assert_eq!(answer.route().unwrap().to_string(), "L R R R");
//! # Ok::<(), minhp::Error>(())
//! ```

// The twin of the tests knows this crate by its name.
#[cfg(test)]
extern crate self as minhp;

mod answer;
mod ask;
mod compat;
mod error;
mod level;
mod memory;
mod options;
mod prefetch;
mod solve;
mod space;
mod walk;

pub use answer::{Answer, Reason};
#[doc(hidden)]
pub use ask::can_still_arrive;
pub use ask::{Blocker, LeastCap, Margin, Reach, Reachable, Survivable, Trip, Wishes};
pub use ask::{
    blocker, doubt_of_rounding, doubts, is_hopeless, least_cap, margin, reach, reach_and_back,
    reachable, replay, route, solve, stuck, survivable, table, tradeoff, trip,
};
pub use error::Error;
pub use level::Level;
pub use level::atlas::{Atlas, Map, Place};
pub use level::contents::Room;
pub use level::formula::Formula;
pub use level::grid::{Grid, Pos};
pub use level::items::{Lock, Object};
pub use level::layout::Layout;
pub use level::moves::{Move, Step};
pub use level::notation::Notation;
#[doc(hidden)]
pub use level::passages::EdgeData;
pub use level::passages::{Link, Portals};
pub use level::resolution::Resolution;
pub use level::rules::{MAX_HEALTH, Moves, Once, Rules};
pub use level::terrain::{Terrain, Vehicle};
pub use level::tiling::{Stagger, Tiling};
pub use options::{Method, Options};
pub use solve::{Barrier, Stuck, Trap, TrapCause};
pub use solve::{Cell, Measure, Sweep, Table, Tradeoff, min_health, min_health_with};
pub use space::Obstacle;
#[doc(hidden)]
pub use walk::{Event, Stay};
pub use walk::{Fight, KeyEvent, KeyUse, Outcome, Route, Visit, Walk};
