use std::io::{self, Write};

use clap::Args;
use minhp::Answer;
use minhp_formats::Journey;
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs};
use crate::case::key_words;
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
    end_health: Option<i64>,
    lowest: Option<json::Room>,
    path: Option<Vec<json::Room>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<json::Key<'a>>,
}

fn print(out: &mut dyn Write, answer: &Answer, journey: Option<&Journey>) -> io::Result<()> {
    match (answer.reason(), answer.is_exact()) {
        (Some(reason), _) => writeln!(out, "impossible: {reason}")?,
        (None, true) => writeln!(out, "need      {answer}")?,
        (None, false) => writeln!(
            out,
            "need      {answer} (proven bounds; the search ran out of time or memory)"
        )?,
    }
    let (Some(need), Some(route), Some(journey)) = (answer.need(), answer.route(), journey) else {
        return Ok(());
    };
    if route.is_empty() {
        writeln!(out, "moves     none: the start is a goal")?
    } else {
        writeln!(out, "moves     {route}")?
    }
    write!(out, "health    {need}")?;
    let path = journey.path.as_deref().unwrap_or_default();
    let (head, tail) = match path.len() {
        0 => (path, std::slice::from_ref(&journey.last)),
        len if len > 2 * HEALTHS_AT_AN_END => {
            (&path[..HEALTHS_AT_AN_END], &path[len - HEALTHS_AT_AN_END..])
        }
        _ => (path, &[][..]),
    };
    head.iter().try_for_each(|visit| write!(out, " → {}", visit.health))?;
    write!(out, "{}", if tail.is_empty() { "" } else { " → …" })?;
    tail.iter().try_for_each(|visit| write!(out, " → {}", visit.health))?;
    writeln!(out, "\ntightest  {}, with {}", journey.lowest.pos, journey.lowest.health)?;
    journey.keys.iter().zip(["keys"].into_iter().chain(std::iter::repeat(""))).try_for_each(
        |(event, heading)| {
            writeln!(out, "{heading:10}move {}, {}: {}", event.step, event.pos, key_words(event))
        },
    )
}

impl Route {
    pub(super) fn run(self) -> Result<Status, Failure> {
        Invocation::of_one_file(&self.file, &self.level)?.each_case(
            |reader, source, options| Ok(reader.route(source, options)?.into()),
            |out, case, solution| {
                let Ok(solution) = solution else { return Ok(Status::BadInput) };
                let (answer, journey) = (&solution.answer, solution.journey.as_ref());
                if self.json {
                    let fields = Fields {
                        solved: json::Solved::new(Some(answer)),
                        moves: answer.route().map(ToString::to_string),
                        end_health: journey.map(|journey| journey.last.health),
                        lowest: journey.map(|journey| journey.lowest.into()),
                        keys: journey
                            .iter()
                            .flat_map(|journey| &journey.keys)
                            .map(Into::into)
                            .collect(),
                        path: journey.and_then(|journey| {
                            Some(journey.path.as_ref()?.iter().map(|&visit| visit.into()).collect())
                        }),
                    };
                    json::line(out, case, fields)?;
                } else {
                    case.heading(out)?;
                    print(out, answer, journey)?;
                }
                out.flush()?;
                case.remark_on(answer);
                Ok(Status::of(answer))
            },
        )
    }
}
