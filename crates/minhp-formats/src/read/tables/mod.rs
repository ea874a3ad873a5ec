//! Delimited text: a line as fields, and a field as a number. Grids and heights take their rows
//! from here, and edges and nodes their named columns.

pub(crate) mod cell;
pub(crate) mod fields;
pub(crate) mod named;
