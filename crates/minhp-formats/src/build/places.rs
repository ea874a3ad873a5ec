//! Finds the rooms of the places that are given as coordinates, or as a file of points.

use std::collections::BTreeSet;
use std::path::Path;

use minhp::{Atlas, Level, Pos, Rules};

use crate::build::reader::{Loaded, Reader};
use crate::earth::{Point, Position, Rooms, Site};
use crate::error::{Error, Fault, counted, fault, printable, quoted};
use crate::read::geojson;
use crate::read::job::Job;
use crate::rules::legend::Legend;
use crate::rules::resolve::Located;
use crate::rules::settings::Settings;
use crate::rules::written::{coordinates, is_a_file};
use crate::source::Source;

pub(super) struct Locator<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) atlas: &'a Atlas,
    pub(super) is_open: &'a dyn Fn(Pos) -> bool,
}

/// A `geo:` address may go on with a height, and with `;` or `?` and more.
fn two_numbers(text: &str) -> Option<Point> {
    let mut numbers = text
        .split([';', '?'])
        .next()?
        .split(',')
        .map(|word| word.trim().replace('−', "-").parse::<f64>().ok());
    let point = (numbers.next()??, numbers.next()??);
    ((point.0 + point.1).is_finite() && numbers.count() < 2).then_some(point)
}

