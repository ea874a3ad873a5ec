use clap::Args;
use minhp_formats::Amount;

use crate::args::{FileArgs, LevelArgs};
use crate::invocation::Invocation;
use crate::outcome::{Failure, Status};
use crate::table_output::TableOutput;

/// Print, for each room, the most health with which it can be entered from the start
#[derive(Args)]
#[command(after_help = "\
Goals play no part. A room out of reach is `-` in text, null in JSON, -inf in an NPY of decimals,
and -1 elsewhere. `show --health` draws the same.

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
            let table =
                reach(level, health, options).map_err(|error| case.refuse(error))?.into_table();
            if table.get(level.start()).is_some() {
                return Ok((table, None));
            }
            let why = format!("even the start at {} is out of range", case.place(level.start()));
            Ok((table, Some(why)))
        })
    }
}
