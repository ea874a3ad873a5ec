//! Amounts as users give them, before it is known in what units a level counts.

use std::fmt;
use std::str::FromStr;

use minhp::{MAX_HEALTH, Resolution};

use crate::error::{Error, Fault, fault};
use crate::remedy::{advice, option};
use crate::rules::scale::{Decimal, Scale};

/// A decimal number in the user's own units. Parses from text such as `150` or `12.5`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Amount(String);

/// Which way is the safe side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    Down,
    Up,
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_a_number = Decimal::parse(text).is_some() && text.parse().is_ok_and(f64::is_finite);
        is_a_number.then(|| Self(text.to_owned())).ok_or_else(|| "write a number".to_owned())
    }
}

impl From<i64> for Amount {
    fn from(whole: i64) -> Self {
        Self(whole.to_string())
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Amount {
    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.0.parse().unwrap_or_default()
    }

    /// As a starting health in a level's units, rounded down. Messages call the level `file`.
    ///
    /// # Errors
    /// If it is out of range, or a fraction where the level counts in whole numbers.
    pub fn as_health(&self, file: &str, resolution: Option<Resolution>) -> Result<i64, Error> {
        self.health("the health", resolution, Round::Down)
            .map_err(|fault| Error::new(file, None, fault))
    }

    /// The same for the least that a level should need, which is rounded up.
    ///
    /// # Errors
    /// As for [`as_health`](Self::as_health).
    pub fn as_least_need(&self, file: &str, resolution: Option<Resolution>) -> Result<i64, Error> {
        self.health("the least need", resolution, Round::Up)
            .map_err(|fault| Error::new(file, None, fault))
    }

    /// As what a room does, rounded down. Messages call it `what`.
    ///
    /// # Errors
    /// As for [`as_health`](Self::as_health).
    pub fn as_value(&self, what: &str, resolution: Option<Resolution>) -> Result<i32, Error> {
        let most = resolution.unwrap_or(Resolution::ONE).show(i32::MAX.into());
        let too_much = |_| fault("it is out of range", format!("keep it within ±{most}"));
        let value = self
            .units("it", resolution, Round::Down)
            .and_then(|units| units.try_into().map_err(too_much));
        value.map_err(|fault| Error::new(what, None, fault))
    }

    fn health(
        &self,
        what: &str,
        resolution: Option<Resolution>,
        round: Round,
    ) -> Result<i64, Fault> {
        let units = self.units(what, resolution, round)?;
        let most = resolution.unwrap_or(Resolution::ONE).show(MAX_HEALTH);
        let misfit =
            || fault(format!("{what} is {self:.40}"), format!("give one from 0 to {most}"));
        (0..=MAX_HEALTH).contains(&units).then_some(units).ok_or_else(misfit)
    }

    pub(crate) fn units(
        &self,
        what: &str,
        resolution: Option<Resolution>,
        round: Round,
    ) -> Result<i64, Fault> {
        let scale = resolution.map_or(Scale::ONE, Scale::per);
        let (floor, has_fraction) = Decimal::parse(&self.0).map_or((0, false), |n| n.times(scale));
        if has_fraction && resolution.is_none() {
            return Err(fault(
                format!("{what} is {self:.40}, but this level counts in whole numbers"),
                advice!["write a whole number, or give ", option("resolution").set("0.001")],
            ));
        }
        let units = i64::try_from(floor + i128::from(has_fraction && round == Round::Up));
        units
            .map_err(|_| fault(format!("{what} is {self:.40}, which is out of range"), "give less"))
    }
}
