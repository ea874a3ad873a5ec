//! Label correction on a large graph, from the goals backwards, many nodes at a time.
//!
//! Nodes wait in *buckets* of keys, each about as wide as a link costs. The nodes of the lowest make
//! their offers together, in a few plain loops that neither branch on labels nor wait for memory.
//! Where that is more work than a queue would be, the labels so far go to that queue.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use super::labels::{Begun, Found, Labels};
use super::spares::{Wanted, no_labels};
use crate::level::passages::LinkLists;
use crate::level::rules::NEVER;
use crate::prefetch::prefetch;
use crate::space::{Graph, Space};
use crate::{Error, Level, Options, memory};

/// A smaller graph stays in the cache, where the queue is as quick.
const LEAST_NODES: usize = 4096;
/// So many nodes are taken from a bucket at once.
const BATCH: usize = 512;
/// The work that may be done for each node and link.
const CREDIT: usize = 8;

/// Whether a level without items is a graph for buckets: large, and with no values on its nodes.
pub(crate) fn serve(level: &Level) -> bool {
    let grid = &level.grid;
    level.is_a_plain_graph()
        && level.rules.via.is_empty()
        && grid.cells.len() >= LEAST_NODES
        && level.passages.has_links()
        && (0..grid.cells.len()).fold(true, |all, room| all & (grid.value(room).unwrap_or(0) == 0))
}

struct Search<'a> {
    level: &'a Level,
    space: Graph<'a>,
    links: &'a LinkLists,
    labels: Vec<i64>,
    /// Each node with the low bits of its label then, which tell whether it has fallen since.
    buckets: Vec<Vec<(u32, u32)>>,
    /// A key less so many bits is the number of its bucket.
    shift: u32,
    /// No lower bucket has a node.
    lowest: usize,
    /// The nodes whose keys lie past the last bucket that there may be.
    far: Vec<usize>,
}

/// The bits of what a usual link adds to a key.
fn usual_bits(space: &Graph<'_>) -> u32 {
    let (nodes, mut rises) = (space.node_count(), vec![1]);
    for node in (0..nodes).step_by(nodes.div_ceil(256)) {
        let mut least = u64::MAX;
        space.entering(node, |hop| {
            let rise = space.potential(hop.node as usize).saturating_add_signed(hop.cost.into());
            // Along the links that gave potentials, keys stay as they are.
            if rise > space.potential(node) {
                least = least.min(rise - space.potential(node));
            }
        });
        rises.extend(Some(least).filter(|&least| least < u64::MAX));
    }
    let middle = rises.len() / 2;
    rises.select_nth_unstable(middle).1.ilog2()
}

impl<'a> Search<'a> {
    fn new(level: &'a Level) -> Result<Self, Error> {
        let (grid, space) = (&level.grid, Graph::new(level)?);
        let labels = no_labels(level, space.node_count())?;
        let (links, shift) = (&level.passages.index(grid)?.entering, usual_bits(&space));
        let (buckets, far) = (Vec::new(), Vec::new());
        Ok(Self { level, space, links, labels, buckets, shift, lowest: 0, far })
    }

    #[inline(always)]
    fn bucket_of(&self, node: usize, label: i64) -> u64 {
        (label.unsigned_abs() + self.space.potential(node)) >> self.shift
    }

    #[inline(always)]
    fn file(&mut self, node: usize, label: i64) -> Result<(), Error> {
        let bucket = self.bucket_of(node, label);
        if bucket >= self.buckets.len() as u64 {
            if bucket >= self.labels.len() as u64 {
                return memory::push(&mut self.far, node);
            }
            let more = bucket as usize + 1 - self.buckets.len();
            memory::reserve(&mut self.buckets, more)?;
            self.buckets.resize(bucket as usize + 1, Vec::new());
        }
        self.lowest = self.lowest.min(bucket as usize);
        memory::push(&mut self.buckets[bucket as usize], (node as u32, label as u32))
    }

    /// Takes some nodes from the lowest bucket, and lists the label and the links of each that has
    /// not fallen since. Returns how many links those are.
    fn take(&mut self, givers: &mut Vec<(i64, Range<u32>)>) -> usize {
        let bucket = &mut self.buckets[self.lowest];
        let (left, mut count, mut links) = (bucket.len().saturating_sub(BATCH), 0, 0);
        givers.resize(bucket.len() - left, (0, 0..0));
        for &(node, low_bits) in &bucket[left..] {
            let (label, span) = (self.labels[node as usize], self.links.span(node as usize));
            prefetch(self.links.all(), span.start as usize);
            let is_fresh = usize::from(label as u32 == low_bits);
            links += is_fresh * span.len();
            givers[count] = (label, span);
            count += is_fresh;
        }
        bucket.truncate(left);
        givers.truncate(count);
        links
    }

    /// Fills `offers`, which has a place for each link of the givers.
    fn make_offers(&self, givers: &[(i64, Range<u32>)], offers: &mut [(u32, i64)]) {
        let (links, mut count) = (self.links.all(), 0);
        for (label, span) in givers {
            for &(taker, cost) in &links[span.start as usize..span.end as usize] {
                prefetch(&self.labels, taker as usize);
                offers[count] = (taker, (label + i64::from(cost)).max(0));
                count += 1;
            }
        }
    }

