//! What a scene says in words.

use minhp::{KeyUse, Moves, Once, Pos, Reason, Stuck, Tiling};

use crate::scene::{Scene, plain_text};

/// A key's name in quotes, cut short if it is long.
pub(crate) fn key_name(name: &str) -> String {
    let ellipsis = if name.chars().count() > 32 { "…" } else { "" };
    plain_text(&format!("“{name:.32}{ellipsis}”"))
}

impl Scene {
    pub(crate) fn amount(&self, units: i64) -> String {
        self.level.notation().amount(units).to_string()
    }

    /// The same for a mean.
    pub(crate) fn rough_amount(&self, units: f64) -> String {
        self.amount(units.round() as i64)
    }

    pub(crate) fn place(&self, pos: Pos) -> String {
        plain_text(&self.level.notation().place(pos).to_string())
    }

    pub(crate) fn short_place(&self, pos: Pos) -> String {
        plain_text(&format!("{:#}", self.level.notation().place(pos)))
    }

    pub(crate) fn headline(&self) -> String {
        let verdict = match (self.found.range, self.found.answer.reason()) {
            (Some((health, false)), _) => format!("from the start with {}", self.amount(health)),
            (Some((health, true)), _) => format!("there and back with {}", self.amount(health)),
            (_, Some(_)) => "is impossible".to_owned(),
            _ if self.found.trap().is_some() => "can get the player stuck".to_owned(),
            _ => format!("needs {}", self.level.notation().answer(&self.found.answer)),
        };
        format!("{} {verdict}", self.title)
    }

    /// What the colours stand for, and what rooms without one are.
    pub(crate) fn color_words(&self) -> (&'static str, &'static str) {
        match (self.found.range, self.color_by) {
            (Some(_), _) => ("Most health in each room", "out of reach"),
            (_, crate::ColorBy::Need) => ("Need from each room", "no health is enough"),
            _ => ("Value of each room", "out of reach"),
        }
    }

    /// The rules in force, each in a few words.
    pub(crate) fn rules_in_force(&self) -> Vec<String> {
        let (level, rules) = (&self.level, self.level.rules());
        let moves = match (rules.tiling, rules.moves) {
            _ if level.moves().is_empty() => "moves along edges",
            (Tiling::Hexagons(_), _) => "moves in six directions",
            (_, Moves::RightDown) => "moves right or down",
            (_, Moves::Four) => "moves in four directions",
            _ => "moves in eight directions",
        };
        let cap = rules
            .cap
            .map_or("no cap".to_owned(), |cap| format!("health is capped at {}", self.amount(cap)));
        let mut words =
            vec![moves.to_owned(), format!("dies below {}", self.amount(rules.floor)), cap];
        match level.terrain().map(|terrain| terrain.vehicle()) {
            Some(it) => words.push(format!(
                "distance costs {}, climbing {}, and {} of a surplus is won back",
                it.flat, it.climb, it.recover
            )),
            None if rules.step_cost == 0 && !level.moves().is_empty() => {
                words.push("moves are free".to_owned())
            }
            None => {}
        }
        words.extend(
            level
                .terrain()
                .and_then(|terrain| terrain.vehicle().max_grade)
                .map(|grade| format!("no grade above {grade}")),
        );
        words.extend(
            (rules.step_cost > 0).then(|| format!("a move costs {}", self.amount(rules.step_cost))),
        );
        let diagonal = rules.diagonal_cost.filter(|_| level.moves().len() == 8);
        words.extend(diagonal.map(|cost| format!("a diagonal costs {}", self.amount(cost))));
        words.extend((rules.once != Once::None).then(|| {
            format!("{} act once", if rules.once == Once::All { "all values" } else { "gains" })
        }));
        words.extend(
            rules
                .keys
                .iter()
                .map(|(name, count)| format!("starts with {count} of the key {}", key_name(name))),
        );
        words
    }

    /// What would make an impossible level possible.
    fn remedy(&self, reason: &Reason) -> String {
        match reason {
            Reason::Cap => match self
                .found
                .least_cap
                .as_ref()
                .and_then(|answer| Some((answer.need()?, answer.is_exact())))
            {
                Some((cap, true)) => {
                    format!("The least cap that would do is {}.", self.amount(cap))
                }
                Some((cap, false)) => format!("A cap of {} would do.", self.amount(cap)),
                None => "Raise the cap.".to_owned(),
            },
            Reason::Key(name) => format!(
                "Put a key {} where it can be reached in time, or start with one.",
                key_name(name)
            ),
            Reason::Moves => "Allow moves in four directions, or move the goal.".to_owned(),
            Reason::Grade => "Allow a steeper grade.".to_owned(),
            _ => "Open a way where the rooms that can be reached end.".to_owned(),
        }
    }

