//! The solvers, a file or a folder each. `pick` alone chooses among them.

mod clock;
mod cycles;
mod dijkstra;
mod flood;
mod forward;
mod hope;
mod items;
mod least_cap;
mod locks;
mod margins;
mod path;
mod pick;
mod queue;
mod range;
mod rounds;
mod sweep;
mod table;
mod textbook;
mod trail;

pub use forward::Tradeoff;
pub use locks::{Stuck, Trap, TrapCause};
pub use sweep::{Cell, Sweep, min_health, min_health_with};
pub use table::Table;
