//! The most health with which each room can be entered.

use crate::level::rules::{NEVER, UNCAPPED};
use crate::solve::spares::Wanted;
use crate::solve::{Table, items, rounds};
use crate::space::{Shape, Space, with_space};
use crate::{Error, Level, MAX_HEALTH, Options, Place, Pos, memory};

fn endless(place: Option<Place<'_>>) -> Error {
    let place = place.map_or(String::new(), |place| format!(" at {place}"));
    Error::Unsupported(format!(
        "a healing loop makes the health{place} endless; give a cap, or make those rooms act once"
    ))
}

impl Level {
    /// For each room, the most health with which it can be entered, walking from the start
    /// with `health`. Goals play no part.
    ///
    /// # Errors
    /// If `health` is negative or above the cap, if a loop heals without a cap, if one-time
    /// rooms and doors make over four million states, or if memory runs out.
    pub fn range(&self, health: i64, options: &Options) -> Result<Table, Error> {
        self.range_table(health, false, options)
    }

    /// The same, but only for rooms from which the start can be regained.
    ///
    /// # Errors
    /// As for [`range`](Self::range).
    pub fn range_and_back(&self, health: i64, options: &Options) -> Result<Table, Error> {
        self.range_table(health, true, options)
    }

    fn range_table(&self, health: i64, and_back: bool, options: &Options) -> Result<Table, Error> {
        self.check_health(health, MAX_HEALTH)?;
        let folded = (self.has_items() && self.shape() == Shape::Sweepable)
            .then(|| items::fold(self))
            .transpose()?;
        let (level, mut healths) =
            (folded.as_ref().unwrap_or(self), memory::filled(-1, self.grid.cells.len())?);
        let mut note = |room: usize, health: i64| healths[room] = healths[room].max(health);
        if level.has_items() {
            let (states, rooms) = items::unroll(level, options)?;
            let homes = (0..rooms.len())
                .filter(|&state| and_back && rooms[state] as usize == level.start_node());
            let homes = homes.map(|state| Pos::new(state, 0)).collect();
            // The first state lies before the start.
            let note = |state: usize, health| {
                note(rooms[state] as usize, if state > 0 { health } else { -1 })
            };
            states.each_arrival(health, homes, options, note).map_err(|error| match error {
                Error::Unsupported(_) => endless(None),
                other => other,
            })?;
        } else {
            level.each_arrival(
                health,
                Vec::from_iter(and_back.then_some(level.start)),
                options,
                note,
            )?;
        }
        Ok(Table::of_healths(healths, self.grid.cols()))
    }

    /// Shows `visit` rooms with the most health there, if that is enough for one of the `homes`.
    fn each_arrival(
        &self,
        health: i64,
        homes: Vec<Pos>,
        options: &Options,
        mut visit: impl FnMut(usize, i64),
    ) -> Result<(), Error> {
        let (headroom, floor) = (self.rules.headroom(), self.rules.floor);
        let mut needed = Vec::new();
        if !homes.is_empty() {
            let homeward = Self { goals: homes, ..self.try_clone()? };
            needed =
                with_space!(&homeward, space => homeward.spares(space, Wanted::Table, options)?)
                    .after;
        }
        with_space!(self, space => {
            for (node, below) in rounds::forwards(self, space, health - floor, false, options)?.into_iter().enumerate() {
                let (room, spare) = (space.room(node), headroom - below.min(headroom + 1));
                if !(0..NEVER).contains(&below) {
                    continue;
                } else if headroom == UNCAPPED && below < UNCAPPED / 2 {
                    return Err(endless(Some(self.notation.place(self.grid.pos(room)))));
                } else if needed.get(node).is_none_or(|&needed| needed <= spare) {
                    visit(room, spare + floor);
                }
            }
        });
        Ok(())
    }
}