impl Locator<'_> {
    /// The room of a place such as `geo:47.1,8.5`, and for a node the metres to it.
    fn room_of(&self, is_geo: bool, numbers: &str) -> Result<(Pos, Option<f64>), Fault> {
        let Some((first, second)) = two_numbers(numbers) else {
            return Err(fault(
                "has no two numbers",
                "write geo:LAT,LON or xy:X,Y, with decimal points",
            ));
        };
        let room_at = |first: f64, second: f64| match is_geo {
            true => self.site.room_at_degrees((second, first), false),
            false => self.site.room_at((first, second)),
        };
        let (kind, names) =
            if is_geo { ("geo", "latitude and longitude") } else { ("xy", "x and y") };
        if is_geo {
            self.site.globe().map_err(|fault| fault.within("cannot be placed"))?;
        }
        room_at(first, second).map_err(|why| {
            if room_at(second, first).is_ok() {
                return fault(
                    format!("has {names} the wrong way round"),
                    format!("write {kind}:{second},{first}"),
                );
            }
            let (x, y) = self.site.middle();
            let example = match self.site.degrees_of((x, y)) {
                Ok([longitude, latitude]) if is_geo => format!("geo:{latitude:.4},{longitude:.4}"),
                _ => format!("xy:{},{}", x as f32, y as f32),
            };
            fault(why, format!("give a place on the level, such as {example}"))
        })
    }

    /// The rooms of a file's points. Those that lie off the level or on a wall are left out.
    fn rooms_in(&self, job: &mut Job<'_>, source: &Source) -> Result<Vec<Pos>, Error> {
        self.site.globe().map_err(|fault| job.source.error(fault))?;
        let (points, file) = (geojson::points(source)?, source.name());
        let (mut rooms, mut left_out, mut farthest) = (Vec::new(), Vec::new(), None::<f64>);
        for &(number, point) in &points {
            job.reading.check_interrupt().map_err(|fault| source.error(fault))?;
            match self.site.room_at_degrees(point, true) {
                Ok((pos, _)) if !(self.is_open)(pos) => {
                    left_out.push((number, "is on a wall".to_owned()))
                }
                Ok((pos, metres)) => {
                    rooms.push(pos);
                    farthest = metres.map(|metres| metres.max(farthest.unwrap_or(0.0)));
                }
                Err(why) => left_out.push((number, why)),
            }
        }
        let first = left_out
            .first()
            .map_or(String::new(), |(number, why)| format!("feature {number} {why}"));
        if rooms.is_empty() {
            let fits_swapped =
                |&(_, (x, y)): &(usize, Point)| self.site.room_at_degrees((y, x), true).is_ok();
            return Err(source.error(match points.iter().any(fits_swapped) {
                true => geojson::the_wrong_way_round(),
                false if points.is_empty() => fault("it has no points", "give at least one"),
                false => fault(
                    format!("none of its points is on the level: {first}"),
                    "check that both files show the same place",
                ),
            }));
        } else if !left_out.is_empty() {
            job.warn(format!(
                "{} of the {} in {file} left out: {first}",
                left_out.len(),
                counted(points.len(), "point")
            ));
        }
        let (count, points) = (BTreeSet::from_iter(&rooms).len(), counted(rooms.len(), "point"));
        job.note(match farthest {
            Some(metres) => format!(
                "{file} has {points} at {}, at most {metres:.0} m away",
                counted(count, "node")
            ),
            None => format!("{file} has {points} in {}", counted(count, "cell")),
        });
        Ok(rooms)
    }

    pub(super) fn locate(
        &self,
        job: &mut Job<'_>,
        settings: &Settings,
        legend: &Legend,
    ) -> Result<Located, Error> {
        let (given, mut located) = (settings.for_the_level(), Located::new());
        let of_rooms = Vec::from_iter(legend.places().cloned());
        let lists = [
            ("start", given.start.as_slice()),
            ("goal", &given.goals),
            ("waypoint", &given.via),
            ("refill", &given.refills),
            ("room", &of_rooms),
        ];
        let mut takes_degrees = false;
        for (name, text) in
            lists.into_iter().flat_map(|(name, texts)| texts.iter().map(move |text| (name, text)))
        {
            let is_foreign = is_a_file(text) || coordinates(text).is_some();
            if !is_foreign || located.contains_key(text) || self.atlas.find(text).is_ok() {
                continue;
            }
            let rooms = if let Some((is_geo, numbers)) = coordinates(text) {
                let refuse = |it: Fault| Fault {
                    cause: format!("the {name} {} {}", quoted(text), it.cause),
                    ..it
                };
                let (pos, metres) =
                    self.room_of(is_geo, numbers).map_err(|it| job.source.error(refuse(it)))?;
                if !(self.is_open)(pos) && name != "room" {
                    let cause =
                        format!("is {}, which is closed or has no data", self.atlas.place(pos));
                    return Err(job.source.error(refuse(fault(cause, "give a place beside it"))));
                }
                let away = metres.map_or(String::new(), |metres| format!(", {metres:.0} m away"));
                job.note(format!("the {name} {text} is {}{away}", self.atlas.place(pos)));
                takes_degrees |= is_geo;
                vec![pos]
            } else {
                takes_degrees = true;
                let source = job.reading.as_text(&job.reading.open_named(Path::new(text))?)?;
                self.rooms_in(job, &source)?
            };
            located.insert(text.clone(), rooms);
        }
        if let (true, Some(doubt)) = (takes_degrees, self.site.doubt()) {
            job.warn(doubt);
        }
        Ok(located)
    }
}

impl Reader {
    /// A level's rules, changed where the [settings](Self::settings) give something. With the level's
    /// position, places may be coordinates and files of points. Messages call it `name`. This is for
    /// Python, and may change.
    ///
    /// # Errors
    /// If a place or an amount does not fit the level, or a file cannot be read.
    #[doc(hidden)]
    pub fn rules_on(
        &self,
        name: &str,
        level: &Level,
        position: Option<&Position>,
    ) -> Result<Loaded<Rules>, Error> {
        let reading = self.reading();
        let mut job = Job::new(&reading, Source::from_bytes(&printable(name), []));
        let mut located = Located::new();
        if let Some(position) = position.filter(|_| self.settings.has_coordinates()) {
            let (site, atlas) = (Site::new(position, Rooms::of(level)), &level.notation().atlas);
            let locator =
                Locator { site: &site, atlas, is_open: &|pos| level.grid().get(pos).is_some() };
            located = locator.locate(&mut job, &self.settings, &Legend::default())?;
        }
        let rules = self.settings.resolve(level.rules().clone(), level.notation(), &located);
        let cases = vec![rules.map_err(|fault| job.source.error(fault))?];
        Ok(Loaded { cases, warnings: job.warnings, notes: job.notes })
    }
}
