//! Label correction on a grid, a tile at a time and on vectors. `docs/solvers.md` has the method.
//!
//! Tiles are queued by the least key that was offered to them. A visit makes all offers within a
//! tile, and those that reach its rim go to the tiles around. Where that is more work than a queue
//! of rooms would be, or a number leaves 32 bits, the labels so far go to that queue.

mod agenda;
mod costs;
mod crew;
mod early_end;
mod kernel;
mod plane;
#[cfg(test)]
mod tests;

use super::labels::{Begun, Cover, Found, Labels, NONE, OWNED};
use super::spares::Wanted;
use crate::level::passages::{LinkLists, MAX_POTENTIAL};
use crate::level::rules::NEVER;
use crate::space::{AnySpace, Space};
use crate::{Error, Level, Options, Pos, memory};
use agenda::Agenda;
use costs::MAX_PART;
use crew::End;
use early_end::EarlyEnd;

/// The highest cap in lanes. No move brings [`NONE`] down to it.
const MAX_HEADROOM: i32 = NONE - 4 * MAX_PART;
/// No move takes this above [`MAX_HEADROOM`]. So while no label is higher, that loses no offer.
const MAX_LABEL: i32 = MAX_HEADROOM - 4 * MAX_PART;
/// A thread is worth starting for this many rooms.
const ROOMS_A_THREAD: usize = 1 << 18;

/// Whether tiles can hold a level that has no items.
pub(crate) fn can_hold(level: &Level) -> Result<bool, Error> {
    let has_small_steps =
        level.moves().iter().all(|&step| level.rules.cost(step) < MAX_PART.into());
    Ok(level.is_one_square_grid()
        && level.rules.via.is_empty()
        && level.grid.walls.are_plain()
        && has_small_steps
        && level.any_space()?.first_hub() == level.grid.cells.len()
        && cfg!(target_endian = "little"))
}

/// Whether a level is large enough for tiles to be quicker than the queue.
pub(crate) fn are_worth_it(level: &Level) -> bool {
    let (rows, cols) = (level.grid.rows(), level.grid.cols());
    rows.min(cols) >= OWNED / 3 && rows * cols >= 4 * OWNED * OWNED
}

/// How the work is done. No answer depends on it.
pub(crate) struct Tuning {
    vectors: fearless_simd::Level,
    threads: usize,
    /// The work that may be done before any room has a label, counted in rows that are swept.
    first_credit: i64,
    /// About what a room takes in the queue, and what it takes to prepare a visit.
    queue_work: i64,
    visit_work: i64,
}

impl Tuning {
    pub(crate) fn new(level: &Level, options: &Options) -> Self {
        let rooms = level.grid.cells.len();
        let (queue_work, visit_work) = match (level.terrain(), level.moves().len()) {
            (Some(_), 8) => (8, 1500),
            (None, ..8) => (3, 400),
            _ => (6, 900),
        };
        let worth = rooms / ROOMS_A_THREAD;
        Self {
            vectors: super::vectors::best(),
            threads: if worth > 1 { worth.min(options.thread_count()) } else { 1 },
            first_credit: 16 * visit_work + rooms as i64 / 128,
            queue_work,
            visit_work,
        }
    }

    /// The work that a visit has saved, against the queue.
    fn credit_of(&self, newly_labelled: usize, rows_done: usize) -> i64 {
        self.queue_work * newly_labelled as i64 - self.visit_work - rows_done as i64
    }
}

/// What a search is asked.
struct Task<'a> {
    level: &'a Level,
    space: AnySpace<'a>,
    cover: Cover,
    /// Forwards, a label is how far health is below the cap.
    is_forwards: bool,
    has_gains: bool,
    /// The highest label.
    headroom: i32,
    /// Whether the level allows higher ones.
    may_overflow: bool,
    /// For each node, those that it makes offers to along links.
    links: Option<&'a LinkLists>,
    /// The tile, the cell and the number of each room that has some, sorted.
    link_ends: Vec<(usize, usize, usize)>,
}

