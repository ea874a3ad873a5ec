//! From what was read, and the rules, to levels.

pub(crate) mod batteries;
pub(crate) mod case;
pub(crate) mod join;
pub(crate) mod loading;
pub(crate) mod painted;
pub(crate) mod reader;
pub(crate) mod solution;
