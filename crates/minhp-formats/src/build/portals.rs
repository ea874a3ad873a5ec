//! Makes links of a canvas's portals, and finds those that lead nowhere.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use minhp::{Level, Pos};

use crate::error::{Fault, fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::rules::entry::Role;

/// Up to so many links of one name are added one by one, which lists them in the map's order.
const FEW_LINKS: usize = 4096;

/// The portals that lead nowhere.
#[derive(Default)]
pub(super) struct DeadEnds {
    pub(super) rooms: Vec<Pos>,
    pub(super) warnings: Vec<Fault>,
}

impl DeadEnds {
    fn warn(&mut self, level: &Level, from: Pos, why: &str) {
        let place = level.notation().place(from);
        self.warnings
            .push(fault(format!("the portal at {place} leads nowhere, since {why}"), "").at(from));
    }
}

/// Each map of the level has its name and its file among `maps`.
pub(super) fn add(
    level: &mut Level,
    canvas: &Canvas,
    maps: &[(String, String)],
) -> Result<DeadEnds, Fault> {
    let mut dead_ends = DeadEnds::default();
    add_by_name(level, canvas, &mut dead_ends)?;
    let portals = canvas
        .things()
        .flat_map(|(rooms, effect)| effect.to.iter().map(move |text| (rooms, effect, text)));
    for (rooms, effect, text) in portals {
        let found = find(level, maps, rooms[0], text);
        if let Ok(to) = found {
            dead_ends.warnings.extend(other_folder(level, maps, text, (rooms[0], to)));
            for &from in rooms.iter().filter(|&&from| from != to) {
                level.add_link(from, to, effect.link_cost)?;
            }
        }
        let why = match found {
            Ok(to) if !canvas.is_open(to) => "is a wall".to_owned(),
            Ok(to) if rooms == [to] => "is its own room".to_owned(),
            Ok(_) => continue,
            Err(why) => why,
        };
        dead_ends.rooms.push(rooms[0]);
        dead_ends.warn(level, rooms[0], &format!("{} {why}", quoted(text)));
    }
    dead_ends.rooms.sort_unstable();
    dead_ends.rooms.dedup();
    Ok(dead_ends)
}

fn add_by_name(level: &mut Level, canvas: &Canvas, dead_ends: &mut DeadEnds) -> Result<(), Fault> {
    let mut landings: HashMap<&str, BTreeSet<Pos>> = HashMap::new();
    for (rooms, name, _) in canvas.in_role(Role::Landing) {
        landings.entry(name).or_default().extend(rooms);
    }
    let mut groups: BTreeMap<&str, Vec<(Pos, i32)>> = BTreeMap::new();
    for (rooms, name, effect) in canvas.in_role(Role::Portal) {
        groups.entry(name).or_default().extend(rooms.iter().map(|&pos| (pos, effect.link_cost)));
    }
    let ends = |name: &str| landings.get(name).map_or(0, BTreeSet::len);
    groups.retain(|name, portals| portals.len().saturating_mul(ends(name)) > FEW_LINKS);
    for (name, portals) in &groups {
        level.add_portals(portals, &Vec::from_iter(landings[name].iter().copied()))?;
    }
    // Two landings are enough to tell whether one lies in another room.
    let two_open = |all: &BTreeSet<Pos>| {
        Vec::from_iter(all.iter().copied().filter(|&to| canvas.is_open(to)).take(2))
    };
    let open: HashMap<&str, Vec<Pos>> =
        landings.iter().map(|(&name, all)| (name, two_open(all))).collect();
    let mut warned = HashSet::new();
    for (rooms, name, effect) in canvas.in_role(Role::Portal) {
        let singly = landings.get(name).filter(|_| !groups.contains_key(name));
        for &from in rooms {
            for &to in singly.into_iter().flatten().filter(|&&to| to != from) {
                level.add_link(from, to, effect.link_cost)?;
            }
            if open.get(name).into_iter().flatten().all(|&to| to == from) {
                dead_ends.rooms.push(from);
                if warned.insert(name) {
                    let why = why_no_landing(level, name, landings.get(name), from);
                    dead_ends.warn(level, from, &why);
                }
            }
        }
    }
    Ok(())
}

fn why_no_landing(level: &Level, name: &str, all: Option<&BTreeSet<Pos>>, from: Pos) -> String {
    match all.into_iter().flatten().find(|&&to| to != from) {
        Some(&wall) => format!("its landing at {} is a wall", level.notation().place(wall)),
        None => format!("no other room has the landing {}", quoted(name)),
    }
}

/// A row or a column, which an editor may have saved as `16.0`.
fn whole(text: &str) -> Option<usize> {
    let (number, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    number.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// What a map may be called that a game knows by this name or path.
fn names_for(path: &str) -> [String; 3] {
    const ENDINGS: [&str; 8] = ["tmx", "tmj", "json", "xml", "ldtkl", "txt", "map", "csv"];
    let mut parts = path.rsplit(['/', '\\']);
    let (file, folder) = (parts.next().unwrap_or(path), parts.next().unwrap_or(""));
    let is_an_ending =
        |(_, ending): &(&str, &str)| ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending));
    let stem = file.rsplit_once('.').filter(is_an_ending).map_or(file, |(stem, _)| stem);
    [path.to_owned(), format!("{folder}/{stem}"), stem.to_owned()]
}

/// A warning if a portal names a folder, and the map that it was led to lies in another.
fn other_folder(
    level: &Level,
    maps: &[(String, String)],
    text: &str,
    (from, to): (Pos, Pos),
) -> Option<Fault> {
    let named = text
        .rsplit_once(':')?
        .0
        .rsplit(['/', '\\'])
        .nth(1)
        .filter(|name| !["", ".", ".."].contains(name))?;
    let (name, file) = maps.get(level.notation().atlas.map_of(to).unwrap_or(0))?;
    let path = std::path::absolute(file).ok().filter(|path| path.is_file())?;
    let is_there = name.contains('/') || path.parent()?.ends_with(named);
    let (place, text) = (level.notation().place(from), quoted(text));
    let cause = format!("the portal at {place} names {text}, but the only such map is {file}");
    (!is_there)
        .then(|| fault(cause, "mend the portal, or have `matches` leave the folder out").at(from))
}

/// The room that a portal's `to` names. The error is the rest of a sentence that begins with it.
fn find(level: &Level, maps: &[(String, String)], from: Pos, text: &str) -> Result<Pos, String> {
    let (atlas, grid) = (&level.notation().atlas, level.grid());
    if atlas.is_graph() {
        return atlas.find(text).map_err(|_| "is no node of the graph".to_owned());
    }
    let (path, room) =
        text.rsplit_once(':').map_or((None, text), |(map, room)| (Some(map.trim()), room));
    let room = room.split_once(',').and_then(|(row, col)| Some(Pos::new(whole(row)?, whole(col)?)));
    let room = room.ok_or("is no row and column, counted from 0")?;
    let nth = match path {
        None => atlas.map_of(from).unwrap_or(0),
        Some(path) => number_of(maps, path).ok_or(match atlas.maps() {
            [] => "is on another map; give `join = \"portals\"` in the rules file",
            _ => "is on no map of this game",
        })?,
    };
    let (rows, cols) =
        atlas.maps().get(nth).map_or((grid.rows(), grid.cols()), |map| (map.rows, map.cols));
    if room.row >= rows || room.col >= cols {
        return Err(format!("is off its map, which has {rows} rows and {cols} columns"));
    }
    Ok(atlas.maps().get(nth).map_or(room, |map| map.in_level(room)))
}

/// The map that has a name, or else whose file has it.
fn number_of(maps: &[(String, String)], path: &str) -> Option<usize> {
    let by_name =
        names_for(path).into_iter().find_map(|name| maps.iter().position(|map| map.0 == name));
    let mut by_file =
        (0..maps.len()).filter(|&nth| !path.is_empty() && Path::new(&maps[nth].1).ends_with(path));
    by_name.or_else(|| by_file.next().filter(|_| by_file.next().is_none()))
}
