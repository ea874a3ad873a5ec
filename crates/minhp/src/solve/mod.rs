//! The solvers, a file or a folder each. `ask::pick` alone chooses among them.

pub(crate) mod arrivals;
pub(crate) mod breach;
pub(crate) mod buckets;
pub(crate) mod clock;
mod cycles;
pub(crate) mod dijkstra;
pub(crate) mod flood;
pub(crate) mod forward;
pub(crate) mod items;
pub(crate) mod labels;
pub(crate) mod locks;
pub(crate) mod path;
mod queue;
pub(crate) mod rounds;
pub(crate) mod spares;
pub(crate) mod sweep;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod textbook;
pub(crate) mod tiles;
mod trail;
pub(crate) mod trip;
mod vectors;

pub use breach::Barrier;
pub use forward::Tradeoff;
pub use locks::{Stuck, Trap, TrapCause};
pub use sweep::{Cell, Sweep, min_health, min_health_with};
pub use table::Table;
pub use trip::Measure;
