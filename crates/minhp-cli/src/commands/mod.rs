//! The subcommands, one a file.

mod check;
mod generate;
mod least_cap;
mod legend;
mod manual;
mod reach;
mod replay;
mod route;
mod show;
mod solve;
mod table;
mod tradeoff;

use clap::{CommandFactory, Parser};

use crate::outcome::{Failure, Status};

/// The least health with which a level can be crossed alive, and the route that proves it
#[derive(Parser)]
#[command(
    name = "minhp",
    bin_name = "minhp",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  minhp solve --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp route grid.csv --moves 4 --cap 100
  minhp check levels/ --rules rules.toml --health 100
  minhp show grid.csv -o grid.html

Exit status:
  0  answered; every check passed; the replay arrived
  1  impossible; a check failed; the replay did not arrive
  2  bad input or usage
  3  only bounds within the time limit"
)]
pub(crate) enum Cli {
    Solve(solve::Solve),
    Route(route::Route),
    Table(table::Table),
    Reach(reach::Reach),
    LeastCap(least_cap::LeastCap),
    Replay(replay::Replay),
    Tradeoff(tradeoff::Tradeoff),
    Check(check::Check),
    Legend(legend::Legend),
    Show(show::Show),
    Gen(generate::Gen),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub(crate) fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Route(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Reach(command) => command.run(),
            Self::LeastCap(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Tradeoff(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Legend(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Gen(command) => command.run(),
            Self::Completions(command) => command.run(Self::command()),
            Self::Man(command) => command.run(Self::command()),
        }
    }
}
