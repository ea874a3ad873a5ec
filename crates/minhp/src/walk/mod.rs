//! What happens to the walker on a route.

pub(crate) mod enter;
pub(crate) mod finish;
pub(crate) mod inventory;
mod itinerary;
pub(crate) mod judge;
mod lap;
pub(crate) mod mileage;
pub(crate) mod plan;
mod replay;
mod report;
mod route;
mod tidy;
mod trace;

pub use itinerary::{Event, Stay};
pub(crate) use lap::Lap;
pub use report::{Fight, KeyEvent, KeyUse, Outcome, Visit, Walk};
use route::Choices;
pub use route::Route;
