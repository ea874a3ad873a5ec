use clap::Args;
use minhp::Level;

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::outcome::{Failure, Status};
use crate::table_output::TableOutput;

/// Print, for each room, the need if the walk started there
#[derive(Args)]
#[command(after_help = "\
A room without a need is `-` in text, null in JSON, inf in an NPY of decimals, and -1 elsewhere.

Examples:
  minhp table --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp table hills.tif --flat 0.008 --climb 0.34 --goal 10,20 -o reserve.tif")]
pub(crate) struct Table {
    #[command(flatten)]
    file: FileArgs,
    #[command(flatten)]
    output: TableOutput,
    #[command(flatten)]
    level: LevelArgs,
}

fn why_failed(case: &Case, level: &Level, table: &minhp::Table) -> Option<String> {
    // A table needs no start, so only one that exists can fail it.
    let has_start = level.has_start() && level.grid().get(level.start()).is_some();
    let (what, pos) = if has_start { ("start", level.start()) } else { ("goal", level.goals()[0]) };
    if table.get(pos).is_some() {
        return None;
    }
    let mut why = format!(
        "no {} is enough from the {what} at {}",
        case.notation.health_word(),
        case.place(pos)
    );
    if has_start && level.rules().start.is_none() {
        why += "; the top left is the start unless --start gives another";
    }
    Some(why)
}

impl Table {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let invocation = Invocation::of_one_level(&self.file, &self.level)?;
        self.output.run(invocation, false, |case, level, options| {
            let mut options = options.clone();
            options.first_moves = false;
            let table = minhp::table(level, &options).map_err(|error| case.refuse(error))?;
            let why_failed = why_failed(case, level, &table);
            Ok((table, why_failed.map(|why| (Status::Failed, why))))
        })
    }
}
