//! Makes one canvas of several maps.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use minhp::{Atlas, Map, Moves, Notation, Pos};

use super::painted::{missing, only_start};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Reading;
use crate::read::maps::canvas::Canvas;
use crate::read::maps::sheet::{Placement, Sheet};
use crate::read::references::identity;
use crate::remedy::{advice, option};
use crate::rules::choices::Join;
use crate::rules::effect::Effect;
use crate::rules::entry::Role;
use crate::rules::sections::Sections;

pub(crate) struct Joined {
    pub(crate) canvas: Canvas,
    pub(crate) atlas: Atlas,
    /// Each with its file's name.
    pub(crate) warnings: Vec<String>,
}

/// A sheet that was painted, with its marks as the settings change them.
struct Part {
    sheet: Sheet,
    canvas: Canvas,
}

impl Part {
    fn new(mut sheet: Sheet, join: Join, sections: Sections<'_>) -> Result<Self, Error> {
        let mut canvas = std::mem::replace(&mut sheet.canvas, Ok(Canvas::default()))?;
        let section = sections.find(sheet.source.name(), sheet.name.as_deref());
        let (usual, own) = (sections.usual, section.map(|section| &section.own));
        if own.is_some_and(|own| own.changes_the_game_from(usual)) {
            sheet.warnings.push("joined maps share one set of rules, so of its `[[level]]` only start, goal and refill count".into());
        }
        let given = section.map_or(usual, |section| &section.settings);
        let mut rooms = given.start.iter().chain(&given.goals).chain(&given.refills);
        if let Some(pos) = rooms.find(|pos| pos.row >= canvas.rows() || pos.col >= canvas.cols) {
            return Err(sheet.error(fault(
                format!("{pos} is off the map"),
                "write MAP:ROW,COL to name a room of one map",
            )));
        }
        let has_corners = canvas.is_number_grid && join != Join::World;
        let start = given
            .start
            .or(has_corners.then_some(Pos::default()).filter(|_| canvas.starts.is_empty()));
        start.into_iter().for_each(|start| canvas.starts = BTreeSet::from([start]));
        if !given.goals.is_empty() {
            canvas.goals.clone_from(&given.goals);
        } else if has_corners && canvas.goals.is_empty() {
            canvas.goals.push(canvas.pos(canvas.walls.len() - 1));
        }
        let refill = Rc::new(Effect { refill: true, ..Effect::default() });
        canvas.paint(&given.refills, &refill).map_err(|fault| sheet.error(fault))?;
        Ok(Self { sheet, canvas })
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
    for (nth, part) in parts.iter_mut().enumerate() {
        let mut map = Map::new(&names[nth], part.canvas.rows(), part.canvas.cols, nth);
        if names.iter().filter(|name| **name == map.name).count() > 1 {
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

/// Links each map's goals to the next one's start, as a portal and its landing would.
fn add_stairs(canvas: &mut Canvas, parts: &[Part], maps: &[Map], join: Join) -> Result<(), Error> {
    let plain = Notation::default();
    for (nth, pair) in parts.windows(2).enumerate() {
        if pair[0].canvas.goals.is_empty() {
            return Err(pair[0].sheet.error(missing("goal", "E or >", &plain)));
        }
        let start = only_start(&pair[1].canvas.starts, &plain)
            .map_err(|fault| pair[1].sheet.error(fault))?;
        let goals: Vec<Pos> =
            pair[0].canvas.goals.iter().map(|&goal| maps[nth].in_level(goal)).collect();
        let (start, names) =
            ([maps[nth + 1].in_level(start)], [&maps[nth].name, &maps[nth + 1].name]);
        let mut link = |from: &[Pos], to: &[Pos], name: String| {
            [(from, Role::Portal), (to, Role::Landing)].into_iter().try_for_each(|(rooms, role)| {
                canvas.paint(
                    rooms,
                    &Rc::new(Effect { roles: vec![(role, name.clone())], ..Effect::default() }),
                )
            })
        };
        let mut linked = link(&goals, &start, format!("from {} to {}", names[0], names[1]));
        if join == Join::Floors {
            linked = linked
                .and_then(|()| link(&start, &goals, format!("from {} to {}", names[1], names[0])));
        }
        linked.map_err(|fault| pair[0].sheet.error(fault))?;
    }
    Ok(())
}

/// `sheets` is not empty.
pub(crate) fn join(
    mut sheets: Vec<Sheet>,
    join: Join,
    reading: &Reading,
    sections: Sections<'_>,
) -> Result<Joined, Error> {
    // A folder holds a world and its maps.
    let placed: Vec<_> = sheets
        .iter()
        .filter(|sheet| sheet.name.is_some())
        .map(|sheet| identity(&sheet.source))
        .collect();
    sheets.retain(|sheet| sheet.name.is_some() || !placed.contains(&identity(&sheet.source)));
    let (first, usual) = (sheets[0].source.clone(), sections.usual);
    if join == Join::World
        && sheets.len() > 1
        && (usual.start.is_some() || usual.goals.len() + usual.refills.len() > 0)
    {
        let help = advice!["name its map too, as in ", option("goal").set("MAP:ROW,COL")];
        return Err(first.error(fault("a row and a column alone are no room of a world", help)));
    }
    let mut parts = sheets
        .into_iter()
        .map(|sheet| Part::new(sheet, join, sections))
        .collect::<Result<Vec<_>, _>>()?;
    let tiling = parts[0].canvas.tiling;
    if let Some(other) = parts.iter().find(|part| part.canvas.tiling != tiling) {
        let cause = format!(
            "its rooms have another shape or stagger than those of {}",
            quoted(&parts[0].name())
        );
        return Err(other.sheet.error(fault(cause, "join only maps of one kind")));
    }
    let atlas = Atlas::of_maps(lay_out(&mut parts, join)?).map_err(|error| first.error(error))?;
    let paste_all = || {
        let (rows, cols) = atlas.size().unwrap_or_default();
        let mut canvas = Canvas::new(reading, rows, cols)?;
        canvas.walls.fill(true);
        for (nth, (Part { canvas: own, .. }, map)) in parts.iter().zip(atlas.maps()).enumerate() {
            canvas.paste(own, |pos| map.in_level(pos))?;
            let counts = |end: usize| join == Join::World || nth == end;
            canvas
                .starts
                .extend(own.starts.iter().filter(|_| counts(0)).map(|&pos| map.in_level(pos)));
            canvas.goals.extend(
                own.goals.iter().filter(|_| counts(parts.len() - 1)).map(|&pos| map.in_level(pos)),
            );
        }
        Ok::<_, Fault>(canvas)
    };
    let mut canvas = paste_all().map_err(|fault| first.error(fault))?;
    canvas.tiling = tiling;
    if parts.iter().all(|part| part.canvas.is_number_grid) {
        canvas.moves = Moves::RightDown;
    }
    if join != Join::World {
        add_stairs(&mut canvas, &parts, atlas.maps(), join)?;
    }
    let warnings = parts.iter().flat_map(|part| part.sheet.worded(&part.sheet.warnings)).collect();
    Ok(Joined { canvas, atlas, warnings })
}
