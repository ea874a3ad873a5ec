//! Simpler levels, whose answers bound the real one.

use super::bounds::Bounds;
use super::things;
use crate::rules::NEVER;
use crate::{Error, Grid, Level, Move, Moves, Once, Options, Pos, Reason, Rules, free, sweep};

/// How many rooms each pickup lies in.
fn pickup_sizes(level: &Level) -> Vec<usize> {
    let mut sizes = vec![0; level.pickups.len()];
    level.items.values().flat_map(|items| &items.pickups).for_each(|&pickup| sizes[pickup] += 1);
    sizes
}

/// The same right-down level, with what lies in one room only made part of its
/// value: no room is entered twice.
pub(super) fn fold(level: &Level) -> Level {
    let mut folded = level.clone();
    folded.rules.once = Once::None;
    let sizes = pickup_sizes(level);
    for (&room, items) in &mut folded.items {
        let pos = level.grid.pos(room);
        items.pickups.retain(|&pickup| {
            let sum =
                folded.grid.get(pos).and_then(|value| value.checked_add(level.pickups[pickup]));
            let sum = sum.filter(|_| sizes[pickup] == 1);
            sum.inspect(|&sum| folded.grid.set(pos, Some(sum))).is_none()
        });
    }
    if folded.items.values().all(|items| items.pickups.is_empty()) {
        folded.pickups.clear();
    }
    folded
}

/// A level without memory, with each room's value given by `value`. `None` if
/// a gain does not fit or an end became a wall.
fn derive(level: &Level, rules: Rules, value: impl Fn(usize) -> Option<i64>) -> Option<Level> {
    // Softening a loss keeps a lower bound true, and plans are judged anew.
    let fit = |value: i64| i32::try_from(value.max(i64::from(i32::MIN) + 1)).ok();
    let cell = |room| level.grid.value(room).and_then(|_| value(room)).map_or(Some(i32::MIN), fit);
    let cells = (0..level.grid.cells.len()).map(cell).collect::<Option<_>>()?;
    let grid = Grid::with_walls(cells, level.grid.cols()).ok()?;
    Level::new(grid, Rules { once: Once::None, ..rules }).ok()
}

/// The margin that a derived level needs, and its plan.
fn best_plan(level: &Level) -> Result<(i64, Vec<Move>), Error> {
    let found = if level.rules.moves == Moves::RightDown {
        let answer = sweep::solve(level, &Options::default(), true);
        let plan =
            |route: crate::Route| route.stretches().flat_map(|part| part.0.to_vec()).collect();
        answer.need.map(|need| need - level.rules.floor).zip(answer.route.map(plan))
    } else {
        free::best_plan(level)?
    };
    Ok(found.unwrap_or((NEVER, Vec::new())))
}

/// Bounds from a few relaxations, each solved in about the time of reading the level.
pub(super) fn first_bounds(level: &Level, bounds: &mut Bounds<'_>) -> Result<(), Error> {
    let sizes = pickup_sizes(level);
    let is_one_room =
        |thing: usize| sizes.get(thing - level.key_names.len()).is_none_or(|&n| n == 1);
    let with = |room: usize, counts: &dyn Fn(usize, i64) -> bool| {
        let things = things::in_room(level, room).filter(|&(thing, value)| counts(thing, value));
        i64::from(level.split(room).0) + things.map(|(_, value)| value).sum::<i64>()
    };
    let unless_door = |room: usize, value| level.items(room).doors.is_empty().then_some(value);
    let rules = || level.rules.clone();

    // Upper bounds. Doors stay shut and monsters hurt on every entry.
    let wary =
        || derive(level, rules(), |room| unless_door(room, with(room, &|_, value| value < 0)));
    let one_way = Rules { moves: Moves::RightDown, ..rules() };
    let one_way = || derive(level, one_way, |room| unless_door(room, with(room, &|_, _| true)));
    for derived in wary().into_iter().chain(std::iter::once_with(one_way).flatten()) {
        bounds.offer(best_plan(&derived)?.1);
    }

    // Until the first potion, key or healing room, no walk gains by turning back.
    let is_relief = |room: usize| things::has_prize(level, room) || level.split(room).0 > 0;
    let mut goals: Vec<Pos> = level.goals.clone();
    goals.extend(
        (0..level.grid.cells.len())
            .filter(|&room| is_relief(room))
            .map(|room| level.grid.pos(room)),
    );
    goals.retain(|&goal| !level.is_door(goal));
    let first_leg = || {
        let value =
            |room| unless_door(room, with(room, &|thing, value| value > 0 || is_one_room(thing)));
        (!goals.is_empty()).then(|| derive(level, Rules { goals, ..rules() }, value))?
    };
    // Doors stand open, monsters never hurt and potions heal on every entry.
    let hopeful = || derive(level, rules(), |room| Some(with(room, &|_, value| value > 0)));
    for derived in first_leg().into_iter().chain(std::iter::once_with(hopeful).flatten()) {
        let (margin, plan) = best_plan(&derived)?;
        bounds.raise(margin);
        bounds.offer(plan);
        if bounds.check(level.grid.cells.len()).is_err() {
            break;
        }
    }
    Ok(())
}

/// Why a level is impossible although a flood reaches a goal.
pub(super) fn reason(level: &Level, options: &Options) -> Result<Reason, Error> {
    if level.rules.moves != Moves::RightDown || !level.has_doors {
        return Ok(Reason::Cap);
    }
    // Going one way, a key can lie on another way than its door.
    if level.rules.cap.is_some() {
        let uncapped = Level { rules: Rules { cap: None, ..level.rules.clone() }, ..level.clone() };
        let options = Options { settle: vec![-1], ..options.clone() };
        return Ok(super::solve(&uncapped, &options)?.reason.unwrap_or(Reason::Cap));
    }
    let open = derive(level, level.rules.clone(), |_| Some(0));
    let plan = open.as_ref().map(best_plan).transpose()?.unwrap_or_default().1;
    let (mut pos, mut held) = (level.start, Vec::new());
    for step in plan {
        held.extend(&level.items(level.grid.index(pos)).keys);
        pos = step.apply(pos).unwrap_or(pos);
        let doors = &level.items(level.grid.index(pos)).doors;
        if let Some(&key) = doors.iter().find(|key| !held.contains(key)) {
            return Ok(Reason::Key(level.key_names[key].clone()));
        }
    }
    Ok(Reason::Walls)
}
