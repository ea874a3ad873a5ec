//! Grids that are read a chunk of rows at a time, on several threads.

use std::sync::{Mutex, PoisonError};

use minhp::Grid;

use super::rooms::{Cells, Doubts, Rooms, no_rooms};
use crate::error::{Error, Fault};
use crate::read::job::Job;
use crate::source::reserve;
use crate::source::threads::in_order;

/// What the threads' buffers may take together.
const BUFFER_BYTES: usize = 40 << 20;

pub(crate) enum Failure {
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
pub(crate) struct Buffers {
    pub(super) bytes: Vec<u8>,
    pub(super) rooms: Rooms,
}

pub(crate) trait Rows: Sync {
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

pub(crate) struct Estimate {
    pub(super) likely: usize,
    pub(super) at_most: usize,
}

/// Has threads `read` each chunk, and gives the results to `consume` in that order.
fn each_chunk<T: Send>(
    job: &Job<'_>,
    rows: &dyn Rows,
    read: impl Fn(usize, &mut Buffers) -> Result<T, Failure> + Sync,
    mut consume: impl FnMut(T, &mut Rooms) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let (count, bytes) = (rows.chunk_count(), job.source.len());
    let affordable = (BUFFER_BYTES / rows.chunk_memory().max(1)).min(count);
    let threads = if affordable > 1 { affordable.min(job.reading.thread_count()) } else { 1 };
    let spare = Mutex::new(Vec::new());
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let produce = |nth| {
        let mut buffers = spare().pop().unwrap_or_default();
        (read(nth, &mut buffers), buffers)
    };
    in_order(count, threads, affordable.min(threads + 1), produce, |nth, (read, mut buffers)| {
        consume(read?, &mut buffers.rooms)?;
        job.reading
            .report(bytes / count as u64 * (nth as u64 + 1), Some(bytes))
            .map_err(|fault| refuse(job, fault))?;
        spare().push(buffers);
        Ok(())
    })
}

pub(crate) fn count_rows(job: &Job<'_>, rows: &dyn Rows) -> Result<usize, Failure> {
    let mut total = 0;
    let add = |count, _: &mut Rooms| {
        total += count;
        Ok(())
    };
    each_chunk(job, rows, |chunk, buffers| rows.count(chunk, buffers), add).map(|()| total)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    TopDown,
    BottomUp,
}

/// Lends `visit` each chunk as a grid. Returns how many rooms they have, and what is
/// doubtful about them.
pub(crate) fn each_grid(
    job: &Job<'_>,
    rows: &dyn Rows,
    order: Order,
    mut visit: impl FnMut(&Grid) -> Result<(), Fault> + Send,
) -> Result<(usize, Doubts), Failure> {
    let (mut count, mut doubts) = (0, Doubts::default());
    let chunk = |nth| if order == Order::TopDown { nth } else { rows.chunk_count() - 1 - nth };
    let lend = |(), rooms: &mut Rooms| {
        doubts.take_from(&mut rooms.doubts);
        if !rooms.values.is_empty() {
            count += rooms.values.len();
            let grid = rooms.split_off(0, rows.cols()).and_then(Cells::into_grid);
            let grid = grid.map_err(|fault| refuse(job, fault))?;
            visit(&grid).map_err(|fault| refuse(job, fault))?;
            rooms.values = grid.into_values();
        }
        Ok(())
    };
    each_chunk(job, rows, |nth, buffers| rows.read(chunk(nth), buffers), lend)?;
    if count == 0 { Err(job.source.error(no_rooms()).into()) } else { Ok((count, doubts)) }
}

pub(crate) fn refuse(job: &Job<'_>, fault: impl Into<Fault>) -> Failure {
    Failure::Level(job.source.error(fault))
}

/// The cells, how many they are, and what is doubtful about them.
pub(super) fn load(job: &Job<'_>, rows: &dyn Rows) -> Result<(Cells, usize, Doubts), Failure> {
    let (cols, Estimate { mut likely, at_most }) = (rows.cols(), rows.row_estimate());
    if job.reading.check_size(at_most, cols).is_err() {
        likely = count_rows(job, rows)?;
        job.reading.check_size(likely, cols).map_err(|fault| refuse(job, fault))?;
    }
    let mut all = Rooms::default();
    // Only a guess, so it may fail.
    let _ = reserve(&mut all.values, likely.min(at_most) * cols);
    let append = |(), rooms: &mut Rooms| all.append(rooms).map_err(|fault| refuse(job, fault));
    each_chunk(job, rows, |chunk, buffers| rows.read(chunk, buffers), append)?;
    let count = all.len();
    if count == 0 {
        return Err(job.source.error(no_rooms()).into());
    }
    Ok((all.split_off(0, cols).map_err(|fault| refuse(job, fault))?, count, all.doubts))
}
