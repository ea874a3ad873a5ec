//! From what was read, and the rules, to levels.

pub(crate) mod batteries;
pub(crate) mod case;
pub(crate) mod explainer;
mod gear;
mod graphs;
mod grids;
mod ground;
mod join;
mod loading;
mod maps;
pub(crate) mod painted;
mod places;
pub(crate) mod reader;
pub(crate) mod solution;
