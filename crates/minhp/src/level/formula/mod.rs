//! A damage as a formula in the keys that are held.

mod parse;
mod term;
mod trend;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::Error;
use parse::{Parsed, refuse};
use trend::Trend;

/// It bounds how deeply a formula can nest, too.
const MAX_CHARS: usize = 1000;

/// Numbers and names, with `+ - * /`, brackets, `min`, `max`, `ceil` and `floor`.
///
/// ```
/// let formula: minhp::Formula = "max(0, 18 - defence) * rounds".parse()?;
/// assert_eq!(formula.names(), ["defence", "rounds"]);
///
/// let slime = formula.with_numbers(|name| (name == "rounds").then_some(3.0))?;
/// assert_eq!(slime.to_string(), "max(0, 18 - defence) * 3");
/// # Ok::<(), minhp::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Formula(Arc<Parsed>);

impl Formula {
    /// Each name once, in the order they first stand.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// Its value if it has no names. That need not be finite.
    pub fn constant(&self) -> Option<f64> {
        self.names().is_empty().then(|| self.value(|_| 0.0))
    }

    /// The same, with a number in the place of each name for which there is one.
    ///
    /// # Errors
    /// If such a number is not finite, or makes the formula too long.
    pub fn with_numbers(&self, number_of: impl Fn(&str) -> Option<f64>) -> Result<Self, Error> {
        let mut text = self.0.text.clone();
        for (place, name) in self.0.uses.iter().rev() {
            let name = &self.0.names[*name];
            match number_of(name) {
                Some(number) if number.is_finite() => {
                    text.replace_range(place.clone(), &number.to_string())
                }
                Some(_) => {
                    return Err(self.refuse_name(name, "this is no finite number; give it one"));
                }
                None => {}
            }
        }
        text.parse()
    }

    /// An error that points to where a name first stands.
    pub fn refuse_name(&self, name: &str, cause: &str) -> Error {
        let place = self.0.uses.iter().find(|(_, number)| self.0.names[*number] == name);
        refuse(&self.0.text, place.map_or(0, |found| found.0.start), cause)
    }

    /// `of_name` is asked by the place among [`names`](Self::names).
    pub(crate) fn value(&self, of_name: impl Fn(usize) -> f64) -> f64 {
        self.0.term.value(&of_name)
    }

    /// Its least and its highest value while each name stays in a range, if it is sure by its form
    /// that it rises with none of them. What is no finite number counts as the highest.
    pub(crate) fn range_if_falling(
        &self,
        of_name: impl Fn(usize) -> (f64, f64),
    ) -> Option<(f64, f64)> {
        let trend = Trend::of(&self.0.term, &of_name).filter(|trend| !trend.may_rise)?;
        Some((trend.least, trend.most))
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl Eq for Formula {}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.chars().count() > MAX_CHARS {
            return Err(Error::Invalid(format!(
                "a formula has at most {MAX_CHARS} characters; shorten it"
            )));
        }
        let text = text.replace(char::is_whitespace, " ");
        Ok(Self(Arc::new(parse::parse(text)?)))
    }
}
