//! Routes, and what happens to the walker on one.

pub(crate) mod plan;
pub(crate) mod replay;
pub(crate) mod route;
