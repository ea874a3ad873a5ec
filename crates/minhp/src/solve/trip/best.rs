//! An exact search raises the lower bound on a trip's total, while coarse ones find routes.

use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::found::Found;
use super::guide::Guide;
use super::inventories::{Inventories, Recall};
use super::limit::Limit;
use super::search::{End, Manner, Rooms, Search};
use super::ways::{Ways, with_ways};
use crate::solve::clock::Deadline;
use crate::solve::labels::Labels;
use crate::space::Space;
use crate::{Error, Level, Options, Outcome, Walk};

/// The exact search has at least so many labels to itself.
const LEAST_TURN: usize = if cfg!(test) { 4 } else { 1 << 15 };
/// The most labels of the coarse search among items.
const LOOSE_LABELS: usize = 1 << 22;
/// Where more health on arrival may have no end, this is the work that is left for it once the
/// total is proven.
const WORK_FOR_TIES: usize = 1 << 20;

/// Narrows the bounds. `needs` is the spare that it takes to go on from each node, or `None` for a
/// level with items.
pub(crate) fn narrow<'a>(
    bounds: &mut Bounds<'a>,
    needs: Option<&Labels>,
    deadline: Deadline,
    options: &Options,
) -> Result<(), Error> {
    let (level, weights) = (bounds.level, bounds.weights);
    with_ways!(level, weights, Limit::by_time(options, deadline), ways => {
        let searched = Guide::new(ways, false).and_then(|guide| {
            let mut turns = Turns { ways, guide, bounds };
            match needs {
                Some(needs) => turns.without_items(needs),
                None => turns.among_items(),
            }
        });
        match searched {
            // The bounds so far still stand.
            Err(Error::OutOfMemory { .. }) => Ok(()),
            other => other,
        }
    })
}

struct Turns<'t, 'a, S> {
    ways: &'t Ways<'t, S>,
    guide: Guide<'t>,
    bounds: &'t mut Bounds<'a>,
}

impl<'t, S: Space> Turns<'t, '_, S> {
    fn spare(&self) -> i64 {
        self.bounds.health - self.ways.level.rules.floor
    }

    fn begin<'s>(&mut self, rooms: Rooms<'s>, manner: Manner) -> Result<Search<'s, S>, Error>
    where
        't: 's,
    {
        let spare = self.spare();
        Search::new(self.ways, &mut self.guide, rooms, spare, manner)
    }

    /// Gives a search a turn, and tries what it has found under the real rules.
    fn run(
        &mut self,
        search: &mut Search<'_, S>,
        labels: usize,
    ) -> Result<(End, Option<(Found, Walk)>), Error> {
        search.lower_ceiling(self.bounds.ceiling());
        let end = search.run(&mut self.guide, labels)?;
        let Some(found) = search.found()? else { return Ok((end, None)) };
        let walk = self.bounds.offer(found.route(self.ways)?)?;
        Ok((end, Some((found, walk))))
    }

    /// After each turn of the exact search, the guide gets better or a coarse search has a turn.
    fn without_items(&mut self, needs: &Labels) -> Result<(), Error> {
        let Ways { level, space, weights, limit, .. } = self.ways;
        let (may_gain, has_refills) = (level.may_gain(space), !level.rules.refills.is_empty());
        if !may_gain && has_refills && weights.stop > 0.0 {
            self.guide.count_stops(self.ways)?;
        }
        let takes_prices = !may_gain && !weights.are_free() && (!has_refills || weights.stop > 0.0);
        let (turn, spare) = (LEAST_TURN.max(space.node_count() / 8), self.spare());
        let mut exact = self.begin(Rooms::Needs(needs), Manner::EXACT)?;
        let (mut manners, mut coarse) = (Manner::ever_finer(), None);
        loop {
            let (end, found) = self.run(&mut exact, turn)?;
            self.bounds.raise(if found.is_some() { f64::INFINITY } else { exact.at_least() });
            if end != End::Paused {
                return Ok(());
            } else if found.is_some() {
                limit.shorten_to(if may_gain { WORK_FOR_TIES } else { usize::MAX });
                continue;
            }
            if takes_prices && self.guide.add_price(self.ways, spare)? {
                exact.refile(&mut self.guide)?;
                if self.bounds.best.is_some() {
                    continue;
                }
            }
            if coarse.is_none()
                && let Some(manner) = manners.next()
            {
                coarse = Some(self.begin(Rooms::Needs(needs), manner)?);
            }
            if let Some(search) = &mut coarse
                && self.run(search, turn / 2)?.0 != End::Paused
            {
                coarse = None;
            }
        }
    }

    /// Begins with a game in which no pickup is remembered, and learns those that its trips get wrong.
    fn among_items(&mut self) -> Result<(), Error> {
        let (level, mut known) = (self.ways.level, FxHashSet::default());
        let mut labels_alone = Some(LEAST_TURN);
        loop {
            let Some((found, walk)) = self.play_easier_game(&known, &mut labels_alone)? else {
                return Ok(());
            };
            if walk.outcome() == Outcome::Arrived {
                self.bounds.raise(f64::INFINITY);
                self.ways.limit.shorten_to(WORK_FOR_TIES);
                if walk.last().health - level.rules.floor == found.spare {
                    return Ok(());
                }
            }
            if !learn(level, &walk, &mut known) || self.ways.limit.is_reached() {
                return Ok(());
            }
        }
    }

    /// The best trip of a game that remembers these pickups. Once the exact searches have had
    /// `labels_alone`, a coarse one comes in between.
    fn play_easier_game(
        &mut self,
        known: &FxHashSet<usize>,
        labels_alone: &mut Option<usize>,
    ) -> Result<Option<(Found, Walk)>, Error> {
        let inventories = |recall| Rooms::Items(Inventories::new(self.ways.level, recall).into());
        let (easier, loose) = (inventories(Recall::Only(known)), inventories(Recall::AllLoosely));
        let mut search = self.begin(easier, Manner::EXACT)?;
        let (mut end, mut found) = self.run(&mut search, labels_alone.unwrap_or(0))?;
        *labels_alone = labels_alone.map(|labels| labels.saturating_sub(search.looks()));
        if end == End::Paused && labels_alone.take().is_some() {
            let mut coarse = self.begin(loose, Manner::EXACT)?;
            self.run(&mut coarse, LOOSE_LABELS)?;
        }
        while end == End::Paused {
            // Ties must not take all the time.
            let labels = if found.is_some() { WORK_FOR_TIES } else { LOOSE_LABELS / 4 };
            let had_found = found.is_some();
            (end, found) = self.run(&mut search, labels)?;
            end = if had_found { End::GaveUp } else { end };
        }
        let has_none = end == End::Done && found.is_none();
        self.bounds.raise(if has_none { f64::INFINITY } else { search.at_least() });
        Ok(found)
    }
}

/// Adds the pickups that a walk would have got wrong if they were not known: monsters, and potions
/// that it comes to again. Returns whether any is new.
fn learn(level: &Level, walk: &Walk, known: &mut FxHashSet<usize>) -> bool {
    let (count, mut met, damages) = (known.len(), FxHashSet::default(), level.most_damages());
    for visit in walk.outline() {
        for (pickup, value) in level.pickups_at(level.grid.index(visit.pos), &damages) {
            if value < 0 || !met.insert(pickup) {
                known.insert(pickup);
            }
        }
    }
    known.len() > count
}
