use clap::Args;
use minhp_formats::Amount;

use crate::args::{FileArgs, LevelArgs};
use crate::invocation::Invocation;
use crate::outcome::{Failure, Status};
use crate::table_output::TableOutput;

const STOPPED: &str = "the search was stopped: these healths can be had, but more may be; \
                       a higher --time-limit may settle that";

/// Print, for each room, the most health with which it can be entered from the start
#[derive(Args)]
#[command(after_help = "\
Goals and waypoints play no part. A room out of reach is `-` in text, null in JSON, -inf in an NPY
of decimals, and -1 elsewhere. `show --health` draws the same.

Examples:
  minhp reach --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]' --health 7
  minhp reach roads.csv --start depot --health 500 --and-back")]
pub(crate) struct Reach {
    #[command(flatten)]
    file: FileArgs,
    /// The starting health
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    health: Amount,
    /// Keep only rooms from which the start can be regained
    #[arg(long)]
    and_back: bool,
    #[command(flatten)]
    output: TableOutput,
    #[command(flatten)]
    level: LevelArgs,
}

impl Reach {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let invocation = Invocation::of_one_level(&self.file, &self.level)?;
        let reach = if self.and_back { minhp::reach_and_back } else { minhp::reach };
        self.output.run(invocation, true, |case, level, options| {
            let health = case.health(&self.health)?;
            let reach = reach(level, health, options).map_err(|error| case.refuse(error))?;
            let shortfall = if !reach.is_exact() {
                Some((Status::OnlyBounds, STOPPED.to_owned()))
            } else if reach.health(level.start()).is_none() {
                let start = case.place(level.start());
                Some((Status::Failed, format!("even the start at {start} is out of range")))
            } else {
                None
            };
            Ok((reach.into_table(), shortfall))
        })
    }
}
