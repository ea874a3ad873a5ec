//! From what was read, and the rules, to levels.

pub(crate) mod batteries;
pub(crate) mod case;
pub(crate) mod explainer;
mod gear;
mod graphs;
mod grids;
mod ground;
mod join;
pub(crate) mod landmarks;
mod loading;
mod maps;
mod objects;
pub(crate) mod painted;
mod places;
mod portals;
pub(crate) mod reader;
pub(crate) mod solution;
mod stairs;
