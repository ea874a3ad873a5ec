//! Grids that are read a chunk of rows at a time, on several threads: forwards
//! into memory, or backwards into the kernel.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use minhp::{Grid, Level, Move, Pos, Rules, Sweep, Visit};

use super::cell::Cell;
use super::rooms::{Rooms, no_rooms, warn_of_missing};
use crate::error::{Error, Fault, fault};
use crate::reader::Job;
use crate::source::reserve;
use crate::{Journey, Solution};

pub(super) const MAX_COLS: usize = 100_000_000;
/// What the threads' buffers may take together.
const BUFFER_BYTES: usize = 40 << 20;

pub(super) enum Failure {
    /// The file is malformed for this reader.
    Content(Error),
    /// It was read, but cannot be held or does not fit the rules.
    Level(Error),
    /// It is not as plain as it began.
    OtherReader,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Content(error)
    }
}

/// What a thread reads with.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) bytes: Vec<u8>,
    pub(super) rooms: Rooms,
}

pub(super) trait Rows: Sync {
    fn cols(&self) -> usize;
    fn chunk_count(&self) -> usize;
    /// About what the buffers of one chunk take.
    fn chunk_memory(&self) -> usize;
    /// How many rows there may be, without reading them.
    fn row_estimate(&self) -> Estimate;
    /// Replaces the buffers' rooms with those of a chunk.
    fn read(&self, chunk: usize, buffers: &mut Buffers) -> Result<(), Failure>;
    /// How many rows [`read`](Self::read) would give.
    fn count(&self, chunk: usize, buffers: &mut Buffers) -> Result<usize, Failure>;
}

pub(super) struct Estimate {
    pub(super) likely: usize,
    pub(super) at_most: usize,
}

pub(super) fn check_cols(cols: usize) -> Result<(), Fault> {
    if cols <= MAX_COLS {
        return Ok(());
    }
    Err(fault(format!("a row has {cols} rooms, and the limit is {MAX_COLS}"), "transpose the grid"))
}

