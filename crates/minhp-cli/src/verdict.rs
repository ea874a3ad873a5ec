//! What `check` makes of a level.

use std::time::{Duration, Instant};

use minhp::{Blocker, Level, Margin, Options, Pos, Stuck, Trap};
use minhp_formats::{Amount, Case, Coverage, Error, MapNotes, Solution};
use serde::Serialize;

use crate::loading::Doubted;
use crate::outcome::Status;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Ok,
    TooHard,
    TooEasy,
    CanGetStuck,
    Unreachable,
    Impossible,
    Undecided,
    Error,
}

impl Verdict {
    pub(crate) fn words(self) -> &'static str {
        [
            "ok",
            "too hard",
            "too easy",
            "can get stuck",
            "unreachable",
            "impossible",
            "undecided",
            "error",
        ][self as usize]
    }

    pub(crate) fn status(self) -> Status {
        match self {
            Self::Ok => Status::Answered,
            Self::TooHard
            | Self::TooEasy
            | Self::CanGetStuck
            | Self::Unreachable
            | Self::Impossible => Status::Failed,
            Self::Undecided => Status::OnlyBounds,
            Self::Error => Status::BadInput,
        }
    }
}

/// What is asked beside the need.
#[derive(Clone, Copy)]
pub(crate) struct Asked {
    pub(crate) stuck: bool,
    pub(crate) reachable: bool,
}

/// What the searches found.
#[derive(Default)]
pub(crate) struct Checked {
    /// `None` for a level without a goal.
    pub(crate) solution: Option<Solution>,
    /// `None` where it is just the health less the need.
    pub(crate) margin: Option<Margin>,
    /// These three are empty unless they were asked for.
    pub(crate) stuck: Option<Stuck>,
    pub(crate) coverage: Option<Coverage>,
    pub(crate) dead_links: Vec<Pos>,
    pub(crate) blocker: Option<Blocker>,
    /// Where to look if nothing blocks: the first goal.
    pub(crate) goal: Option<Pos>,
    pub(crate) limits: Limits,
    warnings: Vec<String>,
}

impl Doubted for Checked {
    fn warnings(&self) -> &[String] {
        self.solution.as_ref().map_or(&self.warnings, Solution::warnings)
    }
}

/// What a level's need must lie between.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) at_least: Option<i64>,
    /// No player has more than the cap.
    pub(crate) health: Option<i64>,
    /// Whether more was given.
    pub(crate) is_capped: bool,
}

impl Limits {
    /// Those of the flags, or else of the case's settings.
    pub(crate) fn of(
        case: &Case,
        health: Option<&Amount>,
        at_least: Option<&Amount>,
    ) -> Result<Self, Error> {
        let Some(notation) = case.notation() else { return Ok(Self::default()) };
        let (file, resolution, cap) =
            (&case.file, notation.resolution, case.cap().unwrap_or(i64::MAX));
        let health = health
            .or(case.settings.health.as_ref())
            .map(|given| given.as_health(file, resolution))
            .transpose()?;
        let at_least = at_least
            .or(case.settings.at_least.as_ref())
            .map(|given| given.as_least_need(file, resolution));
        Ok(Self {
            at_least: at_least.transpose()?,
            health: health.map(|health| health.min(cap)),
            is_capped: health > Some(cap),
        })
    }

    /// The healths of which a verdict must know whether they are enough.
    pub(crate) fn healths_to_settle(self) -> Vec<i64> {
        [self.health.unwrap_or(i64::MAX)]
            .into_iter()
            .chain(self.at_least.map(|least| least - 1))
            .collect()
    }
}

impl Checked {
    pub(crate) fn of_streamed(solution: Solution, limits: Limits) -> Self {
        let mut checked = Self { solution: Some(solution), limits, ..Self::default() };
        if checked.by_need() == Verdict::TooHard {
            checked.blocker = checked.hardest_entry();
        }
        checked
    }

    /// The searches share the time limit, but for that of the blocker.
    pub(crate) fn of(
        (level, map): (&Level, MapNotes),
        mut options: Options,
        limits: Limits,
        asked: Asked,
    ) -> Result<Self, minhp::Error> {
        let (began, whole_limit) = (Instant::now(), options.time_limit);
        let left = || whole_limit.saturating_sub(began.elapsed());
        let mut checked = Self { limits, goal: level.goals().first().copied(), ..Self::default() };
        if asked.reachable {
            options.time_limit = if checked.goal.is_some() { whole_limit / 2 } else { whole_limit };
            checked.coverage = Some(Coverage::of(level, map.landmarks, &options)?);
            checked.dead_links = map.dead_links;
        }
        if asked.reachable && checked.goal.is_none() {
            checked.warn_of_no_goal(asked);
        } else {
            options.time_limit = if asked.stuck { left() / 2 } else { left() };
            checked.add_need(level, options.clone())?;
        }
        if asked.stuck && checked.solution.is_some() {
            // No trap changes such a verdict, so one is looked for only in passing.
            let has_failed = matches!(checked.by_need(), Verdict::TooHard | Verdict::Impossible);
            options.time_limit = if has_failed { Duration::ZERO } else { left() };
            checked.stuck = Some(minhp::stuck(level, &options)?);
        }
        options.time_limit = whole_limit / 4;
        checked.blocker = checked.find_blocker(level, &options)?;
        Ok(checked)
    }

