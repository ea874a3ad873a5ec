//! The solvers. `pick` chooses among them.

pub(crate) mod flood;
pub(crate) mod forward;
pub(crate) mod free;
pub(crate) mod items;
mod pick;
pub(crate) mod sweep;
pub(crate) mod table;
pub(crate) mod textbook;
