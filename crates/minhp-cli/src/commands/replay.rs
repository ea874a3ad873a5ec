use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use minhp::{Level, Move, Moves, Outcome, Route, Walk};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs, health};
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status, say};

/// Walk a route with a given health, and say how it ends
#[derive(Args)]
#[command(after_help = "\
Moves are U D L R and NE NW SE SW. `(R L)*500` repeats a group, and `rrdd` works too.

Examples:
  minhp replay --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]' --health 7 --route RRDD
  minhp replay level.txt --rules rules.toml --health 100 --route-file moves.txt")]
pub(crate) struct Replay {
    #[command(flatten)]
    file: FileArgs,
    /// The starting health
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = health())]
    health: i64,
    /// The moves
    #[arg(long, value_name = "TEXT", required_unless_present = "route_file")]
    route: Option<String>,
    /// A file that holds the moves
    #[arg(long, value_name = "FILE", conflicts_with = "route")]
    route_file: Option<PathBuf>,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields {
    outcome: &'static str,
    steps: u64,
    #[serde(flatten)]
    room: json::Room,
}

/// The move that follows `made` moves.
fn move_after(route: &Route, mut made: u64) -> Option<Move> {
    route.stretches().find_map(|(moves, laps)| {
        let length = laps.saturating_mul(moves.len() as u64);
        let found = (made < length).then(|| moves[(made % moves.len() as u64) as usize]);
        made = made.saturating_sub(length);
        found
    })
}

/// How the walk ended, in words.
fn ending(level: &Level, route: &Route, walk: &Walk) -> String {
    let (last, floor) = (walk.last(), level.rules().floor);
    let (pos, health, moves) = (
        last.pos,
        last.health,
        format!("{} move{}", last.step, if last.step == 1 { "" } else { "s" }),
    );
    match walk.outcome() {
        Outcome::Arrived => format!("arrived at {pos} with {health}, after {moves}"),
        Outcome::Died => {
            format!("died at {pos} after {moves}: {health} is below the floor of {floor}")
        }
        Outcome::Blocked => {
            let step = move_after(route, last.step).filter(|_| !walk.outline().is_empty());
            let room = step.and_then(|step| step.apply(pos)).and_then(|to| level.room(to));
            let why = match (step, room) {
                (None, _) => "the start is a locked door".to_owned(),
                (Some(step), None) => format!("{step} leads into a wall or off the grid"),
                (Some(step), Some(room)) if !room.doors.is_empty() => {
                    format!("{step} meets a door that does not open for it")
                }
                (Some(step), Some(_)) if level.rules().moves == Moves::Eight => {
                    format!("{step} passes the corner of a wall or a door")
                }
                (Some(step), Some(_)) => {
                    format!("{step} is not among the allowed moves; see --moves")
                }
            };
            format!("blocked at {pos} with {health}, after {moves}: {why}")
        }
        _ => format!("stopped short of a goal at {pos} with {health}, after {moves}"),
    }
}

fn print_steps(out: &mut dyn Write, walk: &Walk) -> io::Result<()> {
    writeln!(out, "step  move   row   col  health")?;
    let mut visits = walk.outline().iter().copied().chain(
        [walk.last()]
            .into_iter()
            .filter(|last| last.step > 0 && walk.outline().last() != Some(last)),
    );
    visits.try_fold(None, |before: Option<minhp::Visit>, visit| {
        let step =
            before.filter(|before| before.step.checked_add(1) == Some(visit.step)).map(|before| {
                let (rows, cols) =
                    (visit.pos.row + 1 - before.pos.row, visit.pos.col + 1 - before.pos.col);
                [["NW", "U", "NE"], ["L", "", "R"], ["SW", "D", "SE"]][rows][cols]
            });
        if before.is_some() && step.is_none() {
            writeln!(out, "   …")?;
        }
        writeln!(
            out,
            "{:4}  {:4} {:5} {:5} {:7}",
            visit.step,
            step.unwrap_or(""),
            visit.pos.row,
            visit.pos.col,
            visit.health
        )?;
        Ok::<_, io::Error>(Some(visit))
    })?;
    Ok(())
}

impl Replay {
    fn route(&self, invocation: &Invocation) -> Result<Route, Failure> {
        let (name, text) = match &self.route_file {
            Some(path) => {
                (path.to_string_lossy(), invocation.reader.text(&invocation.reader.open(path)?)?)
            }
            None => ("--route".into(), self.route.clone().unwrap_or_default()),
        };
        text.parse().map_err(|error| Failure::in_file(&name, error))
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_file(&self.file, &self.level)?;
        let route = self.route(&invocation)?;
        invocation.each_level(
            |case, level, _| {
                let walk = level.replay(self.health, &route).map_err(|error| case.refuse(error))?;
                Ok((ending(&level, &route, &walk), walk))
            },
            |out, case, (words, walk)| {
                let (last, has_arrived) = (walk.last(), walk.outcome() == Outcome::Arrived);
                if self.json {
                    json::line(out, case, Fields { outcome: walk.outcome().name(), steps: last.step, room: last.into() })?;
                } else {
                    case.heading(out)?;
                    print_steps(out, &walk)?;
                    writeln!(out, "{words}")?;
                }
                if has_arrived && last.step < route.len() {
                    say("warning", format!("{}: the walk ends at the goal, so the moves after move {} were not made", case.label(), last.step));
                }
                Ok(Status::failed_unless(has_arrived))
            },
        )
    }
}
