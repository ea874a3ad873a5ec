//! Sweeps a grid that arrives in pieces.

use super::band::{Band, Course};
use super::tile::Block;
use crate::level::rules::{named_ends, on_a_wall};
use crate::solve::flood::why_no_way;
use crate::{Answer, Error, Grid, Pos, Reason, Rules, memory};

/// How many rows a grid of unknown height is taken to have below its top.
const UNKNOWN_ROWS: usize = usize::MAX / 2;

/// Solves a right-down level whose rows arrive from the bottom up, in the
/// memory of one row. A route adds one bit a room.
///
/// ```
/// use minhp::{Grid, Rules, Sweep};
///
/// let mut sweep = Sweep::new(&Rules::default(), None, 3)?.with_route();
/// sweep.push(&Grid::new(vec![-5, -10, 1, 10, 30, -5], 3)?)?;
/// sweep.push(&Grid::new(vec![-2, -3, 3], 3)?)?;
/// let answer = sweep.finish()?;
/// assert_eq!(answer.need(), Some(7));
/// assert_eq!(answer.route().unwrap().to_string(), "R R D D");
/// # Ok::<(), minhp::Error>(())
/// ```
pub struct Sweep {
    rules: Rules,
    course: Course,
    band: Band,
    /// With a cap: which rooms of the last row lead to a goal at all.
    open: Vec<bool>,
    rows: usize,
    cols: usize,
    /// The topmost row pushed so far.
    top: usize,
    /// Whether the left room of that row is a wall.
    top_left_is_wall: bool,
}

impl Sweep {
    /// Begins a sweep. The number of `rows` may be left out if the start and
    /// the goal are the default corners.
    ///
    /// # Errors
    /// If the rules [cannot stream](Rules::can_stream), a rule is out of range, an end is off
    /// the grid, or `rows` is needed and missing.
    pub fn new(rules: &Rules, rows: Option<usize>, cols: usize) -> Result<Self, Error> {
        rules.check()?;
        if !rules.can_stream() {
            return Err(Error::Unsupported(
                "only right-down moves without refills or waypoints can be streamed".into(),
            ));
        }
        if rows.is_none() && (rules.start.is_some() || !rules.goals.is_empty()) {
            return Err(Error::Invalid("give the number of rows with a start or a goal".into()));
        }
        let rows = rows.unwrap_or(UNKNOWN_ROWS);
        if rows == 0 || cols == 0 {
            return Err(Error::Empty);
        }
        memory::check(cols, size_of::<i64>() + 1)?;
        let (start, goals) = rules.ends(rows, cols)?;
        let course = Course::new(rules, start, goals, false);
        let band = Band::new(&course, course.cols());
        let open = vec![false; if rules.cap.is_some() { cols } else { 0 }];
        let rules = rules.clone();
        Ok(Self { rules, course, band, open, rows, cols, top: rows, top_left_is_wall: false })
    }

    /// Asks for a route too. Has no effect once rows were pushed.
    #[must_use]
    pub fn with_route(mut self) -> Self {
        if self.top == self.rows {
            self.course.with_route = true;
            self.band = Band::new(&self.course, self.course.cols());
        }
        self
    }

    /// Takes the rows that lie directly above those pushed so far.
    ///
    /// # Errors
    /// If their width differs, they are too many, or an end among them is a wall.
    pub fn push(&mut self, rows: &Grid) -> Result<(), Error> {
        if rows.cols() != self.cols || rows.rows() > self.top {
            return Err(Error::Invalid("these rows do not fit the size of the sweep".into()));
        } else if !rows.frame.is_whole() {
            return self.push(&rows.padded()?);
        }
        let pushed = self.top - rows.rows()..self.top;
        for (what, pos) in named_ends(self.course.start, &self.course.goals) {
            if pushed.contains(&pos.row)
                && rows.get(Pos::new(pos.row - pushed.start, pos.col)).is_none()
            {
                return Err(match self.rows {
                    UNKNOWN_ROWS => Error::Invalid(
                        "the goal at the bottom right is a wall; move the goal or open that room"
                            .into(),
                    ),
                    _ => on_a_wall(what, pos),
                });
            }
        }
        self.course.check_memory(rows.rows())?;
        self.top = pushed.start;
        self.top_left_is_wall = rows.get(Pos::default()).is_none();
        let used = self.course.rows();
        let used = used.start.max(pushed.start)..used.end.min(pushed.end);
        self.band.climb_alone(&Block::of(rows, pushed.start), &self.course, used.clone());
        if !self.open.is_empty() {
            used.rev().for_each(|row| self.trace_openings(rows, row));
        }
        Ok(())
    }

    /// Under a cap, the spares alone cannot tell walls from a cap that is too low.
    fn trace_openings(&mut self, rows: &Grid, row: usize) {
        let goals = &self.course.goals;
        let goals = goals[goals.partition_point(|goal| goal.row < row)..].iter();
        goals.take_while(|goal| goal.row == row).for_each(|goal| self.open[goal.col] = true);
        if rows.walls.any {
            let first = (row - self.top) * self.cols;
            let mut right = false;
            for (col, open) in self.open.iter_mut().enumerate().rev() {
                right = (right | *open) & rows.value(first + col).is_some();
                *open = right;
            }
        } else if let Some(last) = self.open.iter().rposition(|&open| open) {
            self.open[..last].fill(true);
        }
    }

    /// The answer, once the top row was pushed.
    ///
    /// # Errors
    /// If rows are missing, or the start is a wall.
    pub fn finish(mut self) -> Result<Answer, Error> {
        if self.top == self.rows {
            return Err(Error::Empty);
        } else if self.rows == UNKNOWN_ROWS {
            self.course.start.row = self.top;
            if self.top_left_is_wall {
                return Err(on_a_wall("start", Pos::default()));
            }
        } else if self.top > 0 {
            return Err(Error::Invalid(format!("the sweep lacks its top {} rows", self.top)));
        }
        let has_way = self.open.get(self.course.start.col) == Some(&true);
        let reason = if has_way {
            Reason::Cap
        } else {
            why_no_way(&self.rules, self.course.start, &self.course.goals)
        };
        let answer = self.course.answer(&self.rules, &self.band.finish())?;
        Ok(answer.unwrap_or(Answer::impossible(reason)))
    }
}
