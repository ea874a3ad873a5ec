//! Sweeps a grid that is all in memory.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::Cell;
use super::band::{Band, Course, FLAT_ROWS, Swept, TILE_COLS, from_the_end};
use super::tile::Block;
use crate::Options;
use crate::level::rules::NEVER;

/// A thread is worth starting for this many rooms, in a band of this many columns.
const ROOMS_A_THREAD: usize = 1 << 20;
const COLS_A_THREAD: usize = 256;
/// How many rows a thread sweeps before the thread to its left may follow.
const RELAY_ROWS: usize = 64;

pub(super) fn sweep<T: Cell>(block: &Block<'_, T>, course: &Course, options: &Options) -> Swept {
    let (rows, cols) = (course.rows(), course.cols());
    let worth = (rows.len() * cols.len() / ROOMS_A_THREAD)
        .min(cols.len() / COLS_A_THREAD)
        .min(rows.len() / (2 * RELAY_ROWS));
    let threads = if worth > 1 { worth.min(options.thread_count()) } else { 1 };
    if let Some(swept) = (threads > 1).then(|| relay(block, course, threads)).flatten() {
        swept
    } else if cols.len() > TILE_COLS && rows.len() < FLAT_ROWS {
        // A flat grid goes band by band, to keep a column in memory instead of a row.
        let mut right = vec![NEVER; rows.len()];
        from_the_end(cols, TILE_COLS).fold(Swept::NOTHING, |swept, cols| {
            let mut band = Band::new(course, cols);
            band.climb(block, course, rows.clone(), &mut right);
            swept.then(band.finish())
        })
    } else {
        let mut band = Band::new(course, cols);
        band.climb_alone(block, course, rows);
        band.finish()
    }
}

/// Gives each thread a band of columns. Each hands its left edge to the next as
/// it climbs. `None` if the system has no thread to spare.
pub(super) fn relay<T: Cell>(
    block: &Block<'_, T>,
    course: &Course,
    threads: usize,
) -> Option<Swept> {
    let climb = |cols: Range<usize>, from: Option<Receiver<Vec<i64>>>, to: Option<Sender<_>>| {
        let mut band = Band::new(course, cols);
        for rows in from_the_end(course.rows(), RELAY_ROWS) {
            let edge = from.as_ref().and_then(|from| from.recv().ok());
            let mut edge = edge.unwrap_or_else(|| vec![NEVER; rows.len()]);
            band.climb(block, course, rows, &mut edge);
            if to.as_ref().is_some_and(|to| to.send(edge).is_err()) {
                break;
            }
        }
        band.finish()
    };
    let width = course.cols().len().div_ceil(threads).max(1);
    let mut bands: Vec<_> = from_the_end(course.cols(), width).collect();
    let leftmost = bands.pop()?;
    thread::scope(|scope| {
        let (mut helpers, mut from) = (Vec::new(), None);
        for cols in bands {
            let (to, next) = channel();
            let from = from.replace(next);
            let work = move || climb(cols, from, Some(to));
            helpers.push(thread::Builder::new().spawn_scoped(scope, work).ok()?);
        }
        let last = climb(leftmost, from, None);
        let join = |swept: Swept, helper: thread::ScopedJoinHandle<'_, Swept>| {
            swept.then(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        };
        Some(helpers.into_iter().fold(Swept::NOTHING, join).then(last))
    })
}
