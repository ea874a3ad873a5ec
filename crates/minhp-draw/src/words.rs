//! What a scene says in words.

use minhp::{Answer, Fight, Layout, Move, Moves, Once, Pos, Reason, Room, Stuck, Tiling};

use crate::scene::{Scene, plain_text};

/// A key's name in quotes, cut short if it is long.
pub(crate) fn key_name(name: &str) -> String {
    let ellipsis = if name.chars().count() > 32 { "…" } else { "" };
    plain_text(&format!("“{name:.32}{ellipsis}”"))
}

impl Scene {
    /// Without its unit, for where there is little room.
    pub(crate) fn number(&self, units: i64) -> String {
        self.level.notation().amount(units).to_string()
    }

    pub(crate) fn amount(&self, units: i64) -> String {
        plain_text(&self.level.notation().quantity(units))
    }

    /// The need, or its bounds.
    pub(crate) fn need_text(&self, answer: &Answer) -> String {
        let notation = self.level.notation();
        plain_text(&notation.with_unit(notation.answer(answer)))
    }

    pub(crate) fn health_word(&self) -> &'static str {
        self.level.notation().health_word()
    }

    pub(crate) fn chart_title(&self) -> &'static str {
        if self.level.notation().unit.is_some() {
            "Charge along the route"
        } else {
            "Health along the route"
        }
    }

    /// What a room is called.
    pub(crate) fn room_word(&self) -> &'static str {
        match self.level.layout() {
            Layout::Graph(_) => "node",
            Layout::Terrain(_) => "cell",
            _ => "room",
        }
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
            _ if self.found.has_no_start => {
                return format!("{}: the need from each {}", self.title, self.room_word());
            }
            _ if self.found.reached.is_some() => {
                match self.found.reached.as_ref().map_or(0, |it| it.1) {
                    0 if self.found.reached.iter().any(|it| it.0.things().contains(&None)) => {
                        "was not settled in time".to_owned()
                    }
                    0 => "has nothing out of reach".to_owned(),
                    1 => "has 1 thing out of reach".to_owned(),
                    missed => format!("has {missed} things out of reach"),
                }
            }
            (_, Some(_)) => "is impossible".to_owned(),
            _ if self.found.trap().is_some() => "can get the player stuck".to_owned(),
            _ => format!("needs {}", self.need_text(&self.found.answer)),
        };
        format!("{} {verdict}", self.title)
    }

    /// What the colours stand for, and what rooms without one are.
    pub(crate) fn color_words(&self) -> (String, String) {
        let (health, room) = (self.health_word(), self.room_word());
        match (self.found.range, self.color_by) {
            (Some(_), _) => (format!("Most {health} in each {room}"), "out of reach".into()),
            (_, crate::ColorBy::Need) if !self.level.rules().via.is_empty() => (
                format!("Need from each {room}, with all waypoints ahead"),
                format!("no {health} is enough for those"),
            ),
            (_, crate::ColorBy::Need) => {
                (format!("Need from each {room}"), format!("no {health} is enough"))
            }
            _ => (format!("Value of each {room}"), "out of reach".into()),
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
        let cap = rules.cap.map_or("no cap".to_owned(), |cap| {
            format!("{} is capped at {}", self.health_word(), self.amount(cap))
        });
        let fails = if level.notation().unit.is_some() { "runs out" } else { "dies" };
        let mut words =
            vec![moves.to_owned(), format!("{fails} below {}", self.amount(rules.floor)), cap];
        if let Some(vehicle) = level.terrain().map(|terrain| terrain.vehicle()) {
            words.push(format!(
                "distance costs {}, climbing {}, and {} of a surplus is won back",
                vehicle.flat, vehicle.climb, vehicle.recover
            ));
            if level.terrain().is_some_and(|terrain| !terrain.friction().is_empty()) {
                words.push("friction multiplies the cost of distance".to_owned());
            }
            if let Some(grade) = vehicle.max_grade {
                words.push(format!("no grade above {grade}"));
            }
        }
        if rules.step_cost > 0 {
            words.push(format!("a move costs {}", self.amount(rules.step_cost)));
        } else if level.terrain().is_none() && !level.moves().is_empty() {
            words.push("moves are free".to_owned());
        }
        if let (Some(cost), 8) = (rules.diagonal_cost, level.moves().len()) {
            words.push(format!("a diagonal costs {}", self.amount(cost)));
        }
        match rules.once {
            Once::None => {}
            Once::All => words.push("all values act once".to_owned()),
            _ => words.push("gains act once".to_owned()),
        }
        if !rules.via.is_empty() {
            words.push("waypoints come first, in their order".to_owned());
        }
        for (name, count) in &rules.keys {
            words.push(format!("starts with {count} of the key {}", key_name(name)));
        }
        words
    }

    /// What would make an impossible level possible, beside what its blocker says.
    fn remedy(&self, reason: &Reason) -> String {
        match reason.cause() {
            Reason::Key(name) => format!(
                " Put a key {} where it can be reached in time, or start with one.",
                key_name(name)
            ),
            Reason::Moves => " Allow moves in four directions, or move the goal.".to_owned(),
            Reason::Grade => " Allow a steeper grade.".to_owned(),
            _ if self.found.blocker.is_some() => String::new(),
            Reason::Cap => " Raise the cap.".to_owned(),
            _ => " Open a way where the rooms that can be reached end.".to_owned(),
        }
    }

    fn blocker_remark(&self) -> Option<String> {
        let blocker = self.found.blocker.as_ref()?;
        let why = match (self.found.too_little, self.found.range) {
            (Some(health), _) => format!("It is too hard for {}. ", self.amount(health)),
            (_, Some(_)) => "No goal is in range. ".to_owned(),
            _ => String::new(),
        };
        Some(plain_text(&format!("{why}The blocker is at {}: {blocker}.", self.place(blocker.pos))))
    }

    fn fight_remark(&self) -> Option<String> {
        const MOST: usize = 10;
        let words = |fight: &Fight| {
            format!("{} at {}", self.amount(fight.damage), self.short_place(fight.pos))
        };
        let mut told = Vec::from_iter(self.fights().iter().take(MOST).map(words));
        if self.fights().len() > MOST {
            told.push(format!("{} more follow", self.fights().len() - MOST));
        }
        let others = "Rooms off the route show their cost with the starting gear, and are out of reach if that cannot enter.";
        (!told.is_empty()).then(|| format!("Fights cost {}. {others}", told.join("; ")))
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

    /// Sentences about the route, as it is walked with its own starting health.
    pub(crate) fn route_remarks(&self) -> Vec<String> {
        let Some(walk) = &self.found.walk else { return Vec::new() };
        let (last, lowest) = (walk.last(), walk.lowest());
        let moves = if last.step == 1 { "move" } else { "moves" };
        if self.found.eventful_walk().is_none() {
            return vec![format!(
                "The route takes {} {moves}, and nothing on it hurts.",
                last.step
            )];
        }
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
            let reached = self.rooms().filter_map(|pos| self.need(pos)).count();
            let all = self.rooms().filter_map(|pos| self.value(pos)).count();
            let stopped = "The search was stopped, so more rooms and more health may be in range.";
            remarks.push(format!("{reached} of {all} {}s are in range.", self.room_word()));
            remarks.extend(self.found.may_reach_further.then(|| stopped.to_owned()));
        }
        if self.found.has_no_start {
            let (all, served) = (
                self.rooms().filter_map(|pos| self.value(pos)),
                self.rooms().filter_map(|pos| self.need(pos)),
            );
            remarks.push(format!(
                "A goal can be reached from {} of {} {}s.",
                served.count(),
                all.count(),
                self.room_word()
            ));
        }
        if !self.found.has_goals() || self.found.has_no_start || self.found.reached.is_some() {
            remarks.extend(self.blocker_remark());
            return remarks;
        }
        remarks.extend(self.trip().and_then(|trip| self.trip_remark(trip)));
        remarks.extend(self.mileage_remark());
        if let Some(reason) = answer.reason() {
            remarks.push(plain_text(&format!(
                "Why: {}.{}",
                self.level.notation().reason(reason),
                self.remedy(reason)
            )));
        }
        remarks.extend(self.blocker_remark());
        remarks.extend(self.fight_remark());
        remarks.extend(self.stuck().map(|stuck| match stuck {
            Stuck::Never => "The player cannot get stuck.".to_owned(),
            Stuck::Possible(trap) => {
                plain_text(&format!("This walk gets stuck at {}: {trap}.", self.place(trap.pos)))
            }
            _ => "Whether the player can get stuck was not settled in time.".to_owned(),
        }));
        if !answer.is_exact() && self.found.range.is_none() {
            remarks.push("The search was stopped, so these are proven bounds.".to_owned());
        }
        remarks.extend(self.found.doubt.as_ref().map(|doubt| format!("Warning: {doubt}.")));
        if answer.leans_on_loop() && self.found.range.is_none() {
            remarks.push(self.loop_remark());
        }
        remarks
    }

    /// The paragraphs under the headline of a still picture.
    pub(crate) fn paragraphs(&self) -> Vec<String> {
        let remarks = [self.route_remarks(), self.level_remarks()].concat().join(" ");
        [vec![remarks], self.itinerary(12)].concat()
    }

    /// Those of some moves that the rules allow.
    fn allowed(&self, moves: &[Move]) -> String {
        let allowed = moves.iter().filter(|step| self.level.moves().contains(step));
        Vec::from_iter(allowed.map(Move::to_string)).join(" ")
    }

    /// What a room does besides its value, each in a sentence.
    pub(crate) fn contents(&self, room: &Room<'_>) -> Vec<String> {
        let mut words = Vec::new();
        if room.once > 0 {
            words.push(format!("A potion heals {} on the first entry.", self.amount(room.once)));
        } else if room.once < 0 {
            words.push(format!("A monster takes {} on the first entry.", self.amount(-room.once)));
        }
        if room.refills {
            words.push(format!("It refills {} to the cap.", self.health_word()));
        }
        for formula in &room.monsters {
            words.push(plain_text(&format!("A monster takes {formula} on the first entry.")));
        }
        for formula in &room.damages {
            words.push(plain_text(&format!("Every entry takes {formula}.")));
        }
        if room.starting_damage.is_none() {
            words.push("It cannot be entered with the starting gear.".to_owned());
        }
        for (name, count) in room.keys.iter().zip(&room.key_counts) {
            words.push(match count {
                1 => format!("The key {} lies here.", key_name(name)),
                _ => format!("{count} of the key {} lie here.", key_name(name)),
            });
        }
        for (name, lock) in room.doors.iter().zip(&room.locks) {
            let verb = if lock.spends { "uses up" } else { "needs" };
            words.push(format!("A door {verb} {} of the key {}.", lock.count, key_name(name)));
        }
        match room.exits.as_ref().map(|exits| self.allowed(exits)).as_deref() {
            None => {}
            Some("") => words.push("No ordinary move leaves it.".to_owned()),
            Some(moves) => words.push(format!("Only these moves leave it: {moves}.")),
        }
        let fenced = self.allowed(&room.fences);
        if !fenced.is_empty() {
            words.push(format!("A fence blocks these moves: {fenced}."));
        }
        if room.is_forced {
            words.push("Once walked into, only its link leaves it.".to_owned());
        }
        words
    }
}
