//! Which edge a walk takes, and how far and how high it goes.

use crate::level::passages::{EdgeData, LinkLists, LinkNumbers, amount_of};
use crate::space::Hop;
use crate::{Error, Layout, Level, Move, Pos};

/// One of the links from a room to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ChosenLink {
    /// Its number among the single links; `None` for a portal.
    pub(crate) number: Option<u32>,
    pub(crate) cost: i32,
}

pub(super) struct TakenLink {
    pub(super) link: ChosenLink,
    /// Its number in the file, if other links join the same rooms.
    pub(super) edge: Option<u32>,
}

/// Tells the links of a graph apart.
pub(super) struct Edges<'a> {
    lists: &'a LinkLists,
    numbers: &'a LinkNumbers,
    data: &'a EdgeData,
}

impl<'a> Edges<'a> {
    /// `None` unless the level is a graph.
    pub(super) fn of(level: &'a Level) -> Result<Option<Self>, Error> {
        let Layout::Graph(_) = level.layout else { return Ok(None) };
        let (index, data) = (level.passages.index(&level.grid)?, &level.passages.edge_data);
        Ok(Some(Self { lists: &index.leaving, numbers: index.link_numbers(level)?, data }))
    }

    /// The number of the link from one room to another that a [visit](crate::Visit::edge) names.
    pub(super) fn named(&self, (from, to): (usize, usize), edge: Option<u32>) -> Option<u32> {
        let (links, offset) = (self.lists.of(from), self.lists.span(from).start as usize);
        let places = (0..links.len()).filter(|&at| links[at].0 as usize == to);
        let mut numbers = places.filter_map(|at| self.numbers.at(offset + at));
        numbers.find(|&link| edge.is_none() || self.data.number_of(link as usize) == edge)
    }

    /// The link from one room to another: the `chosen` one if that leads there, and else the
    /// shortest of those at the `cheapest` cost.
    pub(super) fn taken(
        &self,
        (from, to): (usize, usize),
        cheapest: i32,
        chosen: Option<ChosenLink>,
    ) -> TakenLink {
        let (links, offset) = (self.lists.of(from), self.lists.span(from).start as usize);
        let [first, end] = [to, to + 1].map(|to| links.partition_point(|it| (it.0 as usize) < to));
        let link_at =
            |at: usize| ChosenLink { number: self.numbers.at(offset + at), cost: links[at].1 };
        let parallel = || (first..end).map(link_at);
        let is_there = |link: &ChosenLink| {
            link.cost >= cheapest && (link.number.is_none() || parallel().any(|it| it == *link))
        };
        let shortest = || {
            let lengths = self.data.lengths().unwrap_or_default();
            let length = |link: &ChosenLink| amount_of(lengths, link.number);
            let cheap = parallel().filter(|link| link.cost == cheapest);
            cheap.min_by(|one, other| length(one).total_cmp(&length(other)))
        };
        let portal = ChosenLink { number: None, cost: cheapest };
        let link = chosen.filter(is_there).or_else(shortest).unwrap_or(portal);
        let edge = match link.number {
            Some(number) if end - first > 1 => self.data.number_of(number as usize),
            _ => None,
        };
        TakenLink { link, edge }
    }
}

impl Level {
    /// Whether its moves have a length: on terrain, and in a graph with that column.
    pub(crate) fn has_lengths(&self) -> bool {
        self.terrain().is_some() || self.passages.edge_data.lengths().is_some()
    }

    /// The height of a room on terrain, or the elevation of a node. `None` if it has none.
    pub fn height(&self, pos: Pos) -> Option<f64> {
        self.grid.get(pos)?;
        self.elevations().get(self.grid.index(pos)).copied()
    }

    /// The height of each room, or none.
    fn elevations(&self) -> &[f64] {
        match &self.layout {
            Layout::Terrain(terrain) => &terrain.heights,
            _ => &self.passages.edge_data.elevations,
        }
    }
}

/// What the moves of a walk add up to. Each is `None` where the level has no such thing.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mileage {
    pub(crate) length: Option<f64>,
    pub(crate) ascent: Option<f64>,
    /// For each column of a graph; 0 for one that cannot be added up.
    pub(crate) columns: Vec<f64>,
}

/// No sum is NaN.
impl Eq for Mileage {}

impl Mileage {
    pub(super) fn new(level: &Level) -> Self {
        Self {
            length: level.has_lengths().then_some(0.0),
            ascent: (!level.elevations().is_empty()).then_some(0.0),
            columns: vec![0.0; level.passages.edge_data.columns.len()],
        }
    }

    /// Adds a hop from one room to another, which may be by the link of this number.
    pub(super) fn add(
        &mut self,
        level: &Level,
        rooms: (usize, usize),
        hop: Hop,
        link: Option<u32>,
    ) {
        let (data, heights) = (&level.passages.edge_data, level.elevations());
        if let Some(length) = &mut self.length {
            *length += match level.terrain() {
                Some(terrain) if hop.step != Move::Link => terrain.distance(hop.step.offset()),
                _ => amount_of(data.lengths().unwrap_or_default(), link),
            };
        }
        if let (Some(ascent), Some(from), Some(to)) =
            (&mut self.ascent, heights.get(rooms.0), heights.get(rooms.1))
        {
            *ascent += (to - from).max(0.0);
        }
        for (sum, (_, amounts)) in self.columns.iter_mut().zip(&data.columns) {
            *sum += amount_of(amounts.as_deref().unwrap_or_default(), link);
        }
    }

    /// Adds what came since `before` so many times more.
    pub(super) fn repeat(&mut self, before: &Self, times: u64) {
        let earlier = before.length.iter().chain(&before.ascent).chain(&before.columns);
        let sums = self.length.iter_mut().chain(&mut self.ascent).chain(&mut self.columns);
        for (sum, earlier) in sums.zip(earlier) {
            *sum += (*sum - earlier) * times as f64;
        }
    }
}

/// A sum without the noise of adding doubles: to twelve digits.
pub(crate) fn rounded(sum: f64) -> f64 {
    format!("{sum:.11e}").parse().unwrap_or(sum)
}
