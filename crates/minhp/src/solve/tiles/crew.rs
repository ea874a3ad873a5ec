//! The threads that visit tiles, and when they stop.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::agenda::{Agenda, Contents};
use super::early_end::EarlyEnd;
use super::kernel::{Kernel, Visit};
use super::plane::Area;
use super::{MAX_LABEL, Task, Tuning};
use crate::solve::labels::{NONE, SIDE, Tiled};
use crate::{Error, Options, Pos, memory};

/// What one thread's [`Kernel`] takes.
const KERNEL_BYTES: usize = 512 << 10;

pub(super) enum End {
    /// All labels are final, or the start's is and no more was asked.
    Done,
    /// The tiles take more work than a queue would, or a number is too large for the lanes.
    GaveUp,
}

/// The labels that fell in a visit, and that other tiles must hear of.
#[derive(Default)]
struct Offers {
    on_the_rim: Vec<(Pos, i32)>,
    along_links: Vec<(usize, i32)>,
}

struct Shared<'a> {
    agenda: Agenda<'a>,
    early_end: Option<EarlyEnd>,
    /// The work that may still be done, counted in rows that are swept.
    credit: i64,
    end: Option<Result<End, Error>>,
    /// How many threads wait for a tile.
    idle: usize,
}

struct Crew<'a> {
    task: &'a Task<'a>,
    tuning: &'a Tuning,
    shared: Mutex<Shared<'a>>,
    wake: Condvar,
}

/// Tells the other threads to stop if its own panics, or they would wait for its tile for ever.
struct Alarm<'c, 'a>(&'c Crew<'a>);

impl Drop for Alarm<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.lock().end = Some(Ok(End::GaveUp));
            self.0.wake.notify_all();
        }
    }
}

/// The cells of a tile's rim.
fn rim() -> impl Iterator<Item = usize> {
    let sides = (1..SIDE - 1).flat_map(|row| [row * SIDE, row * SIDE + SIDE - 1]);
    (0..SIDE).chain(sides).chain((SIDE - 1) * SIDE..SIDE * SIDE)
}

/// Visits tiles until an end. Returns it, the labels, and the tiles with offers left to make.
pub(super) fn run<'a>(
    task: &'a Task<'a>,
    tuning: &'a Tuning,
    agenda: Agenda<'a>,
    early_end: Option<EarlyEnd>,
    options: &Options,
) -> Result<(End, Tiled, Vec<usize>), Error> {
    memory::check(tuning.threads, KERNEL_BYTES)?;
    // The queue too would make an offer along each link.
    let credit = tuning.first_credit + 2 * task.links.map_or(0, |links| links.link_count()) as i64;
    let shared = Shared { agenda, early_end, credit, end: None, idle: 0 };
    let crew = Crew { task, tuning, shared: Mutex::new(shared), wake: Condvar::new() };
    if tuning.threads == 1 {
        crew.work(Some(options));
    } else {
        thread::scope(|scope| {
            for _ in 1..tuning.threads {
                // A thread that cannot be had leaves more to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || crew.work(None));
            }
            crew.work(Some(options));
        });
    }
    let shared = crew.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    let end = shared.end.expect("the threads stop only at an end")?;
    let (labels, unsettled) = shared.agenda.finish()?;
    Ok((end, labels, unsettled))
}

impl<'a> Crew<'a> {
    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Only the caller's own thread has `options`, and looks for an interrupt.
    fn work(&self, options: Option<&Options>) {
        let _alarm = Alarm(self);
        let (mut kernel, mut offers) = (Kernel::new(), Offers::default());
        let mut next = self.next_tile(self.lock());
        while let Some((tile, mut contents)) = next {
            let checked = options.map_or(Ok(()), Options::check_interrupt);
            let earned =
                checked.and_then(|()| self.visit(&mut kernel, tile, &mut contents, &mut offers));
            let mut shared = self.lock();
            if let Err(error) =
                earned.and_then(|earned| self.report(&mut shared, tile, contents, &offers, earned))
            {
                shared.end = Some(Err(error));
            }
            next = self.next_tile(shared);
        }
    }

