//! What the form of a term says about how it changes as its names rise. Rounding to doubles never
//! reverses an order, so the rules of school hold.
//!
//! A NaN counts as the highest value, like infinity. A term that may be either is *endless*, and only
//! what keeps it the highest may be done with it.

use super::term::{Operator, Term};

#[derive(Clone, Copy)]
pub(super) struct Trend {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) may_rise: bool,
    may_fall: bool,
    may_be_nan: bool,
}

impl Trend {
    /// `None` if its form does not tell. `of_name` gives the range of each name.
    pub(super) fn of(term: &Term, of_name: &impl Fn(usize) -> (f64, f64)) -> Option<Self> {
        let rising = |(least, most)| Self {
            least,
            most,
            may_rise: least < most,
            may_fall: false,
            may_be_nan: false,
        };
        let trend = match term {
            Term::Number(number) => rising((*number, *number)),
            Term::Name(name) => rising(of_name(*name)),
            Term::Rounded(round, term) => {
                let trend = Self::of(term, of_name)?;
                Self { least: round(trend.least), most: round(trend.most), ..trend }
            }
            Term::OfTwo(operator, terms) => {
                Self::of(&terms[0], of_name)?.with(*operator, Self::of(&terms[1], of_name)?)?
            }
        };
        (trend.least > f64::NEG_INFINITY).then_some(trend)
    }

    fn is_endless(self) -> bool {
        self.most == f64::INFINITY
    }

    fn is_positive_and_falling(self) -> bool {
        self.least >= 0.0 && !self.may_rise
    }

    /// Whether it may rise, and whether it may fall, when it is multiplied by a constant in the
    /// range of a factor.
    fn times(self, factor: Self) -> (bool, bool) {
        let (keeps, turns) = (factor.most > 0.0, factor.least < 0.0);
        (
            keeps && self.may_rise || turns && self.may_fall,
            keeps && self.may_fall || turns && self.may_rise,
        )
    }

    fn allows(self, operator: Operator, other: Self) -> bool {
        match operator {
            Operator::Add | Operator::Max => true,
            Operator::Min => !self.may_be_nan && !other.may_be_nan,
            Operator::Subtract => !other.is_endless(),
            Operator::Multiply if self.is_endless() || other.is_endless() => {
                self.is_positive_and_falling() && other.is_positive_and_falling()
            }
            Operator::Multiply => true,
            Operator::Divide if other.is_endless() || other.least < 0.0 => false,
            Operator::Divide if self.is_endless() || other.least == 0.0 => {
                self.is_positive_and_falling() && !other.may_fall
            }
            Operator::Divide => true,
        }
    }

    fn with(self, operator: Operator, other: Self) -> Option<Self> {
        let (own, its) = ((self.may_rise, self.may_fall), (other.may_rise, other.may_fall));
        let (first, second) = match operator {
            _ if !self.allows(operator, other) => return None,
            Operator::Add | Operator::Min | Operator::Max => (own, its),
            Operator::Subtract => (own, (its.1, its.0)),
            Operator::Multiply => (self.times(other), other.times(self)),
            Operator::Divide => (own, (other.times(self).1, other.times(self).0)),
        };
        let corners = [self.least, self.most]
            .map(|one| [other.least, other.most].map(|it| operator.apply(one, it)));
        let has_a_nan = corners.as_flattened().iter().any(|corner| corner.is_nan());
        let or = |nan: f64| {
            corners.as_flattened().iter().map(move |&it| if it.is_nan() { nan } else { it })
        };
        Some(Self {
            // Beside a corner such as 0 / 0 lie zeros.
            least: or(0.0).fold(f64::INFINITY, f64::min),
            most: or(f64::INFINITY).fold(f64::NEG_INFINITY, f64::max),
            may_rise: first.0 || second.0,
            may_fall: first.1 || second.1 || has_a_nan,
            may_be_nan: self.may_be_nan || other.may_be_nan || has_a_nan,
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::Formula;

    fn text(rng: &mut Rng, depth: u8) -> String {
        if depth == 0 || rng.u8(..5) == 0 {
            return rng
                .choice(["a", "b", "0", "1", "2", "0.3", "-3", "max(0, a - 1)", "max(0, 2 - b)"])
                .unwrap()
                .into();
        }
        let (one, other) = (text(rng, depth - 1), text(rng, depth - 1));
        match rng.choice(["+", "-", "*", "/", "/", "min", "max", "ceil", "floor"]).unwrap() {
            name @ ("ceil" | "floor") => format!("{name}({one})"),
            name @ ("min" | "max") => format!("{name}({one}, {other})"),
            sign => format!("({one} {sign} {other})"),
        }
    }

    #[test]
    fn what_falls_by_its_form_falls_on_every_hand() {
        let (mut rng, mut barring) = (Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let formula: Formula = text(&mut rng, 4).parse().unwrap();
            let Some((least, most)) = formula.range_if_falling(|_| (0.0, 3.0)) else { continue };
            let value = |hand: [u8; 2]| {
                let value = formula.value(|nth| hand[nth].into());
                if value.is_finite() { value } else { f64::INFINITY }
            };
            for [a, b] in (0..16).map(|hand| [hand / 4, hand % 4]) {
                assert!((least..=most).contains(&value([a, b])), "{formula} at {a}, {b}");
                let more = value([(a + 1).min(3), b]).max(value([a, (b + 1).min(3)]));
                assert!(more <= value([a, b]), "{formula} at {a}, {b}");
            }
            barring += usize::from(value([0, 0]).is_infinite() && value([3, 3]).is_finite());
        }
        assert!(barring > 500, "{barring}");

        let fight: Formula =
            "max(0, (ceil(35 / max(0, a - 1)) - 1) * max(0, 18 - b) - c)".parse().unwrap();
        assert!(fight.range_if_falling(|_| (0.0, 500.0)).is_some());
    }
}
