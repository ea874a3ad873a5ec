//! The texts of an entry that stand for many: wildcards, regular expressions and places with blanks.

use regex_lite::Regex;
use serde::Deserialize;

use crate::error::quoted;

/// A name with `*` and `?` as wildcards. After a backslash they stand for themselves.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    wildcards: Option<Regex>,
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if !text.contains(['*', '?']) {
            return Ok(Self { text, wildcards: None });
        }
        let (mut pattern, mut letters) = (String::new(), text.chars().peekable());
        while let Some(letter) = letters.next() {
            let escaped = letters.next_if(|&next| letter == '\\' && ['*', '?'].contains(&next));
            pattern += &match (letter, escaped) {
                ('*', _) => ".*".to_owned(),
                ('?', _) => ".".to_owned(),
                _ => regex_lite::escape(&escaped.unwrap_or(letter).to_string()),
            };
        }
        let wildcards =
            Regex::new(&format!("^(?s:{pattern})$")).map_err(|_| "this name is too long")?;
        Ok(Self { text, wildcards: Some(wildcards) })
    }
}

impl Name {
    /// What has no name is not fitted by a wildcard.
    pub(crate) fn fits(&self, name: &str) -> bool {
        self.text == name
            || self.wildcards.as_ref().is_some_and(|it| !name.is_empty() && it.is_match(name))
    }

    /// The text that fits just this name.
    pub(crate) fn escape(name: &str) -> String {
        name.replace('*', "\\*").replace('?', "\\?")
    }
}

/// A regular expression, which may fit any part of a value.
#[derive(Debug, Clone)]
pub(crate) struct Pattern(pub(crate) Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refuse = |error| format!("{} is no regular expression: {error}", quoted(&text));
        Regex::new(&text).map(Self).map_err(refuse)
    }
}

impl Pattern {
    /// The name and the text of each named group that took part; `None` if the value does not fit.
    pub(crate) fn groups(&self, value: &str) -> Option<Vec<(String, String)>> {
        let found = self.0.captures(value)?;
        let group = |name: &str| Some((name.to_owned(), found.name(name)?.as_str().to_owned()));
        Some(self.0.capture_names().flatten().filter_map(group).collect())
    }
}

/// A place in which each `{NAME}` is to be filled in.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Template {
    /// Each name with the text before it.
    blanks: Vec<(String, String)>,
    end: String,
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refuse = || format!("{} has a stray or an empty brace", quoted(&text));
        let (mut blanks, mut rest) = (Vec::new(), &*text);
        while let Some((before, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').ok_or_else(refuse)?;
            if before.contains('}') || name.contains('{') || name.is_empty() {
                return Err(refuse());
            }
            blanks.push((before.to_owned(), name.to_owned()));
            rest = after;
        }
        if rest.contains('}') { Err(refuse()) } else { Ok(Self { blanks, end: rest.to_owned() }) }
    }
}

impl Template {
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.blanks.iter().map(|blank| &blank.1)
    }

    pub(crate) fn fill<E>(
        &self,
        value: impl Fn(&String) -> Result<String, E>,
    ) -> Result<String, E> {
        let mut text = String::new();
        for (before, name) in &self.blanks {
            text += before;
            text += &value(name)?;
        }
        Ok(text + &self.end)
    }
}
