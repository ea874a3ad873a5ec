use std::io::{self, Write};

use clap::Args;
use minhp::Visit;
use minhp_formats::{Journey, Solution, Want, printable};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::{Case, fight_words, key_words};
use crate::invocation::Invocation;
use crate::json;
use crate::outcome::{Failure, Status};

/// How many healths the text shows from each end of a long route.
const HEALTHS_AT_AN_END: usize = 100;

/// Print the need and a route that proves it
#[derive(Args)]
#[command(after_help = "\
Moves are U D L R and NE NW SE SW. `@3,4` is a link to that room, and `(R L)*500` repeats
a healing loop.

Examples:
  minhp route --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp route level.txt --rules rules.toml --json")]
pub(crate) struct Route {
    #[command(flatten)]
    file: FileArgs,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    solved: json::Solved,
    moves: Option<String>,
    end_health: Option<json::Number>,
    lowest: Option<json::Visit<'a>>,
    path: Option<Vec<json::Visit<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<json::Key<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fights: Vec<json::Fight<'a>>,
}

impl<'a> Fields<'a> {
    fn new(case: &'a Case, Solution { answer, journey, .. }: &'a Solution) -> Self {
        let (journey, visit) = (journey.as_ref(), |&visit: &Visit| json::Visit::new(case, visit));
        let path = journey.and_then(|journey| journey.path.as_ref());
        let keys = journey.map_or(&[][..], |journey| &journey.keys);
        let fights = journey.map_or(&[][..], |journey| &journey.fights);
        Self {
            solved: json::Solved::new(case, Some(answer)),
            moves: answer.route().map(|route| case.notation.route(route).to_string()),
            end_health: journey.map(|journey| case.number(journey.last.health)),
            lowest: journey.map(|journey| visit(&journey.lowest)),
            path: path.map(|path| path.iter().map(visit).collect()),
            keys: keys.iter().map(|event| json::Key::new(case, event)).collect(),
            fights: fights.iter().map(|fight| json::Fight::new(case, fight)).collect(),
        }
    }
}

fn print_healths(out: &mut dyn Write, case: &Case, need: i64, journey: &Journey) -> io::Result<()> {
    let path = journey.path.as_deref().unwrap_or_default();
    let (head, tail) = match path.len() {
        0 => (path, std::slice::from_ref(&journey.last)),
        len if len > 2 * HEALTHS_AT_AN_END => {
            (&path[..HEALTHS_AT_AN_END], &path[len - HEALTHS_AT_AN_END..])
        }
        _ => (path, &[][..]),
    };
    write!(out, "health    {}", case.notation.amount(need))?;
    for (nth, visit) in head.iter().chain(tail).enumerate() {
        let gap = if nth == head.len() { " → …" } else { "" };
        write!(out, "{gap} → {}", case.notation.amount(visit.on_arrival().health))?;
        if visit.before_refill.is_some() {
            write!(out, " refilled to {}", case.notation.amount(visit.health))?;
        }
    }
    writeln!(out)
}

fn print(out: &mut dyn Write, case: &Case, solution: &Solution) -> io::Result<()> {
    let Solution { answer, journey, notation, .. } = solution;
    if let Some(reason) = answer.reason() {
        return writeln!(out, "impossible: {}", printable(&reason.to_string()));
    }
    let doubt = if answer.is_exact() {
        ""
    } else {
        " (proven bounds; the search ran out of time or memory)"
    };
    writeln!(out, "need      {}{doubt}", notation.answer(answer))?;
    let (Some(need), Some(route), Some(journey)) = (answer.need(), answer.route(), journey) else {
        return Ok(());
    };
    if route.is_empty() {
        writeln!(out, "moves     none: the start is a goal")?;
    } else {
        writeln!(out, "moves     {}", notation.route(route))?;
    }
    print_healths(out, case, need, journey)?;
    let (place, health) = (case.place(journey.lowest.pos), notation.amount(journey.lowest.health));
    writeln!(out, "tightest  {place}, with {health}")?;
    for (nth, event) in journey.keys.iter().enumerate() {
        let (heading, place) = (if nth == 0 { "keys" } else { "" }, case.place(event.pos));
        writeln!(out, "{heading:10}move {}, {place}: {}", event.step, key_words(event))?;
    }
    for (nth, fight) in journey.fights.iter().enumerate() {
        let (heading, place) = (if nth == 0 { "fights" } else { "" }, case.place(fight.pos));
        writeln!(out, "{heading:10}move {}, {place}: {}", fight.step, fight_words(case, fight))?;
    }
    Ok(())
}

impl Route {
    pub(super) fn run(self) -> Result<Status, Failure> {
        Invocation::of_one_level(&self.file, &self.level)?.each_case(
            Want::Route,
            |case, options| Ok(case.into_solution(options, true)?),
            |out, case, solution| {
                let Ok(solution) = solution else { return Ok(Status::BadInput) };
                if self.json {
                    json::line(out, case, Fields::new(case, &solution))?;
                } else {
                    case.heading(out)?;
                    print(out, case, &solution)?;
                }
                out.flush()?;
                case.remark_on(&solution.answer);
                Ok(Status::of(&solution.answer))
            },
        )
    }
}
