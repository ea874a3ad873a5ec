//! A short plan for a plain route, in about the time that finding its need took.

use super::guide::Guide;
use super::inventories::{Inventories, Recall};
use super::limit::Limit;
use super::search::{Manner, Rooms, Search};
use super::ways::with_ways;
use super::weights::Weights;
use crate::solve::labels::Labels;
use crate::walk::plan::{Part, Plan};
use crate::{Error, Level, Options};

/// The labels and nodes that any level may take.
const LEAST_WORK: usize = 20_000;

/// A plan that arrives with this spare, if one is found in time. All its laps are written out.
/// `needs` are spares that are enough to go on from each node, or `None` for a level with items.
pub(crate) fn short_plan(
    level: &Level,
    spare: i64,
    needs: Option<&Labels>,
    options: &Options,
) -> Result<Option<Plan>, Error> {
    let weights = Weights::new(level, level.usual_measure(), 0.0)?;
    let rooms = (level.rules.via.len() + 1) * level.grid.cells.len();
    let work = LEAST_WORK + if needs.is_some() { rooms + rooms / 4 } else { 4 * rooms };
    let found = with_ways!(level, &weights, Limit::by_work(options, work), ways => {
        let mut guide = Guide::new(ways, true)?;
        let mut search = |rooms: Rooms<'_>, manner: Manner| {
            let mut search = Search::new(ways, &mut guide, rooms, spare, manner)?;
            search.run(&mut guide, usize::MAX)?;
            search.found()
        };
        let items = |recall| Rooms::Items(Inventories::new(level, recall).into());
        match needs {
            Some(needs) => search(Rooms::Needs(needs), Manner { coarseness: 0.125, ..Manner::PLAIN })?,
            None => match search(items(Recall::AllLoosely), Manner::PLAIN)? {
                None if !ways.limit.is_reached() => search(items(Recall::All), Manner::PLAIN)?,
                found => found,
            },
        }
    });
    Ok(found.map(|found| found.moves[1..].iter().map(|taken| Part::Hop(taken.hop)).collect()))
}
