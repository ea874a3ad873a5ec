//! Label setting. The [label](Label) that could end with the least total goes on first, unless another
//! had no more total there, and as much spare.

use super::agenda::Agenda;
use super::found::{Found, Taken};
use super::fronts::Fronts;
use super::guide::Guide;
use super::inventories::Inventories;
use super::label::{Label, Origin};
use super::limit::{Limit, MAX_BYTES};
use super::ways::Ways;
use crate::solve::labels::Labels;
use crate::space::{Hop, Space};
use crate::walk::enter::Entry;
use crate::{Error, Move, memory};

const NONE: u32 = u32::MAX;
/// Without items, all that a label's inventory tells is whether it has come to a refill.
const REFILLED: u32 = 1;

/// How a search goes about it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Manner {
    /// A label is dropped unless it has more spare than one that came before, by this share of its own.
    pub(super) coarseness: f64,
    /// The rest of a trip counts so many times, so that labels near a goal go first.
    pub(super) greed: f64,
    /// Whether it is for a plain route. That takes only the cheapest of several links to a room, and
    /// its needs may be too high past the first refill.
    pub(super) is_plain: bool,
}

impl Manner {
    /// Only this finds the best trip for sure, and goes on after its first arrival.
    pub(super) const EXACT: Self = Self { coarseness: 0.0, greed: 1.0, is_plain: false };
    pub(super) const PLAIN: Self = Self { is_plain: true, ..Self::EXACT };

    /// The first is quick, and the last is nearly exact.
    pub(super) fn ever_finer() -> impl Iterator<Item = Self> {
        let steps = [(4.0, 1.3), (16.0, 1.1), (64.0, 1.03), (256.0, 1.01), (1024.0, 1.0)];
        steps.into_iter().map(|(parts, greed)| Self {
            coarseness: 1.0 / parts,
            greed,
            ..Self::EXACT
        })
    }
}

/// What a search knows of the rooms.
pub(super) enum Rooms<'a> {
    /// There are no items, and it takes this spare to go on from each node.
    Needs(&'a Labels),
    Items(Box<Inventories<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// No label is left that could arrive with a lower total, or with the same and more health.
    Done,
    /// Its turn is over. It can go on later.
    Paused,
    /// It has come to the limit, or takes too much memory.
    GaveUp,
}

pub(super) struct Search<'a, S> {
    ways: &'a Ways<'a, S>,
    rooms: Rooms<'a>,
    manner: Manner,
    agenda: Agenda<Label>,
    fronts: Fronts,
    /// Of each label that was settled.
    origins: Vec<Origin>,
    /// Whether nothing gains, so that it is safe to let the healthiest label go first.
    ranks_by_spare: bool,
    /// Labels that cannot end with this total or less are dropped.
    ceiling: f64,
    /// The best label at a goal so far.
    arrival: Option<Label>,
    /// The highest key that was looked at.
    at_least: f64,
    /// How many labels it has looked at.
    looks: usize,
    leaving: Vec<(Hop, f64)>,
}

impl<'a, S: Space> Search<'a, S> {
    pub(super) fn new(
        ways: &'a Ways<'a, S>,
        guide: &mut Guide<'_>,
        rooms: Rooms<'a>,
        spare: i64,
        manner: Manner,
    ) -> Result<Self, Error> {
        let level = ways.level;
        let has_items = matches!(rooms, Rooms::Items(_));
        let places = if has_items { 0 } else { ways.space.node_count() };
        let mut search = Self {
            ways,
            rooms,
            manner,
            agenda: Self::new_agenda(ways),
            fronts: Fronts::new(places, !guide.goes_by_health())?,
            origins: Vec::new(),
            ranks_by_spare: !has_items && !level.may_gain(&ways.space),
            ceiling: f64::MAX,
            arrival: None,
            at_least: 0.0,
            looks: 0,
            leaving: Vec::new(),
        };
        // The search for a need of nothing ends at once, whatever refills it has not come to.
        let is_as_refilled = spare == 0 && !has_items && !level.rules.refills.is_empty();
        let inventory = if is_as_refilled { REFILLED } else { Inventories::FIRST };
        let origin = Origin { parent: NONE, way: 0 };
        let before = Label { key: 0.0, total: 0.0, rank: 0, spare, node: NONE, inventory, origin };
        search.follow(guide, &before, (search.first_hop(), 0.0), origin)?;
        Ok(search)
    }

