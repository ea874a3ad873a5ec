//! What every medium shows.

use std::str::FromStr;

use minhp::{Answer, Error, KeyEvent, KeyUse, Level, Options, Pos, Route, Step, Stuck};

use crate::findings::Findings;

/// What the colour of a room stands for. Parses from `need` or `value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorBy {
    /// The need if the walk started there.
    Need,
    /// What the room does to health.
    Value,
}

impl FromStr for ColorBy {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "need" => Ok(Self::Need),
            "value" => Ok(Self::Value),
            _ => Err("choose one of need, value".into()),
        }
    }
}

/// A solved level, ready to be drawn.
#[derive(Debug, Clone)]
pub struct Scene {
    pub(crate) title: String,
    pub(crate) level: Level,
    pub(crate) found: Findings,
    pub(crate) color_by: ColorBy,
}

impl Scene {
    /// Solves a level for drawing. By default rooms are coloured by need, and by
    /// value if the level is impossible. Levels with one-time rooms or doors have
    /// no need for each room, and are always coloured by value.
    ///
    /// # Errors
    /// As for [`Level::route`].
    pub fn new(
        title: &str,
        level: Level,
        options: &Options,
        color_by: Option<ColorBy>,
    ) -> Result<Self, Error> {
        Ok(Self::of(title, Findings::of(&level, options, None)?, level, color_by))
    }

    /// The same, but with a walk that [gets stuck](Level::stuck) in place of the route,
    /// if there is one.
    ///
    /// # Errors
    /// As for [`Level::route`].
    pub fn with_trap(
        title: &str,
        level: Level,
        options: &Options,
        color_by: Option<ColorBy>,
    ) -> Result<Self, Error> {
        Ok(Self::of(
            title,
            Findings::of(&level, options, Some(level.stuck(options)?))?,
            level,
            color_by,
        ))
    }

    fn of(title: &str, found: Findings, level: Level, color_by: Option<ColorBy>) -> Self {
        let usual = if found.reach.is_some() { ColorBy::Value } else { ColorBy::Need };
        let color_by =
            if found.table.is_some() { color_by.unwrap_or(usual) } else { ColorBy::Value };
        Self { title: plain_text(title), level, found, color_by }
    }

    /// Whether the player can get stuck, for a scene [`with_trap`](Self::with_trap).
    pub fn stuck(&self) -> Option<&Stuck> {
        self.found.stuck.as_ref()
    }

    /// The level's answer, with its route.
    pub fn answer(&self) -> &Answer {
        &self.found.answer
    }

    /// What the colours stand for.
    pub fn color_by(&self) -> ColorBy {
        self.color_by
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.level.grid().rows(), self.level.grid().cols())
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = Pos> + use<> {
        let (rows, cols) = self.size();
        (0..rows).flat_map(move |row| (0..cols).map(move |col| Pos::new(row, col)))
    }

    pub(crate) fn need(&self, pos: Pos) -> Option<i64> {
        self.found.table.as_ref()?.get(pos)
    }

    /// What a room does on first entry; `None` for a wall.
    #[inline]
    pub(crate) fn value(&self, pos: Pos) -> Option<i64> {
        match self.found.table {
            Some(_) => self.level.grid().get(pos).map(i64::from),
            None => self.level.room(pos).map(|room| i64::from(room.value) + room.once),
        }
    }

    /// The walk that is shown.
    pub(crate) fn route(&self) -> Option<&Route> {
        self.found.trap().map(|trap| &trap.route).or(self.found.answer.route())
    }

    /// Each room of that walk with the step that leaves it. A loop counts once.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Pos, Option<Step>)> {
        self.route().into_iter().flat_map(|route| {
            let steps = route.steps().flat_map(|(steps, _)| steps).map(Some);
            steps.chain([None]).scan(self.level.start(), |pos, step| {
                let next = step.and_then(|step| step.apply(*pos)).unwrap_or(*pos);
                Some((std::mem::replace(pos, next), step))
            })
        })
    }

    /// Where the route takes keys and opens doors.
    pub(crate) fn keys(&self) -> &[KeyEvent] {
        self.found.walk.as_ref().map_or(&[], |walk| walk.keys())
    }

    fn key_remark(&self) -> Option<String> {
        const MOST: usize = 10;
        let told = self.keys().iter().take(MOST).map(|event| {
            let (name, Pos { row, col }) = (key_name(&event.key), event.pos);
            match event.kind {
                KeyUse::Taken => format!("takes {name} at {row},{col}"),
                KeyUse::Spent => format!("spends {} {name} at {row},{col}", event.count),
                _ => format!("shows {name} at {row},{col}"),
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

    pub(crate) fn headline(&self) -> String {
        let verdict = match self.found.answer.reason() {
            Some(_) => "is impossible".to_owned(),
            None if self.found.trap().is_some() => "can get the player stuck".to_owned(),
            None => format!("needs {}", self.found.answer),
        };
        format!("{} {verdict}", self.title)
    }

    /// Sentences that go under the headline.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        remarks.extend(
            self.found.answer.reason().map(|reason| plain_text(&format!("Why: {reason}."))),
        );
        if let Some(walk) = &self.found.walk {
            let (last, lowest) = (walk.last(), walk.lowest());
            let moves = if last.step == 1 { "move" } else { "moves" };
            remarks.push(format!(
                "The route takes {} {moves} and arrives with {}.",
                last.step, last.health
            ));
            remarks.push(format!("It is tightest at {}, with {}.", lowest.pos, lowest.health));
        }
        remarks.extend(self.key_remark());
        remarks.extend(self.stuck().map(|stuck| match stuck {
            Stuck::Never => "The player cannot get stuck.".to_owned(),
            Stuck::Possible(trap) => {
                plain_text(&format!("This walk gets stuck at {}: {trap}.", trap.pos))
            }
            _ => "Whether the player can get stuck was not settled in time.".to_owned(),
        }));
        if !self.found.answer.is_exact() {
            remarks.push("The search was stopped, so these are proven bounds.".into());
        }
        if self.found.answer.leans_on_loop() {
            remarks.push(
                "It leans on a healing loop; if those rooms are potions, make them act once."
                    .into(),
            );
        }
        remarks
    }
}

/// A key's name in quotes, cut short if it is long.
pub(crate) fn key_name(name: &str) -> String {
    let ellipsis = if name.chars().count() > 24 { "…" } else { "" };
    plain_text(&format!("“{name:.24}{ellipsis}”"))
}

/// A user's text without what a terminal or an XML parser would act on.
pub(crate) fn plain_text(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}
