use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use minhp::Options;
use minhp_formats::{Amount, Landmark, Want, write_file};
use serde::Serialize;

use crate::args::LevelArgs;
use crate::case::Case;
use crate::invocation::Invocation;
use crate::json;
use crate::loading::file_named_by;
use crate::outcome::{Failure, Refusal, Status};
use crate::output::results;
use crate::reports::{Finding, github_annotation, is_a_report, write_junit};
use crate::verdict::{Asked, Checked, Limits, Verdict};
use crate::verdict_text::{details, unreachable_lines};

/// Check that every level can be beaten, and how narrowly
#[derive(Args)]
#[command(after_help = "\
The margin is the most that could be taken off both the health and the cap. The search stops
once a verdict is settled, so the need and the margin may be ranges. The rules file may give
`health` and `at-least`, also for single levels.

Examples:
  minhp check levels/ --rules rules.toml
  minhp check levels/*.tmx --rules rules.toml --health 100 --at-least 40
  minhp check maps/ --rules rules.toml --join portals --reachable
  minhp check levels/ --rules rules.toml --join floors --stuck --junit report.xml")]
pub(crate) struct Check {
    /// Levels, and folders of levels; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The health that the player starts with. A level that needs more is too hard
    #[arg(long, value_name = "N", allow_negative_numbers = true, required_unless_present_any = ["stuck", "reachable", "rules"])]
    health: Option<Amount>,
    /// A level is too easy if it takes less health than this
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<Amount>,
    /// Also fail a level in which some walk ends where no goal can be reached any more
    #[arg(long)]
    stuck: bool,
    /// Also fail a level with a key, potion, portal, goal or map that no walk enters. This needs no goal
    #[arg(long)]
    reachable: bool,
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
    margin: Option<json::Number>,
    lowest: Option<json::Visit<'a>>,
    blocker: Option<json::Thing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocker_file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_cap: Option<json::Number>,
    /// These two are left out unless they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    stuck: Option<Option<json::Stuck<'a>>>,
    #[serde(flatten)]
    reached: Option<Reached<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Reached<'a> {
    unreachable: Vec<json::Thing<'a>>,
    undecided: Vec<json::Thing<'a>>,
    dead_links: Vec<json::Place<'a>>,
}

impl<'a> Reached<'a> {
    fn new(case: &'a Case, checked: &Checked) -> Option<Self> {
        let coverage = checked.coverage.as_ref()?;
        let thing = |landmark: &Landmark| json::Thing::new(case, landmark.what, landmark.pos);
        Some(Self {
            unreachable: coverage.unreachable.iter().map(thing).collect(),
            undecided: coverage.undecided.iter().map(thing).collect(),
            dead_links: checked.dead_links.iter().map(|&pos| json::Place::new(case, pos)).collect(),
        })
    }
}

impl<'a> Fields<'a> {
    fn new(case: &'a Case, checked: Result<&Checked, &'a Refusal>, asks_stuck: bool) -> Self {
        let solution = checked.ok().and_then(|checked| checked.solution.as_ref());
        let journey = solution.and_then(|solution| solution.journey.as_ref());
        let trap = checked.ok().and_then(Checked::trap);
        let blocker = checked.ok().and_then(|checked| checked.blocker.as_ref());
        let least_cap = blocker.and_then(|blocker| blocker.least_cap.as_ref()?.cap());
        Self {
            solved: json::Solved::new(case, solution.map(|solution| &solution.answer)),
            verdict: checked.map_or(Verdict::Error, Checked::verdict),
            margin: checked.ok().and_then(|it| it.margins()[0]).map(|margin| case.number(margin)),
            lowest: journey.map(|journey| json::Visit::new(case, journey.lowest)),
            blocker: blocker.map(|it| json::Thing::new(case, it.what.name(), it.pos)),
            blocker_file: blocker.map(|blocker| case.file_of(blocker.pos)),
            least_cap: least_cap.map(|cap| case.number(cap)),
            stuck: asks_stuck.then(|| trap.map(|trap| json::Stuck::new(case, trap))),
            reached: checked.ok().and_then(|checked| Reached::new(case, checked)),
            error: checked.err().map(|refusal| &*refusal.message),
        }
    }
}

fn finding(case: &Case, checked: Result<&Checked, &Refusal>) -> Finding {
    let label = case.label();
    match checked {
        Ok(checked) => {
            let verdict = checked.verdict();
            let room = checked.place().filter(|_| verdict != Verdict::Ok);
            let file = room.map_or(&*case.path, |pos| case.file_of(pos));
            Finding {
                label,
                place: (file.to_owned(), None),
                verdict,
                details: details(case, checked),
            }
        }
        Err(refusal) => {
            // An error about all of a joined game names no file.
            let place = refusal.place.clone().filter(|place| place.0 != label);
            let place = place.unwrap_or((case.path.clone(), None));
            Finding { label, place, verdict: Verdict::Error, details: refusal.message.clone() }
        }
    }
}

fn summary(findings: &[Finding], strict_errors: usize) -> String {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.verdict).or_insert(0) += 1;
    }
    let counts = counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.words()));
    let levels = if findings.len() == 1 { "level" } else { "levels" };
    let summary = format!("{} {levels}: {}", findings.len(), Vec::from_iter(counts).join(", "));
    match strict_errors {
        0 => summary,
        1 => format!("{summary}; 1 warning fails --strict"),
        count => format!("{summary}; {count} warnings fail --strict"),
    }
}

impl Check {
    fn needs_the_level(&self) -> bool {
        self.stuck || self.reachable
    }

    fn check(&self, mut case: minhp_formats::Case, options: &Options) -> Result<Checked, Refusal> {
        let limits = Limits::of(&case, self.health.as_ref(), self.at_least.as_ref())?;
        let mut options = options.clone();
        options.settle = limits.healths_to_settle();
        if !self.needs_the_level() && limits.health.is_none() && case.notation().is_some() {
            let cause = "no health is given for it; give --health, or `health` in the rules file";
            return Err(Refusal::new(&case.file, cause));
        } else if case.is_streamed() {
            return Ok(Checked::of_streamed(case.into_solution(&options, true)?, limits));
        }
        let (explainer, map) = (case.explainer.clone(), std::mem::take(&mut case.map));
        let asked = Asked { stuck: self.stuck, reachable: self.reachable };
        let checked = Checked::of((&case.into_level()?, map), options, limits, asked);
        Ok(checked.map_err(|error| explainer.explain(error))?)
    }

    fn print(
        &self,
        out: &mut dyn Write,
        case: &Case,
        checked: Result<&Checked, &Refusal>,
    ) -> io::Result<Finding> {
        let finding = finding(case, checked);
        if self.json {
            json::line(out, case, Fields::new(case, checked, self.stuck))?;
        } else {
            let details = checked.err().map_or(&finding.details, |refusal| &refusal.cause);
            let verdict = format!("{:10}  ", finding.verdict.words());
            let details = details.replace('\n', &format!("\n{}", " ".repeat(verdict.len())));
            writeln!(out, "{verdict}{}: {details}", finding.label)?;
        }
        if let Ok(Checked { solution: Some(solution), .. }) = checked {
            case.remark_on(&solution.answer);
        }
        self.annotate(out, &finding)?;
        self.annotate_other_files(out, case, checked.ok(), &finding)?;
        Ok(finding)
    }

    fn annotate(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let Finding { label, place, verdict, details } = finding;
        if *verdict == Verdict::Ok {
            return Ok(());
        }
        self.send(
            out,
            github_annotation("error", place, verdict.words(), &format!("{label}: {details}")),
        )
    }

    /// Each warning, and each other map with something that cannot be reached.
    fn annotate_other_files(
        &self,
        out: &mut dyn Write,
        case: &Case,
        checked: Option<&Checked>,
        finding: &Finding,
    ) -> io::Result<()> {
        let unreachable =
            checked.and_then(|it| it.coverage.as_ref()).map_or(&[][..], |it| &it.unreachable);
        for own in
            unreachable.chunk_by(|one, other| case.file_of(one.pos) == case.file_of(other.pos))
        {
            let place = (case.file_of(own[0].pos).to_owned(), None);
            if place != finding.place {
                self.send(
                    out,
                    github_annotation(
                        "error",
                        &place,
                        "unreachable",
                        &unreachable_lines(case, own),
                    ),
                )?;
            }
        }
        for (kind, message) in case.messages.iter().filter(|(kind, _)| *kind != "note") {
            let place = (file_named_by(message).unwrap_or_else(|| case.path.clone()), None);
            self.send(out, github_annotation(kind, &place, kind, message))?;
        }
        Ok(())
    }

    fn send(&self, out: &mut dyn Write, annotation: String) -> io::Result<()> {
        if self.github && self.json {
            // GitHub reads both streams, and JSON stays alone in its own.
            let _ = writeln!(io::stderr(), "{annotation}");
        } else if self.github {
            writeln!(out, "{annotation}")?;
        }
        Ok(())
    }

    /// `errors` are the warnings about the whole call that --strict makes errors.
    fn report(&self, mut findings: Vec<Finding>, errors: Vec<String>) -> Result<(), Failure> {
        let (mut out, summary) = (results(), summary(&findings, errors.len()));
        let rules = self.level.rules.rules.as_ref().map(|path| path.to_string_lossy().into_owned());
        for details in errors {
            let place = (rules.clone().unwrap_or_else(|| findings[0].place.0.clone()), None);
            let label = "--strict".to_owned();
            let finding = Finding { label, place, verdict: Verdict::Error, details };
            self.annotate(&mut out, &finding)?;
            findings.push(finding);
        }
        if let Some(path) = &self.junit {
            write_file(path, |out| write_junit(out, &findings))?;
        }
        if !self.json {
            writeln!(out, "{summary}")?;
        }
        Ok(out.flush()?)
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let ran = self.check_all();
        // A green report of an earlier run must not stay.
        if let (Err(Failure::Refused(message)), Some(path)) = (&ran, &self.junit)
            && is_a_report(path)
        {
            let (label, details) = ("minhp check".to_owned(), message.clone());
            let place = (label.clone(), None);
            let finding = Finding { label, place, verdict: Verdict::Error, details };
            write_file(path, |out| write_junit(out, &[finding]))?;
        }
        ran
    }

    fn check_all(&self) -> Result<Status, Failure> {
        if let (Some(least), Some(health)) = (&self.at_least, &self.health)
            && least.to_f64() > health.to_f64()
        {
            return Err(Failure::usage(format!(
                "--at-least {least} is above --health {health}, so no level could pass"
            )));
        }
        let mut invocation =
            Invocation::of_folders(&self.files, &self.level, self.junit.as_deref())?;
        let (mut findings, mut above_the_cap) = (Vec::new(), None);
        let mut status = invocation.each_case(
            if self.needs_the_level() { Want::Level } else { Want::Margin },
            |case, options| self.check(case, options),
            |out, case, checked| {
                if let Ok(Checked {
                    limits: Limits { is_capped: true, health: Some(cap), .. },
                    ..
                }) = checked
                {
                    above_the_cap.get_or_insert_with(|| (case.label(), case.notation.amount(cap)));
                }
                let finding =
                    self.print(out, case, checked.as_ref().map_err(|refusal| *refusal))?;
                let status = finding.verdict.status();
                findings.push(finding);
                Ok(status)
            },
        )?;
        let mut warnings = invocation.unused();
        if let Some((level, cap)) = above_the_cap {
            let warning =
                format!("{level}: the health is above the cap, so margins count from {cap}");
            status = status.max(invocation.warn(&warning));
            warnings.push(warning);
        }
        // With an error among the levels, the reports have failed already.
        if !self.level.read.strict || findings.iter().any(|it| it.verdict == Verdict::Error) {
            warnings.clear();
        }
        self.report(findings, warnings)?;
        Ok(status)
    }
}
