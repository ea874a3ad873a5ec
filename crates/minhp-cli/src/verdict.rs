//! What `check` makes of a level.

use minhp::{Stuck, Trap};
use minhp_formats::{Solution, printable};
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
    /// `None` unless it was asked for.
    pub(crate) stuck: Option<Stuck>,
}

impl Checked {
    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }
}

/// What a level's need must lie between.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) at_least: Option<i64>,
    pub(crate) health: Option<i64>,
}

impl Limits {
    /// The healths of which a verdict must know whether they are enough.
    pub(crate) fn healths_to_settle(self) -> Vec<i64> {
        [self.health.unwrap_or(i64::MAX)]
            .into_iter()
            .chain(self.at_least.map(|least| least - 1))
            .collect()
    }

    pub(crate) fn verdict(self, Checked { solution, stuck }: &Checked) -> Verdict {
        let (wanted, health) = (self.at_least.unwrap_or(0), self.health.unwrap_or(i64::MAX));
        let by_need = match (solution.answer.at_least(), solution.answer.need()) {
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

    pub(crate) fn details(self, checked: &Checked) -> String {
        let Solution { answer, journey, .. } = &checked.solution;
        let margin = self.health.map_or(String::new(), |health| {
            let [least, most] = [answer.need(), answer.at_least()]
                .map(|need| need.map_or("?".to_owned(), |need| (health - need).to_string()));
            if answer.is_exact() {
                format!(", margin {least}")
            } else {
                format!(", margin {least}..{most}")
            }
        });
        let more = match (self.verdict(checked), journey) {
            (Verdict::TooHard, Some(journey)) => format!(", tightest at {}", journey.lowest.pos),
            (Verdict::Undecided, _) if checked.stuck == Some(Stuck::Undecided) => {
                "; the search for a walk that gets stuck ran out of time (--time-limit) or memory"
                    .to_owned()
            }
            (Verdict::Undecided, _) => {
                "; the search ran out of time (--time-limit) or memory".to_owned()
            }
            _ => String::new(),
        };
        answer
            .reason()
            .map_or(format!("need {answer}{margin}{more}"), |reason| printable(&reason.to_string()))
    }
}
