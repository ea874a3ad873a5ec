//! The way out of an error, when that is an option of the caller's.

use std::fmt;

/// An option that would help. Each front words it for its own users, and it displays
/// as the command's flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// The option's name, such as `row-labels`.
    pub option: &'static str,
    /// The value to give it as the command takes it, such as `yes` or `ROW,COL`.
    pub value: Option<&'static str>,
}

/// Words a [`Remedy`].
pub type Wording = fn(Remedy) -> String;

pub(crate) const fn option(option: &'static str) -> Remedy {
    Remedy { option, value: None }
}

impl Remedy {
    pub(crate) const fn set(self, value: &'static str) -> Self {
        Self { value: Some(value), ..self }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.option)?;
        self.value.map_or(Ok(()), |value| write!(f, " {value}"))
    }
}

/// A text with remedies in it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Advice {
    text: String,
    /// Each with where in the text it stands.
    pub(crate) remedies: Vec<(usize, Remedy)>,
}

impl Advice {
    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.remedies
            .extend(more.remedies.iter().map(|&(at, remedy)| (self.text.len() + at, remedy)));
        self.text += &more.text;
        self
    }

    pub(crate) fn worded(&self, wording: Wording) -> String {
        let mut text = self.text.clone();
        self.remedies.iter().rev().for_each(|&(at, remedy)| text.insert_str(at, &wording(remedy)));
        text
    }
}

impl<T: Into<String>> From<T> for Advice {
    fn from(text: T) -> Self {
        Self { text: text.into(), remedies: Vec::new() }
    }
}

impl From<Remedy> for Advice {
    fn from(remedy: Remedy) -> Self {
        Self { text: String::new(), remedies: vec![(0, remedy)] }
    }
}

/// Joins texts and remedies.
macro_rules! advice {
    ($($part:expr),+ $(,)?) => {
        $crate::remedy::Advice::default()$(.then($part))+
    };
}
pub(crate) use advice;