    /// Waits for a tile, unless the search has come to an end.
    fn next_tile(&self, mut shared: MutexGuard<'_, Shared<'a>>) -> Option<(usize, Contents)> {
        loop {
            if shared.end.is_none() && self.is_done(&mut shared) {
                shared.end = Some(Ok(End::Done));
            }
            let next = if shared.end.is_none() { shared.agenda.take() } else { None };
            if next.is_some() || shared.end.is_some() {
                if shared.idle > 0 {
                    self.wake.notify_all();
                }
                return next;
            }
            shared.idle += 1;
            shared = self.wake.wait(shared).unwrap_or_else(PoisonError::into_inner);
            shared.idle -= 1;
        }
    }

    fn is_done(&self, Shared { agenda, early_end, .. }: &mut Shared<'a>) -> bool {
        let Some(least_key) = agenda.least_key() else { return true };
        early_end.as_mut().is_some_and(|end| end.has_come(self.task, agenda, least_key))
    }

    /// Settles a tile, and lists its `offers` to others. Returns
    /// the credit that this earns or costs; `None` if a number is too large for the lanes.
    fn visit(
        &self,
        kernel: &mut Kernel,
        tile: usize,
        contents: &mut Contents,
        offers: &mut Offers,
    ) -> Result<Option<i64>, Error> {
        offers.on_the_rim.clear();
        offers.along_links.clear();
        contents.open_inbox()?;
        let (Some(labels), false) = (&mut contents.labels, contents.fallen.is_empty()) else {
            return Ok(Some(0));
        };
        let (corner, mut before) = (self.task.cover.corner(tile), [NONE; 4 * SIDE]);
        for (cell, before) in rim().zip(&mut before) {
            *before = labels[cell];
        }
        let visit = kernel.visit(self.tuning.vectors, self.task, corner, labels, contents.fallen);
        let Some(Visit { unsettled, rows_done, labelled, highest }) = visit else {
            return Ok(None);
        };
        for (cell, before) in rim().zip(before) {
            if labels[cell] < before {
                let pos = Pos::new(corner.row + cell / SIDE - 1, corner.col + cell % SIDE - 1);
                offers.on_the_rim.push((pos, labels[cell]));
            }
        }
        let link_ends = self.task.link_ends_in(tile);
        contents.offered.resize(link_ends.len(), NONE);
        for (&(_, cell, room), offered) in link_ends.iter().zip(&mut contents.offered) {
            if labels[cell] < *offered {
                *offered = labels[cell];
                offers.along_links.push((room, *offered));
            }
        }
        contents.fallen = unsettled;
        let newly_labelled = labelled - std::mem::replace(&mut contents.labelled, labelled);
        // Where moves gain, the queue takes each room at least twice.
        let saved = newly_labelled * if self.task.has_gains { 2 } else { 1 };
        let earned = self.tuning.credit_of(saved, rows_done);
        Ok((!self.task.may_overflow || highest <= MAX_LABEL).then_some(earned))
    }

    /// Passes on the offers of a visit, and gives the tile back.
    fn report(
        &self,
        shared: &mut Shared<'a>,
        tile: usize,
        mut contents: Contents,
        offers: &Offers,
        earned: Option<i64>,
    ) -> Result<(), Error> {
        for &(pos, label) in &offers.on_the_rim {
            shared.agenda.offer(pos, label)?;
        }
        let along_links = shared.agenda.offer_along_links(&offers.along_links)? as i64;
        shared.credit = shared.credit.saturating_add(earned.unwrap_or(0) - along_links);
        if earned.is_none() || shared.agenda.has_overflowed || shared.credit < 0 {
            contents.fallen = Area::ALL;
            shared.end.get_or_insert(Ok(End::GaveUp));
        }
        shared.agenda.give_back(tile, contents);
        Ok(())
    }
}
