//! The parts of a formula, and their values.

#[derive(Debug)]
pub(super) enum Term {
    Number(f64),
    Name(usize),
    /// Up or down, by this function.
    Rounded(fn(f64) -> f64, Box<Self>),
    OfTwo(Operator, Box<[Self; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Operator {
    pub(super) fn apply(self, one: f64, other: f64) -> f64 {
        match self {
            Self::Add => one + other,
            Self::Subtract => one - other,
            Self::Multiply => one * other,
            // Adding 0 takes the sign off a zero.
            Self::Divide => one / (other + 0.0),
            // The usual `min` and `max` would pass over what is no number.
            Self::Min | Self::Max if one.is_nan() || other.is_nan() => f64::NAN,
            Self::Min => one.min(other),
            Self::Max => one.max(other),
        }
    }
}

impl Term {
    pub(super) fn value(&self, of_name: &impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Name(name) => of_name(*name),
            Self::Rounded(round, term) => round(term.value(of_name)),
            Self::OfTwo(operator, terms) => {
                operator.apply(terms[0].value(of_name), terms[1].value(of_name))
            }
        }
    }
}
