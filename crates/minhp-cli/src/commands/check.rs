use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use minhp::{Level, Options};
use minhp_formats::{Amount, Solution, Want, write_file};
use serde::Serialize;

use crate::args::LevelArgs;
use crate::case::Case;
use crate::invocation::{Invocation, Refusal};
use crate::json;
use crate::outcome::{Failure, Status};
use crate::output::results;
use crate::reports::{Finding, github_annotation, write_junit};
use crate::verdict::{Checked, Limits, Verdict};

/// Check that every level can be beaten, and how narrowly
#[derive(Args)]
#[command(after_help = "\
The margin is the health minus the need. The search stops once a verdict is settled,
so both may be ranges. The rules file may give `health` and `at-least`, also for single levels.

Examples:
  minhp check levels/ --rules rules.toml
  minhp check levels/*.tmx --rules rules.toml --health 100 --at-least 40
  minhp check levels/ --rules rules.toml --join floors --stuck --junit report.xml")]
pub(crate) struct Check {
    /// Levels, and folders of levels; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The health that the player starts with. A level that needs more is too hard
    #[arg(long, value_name = "N", allow_negative_numbers = true, required_unless_present_any = ["stuck", "rules"])]
    health: Option<Amount>,
    /// A level that needs less than this is too easy
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<Amount>,
    /// Also fail a level in which some walk ends where no goal can be reached any more
    #[arg(long)]
    stuck: bool,
    /// Print one JSON object a level
    #[arg(long)]
    json: bool,
    /// Also write the verdicts as a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also print an annotation for GitHub Actions on each file that fails
    #[arg(long)]
    github: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    solved: json::Solved,
    verdict: Verdict,
    lowest: Option<json::Room<'a>>,
    /// Left out unless it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    stuck: Option<Option<json::Stuck<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

/// The two searches share the time limit.
fn check_with_traps(
    level: &Level,
    mut options: Options,
    limits: Limits,
) -> Result<Checked, minhp::Error> {
    let (began, whole_limit) = (Instant::now(), options.time_limit);
    options.time_limit /= 2;
    let solution = Solution::of(level, &options, true)?;
    options.time_limit = whole_limit.saturating_sub(began.elapsed());
    Ok(Checked { solution, stuck: Some(level.stuck(&options)?), limits })
}

impl Check {
    fn check(&self, case: minhp_formats::Case, options: &Options) -> Result<Checked, Refusal> {
        let (file, mut options) = (case.file.clone(), options.clone());
        let limits = Limits::of(&case, self.health.as_ref(), self.at_least.as_ref())?;
        options.settle = limits.healths_to_settle();
        if self.stuck {
            return check_with_traps(&case.into_level()?, options, limits)
                .map_err(|error| Refusal::new(&file, error));
        } else if limits.health.is_none() && case.notation().is_some() {
            return Err(Refusal::new(
                &file,
                "no health is given for it; give --health, or `health` in the rules file",
            ));
        }
        Ok(Checked { solution: case.into_solution(&options, true)?, stuck: None, limits })
    }

    fn print(
        &self,
        out: &mut dyn Write,
        case: &Case,
        checked: Result<&Checked, &Refusal>,
    ) -> Result<Finding, Failure> {
        let verdict = checked.map_or(Verdict::Error, Checked::verdict);
        let details = checked.map_or_else(|refusal| refusal.cause.clone(), Checked::details);
        let solution = checked.ok().map(|checked| &checked.solution);
        if self.json {
            let fields = Fields {
                solved: json::Solved::new(case, solution.map(|solution| &solution.answer)),
                verdict,
                lowest: solution.and_then(|solution| {
                    Some(json::Room::new(case, solution.journey.as_ref()?.lowest))
                }),
                stuck: self
                    .stuck
                    .then(|| checked.ok()?.trap().map(|trap| json::Stuck::new(case, trap))),
                error: checked.err().map(|refusal| &*refusal.message),
            };
            json::line(out, case, fields)?;
        } else {
            let details = details.replace('\n', &format!("\n{:12}", ""));
            writeln!(out, "{:10}  {}: {details}", verdict.words(), case.label())?;
        }
        solution.inspect(|solution| case.remark_on(&solution.answer));
        let place = checked
            .err()
            .and_then(|refusal| refusal.place.clone())
            .unwrap_or((case.path.clone(), None));
        let details = checked.err().map_or(details, |refusal| refusal.message.clone());
        let finding = Finding { label: case.label(), place, verdict, details };
        match github_annotation(&finding).filter(|_| self.github) {
            // GitHub reads both streams, and JSON stays alone in its own.
            Some(annotation) if self.json => drop(writeln!(std::io::stderr(), "{annotation}")),
            Some(annotation) => writeln!(out, "{annotation}")?,
            None => {}
        }
        Ok(finding)
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let limits = self.at_least.as_ref().zip(self.health.as_ref());
        if let Some((least, health)) =
            limits.filter(|(least, health)| least.to_f64() > health.to_f64())
        {
            return Err(Failure::usage(format!(
                "--at-least {least} is above --health {health}, so no level could pass"
            )));
        }
        let mut invocation =
            Invocation::of_folders(&self.files, &self.level, self.junit.as_deref())?;
        let (mut findings, mut above_the_cap) = (Vec::new(), None);
        let mut status = invocation.each_case(
            if self.stuck { Want::Level } else { Want::Route },
            |case, options| self.check(case, options),
            |out, case, checked| {
                let capped = checked
                    .as_ref()
                    .ok()
                    .and_then(|checked| checked.limits.health.filter(|_| checked.limits.is_capped));
                above_the_cap = above_the_cap
                    .take()
                    .or(capped.map(|cap| (case.label(), case.notation.amount(cap))));
                let finding =
                    self.print(out, case, checked.as_ref().map_err(|refusal| *refusal))?;
                let status = finding.verdict.status();
                findings.push(finding);
                Ok(status)
            },
        )?;
        if let Some((level, cap)) = above_the_cap {
            status = status.max(invocation.warn(format!(
                "{level}: the health is above the cap, so margins count from {cap}"
            )));
        }
        if let Some(path) = &self.junit {
            write_file(path, |out| write_junit(out, &findings))?;
        }
        if !self.json {
            let (mut counts, mut out) = (BTreeMap::new(), results());
            findings.iter().for_each(|finding| *counts.entry(finding.verdict).or_insert(0) += 1);
            let counts = Vec::from_iter(
                counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.words())),
            );
            writeln!(
                out,
                "{} level{}: {}",
                findings.len(),
                if findings.len() == 1 { "" } else { "s" },
                counts.join(", ")
            )?;
            out.flush()?;
        }
        Ok(status)
    }
}
