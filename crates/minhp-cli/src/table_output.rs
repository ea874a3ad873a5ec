//! Where `table` and `reach` put their results.

use std::path::PathBuf;

use clap::Args;
use minhp::{Level, Options, Table};
use minhp_formats::{NamedTable, TableFormat};
use serde::Serialize;

use crate::case::Case;
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status, say};

#[derive(Args)]
pub(crate) struct TableOutput {
    /// Write a .csv, .json or .npy file instead, a raster (.asc, .tif) that lies on the input, or a graph's nodes as .geojson
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object a grid
    #[arg(long, conflicts_with = "output")]
    json: bool,
}

#[derive(Serialize)]
struct Fields<'a> {
    table: &'a NamedTable,
    /// Left out if it is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
}

/// A status other than 0, and the reason for it.
pub(crate) type Shortfall = (Status, String);

impl TableOutput {
    /// Has `work` give each level's table, and how that falls short, if it does.
    pub(crate) fn run(
        &self,
        mut invocation: Invocation,
        is_range: bool,
        work: impl Fn(&Case, &Level, &Options) -> Result<(Table, Option<Shortfall>), Failure>,
    ) -> Result<Status, Failure> {
        let output = invocation.output(self.output.as_deref(), TableFormat::of_path)?;
        invocation.each_level(
            |case, level, options| {
                let (table, shortfall) = work(case, &level, options)?;
                let mut table = NamedTable::new(table, case.notation.clone());
                (table.is_range, table.position) = (is_range, case.position.clone());
                drop(level);
                if let Some((path, format)) = output {
                    table.save(path, format)?;
                }
                Ok((table, shortfall))
            },
            |_, out, case, (table, shortfall)| {
                if self.json {
                    let exact = matches!(shortfall, Some((Status::OnlyBounds, _))).then_some(false);
                    json::line(out, case, Fields { table: &table, exact })?;
                } else if output.is_none() {
                    case.heading(out)?;
                    table.write(out, TableFormat::Text)?;
                }
                let Some((status, why)) = shortfall else { return Ok(Status::Answered) };
                out.flush()?;
                say(
                    "note",
                    format!("{}: the status is {}, since {why}", case.label(), status.code()),
                );
                Ok(status)
            },
        )
    }
}