    fn accept(&mut self, offers: &mut [(u32, i64)]) -> Result<(), Error> {
        let (headroom, mut count) = (self.level.rules.headroom(), 0);
        for nth in 0..offers.len() {
            let (taker, offer) = offers[nth];
            let label = &mut self.labels[taker as usize];
            let is_lower = (offer < *label) & (offer <= headroom);
            *label = select(is_lower, offer, *label);
            offers[count] = (taker, offer);
            count += usize::from(is_lower);
        }
        for &(taker, _) in &offers[..count] {
            self.space.prefetch_potential(taker as usize);
        }
        for &(taker, mut label) in &offers[..count] {
            if self.level.refills(taker as usize) {
                (self.labels[taker as usize], label) = (0, 0);
            }
            self.file(taker as usize, label)?;
        }
        Ok(())
    }

    /// Whether the start's label can fall no further.
    fn has_start_settled(&self, may_gain: bool) -> bool {
        let start = self.level.start_node();
        let label = self.labels[start];
        // Even a label of 0 waits for the nodes of its bucket, so that the route is short.
        label != NEVER
            && !may_gain
            && (label == 0 || self.level.rules.refills.is_empty())
            && self.bucket_of(start, label) < self.lowest as u64
    }

    /// Returns false if it gave up.
    fn run(&mut self, wanted: Wanted, mut credit: usize, options: &Options) -> Result<bool, Error> {
        let (may_gain, mut batches) = (self.level.may_gain(&self.space), 0_usize);
        let (mut givers, mut offers) = (Vec::new(), Vec::new());
        while let Some(bucket) = self.buckets.get_mut(self.lowest) {
            if credit == 0 {
                return Ok(false);
            } else if bucket.is_empty() {
                (*bucket, self.lowest, credit) = (Vec::new(), self.lowest + 1, credit - 1);
                continue;
            } else if wanted == Wanted::Start && self.has_start_settled(may_gain) {
                return Ok(true);
            }
            let count = self.take(&mut givers);
            if count > offers.len() {
                offers = memory::filled((0, 0), 2 * count)?;
            }
            self.make_offers(&givers, &mut offers[..count]);
            self.accept(&mut offers[..count])?;
            credit = credit.saturating_sub(4 + givers.len() + count);
            batches += 1;
            if batches % 64 == 0 {
                options.check_interrupt()?;
            }
        }
        Ok(self.far.is_empty())
    }
}

/// For each node, the spare that it takes to go on from there.
pub(crate) fn backwards(level: &Level, wanted: Wanted, options: &Options) -> Result<Found, Error> {
    let size = level.grid.cells.len() + level.passages.links.len();
    backwards_on_credit(level, wanted, CREDIT * size, options)
}

fn backwards_on_credit(
    level: &Level,
    wanted: Wanted,
    credit: usize,
    options: &Options,
) -> Result<Found, Error> {
    let mut search = Search::new(level)?;
    for goal in level.goal_nodes(&search.space) {
        search.labels[goal] = 0;
        search.file(goal, 0)?;
    }
    if search.run(wanted, credit, options)? {
        return Ok(Found::Labels(Labels::Array(search.labels)));
    }
    let mut open = search.far;
    for &(node, _) in search.buckets.iter().flatten() {
        memory::push(&mut open, node as usize)?;
    }
    Ok(Found::Begun(Begun { labels: Labels::Array(search.labels), more: 0, open }))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::{Found, Wanted, backwards_on_credit};
    use crate::solve::tests::{assert_same_spares, by_queue, pick, rounds_of};
    use crate::{Atlas, Layout, Level, Options, Pos, Rules};

    /// Its costs come from heights, with noise that may make loops gain.
    fn random_graph(rng: &mut Rng) -> Level {
        let nodes = rng.usize(2..300);
        let atlas = Atlas::of_nodes((0..nodes).map(|node| node.to_string()).collect(), Vec::new());
        let mut grid = atlas.grid().unwrap();
        for _ in 0..pick(rng, &[0, nodes / 8]) {
            grid.set(Pos::new(rng.usize(1..nodes), 0), None);
        }
        let open = Vec::from_iter(grid.rooms().filter(|&pos| grid.get(pos).is_some()));
        let cap = pick(rng, &[None, Some(60), Some(900), Some(1 << 33)]);
        let refills = if cap.is_some() { pick(rng, &[0, 2, 20]) } else { 0 };
        let rules = Rules {
            start: Some(pick(rng, &open)),
            goals: (0..rng.u8(1..3)).map(|_| pick(rng, &open)).collect(),
            cap,
            refills: (0..refills).map(|_| pick(rng, &open)).collect(),
            ..Rules::default()
        };
        let mut level = Level::on(Layout::Graph(atlas), grid, rules, None).unwrap();
        let (relief, noise) = (pick(rng, &[1, 40, 1 << 29]), pick(rng, &[0, 0, 3]));
        let heights = Vec::from_iter((0..nodes).map(|_| rng.i32(0..relief)));
        for _ in 0..nodes * rng.usize(1..5) {
            let (from, to) = (pick(rng, &open), pick(rng, &open));
            let flat = if rng.u8(..40) == 0 { 1 << 30 } else { rng.i32(-noise..30) };
            level.add_link(from, to, flat + heights[to.row] - heights[from.row]).unwrap();
        }
        level
    }

    #[test]
    fn spares_agree_with_the_queue() {
        let (mut rng, mut settled) = (Rng::with_seed(4), 0);
        for _ in 0..rounds_of(2000) {
            let level = random_graph(&mut rng);
            let right = by_queue(&level, Wanted::Table, None);
            let wanted = pick(&mut rng, &[Wanted::Start, Wanted::Table]);
            let credit = pick(&mut rng, &[0, 300, 100_000, 100_000]);
            let found = backwards_on_credit(&level, wanted, credit, &Options::default()).unwrap();
            settled += usize::from(matches!(found, Found::Labels(_)));
            assert_same_spares(&level, wanted, found, &right);
        }
        assert!(settled > 400, "{settled}");
    }
}
