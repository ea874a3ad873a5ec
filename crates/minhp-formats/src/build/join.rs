//! Makes one canvas of several maps.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use minhp::{Atlas, Map};

use super::stairs::{Ends, Stairs};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Reading;
use crate::read::maps::NO_WALL;
use crate::read::maps::canvas::Canvas;
use crate::read::maps::sheet::{Placement, Sheet};
use crate::read::references::identity;
use crate::remedy::{advice, option};
use crate::rules::choices::Join;
use crate::rules::effect::Effect;
use crate::rules::sections::Sections;

pub(crate) struct Joined {
    pub(crate) canvas: Canvas,
    pub(crate) atlas: Atlas,
    /// The file of each map.
    pub(crate) files: Vec<String>,
    /// For maps that are joined in order. The canvas then has none of their marks.
    pub(crate) stairs: Option<Stairs>,
    pub(crate) are_number_grids: bool,
    /// Each with its file's name.
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
}

/// A sheet that was painted, with its marks as the settings change them.
struct Part {
    sheet: Sheet,
    canvas: Canvas,
    is_start_given: bool,
    are_goals_given: bool,
}

impl Part {
    fn new(mut sheet: Sheet, sections: Sections<'_>) -> Result<Self, Error> {
        let mut canvas = std::mem::replace(&mut sheet.canvas, Ok(Canvas::default()))?;
        let section = sections.find(sheet.source.name(), sheet.name.as_deref());
        let (usual, own) = (sections.usual, section.map(|section| &section.own));
        if own.is_some_and(|own| own.for_the_level().has("via")) {
            return Err(sheet.error(fault(
                "its `[[level]]` has `via`, but the waypoints of joined maps have one order",
                "give them at the top of the rules file, each as MAP:ROW,COL",
            )));
        } else if own.is_some_and(|own| own.changes_the_game_from(usual)) {
            sheet.warnings.push("joined maps share one set of rules, so of its `[[level]]` only start, goal and refill count".into());
        }
        let given = section.map_or(usual, |section| &section.settings);
        let mut rooms = given.start.iter().chain(&given.goals).chain(&given.refills);
        if let Some(pos) = rooms.find(|pos| pos.row >= canvas.rows() || pos.col >= canvas.cols) {
            return Err(sheet.error(fault(
                format!("{pos} is off the map"),
                "a row and a column alone count on every map; write MAP:ROW,COL to name a room of one",
            )));
        }
        let (is_start_given, are_goals_given) = (given.start.is_some(), !given.goals.is_empty());
        if is_start_given {
            canvas.starts = BTreeSet::from_iter(given.start);
        }
        if are_goals_given {
            canvas.goals.clone_from(&given.goals);
        }
        let refill = Rc::new(Effect { refill: true, ..Effect::default() });
        canvas.paint(&given.refills, &refill).map_err(|fault| sheet.error(fault))?;
        Ok(Self { sheet, canvas, is_start_given, are_goals_given })
    }

    fn ends(&self, map: &Map) -> Ends {
        let Self { canvas, is_start_given, are_goals_given, .. } = self;
        Ends {
            starts: canvas.starts.iter().map(|&pos| map.in_level(pos)).collect(),
            goals: canvas.goals.iter().map(|&pos| map.in_level(pos)).collect(),
            is_start_given: *is_start_given,
            are_goals_given: *are_goals_given,
            has_corners: canvas.is_number_grid,
        }
    }

    fn name(&self) -> String {
        self.sheet.name.clone().unwrap_or_else(|| self.sheet.source.stem())
    }

    /// Its row and column in a plane, counted from the first map there.
    fn origin(&mut self, own: &Placement, first: &Placement) -> Result<(i64, i64), Error> {
        if own.pitch != first.pitch {
            let cause = "its tiles have another size than those of the first map in its world";
            return Err(self
                .sheet
                .error(fault(cause, "give all maps one size, or join them as a sequence")));
        }
        let exact = [(own.at.1 - first.at.1) / own.pitch.1, (own.at.0 - first.at.0) / own.pitch.0];
        let [row, col] = exact.map(|at| at.round() as i64);
        let line =
            self.canvas.tiling.stagger().map(|stagger| if stagger.is_by_row() { row } else { col });
        if line.is_some_and(|line| line % 2 != 0) {
            let cause =
                "it lies an odd number of lines from the first map, so their staggers do not fit";
            return Err(self.sheet.error(fault(cause, "move it by one line")));
        } else if exact.iter().any(|at| (at - at.round()).abs() > 1e-6) {
            self.sheet.warnings.push("it lies between the rooms of the first map in its world, and is moved to the nearest".into());
        }
        Ok((row, col))
    }
}