/// Lets threads `produce` chunks side by side, and `consume` them one at a time
/// in order, each on the thread that still has it in its cache.
fn in_order<T>(
    job: &Job<'_>,
    rows: &dyn Rows,
    produce: impl Fn(usize, &mut Buffers) -> Result<T, Failure> + Sync,
    consume: impl FnMut(T, &mut Rooms) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let (count, reader, bytes) = (rows.chunk_count(), job.reader, job.source.len());
    let claimed = AtomicUsize::new(0);
    let (turn, turn_passed) = (Mutex::new((0, consume, Ok(()))), Condvar::new());
    let work = || {
        let mut buffers = Buffers::default();
        while let nth = claimed.fetch_add(1, Ordering::Relaxed)
            && nth < count
        {
            let produced = produce(nth, &mut buffers);
            let turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
            let turn = turn_passed.wait_while(turn, |turn| turn.0 != nth && turn.2.is_ok());
            let (next, consume, result) = &mut *turn.unwrap_or_else(PoisonError::into_inner);
            if result.is_err() {
                return;
            }
            *result = produced.and_then(|produced| consume(produced, &mut buffers.rooms));
            *next += 1;
            reader.report(bytes / count as u64 * *next as u64, Some(bytes));
            turn_passed.notify_all();
        }
    };
    let affordable = (BUFFER_BYTES / rows.chunk_memory().max(1)).min(count);
    std::thread::scope(|scope| {
        for _ in 1..if affordable > 1 { affordable.min(reader.thread_count()) } else { 1 } {
            // Fewer threads will do if the system has none to spare.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    turn.into_inner().unwrap_or_else(PoisonError::into_inner).2
}

fn forwards(
    job: &Job<'_>,
    rows: &dyn Rows,
    mut consume: impl FnMut(&mut Rooms) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    in_order(job, rows, |chunk, buffers| rows.read(chunk, buffers), |(), rooms| consume(rooms))
}

fn count_rows(job: &Job<'_>, rows: &dyn Rows) -> Result<usize, Failure> {
    let mut total = 0;
    let add = |count, _: &mut Rooms| {
        total += count;
        Ok(())
    };
    in_order(job, rows, |chunk, buffers| rows.count(chunk, buffers), add)?;
    Ok(total)
}

fn refuse(job: &Job<'_>, fault: impl Into<Fault>) -> Failure {
    Failure::Level(job.source.error(fault))
}

/// The grid, and how many rooms it has.
pub(super) fn load(job: &mut Job<'_>, rows: &dyn Rows) -> Result<(Grid, usize), Failure> {
    let (cols, Estimate { mut likely, at_most }) = (rows.cols(), rows.row_estimate());
    if job.reader.check_size(at_most, cols).is_err() {
        likely = count_rows(job, rows)?;
        job.reader.check_size(likely, cols).map_err(|fault| refuse(job, fault))?;
    }
    let mut all = Rooms::default();
    // Only a guess, so it may fail.
    let _ = reserve(&mut all.values, likely.min(at_most) * cols);
    forwards(job, rows, |rooms| all.append(rooms).map_err(|fault| refuse(job, fault)))?;
    warn_of_missing(job, all.missing);
    let count = all.values.len();
    if count == 0 {
        return Err(job.source.error(no_rooms()).into());
    }
    Ok((all.split_off(0, cols).map_err(|fault| refuse(job, fault))?, count))
}

/// Lends the rooms of a chunk to `work` as a grid.
fn as_grid(
    rooms: &mut Rooms,
    cols: usize,
    work: impl FnOnce(&Grid) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if !rooms.values.is_empty() {
        let grid = rooms.split_off(0, cols)?;
        work(&grid)?;
        rooms.values = grid.into_values();
    }
    Ok(())
}

/// The solution, and how many rooms the grid has.
pub(super) fn stream(
    job: &mut Job<'_>,
    rows: &dyn Rows,
    with_route: bool,
) -> Result<(Solution, usize), Failure> {
    let (rules, cols, last) =
        (job.reader.settings.rules(), rows.cols(), rows.chunk_count().saturating_sub(1));
    let (mut count, mut missing) = (0, 0);
    let mut sweep_all = || {
        let has_own_ends = rules.start.is_some() || !rules.goals.is_empty();
        let height = has_own_ends.then(|| count_rows(job, rows)).transpose()?;
        let sweep = Sweep::new(&rules, height, cols).map_err(|error| refuse(job, error))?;
        let mut sweep = if with_route { sweep.with_route() } else { sweep };
        in_order(
            job,
            rows,
            |nth, buffers| rows.read(last - nth, buffers),
            |(), rooms| {
                (count, missing) = (count + rooms.values.len(), missing + rooms.missing);
                as_grid(rooms, cols, |grid| Ok(sweep.push(grid)?))
                    .map_err(|fault| refuse(job, fault))
            },
        )?;
        sweep
            .finish()
            .map_err(|error| refuse(job, if count == 0 { no_rooms() } else { error.into() }))
    };
    let answer = sweep_all().or_else(|failure| {
        // Going backwards met the last fault. The user wants the first.
        forwards(job, rows, |_| Ok(()))?;
        Err(failure)
    })?;
    warn_of_missing(job, missing);
    let journey = answer.route().zip(answer.need()).map(|(route, need)| {
        let moves = route.stretches().next().map_or(&[][..], |stretch| stretch.0);
        journey(job, rows, &rules, moves, need)
    });
    Ok((Solution { journey: journey.transpose()?, answer }, count))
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
    let (mut ahead, mut line, mut top) = (positions().peekable(), Rooms::default(), 0);
    forwards(job, rows, |rooms| {
        let pick = |grid: &Grid| {
            while let Some(pos) = ahead.next_if(|pos| pos.row < top + grid.rows()) {
                line.push(
                    grid.get(Pos::new(pos.row - top, pos.col)).map_or(Cell::Wall, Cell::Value),
                );
            }
            top += grid.rows();
            Ok(())
        };
        as_grid(rooms, rows.cols(), pick).map_err(|fault| refuse(job, fault))
    })?;
    let mut straight = rules.clone();
    (straight.start, straight.goals) = (None, Vec::new());
    let level =
        line.split_off(0, moves.len() + 1).ok().and_then(|grid| Level::new(grid, straight).ok());
    let walk = level
        .and_then(|level| level.replay(need, &moves.iter().map(|_| Move::Right).collect()).ok());
    let walk = walk.filter(|walk| walk.outcome() == minhp::Outcome::Arrived);
    let walk = walk.ok_or_else(|| Failure::Level(job.source.changed()))?;
    let place = |(mut visit, pos): (Visit, Pos)| {
        visit.pos = pos;
        visit
    };
    let find = |visit: Visit| place((visit, positions().nth(visit.step as usize).unwrap_or(start)));
    let path = walk.path().map(|path| path.iter().copied().zip(positions()).map(place).collect());
    Ok(Journey { last: find(walk.last()), lowest: find(walk.lowest()), path })
}
