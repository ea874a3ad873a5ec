//! What the tests of tiles and of buckets share: the queue is the twin of both.

use fastrand::Rng;

use super::labels::{Begun, Found, Labels};
use super::spares::{Wanted, needed_from};
use super::{dijkstra, rounds};
use crate::level::rules::NEVER;
use crate::space::Space;
use crate::{Level, Options};

pub(super) fn rounds_of(count: usize) -> usize {
    std::env::var("MINHP_TEST_ROUNDS").map_or(1, |times| times.parse().unwrap()) * count
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

pub(super) fn by_queue(level: &Level, wanted: Wanted, begun: Option<Begun>) -> Labels {
    let space = level.any_space().unwrap();
    let search = if level.may_gain(&space) { rounds::search } else { dijkstra::search };
    search(level, &space, wanted, begun, &Options::default()).unwrap().after
}

/// Compares each label, raised by `more`, with the right one.
#[track_caller]
pub(super) fn assert_same(level: &Level, found: &Labels, more: i64, right: &Labels) {
    for node in 0..level.any_space().unwrap().node_count() {
        if level.grid.value(node).is_some() {
            let labels = [found.get(node).saturating_add(more), right.get(node)];
            // Any label of a refill is as good as 0.
            let [found, right] =
                labels.map(|label| if label != NEVER && level.refills(node) { 0 } else { label });
            assert_eq!(found, right, "{} under {:?}", level.grid.pos(node), level.rules);
        }
    }
}

/// Compares what was wanted, once the queue has finished a search that gave up.
#[track_caller]
pub(super) fn assert_same_spares(level: &Level, wanted: Wanted, found: Found, right: &Labels) {
    let found = match found {
        Found::Labels(labels) => labels,
        Found::Begun(begun) => by_queue(level, wanted, Some(begun)),
    };
    let start = level.start_node();
    let need = |labels: &Labels| needed_from(level, start, labels.get(start));
    assert_eq!(need(&found), need(right), "{:?}", level.rules);
    if wanted == Wanted::Table {
        assert_same(level, &found, 0, right);
    }
}
