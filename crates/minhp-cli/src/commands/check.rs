use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use minhp::{Level, Options};
use minhp_formats::{Reader, Solution, Source, printable};
use serde::Serialize;

use crate::args::{LevelArgs, health};
use crate::case::Case;
use crate::inputs::expand_folders;
use crate::invocation::{Found, Invocation, Refusal};
use crate::json;
use crate::outcome::{Failure, Status};
use crate::output::results;
use crate::verdict::{Checked, Limits, Verdict};

/// Check that every level can be beaten, and how narrowly
#[derive(Args)]
#[command(after_help = "\
The margin is the health minus the need. The search stops once a verdict is settled,
so both may be ranges.

Examples:
  minhp check levels/ --rules rules.toml --health 100
  minhp check levels/*.tmx --rules rules.toml --health 100 --at-least 40
  minhp check levels/ --rules rules.toml --stuck")]
pub(crate) struct Check {
    /// Levels, and folders of levels; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The health that the player starts with. A level that needs more is too hard
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = health(), required_unless_present = "stuck")]
    health: Option<i64>,
    /// A level that needs less than this is too easy
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = health())]
    at_least: Option<i64>,
    /// Also fail a level in which some walk ends where no goal can be reached any more
    #[arg(long)]
    stuck: bool,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    solved: json::Solved,
    verdict: Verdict,
    lowest: Option<json::Room>,
    /// Left out unless it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    stuck: Option<Option<json::Stuck>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

/// The two searches share the time limit.
fn check_with_traps(level: &Level, options: &Options) -> Result<Checked, minhp::Error> {
    let (began, mut options) = (Instant::now(), options.clone());
    let whole_limit = options.time_limit;
    options.time_limit /= 2;
    let solution = Solution::of(level, &options, true)?;
    options.time_limit = whole_limit.saturating_sub(began.elapsed());
    Ok(Checked { solution, stuck: Some(level.stuck(&options)?) })
}

impl Check {
    /// No player has more health than the file's cap.
    fn limits(&self, reader: &Reader, file: &str) -> Limits {
        let cap = reader.settings_for(file).cap.unwrap_or(i64::MAX);
        Limits { health: self.health.map(|health| health.min(cap)), at_least: self.at_least }
    }

    fn load(
        &self,
        reader: &Reader,
        source: &Source,
        options: &Options,
    ) -> Result<Found<Checked>, Refusal> {
        let options = &mut options.clone();
        options.settle = self.limits(reader, source.name()).healths_to_settle();
        if !self.stuck {
            let Found { cases, warnings } = reader.route(source, options)?.into();
            return Ok(Found {
                cases: cases
                    .into_iter()
                    .map(|solution| Checked { solution, stuck: None })
                    .collect(),
                warnings,
            });
        }
        let Found { cases, warnings } = reader.read(source)?.into();
        let cases: Result<_, _> =
            cases.iter().map(|level| check_with_traps(level, options)).collect();
        Ok(Found { cases: cases.map_err(|error| Refusal::new(source.name(), error))?, warnings })
    }

    fn print(
        &self,
        out: &mut dyn Write,
        case: &Case<'_>,
        limits: Limits,
        checked: Result<&Checked, &Refusal>,
    ) -> Result<Verdict, Failure> {
        let verdict = checked.map_or(Verdict::Error, |checked| limits.verdict(checked));
        let (solution, trap) =
            (checked.ok().map(|checked| &checked.solution), checked.ok().and_then(Checked::trap));
        if self.json {
            let fields = Fields {
                solved: json::Solved::new(solution.map(|solution| &solution.answer)),
                verdict,
                lowest: solution
                    .and_then(|solution| Some(solution.journey.as_ref()?.lowest.into())),
                stuck: self.stuck.then(|| trap.map(Into::into)),
                error: checked.err().map(|refusal| &*refusal.message),
            };
            json::line(out, case, fields)?;
        } else {
            let details = checked
                .map_or_else(|refusal| refusal.cause.clone(), |checked| limits.details(checked));
            writeln!(out, "{:10}  {}: {details}", verdict.words(), case.label())?;
            if let Some(trap) = trap.filter(|trap| !trap.route.is_empty()) {
                writeln!(
                    out,
                    "{:10}  stuck after {}: {}",
                    "",
                    trap.route,
                    printable(&trap.to_string())
                )?;
            }
        }
        solution.inspect(|solution| case.remark_on(&solution.answer));
        Ok(verdict)
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        if let Some((least, health)) =
            self.at_least.zip(self.health).filter(|(least, health)| least > health)
        {
            return Err(Failure::usage(format!(
                "--at-least {least} is above --health {health}, so no level could pass"
            )));
        }
        let mut invocation = Invocation::new(&expand_folders(&self.files)?, &self.level)?;
        let (reader, mut status) = (invocation.reader.clone(), Status::default());
        if let Some((health, cap)) =
            self.health.zip(invocation.reader.settings.cap).filter(|(health, cap)| health > cap)
        {
            status = invocation
                .warn(format!("--health {health} is above the cap, so margins count from {cap}"));
        }
        let mut counts = BTreeMap::new();
        status = status.max(invocation.each_case(
            |reader, source, options| self.load(reader, source, options),
            |out, case, checked| {
                let limits = self.limits(&reader, case.file);
                let verdict =
                    self.print(out, case, limits, checked.as_ref().map_err(|refusal| *refusal))?;
                *counts.entry(verdict).or_insert(0) += 1;
                Ok(verdict.status())
            },
        )?);
        if !self.json {
            let (total, mut out): (usize, _) = (counts.values().sum(), results());
            let counts: Vec<String> = counts
                .iter()
                .map(|(verdict, count)| format!("{count} {}", verdict.words()))
                .collect();
            writeln!(
                out,
                "{total} level{}: {}",
                if total == 1 { "" } else { "s" },
                counts.join(", ")
            )?;
            out.flush()?;
        }
        Ok(status)
    }
}
