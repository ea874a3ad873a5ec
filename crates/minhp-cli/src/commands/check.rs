use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use minhp::Answer;
use minhp_formats::{Reader, Solution};
use serde::Serialize;

use crate::args::{LevelArgs, health};
use crate::inputs::expand_folders;
use crate::invocation::{Invocation, stdout};
use crate::json;
use crate::outcome::{Failure, Status, say};

/// Check that every level can be beaten, and how narrowly
#[derive(Args)]
#[command(after_help = "\
The margin is the health minus the need. The search stops once a verdict is settled,
so both may be ranges.

Examples:
  minhp check levels/ --rules rules.toml --health 100
  minhp check levels/*.tmx --rules rules.toml --health 100 --at-least 40")]
pub(crate) struct Check {
    /// Levels, and folders of levels; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The health that the player starts with. A level that needs more is too hard
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = health())]
    health: i64,
    /// A level that needs less than this is too easy
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = health())]
    at_least: Option<i64>,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Ok,
    TooHard,
    TooEasy,
    Impossible,
    Undecided,
    Error,
}

impl Verdict {
    fn words(self) -> &'static str {
        ["ok", "too hard", "too easy", "impossible", "undecided", "error"][self as usize]
    }

    fn status(self) -> Status {
        match self {
            Self::Ok => Status::Answered,
            Self::TooHard | Self::TooEasy | Self::Impossible => Status::Failed,
            Self::Undecided => Status::OnlyBounds,
            Self::Error => Status::BadInput,
        }
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    solved: json::Solved,
    verdict: Verdict,
    lowest: Option<json::Room>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

impl Check {
    fn verdict(&self, answer: &Answer) -> Verdict {
        let wanted = self.at_least.unwrap_or(0);
        match (answer.at_least(), answer.need()) {
            (None, _) => Verdict::Impossible,
            (Some(low), _) if low > self.health => Verdict::TooHard,
            (_, Some(high)) if high < wanted => Verdict::TooEasy,
            (Some(low), Some(high)) if low >= wanted && high <= self.health => Verdict::Ok,
            _ => Verdict::Undecided,
        }
    }

    fn details(&self, verdict: Verdict, Solution { answer, journey, .. }: &Solution) -> String {
        let margin = |need: Option<i64>| {
            need.map_or("?".to_owned(), |need| (self.health - need).to_string())
        };
        let margin = match answer.is_exact() {
            true => margin(answer.need()),
            false => format!("{}..{}", margin(answer.need()), margin(answer.at_least())),
        };
        let more = match (verdict, journey) {
            (Verdict::TooHard, Some(journey)) => format!(", tightest at {}", journey.lowest.pos),
            (Verdict::Undecided, _) => {
                "; the search ran out of time (--time-limit) or memory".to_owned()
            }
            _ => String::new(),
        };
        answer.reason().map_or(format!("need {answer}, margin {margin}{more}"), ToString::to_string)
    }

    pub(super) fn run(mut self) -> Result<Status, Failure> {
        if let Some(least) = self.at_least.filter(|&least| least > self.health) {
            return Err(Failure::usage(format!(
                "--at-least {least} is above --health {}, so no level could pass",
                self.health
            )));
        }
        let mut invocation = Invocation::new(&expand_folders(&self.files)?, &self.level)?;
        if let Some(cap) = invocation.reader.settings.cap.filter(|&cap| cap < self.health) {
            say(
                "warning",
                format!("--health {} is above the cap, so margins count from {cap}", self.health),
            );
            self.health = cap;
        }
        invocation.options.settle =
            [self.health].into_iter().chain(self.at_least.map(|least| least - 1)).collect();
        let mut counts = BTreeMap::new();
        let status = invocation.each_case(Reader::route, |out, case, solution| {
            let answer = solution.as_ref().ok().map(|solution| &solution.answer);
            let verdict = answer.map_or(Verdict::Error, |answer| self.verdict(answer));
            *counts.entry(verdict).or_insert(0) += 1;
            if self.json {
                let lowest = solution
                    .as_ref()
                    .ok()
                    .and_then(|solution| Some(solution.journey.as_ref()?.lowest.into()));
                json::line(
                    out,
                    case,
                    Fields {
                        solved: json::Solved::new(answer),
                        verdict,
                        lowest,
                        error: solution.as_ref().err().copied(),
                    },
                )?;
            } else {
                let details = solution.as_ref().map_or("cannot be read".to_owned(), |solution| {
                    self.details(verdict, solution)
                });
                writeln!(out, "{:10}  {}: {details}", verdict.words(), case.label())?;
            }
            answer.inspect(|answer| case.remark_on(answer));
            Ok(verdict.status())
        })?;
        let (total, mut out): (usize, _) = (counts.values().sum(), stdout());
        let counts: Vec<String> =
            counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.words())).collect();
        let summary = || {
            writeln!(
                out,
                "{total} level{}: {}",
                if total == 1 { "" } else { "s" },
                counts.join(", ")
            )
            .and_then(|()| out.flush())
        };
        // A closed pipe must not turn a failed check into a passed one.
        Ok((!self.json)
            .then(summary)
            .and_then(Result::err)
            .map_or(status, |error| status.max(Failure::Output(error).report())))
    }
}
