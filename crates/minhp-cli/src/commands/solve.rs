use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use minhp::Reason;
use minhp_formats::{Want, printable};

use crate::args::LevelArgs;
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status, say};

/// Print the least starting health
#[derive(Args)]
#[command(after_help = "\
Prints the need, `impossible`, or proven bounds such as `12..15`.

Examples:
  minhp solve --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp solve grids/*.csv --json
  minhp solve floor1.tmx floor2.tmx --rules rules.toml --join floors
  minhp solve roads.csv --start depot --goal summit --cap 500")]
pub(crate) struct Solve {
    /// Number grids, maps, heights or graphs, and folders of them; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    /// The algorithm; all but `fast` are textbook methods, for the classic game
    #[arg(long, value_enum, default_value = "fast")]
    method: Method,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Fast,
    Table,
    TwoPass,
    Forward,
}

impl Solve {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_folders(&self.files, &self.level, None)?;
        invocation.options.method = match self.method {
            Method::Fast => minhp::Method::Fast,
            Method::Table => minhp::Method::Table,
            Method::TwoPass => minhp::Method::TwoPass,
            Method::Forward => minhp::Method::Forward,
        };
        let has_several_files = invocation.has_several_files();
        invocation.each_case(
            if matches!(self.method, Method::Fast) { Want::Need } else { Want::Level },
            |case, options| Ok(case.into_solution(options, false)?),
            |out, case, solution| {
                let Ok(answer) = solution.map(|solution| solution.answer) else {
                    return Ok(Status::BadInput);
                };
                if self.json {
                    json::line(out, case, json::Solved::new(case, Some(&answer)))?;
                } else if has_several_files {
                    writeln!(out, "{}: {}", printable(&case.file), case.notation.answer(&answer))?;
                } else {
                    writeln!(out, "{}", case.notation.answer(&answer))?;
                }
                // Being walled off is the plain case, on which a script needs no remark.
                if !self.json
                    && let Some(reason) = answer.reason()
                    && (*reason != Reason::Walls || std::io::stderr().is_terminal())
                {
                    out.flush()?;
                    say(
                        "note",
                        printable(&format!("{}: {}", case.label(), case.notation.reason(reason))),
                    );
                }
                case.remark_on(&answer);
                Ok(Status::of(&answer))
            },
        )
    }
}