    fn key_remark(&self) -> Option<String> {
        const MOST: usize = 10;
        let told = self.keys().iter().take(MOST).map(|event| {
            let (name, place) = (key_name(&event.key), self.short_place(event.pos));
            match event.kind {
                KeyUse::Taken => format!("takes {name} at {place}"),
                KeyUse::Spent => format!("spends {} {name} at {place}", event.count),
                _ => format!("shows {name} at {place}"),
            }
        });
        let more = self
            .keys()
            .len()
            .checked_sub(MOST + 1)
            .map(|more| format!("and so on {} more times", more + 1));
        let told: Vec<String> = told.chain(more).collect();
        (!told.is_empty()).then(|| format!("Of keys, it {}.", told.join("; ")))
    }

    fn loop_remark(&self) -> String {
        let laps = self.loops().first().map_or(String::new(), |(rooms, laps)| {
            format!(
                " From {} it goes round {} moves {laps} times, and gains on each lap.",
                self.place(rooms[0]),
                rooms.len() - 1
            )
        });
        format!(
            "It leans on a healing loop, for a room heals on every entry.{laps} If those rooms are potions, make them act once."
        )
    }

    /// Sentences about the route as it is walked with the need.
    pub(crate) fn route_remarks(&self) -> Vec<String> {
        let Some(walk) = &self.found.walk else { return Vec::new() };
        let (last, lowest) = (walk.last(), walk.lowest());
        let moves = if last.step == 1 { "move" } else { "moves" };
        vec![
            format!(
                "The route takes {} {moves} and arrives with {}.",
                last.step,
                self.amount(last.health)
            ),
            format!(
                "It is tightest at {}, with {}.",
                self.place(lowest.pos),
                self.amount(lowest.health)
            ),
        ]
    }

    /// Sentences that hold whatever the health.
    pub(crate) fn level_remarks(&self) -> Vec<String> {
        let (answer, mut remarks) = (&self.found.answer, Vec::new());
        if self.found.range.is_some() {
            let (reached, all) = (
                self.rooms().filter_map(|pos| self.need(pos)),
                self.rooms().filter_map(|pos| self.value(pos)),
            );
            return vec![format!("{} of {} rooms are in range.", reached.count(), all.count())];
        }
        remarks.extend(
            answer
                .reason()
                .map(|reason| plain_text(&format!("Why: {reason}. {}", self.remedy(reason)))),
        );
        remarks.extend(self.key_remark());
        remarks.extend(self.stuck().map(|stuck| match stuck {
            Stuck::Never => "The player cannot get stuck.".to_owned(),
            Stuck::Possible(trap) => {
                plain_text(&format!("This walk gets stuck at {}: {trap}.", self.place(trap.pos)))
            }
            _ => "Whether the player can get stuck was not settled in time.".to_owned(),
        }));
        remarks.extend(
            (!answer.is_exact())
                .then(|| "The search was stopped, so these are proven bounds.".to_owned()),
        );
        remarks.extend(answer.leans_on_loop().then(|| self.loop_remark()));
        remarks
    }

    /// All that goes under the headline of a still picture.
    pub(crate) fn remarks(&self) -> Vec<String> {
        [self.route_remarks(), self.level_remarks()].concat()
    }

    /// What a room does besides its value, each in a sentence.
    pub(crate) fn contents(&self, pos: Pos) -> Vec<String> {
        let Some(room) = self.level.room(pos) else { return Vec::new() };
        let moves = |moves: &[minhp::Move]| {
            Vec::from_iter(
                moves
                    .iter()
                    .filter(|step| self.level.moves().contains(step))
                    .map(ToString::to_string),
            )
            .join(" ")
        };
        let mut words = Vec::new();
        words.extend(
            (room.once > 0)
                .then(|| format!("A potion heals {} on the first entry.", self.amount(room.once))),
        );
        words.extend(
            (room.once < 0).then(|| {
                format!("A monster takes {} on the first entry.", self.amount(-room.once))
            }),
        );
        words.extend(room.refills.then(|| "It refills health to the cap.".to_owned()));
        words.extend(room.keys.iter().map(|name| format!("The key {} lies here.", key_name(name))));
        words.extend(room.doors.iter().zip(&room.locks).map(|(name, lock)| {
            format!(
                "A door {} {} of the key {}.",
                if lock.spends { "uses up" } else { "needs" },
                lock.count,
                key_name(name)
            )
        }));
        words.extend(room.exits.map(|exits| match moves(&exits) {
            none if none.is_empty() => "No ordinary move leaves it.".to_owned(),
            some => format!("Only these moves leave it: {some}."),
        }));
        words.extend(
            Some(moves(&room.fences))
                .filter(|some| !some.is_empty())
                .map(|some| format!("A fence blocks these moves: {some}.")),
        );
        words.extend(
            room.is_forced.then(|| "Once walked into, only its link leaves it.".to_owned()),
        );
        words
    }
}
