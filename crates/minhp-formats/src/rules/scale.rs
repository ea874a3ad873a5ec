//! Decimal numbers to whole values, exactly.

use std::str::FromStr;

use minhp::Resolution;

/// A factor above 0 for every value. The product is rounded down, so an answer
/// errs on the safe side. Parses from decimal text such as `100` or `0.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scale {
    digits: u64,
    exponent: i64,
    divisor: u64,
}

impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let scale = Decimal::parse(text).filter(|number| !number.is_negative).and_then(|number| {
            let digits: u64 = [number.whole, number.fraction].concat().parse().ok()?;
            let exponent = number.exponent - number.fraction.len() as i64;
            ((1..10_u64.pow(18)).contains(&digits) && exponent.abs() < 40).then_some(Self {
                digits,
                exponent,
                ..Self::ONE
            })
        });
        scale.ok_or_else(|| "give a number above 0 with at most 17 digits, such as 100".to_owned())
    }
}

/// Why a number is no room's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misfit {
    Fraction,
    OutOfRange,
}

pub(crate) struct Decimal<'a> {
    is_negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-')
        .map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

impl<'a> Decimal<'a> {
    /// Reads `-12`, `3.0`, `.5` or `3e2`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (is_negative, rest) = split_sign(text);
        let (whole, rest) = split_digits(rest);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let mut exponent = 0;
        if !rest.is_empty() {
            let (is_negative, rest) = split_sign(rest.strip_prefix(['e', 'E'])?);
            let (digits, "") = split_digits(rest) else { return None };
            let size = (!digits.is_empty())
                .then(|| digits.parse().map_or(1 << 40, |size: u32| i64::from(size)))?;
            exponent = if is_negative { -size } else { size };
        }
        (whole.len() + fraction.len() > 0).then_some(Self {
            is_negative,
            whole,
            fraction,
            exponent,
        })
    }

    /// Reads digits with a sign, and any one other byte as the point.
    pub(crate) fn from_plain(text: &'a [u8]) -> Option<Self> {
        let (is_negative, rest) = split_sign(str::from_utf8(text).ok()?);
        let (whole, rest) = split_digits(rest);
        Some(Self { is_negative, whole, fraction: rest.get(1..).unwrap_or(""), exponent: 0 })
    }

    /// How many digits follow the leading zeros.
    pub(crate) fn precision(&self) -> usize {
        self.digits().skip_while(|&digit| digit == 0).count()
    }

    pub(crate) fn has_digits_of(&self, other: &Self) -> bool {
        self.digits()
            .skip_while(|&digit| digit == 0)
            .eq(other.digits().skip_while(|&digit| digit == 0))
    }

    fn digits(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|digit| u64::from(digit - b'0'))
    }

    /// The number times the scale, rounded down. Without a scale it must be whole.
    pub(crate) fn value(&self, scale: Option<Scale>) -> Result<i32, Misfit> {
        match self.times(scale.unwrap_or(Scale::ONE)) {
            (_, true) if scale.is_none() => Err(Misfit::Fraction),
            (value, _) => i32::try_from(value).map_err(|_| Misfit::OutOfRange),
        }
    }

    /// The product rounded down, or something huge if it is, and whether it had a fraction.
    pub(crate) fn times(&self, scale: Scale) -> (i128, bool) {
        const TOO_MUCH: u128 = 1 << 100;
        let Scale { digits: factor, exponent, divisor, .. } = scale;
        let count = (self.whole.len() + self.fraction.len()) as i64;
        let point = self.whole.len() as i64 + self.exponent + exponent;
        // Long multiplication of what follows the point, from its last digit.
        let after_point = self.digits().rev().take((count - point).clamp(0, count) as usize);
        let zeros = std::iter::repeat_n(0, (-point).clamp(0, 20) as usize);
        let (mut carry, mut has_fraction) = (0, false);
        for digit in after_point.chain(zeros) {
            let product = digit * factor + carry;
            (carry, has_fraction) = (product / 10, has_fraction | (product % 10 != 0));
        }
        let zeros = std::iter::repeat_n(0, (point - count).clamp(0, 40) as usize);
        let before_point = self.digits().take(point.clamp(0, count) as usize).chain(zeros);
        let whole =
            before_point.fold(0, |whole, digit| (whole * 10 + u128::from(digit)).min(TOO_MUCH));
        let size = whole.saturating_mul(factor.into()).min(TOO_MUCH) + u128::from(carry);
        let (size, rest) = if divisor == 1 {
            (size, 0)
        } else {
            (size / u128::from(divisor), size % u128::from(divisor))
        };
        let (size, has_fraction) = (size as i128, has_fraction || rest != 0);
        (if self.is_negative { -size - i128::from(has_fraction) } else { size }, has_fraction)
    }
}

impl Scale {
    pub(crate) const ONE: Self = Self { digits: 1, exponent: 0, divisor: 1 };

    /// What turns the user's units into multiples of a resolution.
    pub(crate) fn per(resolution: Resolution) -> Self {
        let (divisor, decimals) = resolution.as_fraction();
        Self { digits: 1, exponent: decimals.into(), divisor }
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.digits as f64 * 10_f64.powi(self.exponent as i32) / self.divisor as f64
    }

    /// The factor as a fraction whose parts keep products with 8 digits exact in an `f64`.
    pub(crate) fn as_small_fraction(self) -> Option<(f64, f64)> {
        let power = |exponent: i64| 10_u64.checked_pow(exponent.max(0) as u32);
        let (times, over) = (
            power(self.exponent)?.checked_mul(self.digits)?,
            power(-self.exponent)?.checked_mul(self.divisor)?,
        );
        (times.max(over) <= 10_000_000).then_some((times as f64, over as f64))
    }

    /// The factor, if it is a whole number that keeps products exact in an `f64`.
    pub(crate) fn as_small_integer(self) -> Option<f64> {
        (self.exponent >= 0 && self.divisor == 1 && self.to_f64() < 1e9).then(|| self.to_f64())
    }
}
