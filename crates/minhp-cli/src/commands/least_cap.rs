use clap::Args;
use minhp::Reason;
use minhp_formats::printable;
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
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
    moves: Option<String>,
}

impl LeastCap {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_level(&self.file, &self.level)?;
        invocation.reader.needs_cap = false;
        invocation.each_level(
            |case, level, options| level.least_cap(options).map_err(|error| case.refuse(error)),
            |_, out, case, answer| {
                if self.json {
                    let fields = Fields {
                        cap: answer.need().map(|cap| case.number(cap)),
                        at_least: answer.at_least().map(|cap| case.number(cap)),
                        exact: answer.is_exact(),
                        reason: answer.reason().map(Reason::name),
                        moves: answer.route().map(|route| case.notation.route(route).to_string()),
                    };
                    json::line(out, case, fields)?;
                } else {
                    writeln!(out, "{}", case.notation.answer(&answer))?;
                    out.flush()?;
                    answer
                        .reason()
                        .inspect(|why| say("note", printable(&format!("{}: {why}", case.label()))));
                }
                Ok(Status::of(&answer))
            },
        )
    }
}
