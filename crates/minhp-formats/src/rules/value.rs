//! Decimal text as a room's value, with the error if it is none.

use super::scale::{Decimal, Misfit, Scale};
use crate::error::{Fault, fault, quoted};
use crate::remedy::{advice, option};

/// A value from plain decimal text.
pub(crate) fn parse_value(text: &str, scale: Option<Scale>) -> Result<i32, Fault> {
    let cause = || format!("{} is not a number", quoted(text));
    value_of(
        text,
        &Decimal::parse(text).ok_or_else(|| fault(cause(), "write a whole number"))?,
        scale,
    )
}

/// NumPy writes 0.29 as 2.899999999999999800e-01: all the digits of the float. For such a
/// text, this is the shortest one that gives the same float.
fn shortest_of_float(text: &str, number: &Decimal<'_>) -> Option<String> {
    let precision @ 17..=19 = number.precision() else { return None };
    let float: f64 = text.parse().ok()?;
    let all_digits = format!("{float:.*e}", precision - 1);
    Decimal::parse(&all_digits)?.has_digits_of(number).then(|| format!("{float:e}"))
}

/// The value of a `number` that was written as `text`.
pub(crate) fn value_of(
    text: &str,
    number: &Decimal<'_>,
    scale: Option<Scale>,
) -> Result<i32, Fault> {
    let shortest = if scale.is_some() { shortest_of_float(text, number) } else { None };
    let meant = shortest.as_deref().and_then(Decimal::parse);
    match meant.as_ref().unwrap_or(number).value(scale) {
        Ok(value) => Ok(value),
        Err(Misfit::Fraction) => {
            let (scale, resolution) =
                (option("scale").set("100"), option("resolution").set("0.01"));
            let help = advice![scale, " multiplies every value by 100 and rounds down, and "];
            let cause = format!("{} is not a whole number", quoted(text));
            Err(fault(cause, advice![help, resolution, " keeps your units"]))
        }
        Err(Misfit::OutOfRange) => {
            let when = if scale.is_some() { " once scaled" } else { "" };
            let range = "values go from -2147483648 to 2147483647; ";
            let help = advice![range, option("scale").set("0.001"), " would count in thousands"];
            Err(fault(format!("{} is out of range{when}", quoted(text)), help))
        }
    }
}
