//! A level as bytes, for pickling. Users keep pickles, so later versions must read these fields.

use minhp::{
    Atlas, EdgeData, Error, Grid, Layout, Level, Lock, Map, Move, Object, Portals, Pos, Rules,
    Terrain, Tiling, Vehicle,
};
use minhp_formats::{Position, Settings};
use serde::{Deserialize, Serialize};

use crate::convert::{RowCol, pos_of, row_col};

#[derive(Serialize, Deserialize)]
enum Thing {
    Pickup(i32),
    Key(String),
    Door(String, u32, bool),
    Exits(String),
    Fences(String),
    Forced,
    Keys(String, u32),
    Damage(String),
    Monster(String),
}

fn text_of(moves: &[Move]) -> String {
    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
}

impl Thing {
    /// All that lies in a level's rooms or limits their exits, each with its rooms.
    fn all_of(level: &Level) -> Vec<(Self, Vec<RowCol>)> {
        let mut things = Vec::new();
        if level.has_only_values() {
            return things;
        }
        for (object, rooms) in level.objects() {
            let thing = match object {
                Object::Pickup(value) => Self::Pickup(value),
                Object::Key(name) => Self::Key(name.into()),
                Object::Door(name, lock) => Self::Door(name.into(), lock.count, lock.spends),
                Object::Keys(name, count) => Self::Keys(name.into(), count),
                Object::Damage(formula) => Self::Damage(formula.to_string()),
                Object::Monster(formula) => Self::Monster(formula.to_string()),
                _ => unreachable!("every object can be stored"),
            };
            things.push((thing, rooms.into_iter().map(row_col).collect()));
        }
        for pos in level.grid().rooms() {
            let Some(room) = level.room(pos) else { continue };
            let mut add = |thing| things.push((thing, vec![row_col(pos)]));
            if let Some(exits) = &room.exits {
                add(Self::Exits(text_of(exits)));
            }
            if !room.fences.is_empty() {
                add(Self::Fences(text_of(&room.fences)));
            }
            if room.is_forced {
                add(Self::Forced);
            }
        }
        things
    }

