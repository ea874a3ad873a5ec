//! Simpler levels, whose answers bound the real one.

use crate::level::items::Item;
use crate::{Error, Grid, Level, Moves, Once, Rules, memory};

/// The same right-down level, with what lies in one room only made part of its
/// value: no room is entered twice.
pub(crate) fn fold(level: &Level) -> Result<Level, Error> {
    let (mut folded, sizes) = (level.try_clone()?, level.items.sizes());
    (folded.rules.once, folded.items.has_pickups) = (Once::None, false);
    for (&room, numbers) in &mut folded.items.by_room {
        let pos = level.grid.pos(room);
        numbers.retain(|&number| {
            let Item::Pickup(value) = level.items.all[number] else { return true };
            let sum = folded.grid.get(pos).and_then(|own| own.checked_add(value));
            if sum.is_some() && sizes[number] == 1 {
                folded.grid.set(pos, sum);
                return false;
            }
            folded.items.has_pickups = true;
            true
        });
    }
    Ok(folded)
}

/// A door that a walk under way has opened takes none.
fn takes_a_key(level: &Level, room: usize) -> bool {
    level.items.has_doors
        && level.items.in_room(room).any(|it| matches!(it.1, Item::Door(_, lock) if lock.count > 0))
}

/// Makes levels without items out of one with them.
pub(super) struct Relaxer<'a> {
    level: &'a Level,
    sizes: Vec<usize>,
    tried: usize,
    /// Whether the last level needs no more than the real one. The others only give plans.
    pub(super) is_a_lower_bound: bool,
}

impl<'a> Relaxer<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        Self { level, sizes: level.items.sizes(), tried: 0, is_a_lower_bound: false }
    }

    /// The next of a few levels, each solved in about the time of reading it.
    pub(super) fn next(&mut self) -> Result<Option<Level>, Error> {
        loop {
            let (level, is_a_lower_bound) = match self.tried {
                0 => (self.harder()?, false),
                1 => (self.right_and_down()?, false),
                2 => (self.first_stretch()?, true),
                3 => (self.easier()?, true),
                _ => return Ok(None),
            };
            self.tried += 1;
            self.is_a_lower_bound = is_a_lower_bound;
            if level.is_some() {
                return Ok(level);
            }
        }
    }

    /// A room's value, with the pickups that count acting on every entry. `counts` is
    /// told each pickup's value and how many rooms it covers.
    fn value(&self, room: usize, damages: &[i64], counts: impl Fn(i64, usize) -> bool) -> i64 {
        let level = self.level;
        let size = |number: usize| self.sizes.get(number).map_or(1, |&size| size);
        let pickups =
            level.pickups_at(room, damages).filter(|&(number, value)| counts(value, size(number)));
        let lasting = level.lasting_damage(room, |formula| damages[formula]);
        i64::from(level.split(room).0) - lasting + pickups.map(|pickup| pickup.1).sum::<i64>()
    }

    /// `None` if a gain does not fit, or an end became a wall.
    fn derive(
        &self,
        mut rules: Rules,
        are_doors_walls: bool,
        damages: &[i64],
        counts: impl Fn(i64, usize) -> bool,
    ) -> Result<Option<Level>, Error> {
        let (level, mut has_fit) = (self.level, true);
        let cells = memory::collect((0..level.grid.cells.len()).map(|room| {
            if level.grid.value(room).is_none() || are_doors_walls && takes_a_key(level, room) {
                return i32::MIN;
            }
            // Softening a loss keeps a lower bound true, and plans are judged anew.
            let value =
                i32::try_from(self.value(room, damages, &counts).max((i32::MIN + 1).into()));
            value.inspect_err(|_| has_fit = false).unwrap_or(0)
        }))?;
        let grid = Grid::framed(cells, level.grid.frame.clone());
        rules.refills.retain(|&pos| grid.get(pos).is_some());
        rules.once = Once::None;
        Ok(if has_fit { level.with_grid(grid, rules).ok() } else { None })
    }

    /// Doors stay shut, no gear is found, and monsters hurt on every entry.
    fn harder(&self) -> Result<Option<Level>, Error> {
        self.derive(self.level.rules.clone(), true, &self.level.most_damages(), |value, _| {
            value < 0
        })
    }

    /// Moves go right and down, so that everything acts once by itself.
    fn right_and_down(&self) -> Result<Option<Level>, Error> {
        let rules = Rules { moves: Moves::RightDown, ..self.level.rules.clone() };
        if self.level.passages.is_empty()
            && self.level.is_one_square_grid()
            && self.level.terrain().is_none()
        {
            self.derive(rules, true, &self.level.most_damages(), |_, _| true)
        } else {
            Ok(None)
        }
    }

    /// The walk ends at the first potion, key, refill, gain or waypoint. Until then, no walk
    /// does better by entering a room twice, unless that room is forced.
    fn first_stretch(&self) -> Result<Option<Level>, Error> {
        let (level, mut rules) = (self.level, self.level.rules.clone());
        let damages = level.most_damages();
        let is_relief = |&room: &usize| {
            let (value, once) = level.split(room);
            let is_prize = |(_, item)| matches!(item, Item::Key(..) | Item::Pickup(1..));
            value > 0
                || once > 0
                || level.hurts(room).any(|(_, hurt)| damages[hurt.formula] < 0)
                || level.refills(room)
                || level.passages.exits(room).is_forced()
                || level.items.in_room(room).any(is_prize)
        };
        if level.terrain().is_some() {
            return Ok(None);
        }
        let waypoints = std::mem::take(&mut rules.via);
        rules.goals = waypoints.first().map_or(level.goals.clone(), |&first| vec![first]);
        rules
            .goals
            .extend((0..level.grid.cells.len()).filter(is_relief).map(|room| level.grid.pos(room)));
        rules.goals.extend(level.passages.healing_ends(&level.grid));
        let are_doors_walls = level.starting_keys().iter().all(|&count| count == 0);
        rules
            .goals
            .retain(|&goal| !(are_doors_walls && takes_a_key(level, level.grid.index(goal))));
        if rules.goals.is_empty() {
            Ok(None)
        } else {
            self.derive(rules, are_doors_walls, &damages, |value, size| value > 0 || size == 1)
        }
    }

    /// Doors stand open, all gear is held, monsters never hurt, and potions heal on every entry.
    fn easier(&self) -> Result<Option<Level>, Error> {
        self.derive(self.level.rules.clone(), false, &self.level.least_damages(), |value, _| {
            value > 0
        })
    }
}