fn lay_out(parts: &mut [Part], join: Join) -> Result<Vec<Map>, Error> {
    let (mut maps, mut planes) = (Vec::new(), HashMap::new());
    let names: Vec<String> = parts.iter().map(Part::name).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for name in &names {
        *counts.entry(name).or_default() += 1;
    }
    for (nth, part) in parts.iter_mut().enumerate() {
        let mut map = Map::new(&names[nth], part.canvas.rows(), part.canvas.cols, nth);
        if counts[&*map.name] > 1 {
            // Files of one name are told apart by their folders.
            let folder = Path::new(part.sheet.source.name()).parent().and_then(Path::file_name);
            map.name = format!("{}/{}", folder.unwrap_or_default().to_string_lossy(), map.name);
        }
        match part.sheet.placement.clone() {
            _ if join != Join::World => {}
            Some(own) => {
                let (plane, first) = planes.entry(own.plane.clone()).or_insert((nth, own.clone()));
                (map.plane, map.origin) = (*plane, part.origin(&own, first)?);
            }
            None if names.len() > 1 => part
                .sheet
                .warnings
                .push("it is in no world, so only portals lead in and out".into()),
            None => {}
        }
        maps.push(map);
    }
    Ok(maps)
}

fn paste(parts: &[Part], atlas: &Atlas, reading: &Reading) -> Result<Canvas, Fault> {
    let mut canvas = Canvas::of_maps(reading, atlas)?;
    canvas.tiling = parts[0].canvas.tiling;
    for (part, map) in parts.iter().zip(atlas.maps()) {
        canvas.paste(&part.canvas, |pos| map.in_level(pos))?;
    }
    Ok(canvas)
}

/// A folder holds a world and its maps, which would else count twice.
fn drop_maps_of_worlds(sheets: &mut Vec<Sheet>) {
    let placed = sheets.iter().filter(|sheet| sheet.name.is_some());
    let placed: HashSet<_> = placed.map(|sheet| identity(&sheet.source)).collect();
    sheets.retain(|sheet| sheet.name.is_some() || !placed.contains(&identity(&sheet.source)));
}

/// Where most maps have walls the rules know what a wall is, so one without gets only a note.
fn excuse_open_maps(parts: &mut [Part]) -> Vec<String> {
    let is_open = |part: &Part| part.sheet.warnings.iter().any(|warning| warning == NO_WALL);
    let mut notes = Vec::new();
    if 2 * parts.iter().filter(|part| is_open(part)).count() < parts.len() {
        for part in parts.iter_mut().filter(|part| is_open(part)) {
            part.sheet.warnings.retain(|warning| warning != NO_WALL);
            notes.extend(part.sheet.worded(&["this map has no wall at all".to_owned()]));
        }
    }
    notes
}

/// `sheets` is not empty.
pub(crate) fn join(
    mut sheets: Vec<Sheet>,
    join: Join,
    reading: &Reading,
    sections: Sections<'_>,
) -> Result<Joined, Error> {
    drop_maps_of_worlds(&mut sheets);
    let (first, usual) = (sheets[0].source.clone(), sections.usual);
    let has_bare_rooms = usual.start.is_some() || usual.goals.len() + usual.refills.len() > 0;
    let is_in_order = matches!(join, Join::Sequence | Join::Floors);
    if !is_in_order && sheets.len() > 1 && has_bare_rooms {
        let help = advice!["name its map too, as in ", option("goal").set("MAP:ROW,COL")];
        return Err(
            first.error(fault("a row and a column alone are no room of several maps", help))
        );
    }
    let mut parts = Vec::new();
    for sheet in sheets {
        parts.push(Part::new(sheet, sections)?);
    }
    if let Some(other) = parts.iter().find(|part| part.canvas.tiling != parts[0].canvas.tiling) {
        let name = quoted(&parts[0].name());
        let cause = format!("its rooms have another shape or stagger than those of {name}");
        return Err(other.sheet.error(fault(cause, "join only maps of one kind")));
    }
    let atlas = Atlas::of_maps(lay_out(&mut parts, join)?).map_err(|error| first.error(error))?;
    let mut canvas = paste(&parts, &atlas, reading).map_err(|fault| first.error(fault))?;
    let mut ends = Vec::from_iter(parts.iter().zip(atlas.maps()).map(|(part, map)| part.ends(map)));
    if !is_in_order {
        for ends in ends.drain(..) {
            canvas.starts.extend(ends.starts);
            canvas.goals.extend(ends.goals);
        }
    }
    let stairs = is_in_order.then_some(Stairs { ends, lead_back: join == Join::Floors });
    let files = parts.iter().map(|part| part.sheet.source.name().to_owned()).collect();
    let are_number_grids = parts.iter().all(|part| part.canvas.is_number_grid);
    let notes = excuse_open_maps(&mut parts);
    let warnings = parts.iter().flat_map(|part| part.sheet.worded(&part.sheet.warnings)).collect();
    Ok(Joined { canvas, atlas, files, stairs, are_number_grids, warnings, notes })
}
