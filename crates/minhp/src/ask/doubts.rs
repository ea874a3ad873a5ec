//! What a user should know before trusting an answer: coarse rounding, and loops of edges that gain.

use super::need::{self, Detail};
use super::{LeastCap, least_cap};
use crate::level::passages::Edge;
use crate::solve::flood;
use crate::{Answer, Error, Layout, Level, Options, Pos, Reason, Resolution};

/// Rounding may add this share without a word.
const TOLERATED: f64 = 0.05;
/// A level of up to so many rooms takes no time to solve again.
const SMALL: usize = 1 << 18;

/// A warning for each thing about a terrain or a graph that puts all its answers in doubt.
///
/// # Errors
/// If memory runs out.
pub fn doubts(level: &Level) -> Result<Vec<String>, Error> {
    Ok(coarse_rounding(level).into_iter().chain(gaining_loop(level)?).collect())
}

fn coarse_rounding(level: &Level) -> Option<String> {
    let (resolution, share) = (level.notation.resolution?, level.rounding_share());
    if share <= TOLERATED {
        return None;
    }
    // With this, rounding adds about a thousandth.
    let digits = (share * 1000.0).log10().ceil() as u32;
    let finer = (0..=digits).rev().find_map(|digits| resolution.finer(digits))?;
    Some(format!(
        "rounding to multiples of {} adds {:.0}% to an ordinary move; give a finer `resolution`, such as {}",
        resolution.show(1),
        100.0 * share,
        finer.show(1)
    ))
}

/// A loop that gains, with the values of its nodes taken off the costs of its links. One that the
/// walker can get to comes first.
fn telling_loop(level: &Level) -> Result<Vec<Edge>, Error> {
    let (index, rooms) = (level.passages.index(&level.grid)?, level.grid.cells.len());
    let has_values = level.grid.cells.iter().any(|&value| value != 0);
    let known = &index.gains()?.gaining_loop;
    if !has_values && known.is_empty() {
        return Ok(Vec::new());
    }
    let is_reached = if level.has_start() { flood::rooms(level)? } else { Vec::new() };
    if !has_values && is_reached.get(known[0].0 as usize).is_none_or(|&it| it) {
        return Ok(known.clone());
    }
    for must_be_reached in [true, false] {
        let found = index.gaining_loop(|node| {
            if node >= rooms {
                return Some(0);
            }
            let counts = !must_be_reached || is_reached.get(node).is_none_or(|&it| it);
            (counts && level.grid.value(node).is_some()).then(|| level.split(node).0)
        })?;
        // Without a start every node counts already.
        if !found.is_empty() || is_reached.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

fn gaining_loop(level: &Level) -> Result<Option<String>, Error> {
    const LISTED: usize = 8;
    let has_a_gain = level.passages.links.iter().any(|&(.., cost)| cost < 0);
    if !matches!(level.layout, Layout::Graph(_)) || !has_a_gain {
        return Ok(None);
    }
    let (mut gain, mut names) = (0, Vec::new());
    for &(from, _, cost) in &telling_loop(level)? {
        gain -= i64::from(cost);
        if names.len() <= LISTED && (from as usize) < level.grid.cells.len() {
            names.push(format!("{:#}", level.notation.place(Pos::new(from as usize, 0))));
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    if let Some(last) = names.get_mut(LISTED) {
        *last = "…".to_owned();
    }
    Ok(Some(format!(
        "the loop {} → {} gains {} on every lap, and answers may live on that; check the costs of its edges",
        names.join(" → "),
        names[0],
        level.notation.amount(gain)
    )))
}

/// A warning if rounding adds over 5% to the need in an `answer`, or makes the level impossible.
///
/// It solves a terrain or a graph again at a finer resolution. It passes over one that has
/// [`doubts`] of its rounding already, has items, or is large and needs many multiples a move.
///
/// # Errors
/// As for [`solve`](crate::solve).
pub fn doubt_of_rounding(
    level: &Level,
    answer: &Answer,
    options: &Options,
) -> Result<Option<String>, Error> {
    doubt_of(level, answer, |finer| Ok(need::answer(finer, options, Detail::Nothing)?.need()))
}

impl LeastCap {
    /// As [`doubt_of_rounding`], for the level of which this is the least cap.
    ///
    /// # Errors
    /// As for [`least_cap`].
    pub fn doubt_of_rounding(
        &self,
        level: &Level,
        options: &Options,
    ) -> Result<Option<String>, Error> {
        doubt_of(level, &self.0, |finer| Ok(least_cap(finer, options)?.cap()))
    }
}

/// `ask` puts the question that gave `answer` to another level.
fn doubt_of(
    level: &Level,
    answer: &Answer,
    ask: impl FnOnce(&Level) -> Result<Option<i64>, Error>,
) -> Result<Option<String>, Error> {
    let (rooms, need) = (level.grid.cells.len(), answer.need());
    let may_matter = match need {
        // A route across a level has about as many moves as the level has rooms along a side.
        Some(need) => {
            need > level.rules.floor && (rooms <= SMALL || need < 100 * rooms.isqrt() as i64)
        }
        None => answer.reason().map(Reason::cause) == Some(&Reason::Cap),
    };
    let (true, Some(resolution)) = (may_matter, level.notation.resolution) else { return Ok(None) };
    let is_rounded = level.terrain().is_some() || level.passages.has_rounded_links();
    if !is_rounded || level.has_items() || level.rounding_share() > TOLERATED {
        return Ok(None);
    }
    let Some(finer) = level.finer()? else { return Ok(None) };
    let Some(finer_need) = ask(&finer)? else { return Ok(None) };
    let unit = finer.notation.resolution.unwrap_or(Resolution::ONE);
    if need
        .is_some_and(|need| resolution.to_f64(need) <= (1.0 + TOLERATED) * unit.to_f64(finer_need))
    {
        return Ok(None);
    }
    Ok(Some(format!(
        "rounding to multiples of {} makes the answer {}; with a `resolution` of {} it is {}",
        resolution.show(1),
        level.notation.answer(answer),
        unit.show(1),
        unit.show(finer_need)
    )))
}