    fn warn_of_no_goal(&mut self, asked: Asked) {
        let has_limits = self.limits.health.is_some() || self.limits.at_least.is_some();
        for (what, is_asked) in [("its health", has_limits), ("getting stuck", asked.stuck)] {
            self.warnings.extend(is_asked.then(|| {
                format!("it has no goal, so {what} is not checked; mark one, or give --goal")
            }));
        }
    }

    fn add_need(&mut self, level: &Level, mut options: Options) -> Result<(), minhp::Error> {
        let began = Instant::now();
        let solution = self.solution.insert(Solution::of(level, &options, true)?);
        if let Some(health) = self.limits.health {
            options.time_limit = options.time_limit.saturating_sub(began.elapsed());
            self.margin = minhp::margin(level, &solution.answer, health, &options)?;
        }
        Ok(())
    }

    fn hardest_entry(&self) -> Option<Blocker> {
        let Solution { journey, notation, .. } = self.solution.as_ref()?;
        let (visit, damage) = journey.as_ref()?.hardest;
        Some(Blocker::of_entry(visit.pos, damage, notation))
    }

    fn find_blocker(
        &self,
        level: &Level,
        options: &Options,
    ) -> Result<Option<Blocker>, minhp::Error> {
        if let Some(blocker) = self.coverage.as_ref().and_then(|coverage| coverage.blocker.as_ref())
        {
            return Ok(Some(blocker.clone()));
        }
        match (self.verdict(), &self.solution) {
            (Verdict::TooHard | Verdict::Impossible, Some(solution)) => {
                minhp::blocker(level, &solution.answer, options)
            }
            (Verdict::CanGetStuck, _) => Ok(self.trap().and_then(Blocker::of_trap)),
            _ => Ok(None),
        }
    }

    /// The least and the most that the margin can be, as far as they are known.
    pub(crate) fn margins(&self) -> [Option<i64>; 2] {
        if let Some(margin) = self.margin {
            return [Some(margin.at_least), Some(margin.at_most)];
        }
        let Some(Solution { answer, .. }) = &self.solution else { return [None; 2] };
        [answer.need(), answer.at_least()].map(|need| Some(self.limits.health? - need?))
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }

    /// The least and the most that the level takes of the player's health. Without a cap that is its need.
    pub(crate) fn taken(&self) -> (Option<i64>, Option<i64>) {
        let (health, answer) =
            (self.limits.health.unwrap_or(i64::MAX), self.solution.as_ref().map(|it| &it.answer));
        match (self.margin, answer) {
            (Some(margin), _) => (Some(health - margin.at_most), Some(health - margin.at_least)),
            (_, Some(answer)) => (answer.at_least(), answer.need()),
            _ => (None, None),
        }
    }

    pub(crate) fn by_need(&self) -> Verdict {
        let Limits { at_least, health, .. } = self.limits;
        let (wanted, health) = (at_least.unwrap_or(0), health.unwrap_or(i64::MAX));
        match self.taken() {
            _ if self.solution.is_none() => Verdict::Ok,
            (None, _) => Verdict::Impossible,
            (Some(low), _) if low > health => Verdict::TooHard,
            (_, Some(high)) if high < wanted => Verdict::TooEasy,
            (Some(low), Some(high)) if low >= wanted && high <= health => Verdict::Ok,
            _ => Verdict::Undecided,
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let verdict = match (self.by_need(), &self.stuck) {
            (by_need, None | Some(Stuck::Never)) => by_need,
            (Verdict::Ok | Verdict::TooEasy, Some(Stuck::Possible(_))) => Verdict::CanGetStuck,
            (Verdict::Ok, _) => Verdict::Undecided,
            (by_need, _) => by_need,
        };
        match &self.coverage {
            Some(coverage) if !coverage.unreachable.is_empty() => Verdict::Unreachable,
            Some(coverage) if !coverage.undecided.is_empty() && verdict == Verdict::Ok => {
                Verdict::Undecided
            }
            _ => verdict,
        }
    }

    /// The room whose file is to be looked at first.
    pub(crate) fn place(&self) -> Option<Pos> {
        let unreachable = self.coverage.as_ref().and_then(|coverage| coverage.unreachable.first());
        let journey = self.solution.as_ref().and_then(|solution| solution.journey.as_ref());
        let blocker = self.blocker.as_ref().map(|blocker| blocker.pos);
        blocker.or(unreachable.map(|it| it.pos)).or(journey.map(|it| it.lowest.pos)).or(self.goal)
    }
}
