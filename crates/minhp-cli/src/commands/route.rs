use std::io::{self, Write};

use clap::Args;
use minhp::{Answer, Visit};
use minhp_formats::{Journey, Want, printable};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::{Case, key_words};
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
    lowest: Option<json::Room<'a>>,
    path: Option<Vec<json::Room<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<json::Key<'a>>,
}

fn print(
    out: &mut dyn Write,
    case: &Case,
    answer: &Answer,
    journey: Option<&Journey>,
) -> io::Result<()> {
    let (notation, shown) = (&case.notation, case.notation.answer(answer));
    let health = |visit: &Visit| notation.amount(visit.health);
    match (answer.reason(), answer.is_exact()) {
        (Some(reason), _) => writeln!(out, "impossible: {}", printable(&reason.to_string()))?,
        (None, true) => writeln!(out, "need      {shown}")?,
        (None, false) => writeln!(
            out,
            "need      {shown} (proven bounds; the search ran out of time or memory)"
        )?,
    }
    let (Some(need), Some(route), Some(journey)) = (answer.need(), answer.route(), journey) else {
        return Ok(());
    };
    if route.is_empty() {
        writeln!(out, "moves     none: the start is a goal")?
    } else {
        writeln!(out, "moves     {}", notation.route(route))?
    }
    write!(out, "health    {}", notation.amount(need))?;
    let path = journey.path.as_deref().unwrap_or_default();
    let (head, tail) = match path.len() {
        0 => (path, std::slice::from_ref(&journey.last)),
        len if len > 2 * HEALTHS_AT_AN_END => {
            (&path[..HEALTHS_AT_AN_END], &path[len - HEALTHS_AT_AN_END..])
        }
        _ => (path, &[][..]),
    };
    head.iter().try_for_each(|visit| write!(out, " → {}", health(visit)))?;
    write!(out, "{}", if tail.is_empty() { "" } else { " → …" })?;
    tail.iter().try_for_each(|visit| write!(out, " → {}", health(visit)))?;
    writeln!(
        out,
        "\ntightest  {}, with {}",
        case.place(journey.lowest.pos),
        health(&journey.lowest)
    )?;
    journey.keys.iter().zip(["keys"].into_iter().chain(std::iter::repeat(""))).try_for_each(
        |(event, heading)| {
            writeln!(
                out,
                "{heading:10}move {}, {}: {}",
                event.step,
                case.place(event.pos),
                key_words(event)
            )
        },
    )
}

impl Route {
    pub(super) fn run(self) -> Result<Status, Failure> {
        Invocation::of_one_level(&self.file, &self.level)?.each_case(
            Want::Route,
            |case, options| Ok(case.into_solution(options, true)?),
            |out, case, solution| {
                let Ok(solution) = solution else { return Ok(Status::BadInput) };
                let (answer, journey) = (&solution.answer, solution.journey.as_ref());
                if self.json {
                    let fields = Fields {
                        solved: json::Solved::new(case, Some(answer)),
                        moves: answer.route().map(|route| case.notation.route(route).to_string()),
                        end_health: journey.map(|journey| case.number(journey.last.health)),
                        lowest: journey.map(|journey| json::Room::new(case, journey.lowest)),
                        keys: journey
                            .iter()
                            .flat_map(|journey| &journey.keys)
                            .map(|event| json::Key::new(case, event))
                            .collect(),
                        path: journey.and_then(|journey| {
                            Some(
                                journey
                                    .path
                                    .as_ref()?
                                    .iter()
                                    .map(|&visit| json::Room::new(case, visit))
                                    .collect(),
                            )
                        }),
                    };
                    json::line(out, case, fields)?;
                } else {
                    case.heading(out)?;
                    print(out, case, answer, journey)?;
                }
                out.flush()?;
                case.remark_on(answer);
                Ok(Status::of(answer))
            },
        )
    }
}
