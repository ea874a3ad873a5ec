//! What `check` makes of a level.

use std::time::{Duration, Instant};

use minhp::{Level, Margin, Options, Stuck, Trap};
use minhp_formats::{Amount, Case, Error, Solution, printable};
use serde::Serialize;

use crate::outcome::Status;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Ok,
    TooHard,
    TooEasy,
    CanGetStuck,
    Impossible,
    Undecided,
    Error,
}

impl Verdict {
    pub(crate) fn words(self) -> &'static str {
        ["ok", "too hard", "too easy", "can get stuck", "impossible", "undecided", "error"]
            [self as usize]
    }

    pub(crate) fn status(self) -> Status {
        match self {
            Self::Ok => Status::Answered,
            Self::TooHard | Self::TooEasy | Self::CanGetStuck | Self::Impossible => Status::Failed,
            Self::Undecided => Status::OnlyBounds,
            Self::Error => Status::BadInput,
        }
    }
}

/// What the searches found.
pub(crate) struct Checked {
    pub(crate) solution: Solution,
    /// `None` where it is just the health less the need.
    pub(crate) margin: Option<Margin>,
    /// `None` unless it was asked for.
    pub(crate) stuck: Option<Stuck>,
    pub(crate) limits: Limits,
}

impl AsRef<Solution> for Checked {
    fn as_ref(&self) -> &Solution {
        &self.solution
    }
}

/// What a level's need must lie between.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) at_least: Option<i64>,
    /// No player has more than the cap.
    pub(crate) health: Option<i64>,
    /// Whether more was given.
    pub(crate) is_capped: bool,
}

impl Limits {
    /// Those of the flags, or else of the case's settings.
    pub(crate) fn of(
        case: &Case,
        health: Option<&Amount>,
        at_least: Option<&Amount>,
    ) -> Result<Self, Error> {
        let Some(notation) = case.notation() else { return Ok(Self::default()) };
        let (file, resolution, cap) =
            (&case.file, notation.resolution, case.cap().unwrap_or(i64::MAX));
        let health = health
            .or(case.settings.health.as_ref())
            .map(|given| given.as_health(file, resolution))
            .transpose()?;
        let at_least = at_least
            .or(case.settings.at_least.as_ref())
            .map(|given| given.as_least_need(file, resolution));
        Ok(Self {
            at_least: at_least.transpose()?,
            health: health.map(|health| health.min(cap)),
            is_capped: health > Some(cap),
        })
    }

    /// The healths of which a verdict must know whether they are enough.
    pub(crate) fn healths_to_settle(self) -> Vec<i64> {
        [self.health.unwrap_or(i64::MAX)]
            .into_iter()
            .chain(self.at_least.map(|least| least - 1))
            .collect()
    }
}

impl Checked {
    /// The searches share the time limit.
    pub(crate) fn of(
        level: &Level,
        mut options: Options,
        limits: Limits,
        asks_stuck: bool,
    ) -> Result<Self, minhp::Error> {
        let (began, whole_limit) = (Instant::now(), options.time_limit);
        let for_health = if asks_stuck { whole_limit / 2 } else { whole_limit };
        options.time_limit = for_health;
        let solution = Solution::of(level, &options, true)?;
        let mut checked = Self { solution, margin: None, stuck: None, limits };
        if let Some(health) = limits.health {
            options.time_limit = for_health.saturating_sub(began.elapsed());
            checked.margin = minhp::margin(level, &checked.solution.answer, health, &options)?;
        }
        if asks_stuck {
            options.time_limit = whole_limit.saturating_sub(began.elapsed());
            // No trap changes such a verdict, so one is looked for only in passing.
            if matches!(checked.verdict(), Verdict::TooHard | Verdict::Impossible) {
                options.time_limit = Duration::ZERO;
            }
            checked.stuck = Some(minhp::stuck(level, &options)?);
        }
        Ok(checked)
    }

    /// The least and the most that the margin can be, as far as they are known.
    pub(crate) fn margins(&self) -> [Option<i64>; 2] {
        if let Some(margin) = self.margin {
            return [Some(margin.at_least), Some(margin.at_most)];
        }
        let answer = &self.solution.answer;
        [answer.need(), answer.at_least()].map(|need| Some(self.limits.health? - need?))
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let Self { solution, margin, stuck, limits } = self;
        let (wanted, health) = (limits.at_least.unwrap_or(0), limits.health.unwrap_or(i64::MAX));
        // What the level takes of the player's health, which without a cap is its need.
        let taken = match margin {
            Some(margin) => (Some(health - margin.at_most), Some(health - margin.at_least)),
            None => (solution.answer.at_least(), solution.answer.need()),
        };
        let by_need = match taken {
            (None, _) => Verdict::Impossible,
            (Some(low), _) if low > health => Verdict::TooHard,
            (_, Some(high)) if high < wanted => Verdict::TooEasy,
            (Some(low), Some(high)) if low >= wanted && high <= health => Verdict::Ok,
            _ => Verdict::Undecided,
        };
        match (by_need, stuck) {
            (_, None | Some(Stuck::Never)) => by_need,
            (Verdict::Ok | Verdict::TooEasy, Some(Stuck::Possible(_))) => Verdict::CanGetStuck,
            (Verdict::Ok, _) => Verdict::Undecided,
            _ => by_need,
        }
    }

    /// A second line has the walk that gets stuck, if there is one.
    pub(crate) fn details(&self) -> String {
        let Solution { answer, journey, notation, .. } = &self.solution;
        let shown = |margin: Option<i64>| match margin {
            Some(margin) => notation.amount(margin).to_string(),
            None => "?".to_owned(),
        };
        let margin = match self.margins() {
            [None, None] => String::new(),
            [least, most] if least == most => format!(", margin {}", shown(least)),
            [least, most] => format!(", margin {}..{}", shown(least), shown(most)),
        };
        let more = match (self.verdict(), journey) {
            (Verdict::TooHard, Some(journey)) => {
                format!(", tightest at {}", notation.place(journey.lowest.pos))
            }
            (Verdict::Undecided, _) if self.stuck == Some(Stuck::Undecided) => {
                "; the search for a walk that gets stuck ran out of time (--time-limit) or memory"
                    .to_owned()
            }
            (Verdict::Undecided, _) => {
                "; the search ran out of time (--time-limit) or memory".to_owned()
            }
            _ => String::new(),
        };
        let need = format!("need {}{margin}{more}", notation.answer(answer));
        let trap = self.trap().filter(|trap| !trap.route.is_empty());
        let trap = trap.map(|trap| format!("stuck after {}: {trap}", notation.route(&trap.route)));
        let lines = [answer.reason().map_or(need, ToString::to_string)].into_iter().chain(trap);
        Vec::from_iter(lines.map(|line| printable(&line))).join("\n")
    }
}
