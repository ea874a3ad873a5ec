//! Answers for what was read: a level in memory, or rows that stream past the solver.

use minhp::{
    Answer, Event, Grid, Layout, Level, Move, Notation, Options, Outcome, Pos, Route, Rules, Sweep,
    Trip, Visit, Walk, Wishes,
};

use crate::error::Fault;
use crate::read::job::Job;
use crate::read::numbers::{Doubts, Failure, Order, Rows, count_rows, each_grid, refuse};
use crate::source::reserve;

/// The answer for one grid.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The need, and the route if one was asked for.
    pub answer: Answer,
    /// The trip, if one was asked for. Then it has the route, and the answer has none.
    pub trip: Option<Trip>,
    /// Health along the route.
    pub journey: Option<Journey>,
    /// How its rooms and amounts are written.
    pub notation: Notation,
    /// What is doubtful about the answer, without the file's name.
    pub warnings: Vec<String>,
}

impl AsRef<Self> for Solution {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// Health along a route.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Journey {
    /// The arrival.
    pub last: Visit,
    /// The first room where health is least.
    pub lowest: Visit,
    /// Every visit; `None` above a million.
    pub path: Option<Vec<Visit>>,
    /// Where keys are taken and doors opened.
    pub keys: Vec<minhp::KeyEvent>,
    /// Where damage that depends on gear is taken.
    pub fights: Vec<minhp::Fight>,
    /// The room entered first.
    pub start: Pos,
    /// The horizontal distance, where moves have one.
    pub length: Option<f64>,
    /// What the rises add up to, where rooms have heights.
    pub ascent: Option<f64>,
    // These four serve the command, and may change.
    #[doc(hidden)]
    pub stays: Vec<minhp::Stay>,
    /// The entry that hurts most up to the tightest room, and what it takes.
    #[doc(hidden)]
    pub hardest: (Visit, i64),
    #[doc(hidden)]
    pub itinerary: Vec<(Visit, Event)>,
    /// Whether it goes right and down over nothing but values.
    #[doc(hidden)]
    pub is_classic: bool,
}

impl Journey {
    /// Replays an answer's route, if it has one.
    pub(crate) fn of(level: &Level, answer: &Answer) -> Result<Option<Self>, minhp::Error> {
        let Some((need, route)) = answer.need().zip(answer.route()) else { return Ok(None) };
        let walk = minhp::replay(level, need, route, &Options::default())?;
        Ok(Some(Self::along(level, &walk)))
    }

    fn along(level: &Level, walk: &Walk) -> Self {
        let is_a_grid = matches!(level.layout(), Layout::Grid);
        Self {
            last: walk.last(),
            lowest: walk.lowest(),
            keys: walk.keys().to_vec(),
            fights: walk.fights().to_vec(),
            path: walk.path().map(<[_]>::to_vec),
            start: level.start(),
            hardest: walk.hardest_entry(),
            stays: walk.stays(level.notation()),
            length: walk.length(),
            ascent: walk.ascent(),
            itinerary: walk.itinerary(level.notation()),
            is_classic: is_a_grid && level.rules().can_stream() && level.has_only_values(),
        }
    }

    /// The visits at which a refill is taken.
    pub fn stops(&self) -> impl Iterator<Item = Visit> {
        self.itinerary.iter().filter(|(_, event)| *event == Event::Stop).map(|&(visit, _)| visit)
    }
}

/// No length or ascent is NaN.
impl Eq for Journey {}

impl Solution {
    /// Solves a level, with or without a route.
    ///
    /// # Errors
    /// As for [`minhp::solve`].
    pub fn of(level: &Level, options: &Options, with_route: bool) -> Result<Self, minhp::Error> {
        // As released, the answer itself prints plainly, and `notation` gives units and names.
        let answer = if with_route { level.route(options) } else { level.solve(options) }?;
        Ok(Self {
            journey: Journey::of(level, &answer)?,
            warnings: Vec::from_iter(minhp::doubt_of_rounding(level, &answer, options)?),
            answer,
            trip: None,
            notation: level.notation().clone(),
        })
    }

    /// Finds a trip.
    ///
    /// # Errors
    /// As for [`minhp::trip`].
    pub fn of_trip(
        level: &Level,
        wishes: &Wishes,
        options: &Options,
    ) -> Result<Self, minhp::Error> {
        let trip = minhp::trip(level, wishes, options)?;
        let doubt = minhp::doubt_of_rounding(level, trip.answer(), options)?;
        Ok(Self {
            journey: trip.walk().map(|walk| Journey::along(level, walk)),
            warnings: doubt.into_iter().chain(wishes.idle_on(level)).collect(),
            answer: trip.answer().clone(),
            trip: Some(trip),
            notation: level.notation().clone(),
        })
    }

