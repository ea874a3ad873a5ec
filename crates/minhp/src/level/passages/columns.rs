//! What a graph's edges and nodes say beside their costs: lengths, times and elevations.

use std::sync::Arc;

use super::{Index, LinkLists};
use crate::{Error, Layout, Level, memory};

/// The most that a column may hold, so that no total overflows.
const MAX_AMOUNT: f64 = 1e18;

/// This is for readers and pickles, and may change.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EdgeData {
    /// Each name with an amount for each link, or with why it cannot be added up.
    pub columns: Vec<(String, Result<Vec<f64>, String>)>,
    /// The number of each link's edge in its file; empty if that is the link's own.
    pub numbers: Vec<u32>,
    /// For each node; empty unless all have one.
    pub elevations: Vec<f64>,
    /// The x and y along each edge, by its number; empty where it is straight.
    pub shapes: Vec<Vec<(f64, f64)>>,
    /// The metres in a unit of x and in one of y, where the graph lies; `None` if that is not known.
    pub metres: Option<(f64, f64)>,
}

impl EdgeData {
    /// The number of a link that is a portal.
    pub const NO_EDGE: u32 = u32::MAX;

    /// Whether a column may hold this.
    pub fn allows(amount: f64) -> bool {
        (0.0..=MAX_AMOUNT).contains(&amount)
    }

    /// Whether two names are alike but for their case and for what joins their words.
    pub fn is_called(one: &str, other: &str) -> bool {
        let letters = |name| str::bytes(name).filter(|byte| !b" _-".contains(byte));
        let lower = |byte: u8| byte.to_ascii_lowercase();
        letters(one).map(lower).eq(letters(other).map(lower))
    }

    /// The number of the column of a name. One that is spelled just so comes first.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let names = || self.columns.iter().map(|column| &column.0);
        let exact = names().position(|known| known == name);
        exact.or_else(|| names().position(|known| Self::is_called(known, name)))
    }

    /// The length of each link, if all have one.
    pub(crate) fn lengths(&self) -> Option<&[f64]> {
        self.columns[self.find("length")?].1.as_deref().ok()
    }

    pub(crate) fn number_of(&self, link: usize) -> Option<u32> {
        let number = self.numbers.get(link).copied().unwrap_or(link as u32);
        (number != Self::NO_EDGE).then_some(number)
    }
}

/// A link's amount in a column. A portal has none, and counts 0.
pub(crate) fn amount_of(amounts: &[f64], link: Option<u32>) -> f64 {
    link.and_then(|link| amounts.get(link as usize)).copied().unwrap_or(0.0)
}

impl Level {
    /// Gives each of a graph's [single links](Self::single_links) an amount, in their order, which a
    /// [`trip`](crate::trip) can minimize. The column `length` also gives walks their length.
    /// It replaces a column of that name. Portals and later links count 0.
    ///
    /// # Errors
    /// If the level is no graph, there is not one amount a link, or one is not from 0 to 10^18.
    pub fn add_column(&mut self, name: &str, amounts: &[f64]) -> Result<(), Error> {
        let mut data = self.passages.edge_data.clone();
        data.columns.retain(|column| column.0 != name);
        data.columns.push((name.to_owned(), Ok(memory::collect(amounts.iter().copied())?)));
        let links = self.passages.links.len();
        if amounts.len() != links {
            let count = amounts.len();
            return Err(Error::Invalid(format!(
                "the column {name:?} has {count} amounts for {links} links; give one for each"
            )));
        }
        self.set_edge_data(data)
    }

    /// This is for readers and pickles, and may change.
    #[doc(hidden)]
    pub fn set_edge_data(&mut self, data: EdgeData) -> Result<(), Error> {
        if !matches!(self.layout, Layout::Graph(_)) {
            return Err(Error::Unsupported("only the edges of a graph have columns".into()));
        }
        for (name, amounts) in &data.columns {
            let amounts = amounts.as_deref().unwrap_or_default();
            if let Some(link) = amounts.iter().position(|&amount| !EdgeData::allows(amount)) {
                return Err(Error::Invalid(format!(
                    "the column {name:?} has {} for link {link}; give an amount from 0 to 1e18",
                    amounts[link]
                )));
            }
        }
        let passages = Arc::make_mut(&mut self.passages);
        passages.edge_data = data;
        passages.index.take();
        Ok(())
    }