impl<'a> Task<'a> {
    fn new(level: &'a Level, is_forwards: bool, headroom: i64) -> Result<Self, Error> {
        let (grid, space) = (&level.grid, level.any_space()?);
        let (cover, mut links, mut link_ends) =
            (Cover::new(grid.rows(), grid.cols()), None, Vec::new());
        if level.passages.has_links() {
            let index = level.passages.index(grid)?;
            let lists = links.insert(if is_forwards { &index.leaving } else { &index.entering });
            for room in lists.nodes().take_while(|&node| node < grid.cells.len()) {
                let (tile, cell) = cover.owner(grid.pos(room));
                memory::push(&mut link_ends, (tile, cell, room))?;
            }
            link_ends.sort_unstable();
        }
        Ok(Self {
            level,
            has_gains: level.may_gain(&space),
            space,
            cover,
            is_forwards,
            headroom: headroom.min(MAX_HEADROOM.into()) as i32,
            may_overflow: headroom > MAX_HEADROOM.into(),
            links,
            link_ends,
        })
    }

    /// Where no move gains, this does not fall from a room to one that takes its offer.
    fn key(&self, pos: Pos, label: i64) -> u64 {
        let room = self.level.grid.index(pos);
        let potential = self.space.potential(room);
        if self.has_gains && self.space.only_goes_onwards() {
            // Then the order of the tiles themselves is better.
            let tile = self.cover.owner(pos).0;
            (if self.is_forwards { tile } else { self.cover.tile_count() - tile }) as u64
        } else if self.is_forwards {
            label.unsigned_abs() + MAX_POTENTIAL - potential
        } else {
            (label + (1 << 31) - i64::from(self.level.grid.cells[room])).unsigned_abs() + potential
        }
    }

    fn links_of(&self, node: usize) -> &'a [(u32, i32)] {
        self.links.map_or(&[], |links| links.of(node))
    }

    fn link_ends_in(&self, tile: usize) -> &[(usize, usize, usize)] {
        let [first, end] =
            [tile, tile + 1].map(|tile| self.link_ends.partition_point(|it| it.0 < tile));
        &self.link_ends[first..end]
    }

    /// `more` is what the labels of a queue are above those of the tiles.
    fn run(
        &self,
        first_labels: impl Iterator<Item = (Pos, i32)>,
        early_end: Option<EarlyEnd>,
        more: i64,
        tuning: &Tuning,
        options: &Options,
    ) -> Result<Found, Error> {
        let mut agenda = Agenda::new(self)?;
        for (pos, label) in first_labels {
            agenda.offer(pos, label)?;
        }
        let (end, tiled, unsettled) = crew::run(self, tuning, agenda, early_end, options)?;
        if let End::Done = end {
            return Ok(Found::Labels(Labels::Tiled(tiled)));
        }
        let (labels, mut open) = (Labels::Tiled(tiled), Vec::new());
        let rows = unsettled.iter().flat_map(|&tile| self.cover.owned_rows(tile));
        let rooms = rows.flat_map(|(first, _, count)| first..first + count);
        for node in rooms.chain(self.space.first_hub()..self.space.node_count()) {
            if labels.get(node) != NEVER {
                memory::push(&mut open, node)?;
            }
        }
        Ok(Found::Begun(Begun { labels, more, open }))
    }
}

/// For each node, the spare that it takes to go on from there.
pub(crate) fn backwards(
    level: &Level,
    wanted: Wanted,
    mut tuning: Tuning,
    options: &Options,
) -> Result<Found, Error> {
    let (task, mut early_end) = (Task::new(level, false, level.rules.headroom())?, None);
    if wanted == Wanted::Start && !task.has_gains {
        early_end = Some(EarlyEnd::new(level)?);
        // Past a refill, a route goes by labels that are not final. They must not depend on timing.
        if !level.rules.refills.is_empty() {
            tuning.threads = 1;
        }
    }
    task.run(level.goals.iter().map(|&goal| (goal, 0)), early_end, 0, &tuning, options)
}

/// The highest spare that a walker can get who has `spare` in the start, if lanes can hold that.
pub(crate) fn highest_spare(level: &Level, spare: i64) -> Result<Option<i64>, Error> {
    let (space, mut highest) = (level.any_space()?, level.rules.headroom());
    if level.rules.refills.is_empty() && !level.may_gain(&space) {
        // A potential that is rounded may be one off.
        highest = highest.min(spare + space.potential(level.start_node()) as i64 + 1);
    }
    Ok((highest <= MAX_HEADROOM.into()).then_some(highest))
}

/// For each node, how far below the [highest spare](highest_spare) the walker is there at best.
pub(crate) fn forwards(
    level: &Level,
    spare: i64,
    highest: i64,
    tuning: &Tuning,
    options: &Options,
) -> Result<Found, Error> {
    let first = std::iter::once((level.start, (highest - spare) as i32));
    Task::new(level, true, highest)?.run(
        first,
        None,
        level.rules.headroom() - highest,
        tuning,
        options,
    )
}