    /// Of a walk that is known already. This is for Python, and may change.
    #[doc(hidden)]
    pub fn of_walk(level: &Level, answer: &Answer, trip: Option<&Trip>, walk: &Walk) -> Self {
        let (journey, notation) = (Some(Journey::along(level, walk)), level.notation().clone());
        Self {
            answer: answer.clone(),
            trip: trip.cloned(),
            journey,
            notation,
            warnings: Vec::new(),
        }
    }

    /// The starting health and the route of its trip, or else of its answer.
    pub fn route(&self) -> Option<(i64, &Route)> {
        match &self.trip {
            Some(trip) => trip.health().zip(trip.route()),
            None => self.answer.need().zip(self.answer.route()),
        }
    }
}

/// Solves a right-down level without holding it. Returns also how many rooms it has,
/// and what is doubtful about them.
pub(crate) fn stream(
    job: &Job<'_>,
    rows: &dyn Rows,
    rules: &Rules,
    notation: Notation,
    with_route: bool,
) -> Result<(Solution, usize, Doubts), Failure> {
    let sweep_all = || {
        let has_own_ends = rules.start.is_some() || !rules.goals.is_empty();
        let height = has_own_ends.then(|| count_rows(job, rows)).transpose()?;
        let sweep = Sweep::new(rules, height, rows.cols()).map_err(|error| refuse(job, error))?;
        let mut sweep = if with_route { sweep.with_route() } else { sweep };
        let (rooms, doubts) = each_grid(job, rows, Order::BottomUp, |grid| Ok(sweep.push(grid)?))?;
        Ok((sweep.finish().map_err(|error| refuse(job, error))?, rooms, doubts))
    };
    // Going backwards meets the last fault. The user wants the first.
    let (answer, rooms, doubts) = sweep_all()
        .or_else(|failure| each_grid(job, rows, Order::TopDown, |_| Ok(())).and(Err(failure)))?;
    let journey = answer.route().zip(answer.need()).map(|(route, need)| {
        journey(
            job,
            rows,
            rules,
            route.stretches().next().map_or(&[][..], |stretch| stretch.0),
            need,
        )
    });
    let solution = Solution {
        journey: journey.transpose()?,
        answer,
        trip: None,
        notation,
        warnings: Vec::new(),
    };
    Ok((solution, rooms, doubts))
}

/// Reads the file again for the rooms on a route, and replays those as one row.
fn journey(
    job: &Job<'_>,
    rows: &dyn Rows,
    rules: &Rules,
    moves: &[Move],
    need: i64,
) -> Result<Journey, Failure> {
    let start = rules.start.unwrap_or_default();
    let positions = || {
        let onward =
            moves.iter().scan(start, |pos, step| step.apply(*pos).inspect(|&to| *pos = to));
        std::iter::once(start).chain(onward)
    };
    let (mut ahead, mut line, mut top) = (positions().peekable(), Vec::new(), 0);
    reserve(&mut line, moves.len() + 1).map_err(|fault| refuse(job, fault))?;
    each_grid(job, rows, Order::TopDown, |grid| {
        while let Some(pos) = ahead.next_if(|pos| pos.row < top + grid.rows()) {
            line.extend(grid.get(Pos::new(pos.row - top, pos.col)));
        }
        top += grid.rows();
        Ok::<_, Fault>(())
    })?;
    let changed = || Failure::Level(job.source.changed());
    let mut straight = rules.clone();
    (straight.start, straight.goals) = (None, Vec::new());
    let level = Grid::new(line, moves.len() + 1)
        .and_then(|grid| Level::new(grid, straight))
        .map_err(|_| changed())?;
    let onward = moves.iter().map(|_| Move::Right).collect();
    let walk = minhp::replay(&level, need, &onward, &Options::default())
        .map_err(|error| refuse(job, error))?;
    if walk.outcome() != Outcome::Arrived {
        return Err(changed());
    }
    let place = |(mut visit, pos): (Visit, Pos)| {
        (visit.pos, visit.entered_by) =
            (pos, visit.entered_by.map(|_| moves[visit.step as usize - 1]));
        visit
    };
    let find = |visit: Visit| place((visit, positions().nth(visit.step as usize).unwrap_or(start)));
    let path = walk.path().map(|path| path.iter().copied().zip(positions()).map(place).collect());
    let along = Journey::along(&level, &walk);
    Ok(Journey {
        last: find(walk.last()),
        lowest: find(walk.lowest()),
        hardest: (find(along.hardest.0), along.hardest.1),
        path,
        start,
        ..along
    })
}
