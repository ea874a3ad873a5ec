//! The levels of an LDtk project, wherever they are saved, each in its place.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::model::{self, Definitions, Layer, RESAVE, World, parse, read_header};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::maps::projection::Point;
use crate::read::references::Origin;
use crate::source::Source;

pub(super) struct Level {
    /// The file that holds its layers.
    pub(super) source: Source,
    pub(super) name: String,
    pub(super) size: (u32, u32),
    pub(super) layers: Vec<Layer>,
    /// Its world and its depth there.
    pub(super) plane: String,
    pub(super) at: Point,
}

pub(super) struct Project {
    pub(super) defs: Definitions,
    pub(super) levels: Vec<Level>,
    /// False for a level that is read without the others.
    pub(super) is_whole: bool,
}

fn in_level(name: &str, fault: Fault) -> Fault {
    fault.within(format!("the level {}", quoted(name)))
}

/// The file that holds a level's layers, and those.
fn layers_of(origin: &Origin<'_>, level: &mut model::Level) -> Result<(Source, Vec<Layer>), Error> {
    match (level.layer_instances.take(), &level.external_rel_path) {
        (Some(layers), _) => Ok((origin.source.clone(), layers)),
        (_, Some(path)) => {
            let origin = origin.follow("level", path)?;
            read_header(&origin.source)?;
            layers_of(&origin, &mut parse(&origin.source)?)
        }
        _ => {
            Err(origin.source.error(in_level(&level.identifier, fault("it has no layers", RESAVE))))
        }
    }
}

fn check_neighbours(worlds: &[World]) -> Result<(), Fault> {
    let all = || worlds.iter().flat_map(|world| &world.levels);
    let ids: HashSet<&String> = all().map(|level| &level.iid).collect();
    for level in all() {
        let mut neighbours = level.neighbours.iter().flat_map(|neighbour| &neighbour.level_iid);
        if let Some(id) = neighbours.find(|id| !ids.contains(id)) {
            let cause = format!("its neighbour {} is not in the project", quoted(id));
            return Err(in_level(&level.identifier, fault(cause, RESAVE)));
        }
    }
    Ok(())
}

fn placed_levels(origin: &Origin<'_>, worlds: Vec<World>) -> Result<Vec<Level>, Error> {
    let mut namesakes = HashMap::<String, usize>::new();
    for level in worlds.iter().flat_map(|world| &world.levels) {
        *namesakes.entry(level.identifier.clone()).or_default() += 1;
    }
    let mut placed = Vec::new();
    for World { identifier: world, world_layout, levels } in worlds {
        let mut next = (0.0, 0.0);
        for mut level in levels {
            let (source, layers) = layers_of(origin, &mut level)?;
            let (size, mut at) = ((level.px_wid, level.px_hei), next);
            match world_layout.as_deref() {
                Some("LinearHorizontal") => next.0 += f64::from(size.0),
                Some("LinearVertical") => next.1 += f64::from(size.1),
                _ => at = (level.world_x.into(), level.world_y.into()),
            }
            // Each world has names of its own.
            let mut name = level.identifier;
            if namesakes[&name] > 1 {
                name = format!("{world}/{name}");
            }
            let plane = format!("{} {world} {}", origin.source.name(), level.world_depth);
            placed.push(Level { source, name, size, layers, plane, at });
        }
    }
    Ok(placed)
}

impl Project {
    pub(super) fn load(origin: &Origin<'_>, warnings: &mut Vec<String>) -> Result<Self, Error> {
        let source = &origin.source;
        let is_whole = read_header(source)?.identifier.is_none();
        let (defs, worlds) = if is_whole {
            let model::Project { defs, world_layout, levels, mut worlds } = parse(source)?;
            worlds.insert(0, World { identifier: String::new(), world_layout, levels });
            check_neighbours(&worlds).map_err(|fault| source.error(fault))?;
            (defs, worlds)
        } else {
            let world = World { levels: vec![parse(source)?], ..World::default() };
            (Self::definitions_for(origin, warnings)?, vec![world])
        };
        let levels = placed_levels(origin, worlds)?;
        if levels.is_empty() {
            return Err(source.error(fault("this project has no levels", "draw one")));
        }
        Ok(Self { defs, levels, is_whole })
    }

    /// A level that is saved apart lies in a folder that is named for its project.
    fn definitions_for(
        origin: &Origin<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Definitions, Error> {
        let folder = Path::new(".").join(origin.folder()).canonicalize().unwrap_or_default();
        let Some(project) = origin.reading.open_text(&folder.with_added_extension("ldtk"))? else {
            warnings.push("its project is not found, so the cells of IntGrid layers have an `id` but no `class`".into());
            return Ok(Definitions::default());
        };
        parse(&project).map(|project: model::Project| project.defs)
    }

    /// The side of a room in pixels: the finest of the IntGrid layers, or else of all.
    pub(super) fn room_size(&self) -> u32 {
        let layers = self.levels.iter().flat_map(|level| &level.layers);
        layers
            .map(|layer| (layer.kind != "IntGrid", layer.grid_size.get()))
            .min()
            .map_or(1, |finest| finest.1)
    }
}
