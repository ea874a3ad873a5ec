use std::io::{self, Write};

use clap::Args;
use minhp::{Options, Reason};
use minhp_formats::{Want, printable};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::json;
use crate::loading::Doubted;
use crate::outcome::{Failure, Refusal, Status, say};

/// Print the least cap with which a walker who starts full arrives
#[derive(Args)]
#[command(after_help = "\
It takes several files and folders too. A cap in the flags or the rules file plays no part.

Examples:
  minhp least-cap --grid '[[0,9,-6,-6]]'
  minhp least-cap levels/ --rules rules.toml
  minhp least-cap hills.asc --flat 0.008 --climb 0.34 --start 70,20 --goal 70,230 --refill 60,90")]
pub(crate) struct LeastCap {
    #[command(flatten)]
    file: FileArgs,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields {
    cap: Option<json::Number>,
    at_least: Option<json::Number>,
    exact: bool,
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoint: Option<String>,
    moves: Option<String>,
}

impl Fields {
    fn new(case: &Case, least: &minhp::LeastCap) -> Self {
        Self {
            cap: least.cap().map(|cap| case.number(cap)),
            at_least: least.at_least().map(|cap| case.number(cap)),
            exact: least.is_exact(),
            reason: least.reason().map(Reason::name),
            waypoint: least.reason().and_then(Reason::waypoint).map(str::to_owned),
            moves: least.route().map(ToString::to_string),
        }
    }
}

fn print(out: &mut dyn Write, case: &Case, least: &minhp::LeastCap) -> io::Result<()> {
    writeln!(out, "{least}")?;
    out.flush()?;
    if let Some(reason) = least.reason() {
        say("note", printable(&format!("{}: {reason}", case.label())));
    }
    Ok(())
}

/// With its warnings.
struct Found(minhp::LeastCap, Vec<String>);

impl Doubted for Found {
    fn warnings(&self) -> &[String] {
        &self.1
    }
}

fn find(case: minhp_formats::Case, options: &Options) -> Result<Found, Refusal> {
    let (explainer, level) = (case.explainer.clone(), case.into_level()?);
    let least = minhp::least_cap(&level, options).map_err(|error| explainer.explain(error))?;
    let doubt =
        least.doubt_of_rounding(&level, options).map_err(|error| explainer.explain(error))?;
    Ok(Found(least, Vec::from_iter(doubt)))
}

impl LeastCap {
    pub(super) fn run(mut self) -> Result<Status, Failure> {
        // A cap plays no part, so one that does not fit the level must not be read.
        self.level.rules.flags.0.cap = Some(0);
        let mut invocation = Invocation::of_folders(&self.file.files, &self.level, None)?;
        invocation.pick(&self.file);
        let has_several_files = invocation.has_several_files();
        invocation.each_case(Want::Level, find, |out, case, found| {
            let Ok(Found(least, _)) = found else { return Ok(Status::BadInput) };
            if self.json {
                json::line(out, case, Fields::new(case, &least))?;
            } else {
                if has_several_files {
                    write!(out, "{}: ", printable(&case.file))?;
                }
                print(out, case, &least)?;
            }
            Ok(Status::of_search(least.is_exact(), least.cap()))
        })
    }
}
