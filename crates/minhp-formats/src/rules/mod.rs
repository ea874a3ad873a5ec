//! What the user says about levels: options, the legend, and the rules file that holds both.

pub(crate) mod amount;
pub(crate) mod choices;
pub(crate) mod effect;
pub(crate) mod entry;
pub(crate) mod file;
pub(crate) mod legend;
pub(crate) mod patterns;
pub(crate) mod resolve;
pub(crate) mod scale;
pub(crate) mod sections;
pub(crate) mod settings;
pub(crate) mod value;
pub(crate) mod written;
