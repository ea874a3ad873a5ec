use std::io::{self, Write};

use clap::Args;
use minhp::{Level, Options, Reason};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status};

/// Print every route worth taking when health on arrival counts too
#[derive(Args)]
#[command(after_help = "\
Serves right-down moves without a cap, waypoints, links, pickups or doors.

Examples:
  minhp tradeoff --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'")]
pub(crate) struct Tradeoff {
    #[command(flatten)]
    file: FileArgs,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Point {
    health: json::Number,
    end_health: json::Number,
    moves: String,
}

#[derive(Serialize)]
struct Fields<'a> {
    points: &'a [Point],
}

/// The points, or else why there are none.
fn find(
    case: &Case,
    level: &Level,
    options: &Options,
) -> Result<(Vec<Point>, Option<Reason>), minhp::Error> {
    let mut points = Vec::new();
    for point in minhp::tradeoff(level, options)? {
        points.push(Point {
            health: case.number(point.health),
            end_health: case.number(point.end_health),
            moves: point.route.to_string(),
        });
    }
    if points.is_empty() {
        return Ok((points, minhp::solve(level, options)?.reason().cloned()));
    }
    Ok((points, None))
}

fn print(
    out: &mut dyn Write,
    case: &Case,
    points: &[Point],
    reason: Option<Reason>,
) -> io::Result<()> {
    if let Some(reason) = reason {
        return writeln!(out, "impossible: {reason}");
    }
    writeln!(out, "{}  arrives with  moves", case.notation.health_word())?;
    for Point { health, end_health, moves } in points {
        writeln!(out, "{:>6}  {:>12}  {moves}", health.to_string(), end_health.to_string())?;
    }
    Ok(())
}

impl Tradeoff {
    pub(super) fn run(self) -> Result<Status, Failure> {
        Invocation::of_one_level(&self.file, &self.level)?.each_level(
            |case, level, options| find(case, &level, options).map_err(|error| case.refuse(error)),
            |_, out, case, (points, reason)| {
                if self.json {
                    json::line(out, case, Fields { points: &points })?;
                } else {
                    case.heading(out)?;
                    print(out, case, &points, reason)?;
                }
                Ok(Status::failed_unless(!points.is_empty()))
            },
        )
    }
}
