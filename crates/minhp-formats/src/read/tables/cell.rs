//! What the text of one cell means.

use crate::error::{Fault, SAVE_AS_UTF8, fault, quoted};
use crate::rules::scale::{Decimal, Scale};
use crate::rules::value::value_of;

/// What the numbers of a table are.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Numbers {
    /// The values of rooms: whole, or multiplied by a scale and rounded down.
    Values(Option<Scale>),
    Heights,
}

impl Numbers {
    pub(crate) fn scale(self) -> Option<Scale> {
        match self {
            Self::Values(scale) => scale,
            Self::Heights => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cell {
    Value(i32),
    /// A height that may be no whole number.
    Height(f64),
    /// `X`.
    Wall,
    /// `null`, `None` or NaN: a wall that may not be meant as one.
    Missing,
}

/// Which mark a file puts before a fraction. The other may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
    /// A point is a decimal point, but `1,000` could be either.
    LikelyPoint,
    /// Both `1,000` and `1.000` could be either.
    Unknown,
}

pub(crate) fn wall(text: &str) -> Option<Cell> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    if is("x") {
        return Some(Cell::Wall);
    }
    ["null", "none", "nan", "-nan"].into_iter().any(is).then_some(Cell::Missing)
}

/// Whether `text` is digits in groups of three, with `separator` between.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or("").trim_start_matches(['-', '+']);
    text.contains(separator)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The number as plain decimal text, if it is one with this decimal `mark`.
fn plain(text: &str, mark: char) -> Option<String> {
    let text = match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        // Accountants write a loss in brackets.
        Some(loss) => &format!("-{loss}"),
        None => text,
    };
    let other_mark = if mark == '.' { ',' } else { '.' };
    let (whole, fraction) = text.split_once(mark).map_or((text, None), |(a, b)| (a, Some(b)));
    let whole = match [other_mark, ' ', '\'', '_'].into_iter().find(|&c| is_grouped(whole, c)) {
        Some(separator) => whole.replace(separator, ""),
        None if whole.contains(other_mark) => return None,
        None => whole.to_owned(),
    };
    let plain = fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}"));
    Decimal::parse(&plain).is_some().then_some(plain)
}

/// Whether `text` is a number with either mark.
pub(crate) fn is_number(text: &str) -> bool {
    Decimal::parse(text).is_some()
        || text.len() < 64 && (plain(text, '.').is_some() || plain(text, ',').is_some())
}

/// The mark that a number gives away, if it reads with one mark only.
pub(crate) fn mark_of(text: &str) -> Option<Mark> {
    match text.contains(['.', ',']).then(|| (plain(text, '.'), plain(text, ',')))? {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) => Some(Mark::Comma),
        _ => None,
    }
}

pub(crate) fn parse(text: &str, mark: Mark, numbers: Numbers) -> Result<Cell, Fault> {
    if let (Ok(value), None) = (text.parse(), numbers.scale()) {
        return Ok(Cell::Value(value));
    }
    let cell = |plain: &str, decimal: &Decimal<'_>| match numbers {
        Numbers::Values(scale) => value_of(text, decimal, scale).map(Cell::Value),
        Numbers::Heights => match plain.parse::<f64>() {
            Ok(height) if height.is_finite() => Ok(Cell::Height(height)),
            _ => Err(fault(format!("{} is out of range", quoted(text)), "write X for no data")),
        },
    };
    let has_plain_point = matches!(mark, Mark::Point | Mark::LikelyPoint) || !text.contains('.');
    if has_plain_point && let Some(decimal) = Decimal::parse(text) {
        return cell(text, &decimal);
    } else if let Some(wall) = wall(text) {
        return Ok(wall);
    }
    let plain = as_plain(text, mark)?;
    cell(&plain, &Decimal::parse(&plain).ok_or_else(|| not_a_number(text))?)
}

/// A finite number of any size.
pub(crate) fn parse_float(text: &str, mark: Mark) -> Result<f64, Fault> {
    let has_plain_point = matches!(mark, Mark::Point | Mark::LikelyPoint);
    let mut float = if has_plain_point { text.parse().ok() } else { None };
    if float.is_none() && is_number(text) {
        float = as_plain(text, mark)?.parse().ok();
    }
    float.filter(|float: &f64| float.is_finite()).ok_or_else(|| {
        fault(format!("{} is not a number", quoted(text)), "write one, or leave the edge out")
    })
}

fn as_plain(text: &str, mark: Mark) -> Result<String, Fault> {
    Ok(match (plain(text, '.'), plain(text, ','), mark) {
        (Some(number), None, _) | (None, Some(number), _) => number,
        (Some(number), _, Mark::Point) | (_, Some(number), Mark::Comma) => number,
        (Some(one), Some(other), _) if one == other => one,
        (Some(_), Some(_), _) => {
            let cause = format!("{} may be a fraction or have its thousands marked", quoted(text));
            return Err(fault(
                cause,
                "write the numbers without thousands separators, or with two decimals",
            ));
        }
        (None, None, _) => return Err(not_a_number(text)),
    })
}

pub(crate) fn not_a_number(text: &str) -> Fault {
    const WRITE: &str = "write a whole number, or X for a wall";
    match text.to_ascii_lowercase().trim_start_matches(['-', '+']) {
        _ if text.is_empty() => {
            fault("this cell is empty", "write 0 for a room that does nothing, or X for a wall")
        }
        _ if text.contains(char::REPLACEMENT_CHARACTER) => {
            fault(format!("{} is no text in a known encoding", quoted(text)), SAVE_AS_UTF8)
        }
        "..." | "…" => fault(
            "`...` stands for rooms that were left out when this was printed",
            "print `grid.tolist()`, or save the array with `numpy.save`",
        ),
        "inf" | "infinity" | "∞" => fault(format!("{} is infinite", quoted(text)), WRITE),
        _ => fault(format!("{} is not a number", quoted(text)), WRITE),
    }
}
