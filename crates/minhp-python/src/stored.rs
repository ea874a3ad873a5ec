//! A level as bytes, for pickling. Users keep pickles, so later versions must read these fields.

use minhp::{
    Atlas, Error, Grid, Level, Lock, Map, Move, Notation, Object, Portals, Pos, Rules, Terrain,
    Tiling, Vehicle,
};
use minhp_formats::Settings;
use serde::{Deserialize, Serialize};

type Room = (usize, usize);

#[derive(Serialize, Deserialize)]
enum Thing {
    Pickup(i32),
    Key(String),
    Door(String, u32, bool),
    Exits(String),
    Fences(String),
    Forced,
}

#[derive(Serialize, Deserialize)]
struct Heights {
    /// The bits of each float.
    cells: Vec<u64>,
    /// The same of the spacing, and of flat, climb and recover.
    numbers: [u64; 5],
    max_grade: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Group {
    portals: Vec<(Room, i32)>,
    landings: Vec<Room>,
}

impl Group {
    fn of(group: &Portals) -> Self {
        Self {
            portals: group.portals.iter().map(|&(pos, cost)| ((pos.row, pos.col), cost)).collect(),
            landings: group.landings.iter().map(|pos| (pos.row, pos.col)).collect(),
        }
    }

    fn add_to(self, level: &mut Level) -> Result<(), Error> {
        let pos = |(row, col): Room| Pos::new(row, col);
        let portals = self.portals.into_iter().map(|(room, cost)| (pos(room), cost));
        let landings = self.landings.into_iter().map(pos);
        level.add_portals(&Vec::from_iter(portals), &Vec::from_iter(landings))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    cols: usize,
    values: Vec<Option<i32>>,
    /// As the command takes them, in multiples of the resolution.
    settings: Vec<(String, String)>,
    keys: std::collections::BTreeMap<String, u32>,
    has_diamonds: bool,
    resolution: Option<String>,
    /// Each with its name, size, plane and origin.
    maps: Vec<(String, Room, usize, (i64, i64))>,
    nodes: Vec<String>,
    points: Vec<(f64, f64)>,
    things: Vec<(Thing, Vec<Room>)>,
    links: Vec<(Room, Room, i32)>,
    #[serde(default)]
    groups: Vec<Group>,
    heights: Option<Heights>,
    pub(crate) time_limit: std::time::Duration,
}

fn settings_of(rules: &Rules) -> Vec<(String, String)> {
    let rooms =
        [("start", rules.start.as_slice()), ("goal", &rules.goals), ("refill", &rules.refills)];
    let rooms = rooms.into_iter().flat_map(|(name, rooms)| {
        rooms.iter().map(move |pos| (name, format!("{},{}", pos.row, pos.col)))
    });
    let amounts = [
        ("floor", Some(rules.floor)),
        ("cap", rules.cap),
        ("step-cost", Some(rules.step_cost)),
        ("diagonal-cost", rules.diagonal_cost),
    ];
    let amounts =
        amounts.into_iter().filter_map(|(name, amount)| Some((name, amount?.to_string())));
    let choices = [
        ("moves", Some(rules.moves.name())),
        ("once", Some(rules.once.name())),
        ("hex", rules.tiling.stagger().map(|stagger| stagger.name())),
    ];
    let choices = choices.into_iter().filter_map(|(name, choice)| Some((name, choice?.to_owned())));
    rooms.chain(amounts).chain(choices).map(|(name, text)| (name.to_owned(), text)).collect()
}

impl Stored {
    pub(crate) fn of(level: &Level, time_limit: std::time::Duration) -> Self {
        let (grid, atlas, pair) =
            (level.grid(), &level.notation().atlas, |pos: Pos| (pos.row, pos.col));
        let rooms =
            || (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Pos::new(row, col)));
        let thing = |(object, rooms): (Object<'_>, Vec<Pos>)| {
            let thing = match object {
                Object::Pickup(value) => Thing::Pickup(value),
                Object::Key(name) => Thing::Key(name.into()),
                Object::Door(name, lock) => Thing::Door(name.into(), lock.count, lock.spends),
                _ => return None,
            };
            Some((thing, rooms.into_iter().map(pair).collect()))
        };
        let mut things: Vec<_> = level.objects().into_iter().filter_map(thing).collect();
        for (pos, room) in rooms()
            .take_while(|_| !level.has_only_values())
            .filter_map(|pos| Some((pos, level.room(pos)?)))
        {
            let text = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::to_string)).join(" ");
            let fences = (!room.fences.is_empty()).then(|| Thing::Fences(text(&room.fences)));
            let own = [
                room.exits.map(|exits| Thing::Exits(text(&exits))),
                fences,
                room.is_forced.then_some(Thing::Forced),
            ];
            things.extend(own.into_iter().flatten().map(|thing| (thing, vec![pair(pos)])));
        }
        let heights = level.terrain().map(|terrain| {
            let (vehicle, (dy, dx)) = (terrain.vehicle(), terrain.spacing());
            Heights {
                cells: rooms()
                    .map(|pos| terrain.height(pos).unwrap_or(f64::NAN).to_bits())
                    .collect(),
                numbers: [dy, dx, vehicle.flat, vehicle.climb, vehicle.recover].map(f64::to_bits),
                max_grade: vehicle.max_grade.map(f64::to_bits),
            }
        });
        let in_groups: usize = level.portals().iter().map(Portals::link_count).sum();
        let links = level.links().take(level.links().len() - in_groups);
        Self {
            cols: grid.cols(),
            values: rooms().map(|pos| grid.get(pos)).collect(),
            settings: settings_of(level.rules()),
            keys: level.rules().keys.clone(),
            has_diamonds: matches!(level.rules().tiling, Tiling::Diamonds(_)),
            resolution: level.notation().resolution.map(|unit| unit.show(1).to_string()),
            maps: atlas
                .maps()
                .iter()
                .map(|map| (map.name.clone(), (map.rows, map.cols), map.plane, map.origin))
                .collect(),
            nodes: atlas.nodes().to_vec(),
            points: atlas.points().to_vec(),
            things,
            links: links.map(|link| (pair(link.from), pair(link.to), link.cost)).collect(),
            groups: level.portals().iter().map(Group::of).collect(),
            heights,
            time_limit,
        }
    }

    pub(crate) fn into_level(self) -> Result<Level, Error> {
        let (pos, mut settings) = (|(row, col): Room| Pos::new(row, col), Settings::default());
        for (name, text) in &self.settings {
            let setting = Settings::ALL.iter().find(|setting| setting.name == name);
            setting
                .map_or_else(
                    || Err(format!("{name} is not known; update minhp")),
                    |setting| setting.set(&mut settings, text),
                )
                .map_err(Error::Invalid)?;
        }
        let mut rules = settings.rules();
        rules.keys = self.keys;
        rules.tiling =
            settings.hex.filter(|_| self.has_diamonds).map_or(rules.tiling, Tiling::Diamonds);
        let mut grid =
            Grid::new(self.values.iter().map(|value| value.unwrap_or(0)).collect(), self.cols)?;
        for room in (0..self.values.len()).filter(|&room| self.values[room].is_none()) {
            grid.set(pos((room / self.cols, room % self.cols)), None);
        }
        let map = |(name, size, plane, origin): (String, Room, _, _)| {
            let mut map = Map::new(&name, size.0, size.1, plane);
            map.origin = origin;
            map
        };
        let atlas = match (self.maps.is_empty(), self.nodes.is_empty()) {
            (false, _) => Atlas::of_maps(self.maps.into_iter().map(map).collect())?,
            (_, false) => Atlas::of_nodes(self.nodes, self.points),
            _ => Atlas::default(),
        };
        let resolution =
            self.resolution.map(|text| text.parse().map_err(Error::Invalid)).transpose()?;
        let mut level = Level::draft(grid, rules, Notation::new(atlas, resolution))?;
        for (thing, rooms) in self.things {
            let (rooms, mut lock) = (Vec::from_iter(rooms.into_iter().map(pos)), Lock::default());
            match thing {
                Thing::Pickup(value) => level.add_pickup(&rooms, value),
                Thing::Key(name) => level.add_key_over(&rooms, &name),
                Thing::Door(name, count, spends) => {
                    (lock.count, lock.spends) = (count, spends);
                    level.add_door_over(&rooms, &name, lock)
                }
                Thing::Exits(text) => rooms
                    .iter()
                    .try_for_each(|&pos| level.limit_exits(pos, &Move::parse_exits(&text)?)),
                Thing::Fences(text) => Move::parse_exits(&text)?.into_iter().try_for_each(|step| {
                    rooms.iter().try_for_each(|&pos| level.add_fence(pos, step))
                }),
                Thing::Forced => rooms.iter().try_for_each(|&pos| level.force(pos)),
            }?;
        }
        self.links
            .into_iter()
            .try_for_each(|(from, to, cost)| level.add_link(pos(from), pos(to), cost))?;
        self.groups.into_iter().try_for_each(|group| group.add_to(&mut level))?;
        let Some(Heights { cells, numbers, max_grade }) = self.heights else { return Ok(level) };
        let ([dy, dx, flat, climb, recover], mut vehicle) =
            (numbers.map(f64::from_bits), Vehicle::default());
        (vehicle.flat, vehicle.climb, vehicle.recover, vehicle.max_grade) =
            (flat, climb, recover, max_grade.map(f64::from_bits));
        level.on_terrain(Terrain::new(
            cells.into_iter().map(f64::from_bits).collect(),
            self.cols,
            (dy, dx),
            vehicle,
        )?)
    }
}
