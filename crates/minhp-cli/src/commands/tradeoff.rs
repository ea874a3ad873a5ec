use clap::Args;
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status};

/// Print every route worth taking when health on arrival counts too
#[derive(Args)]
#[command(after_help = "\
Serves right-down moves without a cap, links, pickups or doors.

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

impl Tradeoff {
    pub(super) fn run(self) -> Result<Status, Failure> {
        Invocation::of_one_level(&self.file, &self.level)?.each_level(
            |case, level, options| {
                let points = level.tradeoff().map_err(|error| case.refuse(error))?;
                let answer = points
                    .is_empty()
                    .then(|| level.solve(options))
                    .transpose()
                    .map_err(|error| case.refuse(error))?;
                Ok((points, answer.and_then(|answer| answer.reason().cloned())))
            },
            |_, out, case, (points, reason)| {
                let point = |point: minhp::Tradeoff| Point {
                    health: case.number(point.health),
                    end_health: case.number(point.end_health),
                    moves: point.route.to_string(),
                };
                let points: Vec<Point> = points.into_iter().map(point).collect();
                if self.json {
                    json::line(out, case, Fields { points: &points })?;
                } else {
                    case.heading(out)?;
                    if let Some(reason) = reason {
                        writeln!(out, "impossible: {reason}")?
                    } else {
                        writeln!(out, "health  arrives with  moves")?
                    }
                    points.iter().try_for_each(|point| {
                        writeln!(
                            out,
                            "{:>6}  {:>12}  {}",
                            point.health.to_string(),
                            point.end_health.to_string(),
                            point.moves
                        )
                    })?;
                }
                Ok(Status::failed_unless(!points.is_empty()))
            },
        )
    }
}