    fn first_hop(&self) -> Hop {
        Hop { node: self.ways.level.start_node() as u32, cost: 0, step: Move::Link }
    }

    pub(super) fn looks(&self) -> usize {
        self.looks
    }

    /// In an exact search, no trip has a lower total.
    pub(super) fn at_least(&self) -> f64 {
        self.at_least
    }

    /// About what it takes, beside the memory that grows with the level.
    fn bytes(&self) -> usize {
        let items =
            if let Rooms::Items(inventories) = &self.rooms { inventories.bytes() } else { 0 };
        size_of_val(&*self.origins)
            + self.agenda.len() * size_of::<Label>() * 3 / 2
            + self.fronts.bytes
            + items
    }

    /// Files the labels anew, for a guide that has got better.
    pub(super) fn refile(&mut self, guide: &mut Guide<'_>) -> Result<(), Error> {
        let mut agenda = std::mem::replace(&mut self.agenda, Self::new_agenda(self.ways));
        let mut labels = Vec::new();
        while let Some(label) = agenda.pop()? {
            if !self.is_beaten(label.node as usize, label.node, label.spare, label.total) {
                memory::push(&mut labels, label)?;
            }
        }
        self.fronts.come_in_order = false;
        labels.into_iter().try_for_each(|label| self.offer_aside(guide, label))
    }

    fn new_agenda(ways: &Ways<'_, S>) -> Agenda<Label> {
        Agenda::new(ways.weights.usual / 256.0)
    }

    pub(super) fn lower_ceiling(&mut self, ceiling: f64) {
        self.ceiling = self.ceiling.min(ceiling);
    }

    /// Looks at up to so many labels.
    pub(super) fn run(&mut self, guide: &mut Guide<'_>, labels: usize) -> Result<End, Error> {
        let Ways { level, space, limit, .. } = self.ways;
        for _ in 0..labels {
            if self.looks.is_multiple_of(Limit::STEP) {
                limit.count_step()?;
                if self.looks > 0 && limit.is_reached() || self.bytes() > MAX_BYTES {
                    return Ok(End::GaveUp);
                }
            }
            self.looks += 1;
            let Some(label) =
                self.agenda.pop()?.filter(|label| label.key <= self.ceiling * self.manner.greed)
            else {
                return Ok(End::Done);
            };
            self.at_least = self.at_least.max(label.key);
            let place = self.place(label.node, label.inventory)?;
            if self.is_beaten(place, label.node, label.spare, label.total) {
                continue;
            }
            self.fronts.add(place, label.spare, label.total)?;
            if !level.is_goal_node(space, label.node as usize) {
                self.expand(guide, &label)?;
            } else if self.arrival.is_none_or(|best| label.spare > best.spare) {
                (self.arrival, self.ceiling) = (Some(label), label.total);
                if self.manner != Manner::EXACT {
                    return Ok(End::Done);
                }
            }
        }
        Ok(End::Paused)
    }

    #[inline(always)]
    fn place(&mut self, node: u32, inventory: u32) -> Result<usize, Error> {
        let Rooms::Items(inventories) = &mut self.rooms else { return Ok(node as usize) };
        let place = inventories.place(node, inventory);
        self.fronts.include(place).map(|()| place)
    }

    #[inline(always)]
    fn is_beaten(&self, place: usize, node: u32, spare: i64, total: f64) -> bool {
        let mut enough = spare - (spare as f64 * self.manner.coarseness) as i64;
        if let (Rooms::Needs(needs), true) = (&self.rooms, self.manner.is_plain)
            && (enough..spare).contains(&self.fronts.most_spare(place))
        {
            // A label that is known to arrive must not give way to one that is not.
            let need = needs.get(node as usize);
            enough = if spare >= need { enough.max(need) } else { enough };
        }
        self.fronts.beat(place, enough, total)
    }