    fn add_to(&self, level: &mut Level, rooms: &[Pos]) -> Result<(), Error> {
        match self {
            Self::Pickup(value) => level.add_pickup(rooms, *value),
            Self::Key(name) => level.add_key_over(rooms, name),
            Self::Keys(name, count) => level.add_keys_over(rooms, name, *count),
            Self::Damage(text) => level.add_damage(rooms, &text.parse()?),
            Self::Monster(text) => level.add_monster(rooms, &text.parse()?),
            Self::Door(name, count, spends) => {
                let mut lock = Lock::default();
                (lock.count, lock.spends) = (*count, *spends);
                level.add_door_over(rooms, name, lock)
            }
            Self::Exits(text) => {
                let moves = Move::parse_exits(text)?;
                rooms.iter().try_for_each(|&pos| level.limit_exits(pos, &moves))
            }
            Self::Fences(text) => {
                for step in Move::parse_exits(text)? {
                    rooms.iter().try_for_each(|&pos| level.add_fence(pos, step))?;
                }
                Ok(())
            }
            Self::Forced => rooms.iter().try_for_each(|&pos| level.force(pos)),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Heights {
    /// The bits of each float.
    cells: Vec<u64>,
    /// The same of the spacing, and of flat, climb and recover.
    numbers: [u64; 5],
    max_grade: Option<u64>,
    #[serde(default)]
    friction: Vec<u64>,
}

impl Heights {
    fn of(terrain: &Terrain, grid: &Grid) -> Self {
        let (vehicle, (dy, dx)) = (terrain.vehicle(), terrain.spacing());
        let heights = grid.rooms().map(|pos| terrain.height(pos).unwrap_or(f64::NAN));
        Self {
            cells: heights.map(f64::to_bits).collect(),
            numbers: [dy, dx, vehicle.flat, vehicle.climb, vehicle.recover].map(f64::to_bits),
            max_grade: vehicle.max_grade.map(f64::to_bits),
            friction: bits_of(terrain.friction()),
        }
    }

    fn terrain(&self, cols: usize) -> Result<Terrain, Error> {
        let [dy, dx, flat, climb, recover] = self.numbers.map(f64::from_bits);
        let mut vehicle = Vehicle::default();
        (vehicle.flat, vehicle.climb, vehicle.recover) = (flat, climb, recover);
        vehicle.max_grade = self.max_grade.map(f64::from_bits);
        let heights = self.cells.iter().copied().map(f64::from_bits);
        let terrain = Terrain::new(heights.collect(), cols, (dy, dx), vehicle)?;
        if self.friction.is_empty() {
            Ok(terrain)
        } else {
            terrain.with_friction(floats_of(self.friction.clone()))
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Group {
    portals: Vec<(RowCol, i32)>,
    landings: Vec<RowCol>,
}

impl Group {
    fn of(group: &Portals) -> Self {
        Self {
            portals: group.portals.iter().map(|&(pos, cost)| (row_col(pos), cost)).collect(),
            landings: group.landings.iter().copied().map(row_col).collect(),
        }
    }

    fn add_to(self, level: &mut Level) -> Result<(), Error> {
        let portals = self.portals.into_iter().map(|(room, cost)| (pos_of(room), cost));
        let landings = self.landings.into_iter().map(pos_of);
        level.add_portals(&Vec::from_iter(portals), &Vec::from_iter(landings))
    }
}

/// With the bits of each float.
#[derive(Serialize, Deserialize)]
struct Edges {
    columns: Vec<(String, Result<Vec<u64>, String>)>,
    numbers: Vec<u32>,
    elevations: Vec<u64>,
    /// These two are only drawn and written, so their last bit does not matter.
    #[serde(default)]
    shapes: Vec<Vec<(f64, f64)>>,
    #[serde(default)]
    metres: Option<(f64, f64)>,
}

fn bits_of(floats: &[f64]) -> Vec<u64> {
    floats.iter().copied().map(f64::to_bits).collect()
}

fn floats_of(bits: Vec<u64>) -> Vec<f64> {
    bits.into_iter().map(f64::from_bits).collect()
}

impl Edges {
    fn of(data: &EdgeData) -> Self {
        let columns = data.columns.iter().map(|(name, amounts)| {
            (name.clone(), amounts.as_deref().map(bits_of).map_err(String::clone))
        });
        let (numbers, elevations) = (data.numbers.clone(), bits_of(&data.elevations));
        Self {
            columns: columns.collect(),
            numbers,
            elevations,
            shapes: data.shapes.clone(),
            metres: data.metres,
        }
    }

    fn into_data(self) -> EdgeData {
        let columns = self.columns.into_iter().map(|(name, bits)| (name, bits.map(floats_of)));
        let elevations = floats_of(self.elevations);
        EdgeData {
            columns: columns.collect(),
            numbers: self.numbers,
            elevations,
            shapes: self.shapes,
            metres: self.metres,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    cols: usize,
    /// In reading order. The padding around joined maps may be left out.
    values: Vec<Option<i32>>,
    /// As the command takes them, in multiples of the resolution.
    settings: Vec<(String, String)>,
    keys: std::collections::BTreeMap<String, u32>,
    has_diamonds: bool,
    resolution: Option<String>,
    /// A map, unlike a grid, does not begin and end in its corners.
    #[serde(default)]
    is_one_map: bool,
    /// Each with its name, size, plane and origin.
    maps: Vec<(String, RowCol, usize, (i64, i64))>,
    nodes: Vec<String>,
    points: Vec<(f64, f64)>,
    things: Vec<(Thing, Vec<RowCol>)>,
    links: Vec<(RowCol, RowCol, i32)>,
    #[serde(default)]
    groups: Vec<Group>,
    #[serde(default)]
    edges: Option<Edges>,
    heights: Option<Heights>,
    /// Those of its amounts and of its lengths.
    #[serde(default)]
    units: (Option<String>, Option<String>),
    #[serde(default)]
    pub(crate) position: Option<Position>,
    pub(crate) time_limit: std::time::Duration,
}

fn settings_of(rules: &Rules) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    let mut add = |name: &str, text: String| settings.push((name.to_owned(), text));
    for (name, rooms) in [
        ("start", rules.start.as_slice()),
        ("goal", &rules.goals),
        ("via", &rules.via),
        ("refill", &rules.refills),
    ] {
        for pos in rooms {
            add(name, format!("{},{}", pos.row, pos.col));
        }
    }
    add("floor", rules.floor.to_string());
    add("step-cost", rules.step_cost.to_string());
    add("moves", rules.moves.name().into());
    add("once", rules.once.name().into());
    if let Some(cap) = rules.cap {
        add("cap", cap.to_string());
    }
    if let Some(cost) = rules.diagonal_cost {
        add("diagonal-cost", cost.to_string());
    }
    if let Some(stagger) = rules.tiling.stagger() {
        add("hex", stagger.name().into());
    }
    settings
}

impl Stored {
    pub(crate) fn of(
        level: &Level,
        position: Option<Position>,
        time_limit: std::time::Duration,
    ) -> Self {
        let (grid, atlas) = (level.grid(), &level.notation().atlas);
        let links = level.single_links();
        let map = |map: &Map| (map.name.clone(), (map.rows, map.cols), map.plane, map.origin);
        Self {
            cols: grid.cols(),
            values: grid.rooms().map(|pos| grid.get(pos)).collect(),
            settings: settings_of(level.rules()),
            keys: level.rules().keys.clone(),
            has_diamonds: matches!(level.rules().tiling, Tiling::Diamonds(_)),
            resolution: level.notation().resolution.map(|unit| unit.show(1).to_string()),
            is_one_map: *level.layout() == Layout::Maps(Atlas::default()),
            maps: atlas.maps().iter().map(map).collect(),
            nodes: atlas.nodes().to_vec(),
            points: atlas.points().to_vec(),
            things: Thing::all_of(level),
            links: links.map(|link| (row_col(link.from), row_col(link.to), link.cost)).collect(),
            groups: level.portals().iter().map(Group::of).collect(),
            edges: matches!(level.layout(), Layout::Graph(_)).then(|| Edges::of(level.edge_data())),
            heights: level.terrain().map(|terrain| Heights::of(terrain, grid)),
            units: (level.notation().unit.clone(), level.notation().length_unit.clone()),
            position,
            time_limit,
        }
    }

    pub(crate) fn into_level(self) -> Result<Level, Error> {
        let layout = self.layout()?;
        let (grid, rules) = (self.grid(&layout.atlas())?, self.rules()?);
        let resolution = self.resolution.map(|text| text.parse()).transpose();
        let mut level = Level::on(layout, grid, rules, resolution.map_err(Error::Invalid)?)?;
        level.set_units(self.units.0, self.units.1);
        for (thing, rooms) in self.things {
            thing.add_to(&mut level, &Vec::from_iter(rooms.into_iter().map(pos_of)))?;
        }
        for (from, to, cost) in self.links {
            level.add_link(pos_of(from), pos_of(to), cost)?;
        }
        for group in self.groups {
            group.add_to(&mut level)?;
        }
        if let Some(edges) = self.edges {
            level.set_edge_data(edges.into_data())?;
        }
        Ok(level)
    }

    fn layout(&self) -> Result<Layout, Error> {
        let mut maps = Vec::new();
        for (name, (rows, cols), plane, origin) in &self.maps {
            let mut map = Map::new(name, *rows, *cols, *plane);
            map.origin = *origin;
            maps.push(map);
        }
        Ok(if let Some(heights) = &self.heights {
            Layout::Terrain(heights.terrain(self.cols)?.into())
        } else if !self.nodes.is_empty() {
            Layout::Graph(Atlas::of_nodes(self.nodes.clone(), self.points.clone()))
        } else if !maps.is_empty() {
            Layout::Maps(Atlas::of_maps(maps)?)
        } else if self.is_one_map {
            Layout::Maps(Atlas::default())
        } else {
            Layout::Grid
        })
    }

    fn grid(&self, atlas: &Atlas) -> Result<Grid, Error> {
        let count = self.values.len();
        let mut grid = match atlas.size() {
            Some((rows, cols)) if rows.saturating_mul(cols) > count => atlas.grid()?,
            _ => Grid::new(vec![0; count], self.cols)?,
        };
        if grid.rooms().count() != count {
            return Err(Error::Invalid("the pickle's rooms do not fit its maps".into()));
        }
        for (pos, &value) in grid.rooms().zip(&self.values) {
            grid.set(pos, value);
        }
        Ok(grid)
    }

    fn rules(&self) -> Result<Rules, Error> {
        let mut settings = Settings::default();
        for (name, text) in &self.settings {
            let Some(setting) = Settings::ALL.iter().find(|setting| setting.name == name) else {
                return Err(Error::Invalid(format!("{name} is not known; update minhp")));
            };
            setting.set(&mut settings, text).map_err(Error::Invalid)?;
        }
        // On a plain grid, places are rows and columns, and amounts are whole numbers.
        let plain = Level::new(Grid::new(vec![0], 1)?, Rules::default())?;
        let rules = settings.applied_to("the pickle", &plain);
        let mut rules = rules.map_err(|error| Error::Invalid(error.to_string()))?;
        rules.keys.clone_from(&self.keys);
        if let Some(stagger) = settings.hex
            && self.has_diamonds
        {
            rules.tiling = Tiling::Diamonds(stagger);
        }
        Ok(rules)
    }
}