    /// This is for pickles and pictures, and may change.
    #[doc(hidden)]
    pub fn edge_data(&self) -> &EdgeData {
        &self.passages.edge_data
    }
}

/// For each place in some lists, the number of its link.
#[derive(Debug, Clone)]
pub(crate) struct LinkNumbers(Vec<u32>);

impl LinkNumbers {
    /// `links` are those that the lists were made of, in order and without the portals.
    fn new(lists: &LinkLists, links: impl Iterator<Item = super::Edge>) -> Result<Self, Error> {
        let mut numbers = memory::filled(EdgeData::NO_EDGE, lists.link_count())?;
        // Links that are all alike lie side by side. This counts them at the first one's place.
        let mut placed = memory::zeros::<u32>(lists.link_count())?;
        for ((node, end, cost), number) in links.zip(0..) {
            let before = lists.of(node as usize).partition_point(|&link| link < (end, cost));
            let first = lists.span(node as usize).start as usize + before;
            numbers[first + placed[first] as usize] = number;
            placed[first] += 1;
        }
        Ok(Self(numbers))
    }

    /// `None` for a portal.
    pub(crate) fn at(&self, place: usize) -> Option<u32> {
        Some(self.0[place]).filter(|&number| number != EdgeData::NO_EDGE)
    }
}

/// A column in the order of the lists, as whole multiples of `1 / scale`. Sums of those are exact
/// in doubles, so equal totals are equal in whatever order they were added up.
#[derive(Debug, Clone)]
pub(crate) struct ListedColumn {
    pub(crate) leaving: Vec<f64>,
    pub(crate) entering: Vec<f64>,
    pub(crate) scale: f64,
    /// A usual one of those that are not 0.
    pub(crate) usual: f64,
}

/// The least power of ten from 1,000 on that makes all amounts whole, or else that gives the
/// smallest nine digits.
pub(crate) fn scale_of(amounts: &[f64]) -> f64 {
    let positive = amounts.iter().filter(|&&amount| amount > 0.0);
    let smallest = positive.fold(f64::MAX, |least, &amount| least.min(amount));
    let mut scale: f64 = 1e3;
    for &amount in amounts {
        while smallest * scale < 1e8 && scale < 1e200 && (amount * scale).round() / scale != amount
        {
            scale *= 10.0;
        }
    }
    scale
}

impl Index {
    /// For [`leaving`](Self::leaving). They are worked out once.
    pub(crate) fn link_numbers(&self, level: &Level) -> Result<&LinkNumbers, Error> {
        if let Some(numbers) = self.link_numbers.get() {
            return Ok(numbers);
        }
        let numbers = LinkNumbers::new(&self.leaving, level.passages.links.iter().copied())?;
        Ok(self.link_numbers.get_or_init(|| numbers))
    }

    /// The column of this number, which has these amounts. It is worked out once.
    pub(crate) fn listed_column(
        &self,
        level: &Level,
        column: usize,
        amounts: &[f64],
    ) -> Result<&ListedColumn, Error> {
        if let Some(listed) = self.columns[column].get() {
            return Ok(listed);
        }
        let scale = scale_of(amounts);
        let list = |numbers: &LinkNumbers| {
            let places = 0..self.leaving.link_count();
            memory::collect(places.map(|at| (amount_of(amounts, numbers.at(at)) * scale).round()))
        };
        let reversed = level.passages.links.iter().map(|&(from, to, cost)| (to, from, cost));
        let entering = list(&LinkNumbers::new(&self.entering, reversed)?)?;
        let leaving = list(self.link_numbers(level)?)?;
        let listed = ListedColumn { usual: usual(&leaving), leaving, entering, scale };
        Ok(self.columns[column].get_or_init(|| listed))
    }
}

/// The median of some of the amounts that are not 0, or 1.
fn usual(amounts: &[f64]) -> f64 {
    let sample = amounts.iter().step_by(amounts.len() / 1000 + 1).filter(|&&amount| amount > 0.0);
    let mut sample = Vec::from_iter(sample.copied());
    sample.sort_by(f64::total_cmp);
    sample.get(sample.len() / 2).copied().unwrap_or(1.0)
}
