use std::io::{self, Write};

use clap::Args;
use minhp::Reason;
use minhp_formats::printable;
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status, say};

/// Print the least cap with which a walker who starts full arrives
#[derive(Args)]
#[command(after_help = "\
A cap in the flags or the rules file plays no part.

Examples:
  minhp least-cap --grid '[[0,9,-6,-6]]'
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

impl LeastCap {
    pub(super) fn run(mut self) -> Result<Status, Failure> {
        // A cap plays no part, so one that does not fit the level must not be read.
        self.level.rules.flags.0.cap = Some(0);
        Invocation::of_one_level(&self.file, &self.level)?.each_level(
            |case, level, options| {
                let least =
                    minhp::least_cap(&level, options).map_err(|error| case.refuse(error))?;
                let doubt = least.doubt_of_rounding(&level, options);
                Ok((least, doubt.map_err(|error| case.refuse(error))?))
            },
            |invocation, out, case, (least, doubt)| {
                let warn = |doubt| invocation.warn(format!("{}: {doubt}", case.label()));
                if doubt.map(warn) == Some(Status::BadInput) {
                    return Ok(Status::BadInput);
                }
                if self.json {
                    json::line(out, case, Fields::new(case, &least))?;
                } else {
                    print(out, case, &least)?;
                }
                Ok(Status::of_search(least.is_exact(), least.cap()))
            },
        )
    }
}
