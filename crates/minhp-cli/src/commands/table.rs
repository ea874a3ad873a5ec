use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use minhp::Pos;
use minhp_formats::{GridFormat, write_file, write_table};
use serde::{Serialize, Serializer};

use crate::args::{FileArgs, LevelArgs};
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status};

/// Print, for each room, the need if the walk started there
#[derive(Args)]
#[command(after_help = "\
A room without a need is `-` in text, null in JSON, and -1 in CSV and NPY.

Examples:
  minhp table --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp table terrain.npy --moves 4 --goal 10,20 -o reserve.npy")]
pub(crate) struct Table {
    #[command(flatten)]
    file: FileArgs,
    /// Write a .csv, .json or .npy (int64) file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object a grid
    #[arg(long, conflicts_with = "output")]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(serialize_with = "serialize_rows")]
    table: &'a minhp::Table,
}

fn rows(table: &minhp::Table) -> impl Iterator<Item = Vec<Option<i64>>> {
    (0..table.rows())
        .map(|row| (0..table.cols()).map(|col| table.get(Pos::new(row, col))).collect())
}

fn serialize_rows<S: Serializer>(table: &minhp::Table, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows(table))
}

fn print(out: &mut dyn Write, table: &minhp::Table) -> io::Result<()> {
    let width = rows(table).flatten().flatten().max().unwrap_or(0).to_string().len();
    for row in rows(table) {
        for (col, need) in row.into_iter().enumerate() {
            let width = width + usize::from(col > 0);
            match need {
                Some(need) => write!(out, "{need:width$}")?,
                None => write!(out, "{:>width$}", "-")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

impl Table {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_file(&self.file, &self.level)?;
        invocation.reader.needs_start = false;
        let output = self.output.as_deref().map(|path| {
            invocation.check_output(path)?;
            let format = GridFormat::of_path(path).filter(|&format| format != GridFormat::Judge);
            let unknown = || {
                Failure::in_file(
                    &path.to_string_lossy(),
                    "a table is written as .csv, .json or .npy; end the name so",
                )
            };
            Ok::<_, Failure>((path, format.ok_or_else(unknown)?))
        });
        let output = output.transpose()?;
        invocation.each_level(
            |case, level, _| {
                output.map_or(Ok(()), |_| case.check_is_alone())?;
                let table = level.table().map_err(|error| case.refuse(error))?;
                output.map_or(Ok(()), |(path, format)| {
                    write_file(path, |out| write_table(out, format, &table))
                })?;
                Ok((Status::failed_unless(table.get(level.start()).is_some()), table))
            },
            |_, out, case, (status, table)| {
                if self.json {
                    json::line(out, case, Fields { table: &table })?;
                } else if output.is_none() {
                    case.heading(out)?;
                    print(out, &table)?;
                }
                Ok(status)
            },
        )
    }
}
