//! What every medium shows.

use std::str::FromStr;

use minhp::{Answer, Error, Level, Move, Options, Pos, Table, Walk};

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
    pub(crate) answer: Answer,
    pub(crate) walk: Option<Walk>,
    /// `None` for a level with one-time rooms or doors.
    pub(crate) table: Option<Table>,
    /// For an impossible level, the rooms that the walker can get to.
    pub(crate) reach: Option<Vec<bool>>,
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
        let is_large = level.grid().rows() * level.grid().cols() > 1 << 20;
        let (answer, table) = std::thread::scope(|scope| {
            let table = || level.table().ok();
            let helper = (is_large && options.thread_count() > 1)
                .then(|| std::thread::Builder::new().spawn_scoped(scope, table));
            let answer = level.route(options);
            (answer, helper.and_then(|helper| helper.ok()?.join().ok()).unwrap_or_else(table))
        });
        let answer = answer?;
        let walk = answer
            .need()
            .zip(answer.route())
            .map(|(need, route)| level.replay(need, route))
            .transpose()?;
        let reach = answer.reason().map(|_| level.reach(options)).transpose()?;
        let usual = if reach.is_some() { ColorBy::Value } else { ColorBy::Need };
        let color_by = if table.is_some() { color_by.unwrap_or(usual) } else { ColorBy::Value };
        Ok(Self { title: plain_text(title), level, answer, walk, table, reach, color_by })
    }

    /// The level's answer, with its route.
    pub fn answer(&self) -> &Answer {
        &self.answer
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
        self.table.as_ref()?.get(pos)
    }

    /// What a room does on first entry; `None` for a wall.
    #[inline]
    pub(crate) fn value(&self, pos: Pos) -> Option<i64> {
        match self.table {
            Some(_) => self.level.grid().get(pos).map(i64::from),
            None => self.level.room(pos).map(|room| i64::from(room.value) + room.once),
        }
    }

    /// Each room of the route with the move that leaves it. A loop counts once.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Pos, Option<Move>)> {
        self.answer.route().into_iter().flat_map(|route| {
            let moves = route.stretches().flat_map(|(moves, _)| moves).map(|&step| Some(step));
            moves.chain([None]).scan(self.level.start(), |pos, step| {
                let next = step.and_then(|step| step.apply(*pos)).unwrap_or(*pos);
                Some((std::mem::replace(pos, next), step))
            })
        })
    }

    pub(crate) fn headline(&self) -> String {
        let verdict = match self.answer.reason() {
            Some(_) => "is impossible".to_owned(),
            None => format!("needs {}", self.answer),
        };
        format!("{} {verdict}", self.title)
    }

    /// Sentences that go under the headline.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        remarks.extend(self.answer.reason().map(|reason| plain_text(&format!("Why: {reason}."))));
        if let Some(walk) = &self.walk {
            let (last, lowest) = (walk.last(), walk.lowest());
            let moves = if last.step == 1 { "move" } else { "moves" };
            remarks.push(format!(
                "The route takes {} {moves} and arrives with {}.",
                last.step, last.health
            ));
            remarks.push(format!("It is tightest at {}, with {}.", lowest.pos, lowest.health));
        }
        if !self.answer.is_exact() {
            remarks.push("The search was stopped, so these are proven bounds.".into());
        }
        if self.answer.leans_on_loop() {
            remarks.push("It leans on a healing loop; for potions, use --once gains.".into());
        }
        remarks
    }
}

/// A user's text without what a terminal or an XML parser would act on.
pub(crate) fn plain_text(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}
