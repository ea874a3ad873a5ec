use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::Args;
use minhp::{Level, Options, Stuck};
use minhp_draw::{ColorBy, Medium, Scene};
use minhp_formats::{Amount, Coverage, write_file};

use crate::args::{FileArgs, LevelArgs, TripArgs};
use crate::case::Case;
use crate::invocation::Invocation;
use crate::outcome::{Failure, Status};

/// Draw the level, its route and where it is tight
#[derive(Args)]
#[command(after_help = "\
On a terminal the picture honours the width (or COLUMNS) and NO_COLOR.

Examples:
  minhp show --grid '[[-2,-3,3],[-5,-10,1],[10,30,-5]]'
  minhp show level.tmx --rules rules.toml -o level.png
  minhp show level.txt --rules rules.toml --health 100 --minimize moves
  minhp show grid.csv -o explore.html")]
pub(crate) struct Show {
    #[command(flatten)]
    file: FileArgs,
    /// Write an .svg, .png or .html file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What the colours stand for [default: need, where each room has one]
    #[arg(long, value_name = "need|value")]
    color_by: Option<ColorBy>,
    /// Draw a walk that gets stuck instead of the route, if there is one
    #[arg(long, conflicts_with_all = ["minimize", "stop_cost"])]
    stuck: bool,
    /// Draw which rooms some walk enters instead, as `check --reachable` finds them. This needs no goal
    #[arg(long, conflicts_with_all = ["stuck", "health", "minimize", "stop_cost", "color_by"])]
    reachable: bool,
    /// Draw the range from the start with this health instead, as `reach` gives it; with --minimize or --stop-cost, also the best route for it
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with_all = ["stuck", "color_by"])]
    health: Option<Amount>,
    /// Keep only rooms from which the start can be regained
    #[arg(long, requires = "health")]
    and_back: bool,
    #[command(flatten)]
    trip: TripArgs,
    #[command(flatten)]
    level: LevelArgs,
}

fn terminal_width() -> usize {
    let given = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .filter(|&columns| columns > 0);
    let measured =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    given.or_else(measured).unwrap_or(80)
}

const NO_NEEDS: &str =
    "with one-time rooms, doors or gear a room has no need of its own, so colours show values";

fn status_of(scene: &Scene) -> Status {
    let by_traps = match scene.stuck() {
        None | Some(Stuck::Never) => Status::Answered,
        Some(Stuck::Possible(_)) => Status::Failed,
        Some(_) => Status::OnlyBounds,
    };
    let by_the_search = match scene.answer().reason() {
        Some(_) => Status::Failed,
        None if scene.is_exact() => Status::Answered,
        None => Status::OnlyBounds,
    };
    by_traps.max(by_the_search).max(scene.trip().map_or(Status::Answered, Status::of_trip))
}

fn reached(
    title: &str,
    case: &Case,
    level: Level,
    options: &Options,
) -> Result<(Scene, Status), minhp::Error> {
    let Coverage { unreachable, undecided, blocker, rooms, .. } =
        Coverage::of(&level, case.map.landmarks.clone(), options)?;
    let status = match (unreachable.len(), undecided.len()) {
        (0, 0) => Status::Answered,
        (0, _) => Status::OnlyBounds,
        _ => Status::Failed,
    };
    Ok((Scene::of_reached(title, level, options, (rooms, unreachable.len()), blocker)?, status))
}

impl Show {
    fn scene(
        &self,
        case: &Case,
        level: Level,
        options: &Options,
    ) -> Result<(Scene, Status), Failure> {
        let title = case.label_with(|file| match file {
            "-" | "--grid" => "The grid",
            _ => Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file),
        });
        if self.reachable {
            return reached(&title, case, level, options).map_err(|error| case.refuse(error));
        }
        let health = self.health.as_ref().map(|health| case.health(health)).transpose()?;
        let scene = match health {
            _ if self.trip.are_given() => {
                let wishes = self.trip.wishes(health);
                Scene::with_trip(&title, level, options, &wishes, self.and_back, self.color_by)
            }
            Some(health) => Scene::with_range(&title, level, options, health, self.and_back),
            None if self.stuck => Scene::with_trap(&title, level, options, self.color_by),
            None if Scene::lacks_a_start(&level) => Scene::of_needs(&title, level, options),
            None => Scene::new(&title, level, options, self.color_by),
        };
        let mut scene = scene.map_err(|error| case.refuse(error))?;
        if let Some(Ok(health)) = case.given_health.as_ref().map(|health| case.health(health)) {
            scene.judge(health);
        }
        let status = status_of(&scene);
        Ok((scene, status))
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut invocation = Invocation::of_one_level(&self.file, &self.level)?;
        self.trip.prepare(&mut invocation.reader);
        if self.output.is_some() {
            invocation.keep_shapes();
        }
        let output = invocation.output(self.output.as_deref(), Medium::of_path)?;
        invocation.reader.keeps_origins = matches!(output, Some((_, Medium::Html)));
        let colors = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
        invocation.each_level(
            |case, level, options| {
                let ((mut scene, status), mut text) =
                    (self.scene(case, level, options)?, String::new());
                scene.set_origins(case.map.origins.clone());
                match output {
                    Some((path, medium)) => {
                        write_file(path, |out| out.write_all(&medium.render(&scene)))?
                    }
                    None => text = scene.terminal(terminal_width(), colors),
                }
                Ok((text, scene.color_by(), status))
            },
            |invocation, out, case, (text, color_by, mut status)| {
                if self.color_by.is_some_and(|wanted| wanted != color_by) {
                    status = status.max(invocation.warn(format!("{}: {NO_NEEDS}", case.label())));
                }
                out.write_all(text.as_bytes())?;
                Ok(status)
            },
        )
    }
}
