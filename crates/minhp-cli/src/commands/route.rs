use std::path::PathBuf;

use clap::Args;
use minhp::{Options, Visit};
use minhp_formats::{Amount, Journey, Solution, Track, TrackFormat, Want, printable, write_file};
use serde::Serialize;

use crate::args::{FileArgs, LevelArgs, TripArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::loading::Doubted;
use crate::outcome::{Failure, Refusal, Status, say};
use crate::{json, route_text};

/// Print the need and a route that proves it, or the best route for a given health
#[derive(Args)]
#[command(after_help = "\
Moves are U D L R and NE NW SE SW. `@3,4` is a link to that room, and `(R L)*500` repeats
a healing loop. The route is short, but only with --health, --minimize or --stop-cost is it
proven to be the best.

Examples:
  minhp route --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp route level.txt --rules rules.toml --json
  minhp route roads.csv --start home --goal lake --cap 300 --health 240 --minimize seconds
  minhp route hills.tif --climb 0.34 --start geo:46.5,8.1 --goal geo:46.6,8.2 -o ride.gpx")]
pub(crate) struct Route {
    #[command(flatten)]
    file: FileArgs,
    /// Find the best route that survives on this starting health [default: the need]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    health: Option<Amount>,
    #[command(flatten)]
    trip: TripArgs,
    /// Also write the route as .geojson or .gpx, if the level says where it lies
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object a grid
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Totals {
    total: Option<json::Number>,
    total_at_least: Option<json::Number>,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    solved: json::Solved,
    #[serde(flatten)]
    totals: Option<Totals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ascent: Option<json::Number>,
    /// Left out of a plain route that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    stops: Option<Vec<json::Visit<'a>>>,
    moves: Option<String>,
    end_health: Option<json::Number>,
    lowest: Option<json::Visit<'a>>,
    path: Option<Vec<json::Visit<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<json::Key<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fights: Vec<json::Fight<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    maps: Vec<OnMap<'a>>,
}

#[derive(Serialize)]
struct OnMap<'a> {
    map: &'a str,
    visits: u64,
    entering: json::Number,
    lowest: json::Number,
    leaving: json::Number,
}

impl<'a> OnMap<'a> {
    fn new(case: &'a Case, stay: &minhp::Stay) -> Self {
        let [entering, lowest, leaving] = stay.healths.map(|health| case.number(health));
        let map = &case.notation.atlas.maps()[stay.map].name;
        Self { map, visits: stay.visits, entering, lowest, leaving }
    }
}

impl<'a> Fields<'a> {
    fn new(case: &'a Case, solution: &'a Solution) -> Self {
        let Solution { answer, journey, trip, .. } = solution;
        let (journey, visit) = (journey.as_ref(), |&visit: &Visit| json::Visit::new(case, visit));
        let path = journey.and_then(|journey| journey.path.as_ref());
        let keys = journey.map_or(&[][..], |journey| &journey.keys);
        let fights = journey.map_or(&[][..], |journey| &journey.fights);
        let stops = journey.into_iter().flat_map(Journey::stops);
        let stops = Vec::from_iter(stops.map(|stop| visit(&stop)));
        Self {
            solved: json::Solved::new(case, Some(answer)),
            totals: trip.as_ref().map(|trip| Totals {
                total: trip.total().map(json::measured),
                total_at_least: trip.total_at_least().map(json::measured),
            }),
            length: journey.and_then(|journey| journey.length).map(json::measured),
            ascent: journey.and_then(|journey| journey.ascent).map(json::measured),
            stops: (trip.is_some() || !stops.is_empty()).then_some(stops),
            moves: solution.route().map(|(_, route)| case.notation.route(route).to_string()),
            end_health: journey.map(|journey| case.number(journey.last.health)),
            lowest: journey.map(|journey| visit(&journey.lowest)),
            path: path.map(|path| path.iter().map(visit).collect()),
            keys: keys.iter().map(|event| json::Key::new(case, event)).collect(),
            fights: fights.iter().map(|fight| json::Fight::new(case, fight)).collect(),
            maps: journey.iter().flat_map(|it| &it.stays).map(|it| OnMap::new(case, it)).collect(),
        }
    }
}

/// A solution, and its route on the globe if that is to be written.
struct Found(Solution, Option<Track>);

impl Doubted for Found {
    fn warnings(&self) -> &[String] {
        self.0.warnings()
    }
}

impl Route {
    fn solve(&self, mut case: minhp_formats::Case, options: &Options) -> Result<Found, Refusal> {
        if self.want() == Want::Route {
            return Ok(Found(case.into_solution(options, true)?, None));
        }
        let (file, explainer, position) =
            (case.file.clone(), case.explainer.clone(), case.position.take());
        let level = case.into_level()?;
        let health =
            self.health.as_ref().map(|it| it.as_health(&file, level.notation().resolution));
        let solution = match self.is_a_trip() {
            true => Solution::of_trip(&level, &self.trip.wishes(health.transpose()?), options),
            false => Solution::of(&level, options, true),
        };
        let (mut solution, mut track) = (solution.map_err(|error| explainer.explain(error))?, None);
        if self.output.is_some() {
            track = Track::of(&file, &level, position.as_ref(), &solution)?;
            solution.warnings.extend(track.as_ref().and_then(Track::doubt).map(str::to_owned));
        }
        Ok(Found(solution, track))
    }

    fn want(&self) -> Want {
        if self.is_a_trip() || self.output.is_some() { Want::Level } else { Want::Route }
    }

    fn is_a_trip(&self) -> bool {
        self.health.is_some() || self.trip.are_given()
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_level(&self.file, &self.level)?;
        self.trip.prepare(&mut invocation.reader);
        let output = invocation.output(self.output.as_deref(), TrackFormat::of_path)?;
        if output.is_some() {
            invocation.keep_shapes();
        }
        invocation.each_case(
            self.want(),
            |case, options| self.solve(case, options),
            |out, case, found| {
                let Ok(Found(solution, track)) = found else { return Ok(Status::BadInput) };
                match (output, track) {
                    (Some((path, format)), Some(track)) => {
                        write_file(path, |out| track.write(out, format))?
                    }
                    (Some((path, _)), None) => {
                        say(
                            "note",
                            printable(&format!(
                                "{}: it is not written, since there is no route",
                                path.display()
                            )),
                        );
                    }
                    _ => {}
                }
                if self.json {
                    json::line(out, case, Fields::new(case, &solution))?;
                } else {
                    case.heading(out)?;
                    route_text::print(out, case, &solution)?;
                }
                out.flush()?;
                // A trip with more health than the need may do without the loop.
                let has_laps = |route: &minhp::Route| route.stretches().any(|(_, laps)| laps > 1);
                if self.health.is_none() || solution.route().is_some_and(|it| has_laps(it.1)) {
                    case.remark_on(&solution.answer);
                }
                Ok(solution.trip.as_ref().map_or(Status::of(&solution.answer), Status::of_trip))
            },
        )
    }
}
