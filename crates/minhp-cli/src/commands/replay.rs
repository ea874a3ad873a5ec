use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use minhp::{Level, Obstacle, Outcome, Visit, Walk};
use minhp_formats::{Amount, printable};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::{Case, fight_words, key_words};
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status};

/// Walk a route with a given health, and say how it ends
#[derive(Args)]
#[command(after_help = "\
Moves are U D L R and NE NW SE SW. `@3,4` is a link to that room, `(R L)*500` repeats a
group, and `rrdd` works too.

Examples:
  minhp replay --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]' --health 7 --route RRDD
  minhp replay level.txt --rules rules.toml --health 100 --route-file moves.txt")]
pub(crate) struct Replay {
    #[command(flatten)]
    file: FileArgs,
    /// The starting health
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    health: Amount,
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
struct Fields<'a> {
    outcome: &'static str,
    steps: u64,
    #[serde(flatten)]
    visit: json::Visit<'a>,
}

/// How the walk ended, in words.
fn ending(case: &Case, level: &Level, walk: &Walk) -> String {
    let (last, floor) = (walk.last(), case.notation.quantity(level.rules().floor));
    let (pos, health, moves) = (
        case.place(last.pos),
        case.notation.quantity(last.health),
        format!("{} move{}", last.step, if last.step == 1 { "" } else { "s" }),
    );
    match walk.outcome() {
        Outcome::Arrived => format!("arrived at {pos} with {health}, after {moves}"),
        Outcome::Died => {
            format!("died at {pos} after {moves}: {health} is below the floor of {floor}")
        }
        Outcome::Blocked => {
            let why = walk.obstacle().map_or(String::new(), |found| match found {
                (Some(step), Obstacle::NotAllowed) => format!("{step} {}; see --moves", found.1),
                (Some(step), obstacle) => {
                    printable(&format!("{} {obstacle}", case.notation.step(step)))
                }
                (None, obstacle) => printable(&format!("the start {obstacle}")),
            });
            format!("blocked at {pos} with {health}, after {moves}: {why}")
        }
        _ => {
            let next = match level.rules().via.get(walk.waypoints().len()) {
                Some(&next) => printable(&format!("the waypoint {:#},", case.notation.place(next))),
                None => "a goal".to_owned(),
            };
            format!("stopped short of {next} at {pos} with {health}, after {moves}")
        }
    }
}

fn print_steps(out: &mut dyn Write, case: &Case, walk: &Walk) -> io::Result<()> {
    let has_names = case.notation.atlas.size().is_some();
    match (has_names, case.notation.health_word()) {
        (true, health) => writeln!(out, "step  move  {health}  room")?,
        (false, health) => writeln!(out, "step  move   row   col  {health}")?,
    }
    let mut visits = walk.outline().to_vec();
    if walk.last().step > 0 && visits.last() != Some(&walk.last()) {
        visits.push(walk.last());
    }
    let (mut keys, mut next_step) = (walk.keys().iter().peekable(), 0);
    let mut waypoints = walk.waypoints().iter().zip(1..).peekable();
    let mut fights = walk.fights().iter().peekable();
    for Visit { step, pos, health, before_refill, entered_by, .. } in visits {
        if std::mem::replace(&mut next_step, step.saturating_add(1)) != step {
            writeln!(out, "   …")?;
        }
        let name = entered_by.map_or(String::new(), |step| step.to_string());
        let health = case.notation.amount(health);
        if has_names {
            write!(
                out,
                "{step:4}  {name:4} {health:7}  {}",
                printable(&format!("{:#}", case.notation.place(pos)))
            )?;
        } else {
            write!(out, "{step:4}  {name:4} {:5} {:5} {health:7}", pos.row, pos.col)?;
        }
        if let Some(before) = before_refill {
            write!(out, "  refilled from {}", case.notation.amount(before))?;
        }
        if let Some(fight) = fights.next_if(|fight| fight.step <= step) {
            write!(out, "  {}", fight_words(case, fight))?;
        }
        while let Some(event) = keys.next_if(|event| event.step <= step) {
            write!(out, "  {}", key_words(event))?;
        }
        while let Some((_, nth)) = waypoints.next_if(|(visit, _)| visit.step <= step) {
            write!(out, "  waypoint {nth}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

impl Replay {
    /// Its name and its text.
    fn route(&self, invocation: &Invocation) -> Result<(String, String), Failure> {
        Ok(match &self.route_file {
            Some(path) => (
                path.to_string_lossy().into_owned(),
                invocation.reader.text(&invocation.reader.open(path)?)?,
            ),
            None => ("--route".into(), self.route.clone().unwrap_or_default()),
        })
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_level(&self.file, &self.level)?;
        let (name, text) = self.route(&invocation)?;
        invocation.each_level(
            |case, level, options| {
                let route = case.notation.parse_route(&text);
                let route = route.map_err(|error| Failure::in_file(&name, error))?;
                let walk = minhp::replay(&level, case.health(&self.health)?, &route, options);
                let walk = walk.map_err(|error| case.refuse(error))?;
                Ok((ending(case, &level, &walk), walk, route.len()))
            },
            |invocation, out, case, (words, walk, length)| {
                let (last, has_arrived) = (walk.last(), walk.outcome() == Outcome::Arrived);
                if self.json {
                    let (outcome, visit) = (walk.outcome().name(), json::Visit::new(case, last));
                    json::line(out, case, Fields { outcome, steps: last.step, visit })?;
                } else {
                    case.heading(out)?;
                    print_steps(out, case, &walk)?;
                    writeln!(out, "{words}")?;
                }
                if has_arrived && last.step < length {
                    out.flush()?;
                    return Ok(invocation.warn(format!(
                        "{}: the walk ends at the goal, so the moves after move {} were not made",
                        case.label(),
                        last.step
                    )));
                }
                Ok(Status::failed_unless(has_arrived))
            },
        )
    }
}