    #[inline(always)]
    fn expand(&mut self, guide: &mut Guide<'_>, label: &Label) -> Result<(), Error> {
        let (parent, mut leaving) = (self.origins.len() as u32, std::mem::take(&mut self.leaving));
        memory::push(&mut self.origins, label.origin)?;
        self.ways.leaving(label.node as usize, &mut leaving);
        let mut cheapest = (NONE, 0);
        for (&(hop, weight), nth) in leaving.iter().zip(0..) {
            if self.manner.is_plain && hop.step == Move::Link {
                if hop.node == cheapest.0 && hop.cost > cheapest.1 {
                    continue;
                }
                cheapest = (hop.node, hop.cost);
            }
            self.follow(guide, label, (hop, weight), Origin { parent, way: 2 * nth })?;
        }
        self.leaving = leaving;
        Ok(())
    }

    /// Makes a move. At a refill that may be passed, that gives two labels.
    #[inline(always)]
    fn follow(
        &mut self,
        guide: &mut Guide<'_>,
        from: &Label,
        (hop, weight): (Hop, f64),
        origin: Origin,
    ) -> Result<(), Error> {
        let (level, room) = (self.ways.level, self.ways.space.room(hop.node as usize));
        let (inventory, entry) = match &mut self.rooms {
            Rooms::Needs(_) => {
                let entry = Entry::new(level.grid.cell(room), hop.cost, level.refills(room));
                (if entry.refills { REFILLED } else { from.inventory }, entry)
            }
            Rooms::Items(inventories) => {
                match inventories.enter(from.inventory, room, hop.cost, guide.keyed.as_mut())? {
                    Some(entered) => entered,
                    None => return Ok(()),
                }
            }
        };
        let (headroom, stop) = (level.rules.headroom(), self.ways.weights.stop);
        let passing = Entry { refills: false, ..entry };
        let Some(spare) = passing.survive(from.spare, headroom) else { return Ok(()) };
        let total = from.total + weight;
        let mut label = Label { total, spare, node: hop.node, inventory, origin, ..*from };
        if entry.refills {
            if stop > 0.0 {
                self.offer_aside(
                    guide,
                    Label { origin: Origin { way: origin.way + 1, ..origin }, ..label },
                )?;
            }
            (label.total, label.spare) = (total + stop, headroom);
        }
        self.offer(guide, label)
    }

    #[cold]
    fn offer_aside(&mut self, guide: &mut Guide<'_>, label: Label) -> Result<(), Error> {
        self.offer(guide, label)
    }

    #[inline(always)]
    fn offer(&mut self, guide: &mut Guide<'_>, mut label: Label) -> Result<(), Error> {
        let (node, place) = (label.node as usize, self.place(label.node, label.inventory)?);
        if self.is_beaten(place, label.node, label.spare, label.total) {
            return Ok(());
        }
        if let Rooms::Needs(needs) = self.rooms
            && label.spare < needs.get(node)
            && (!self.manner.is_plain || label.inventory != REFILLED)
        {
            return Ok(());
        }
        let rest = match (&self.rooms, &guide.keyed) {
            (Rooms::Items(items), Some(keyed)) => {
                keyed.get(node, items.guides_keys(label.inventory))
            }
            _ => guide.least_rest(self.ways, node, label.spare)?,
        };
        if label.total + rest > self.ceiling {
            return Ok(());
        }
        if self.ranks_by_spare {
            label.rank = label.spare.saturating_add_unsigned(self.ways.space.potential(node));
        }
        label.key = label.total + self.manner.greed * rest;
        self.agenda.push(label)
    }

    /// The best trip so far.
    pub(super) fn found(&mut self) -> Result<Option<Found>, Error> {
        let Some(Label { spare, mut origin, .. }) = self.arrival else { return Ok(None) };
        let mut choices = vec![origin.way];
        while origin.parent != NONE {
            origin = self.origins[origin.parent as usize];
            memory::push(&mut choices, origin.way)?;
        }
        let mut moves: Vec<Taken> = Vec::new();
        for way in choices.into_iter().rev() {
            let (nth, passes) = (way as usize / 2, way % 2 == 1);
            let (hop, place) = match moves.last().map(|last| last.hop.node as usize) {
                None => (self.first_hop(), 0),
                Some(node) => {
                    self.ways.leaving(node, &mut self.leaving);
                    (self.leaving[nth].0, self.ways.first_place(node) + nth)
                }
            };
            memory::push(&mut moves, Taken { hop, place, passes })?;
        }
        Ok(Some(Found { moves, spare }))
    }
}
