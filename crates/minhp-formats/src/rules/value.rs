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

/// The value of a `number` that was written as `text`.
pub(crate) fn value_of(
    text: &str,
    number: &Decimal<'_>,
    scale: Option<Scale>,
) -> Result<i32, Fault> {
    // NumPy writes 0.29 as 2.899999999999999800e-01: all the digits of the float.
    let precision = scale.map_or(0, |_| number.precision());
    let float = text.parse::<f64>().ok().filter(|_| (17..=19).contains(&precision));
    let shortest = float.filter(|float| {
        Decimal::parse(&format!("{float:.*e}", precision - 1))
            .is_some_and(|all| all.has_digits_of(number))
    });
    let shortest = shortest.map(|float| format!("{float:e}"));
    let meant = shortest.as_deref().and_then(Decimal::parse);
    meant.as_ref().unwrap_or(number).value(scale).map_err(|misfit| match misfit {
        Misfit::Fraction => fault(
            format!("{} is not a whole number", quoted(text)),
            advice![
                option("scale").set("100"),
                " multiplies every value by 100 and rounds down, and ",
                option("resolution").set("0.01"),
                " keeps your units"
            ],
        ),
        Misfit::OutOfRange => fault(
            format!(
                "{} is out of range{}",
                quoted(text),
                if scale.is_some() { " once scaled" } else { "" }
            ),
            advice![
                "values go from -2147483648 to 2147483647; ",
                option("scale").set("0.001"),
                " would count in thousands"
            ],
        ),
    })
}
