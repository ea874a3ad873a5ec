//! Decimals in the user's own units, worked as whole multiples of a small one.

use std::fmt;
use std::str::FromStr;

/// What one unit of health stands for. Parses from decimal text such as `0.001`, from
/// 10^-12 to 10^9, with at most six digits besides zeros.
///
/// ```
/// let resolution: minhp::Resolution = "0.025".parse().unwrap();
/// assert_eq!(resolution.show(-61).to_string(), "-1.525");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resolution {
    numerator: u64,
    decimals: u32,
}

impl Resolution {
    /// Whole numbers.
    pub const ONE: Self = Self { numerator: 1, decimals: 0 };
    /// The usual one for terrain, and for graphs with fractions.
    pub const THOUSANDTH: Self = Self { numerator: 1, decimals: 3 };

    /// It is `numerator / 10^decimals`, for `(numerator, decimals)`.
    pub fn as_fraction(self) -> (u64, u32) {
        (self.numerator, self.decimals)
    }

    /// So many units, as the nearest float.
    pub fn to_f64(self, units: i64) -> f64 {
        units as f64 * self.numerator as f64 / 10_u64.pow(self.decimals) as f64
    }

    /// The most units that are no more than an amount. A float stands for its shortest decimal,
    /// so 0.29 is 29 hundredths. `None` if it is no number, or floats cannot count that far.
    pub(crate) fn units(self, amount: f64) -> Option<i64> {
        let nearest = (amount / self.to_f64(1)).round();
        if nearest.is_nan() || nearest.abs() > 2_f64.powi(53) {
            return None;
        }
        let nearest = nearest as i64;
        Some(if self.to_f64(nearest) > amount { nearest - 1 } else { nearest })
    }

    /// The same with so many more decimals; `None` if that is too fine.
    pub(crate) fn finer(self, digits: u32) -> Option<Self> {
        format!("{}e-{}", self.numerator, self.decimals + digits).parse().ok()
    }

    /// So many units, as an exact decimal without trailing zeros.
    pub fn show(self, units: i64) -> impl fmt::Display {
        Shown(self, units)
    }
}

struct Shown(Resolution, i64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Resolution { numerator, decimals }, units) = *self;
        if Resolution::ONE == self.0 {
            return units.fmt(f);
        }
        let (size, one) =
            (u128::from(units.unsigned_abs()) * u128::from(numerator), 10_u128.pow(decimals));
        let text = format!("{}.{:0width$}", size / one, size % one, width = decimals as usize);
        f.pad_integral(units >= 0, "", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl FromStr for Resolution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number| (1e-12..=1e9).contains(number));
        let shortest = number.map(|number: f64| number.to_string()).unwrap_or_default();
        let (whole, fraction) = shortest.split_once('.').unwrap_or((&shortest, ""));
        let digits = [whole, fraction].concat();
        match digits.parse() {
            Ok(numerator) if digits.trim_matches('0').len() <= 6 => {
                Ok(Self { numerator, decimals: fraction.len() as u32 })
            }
            _ => {
                Err("give a number from 1e-12 to 1e9 with at most six digits, such as 0.001".into())
            }
        }
    }
}
