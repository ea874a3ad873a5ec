//! One-time rooms, keys and doors.
//!
//! More health is never worse, so the need is closed in from both sides by asking
//! whether one margin is enough. Relaxed levels give the first bounds. After that
//! a search follows every potion and key, but only the monsters that matter:
//! the others do no harm, so a failed search is a proof. A plan that it finds is
//! judged under the real rules, and if monsters spoil it they are tracked from
//! then on. Searches begin narrow, which finds good routes early, and widen.

mod bounds;
mod front;
mod graph;
mod outlook;
mod relax;
mod search;
mod things;

use std::collections::BTreeSet;

use crate::rules::NEVER;
use crate::{Answer, Error, Level, Moves, Options, free, reach, sweep};
use bounds::{Bounds, Stopped};
use graph::{Graph, Untracked};
use outlook::Outlook;
use search::{Aim, Finding, MAX_TRACKED};

/// How many sets of potions the first searches follow at a time.
const FIRST_WIDTH: usize = 4;
/// What the graphs and the relaxed levels take.
const BYTES_A_ROOM: usize = 120;
const FEW_POTIONS: usize = 18;

pub(crate) fn solve(level: &Level, options: &Options) -> Result<Answer, Error> {
    free::check_size(level, BYTES_A_ROOM)?;
    let folded = (level.rules.moves == Moves::RightDown).then(|| relax::fold(level));
    let level = folded.as_ref().unwrap_or(level);
    if !level.has_memory() {
        return Ok(sweep::solve(level, options, true));
    }
    if let Some(reason) = reach::obstacle(level) {
        return Ok(Answer::impossible(reason));
    }
    let mut bounds = Bounds::new(level, options);
    relax::first_bounds(level, &mut bounds)?;
    let Err(Stopped) = close_in(level, &mut bounds);
    if bounds.is_impossible() {
        return Ok(Answer::impossible(relax::reason(level, options)?));
    }
    Ok(bounds.into_answer())
}

/// Narrows the bounds until they meet, settle the question or run out of time.
fn close_in(level: &Level, bounds: &mut Bounds<'_>) -> Result<std::convert::Infallible, Stopped> {
    bounds.check(0)?;
    let mut wary = Prober::new(level, Untracked::AlwaysHurt);
    let mut hopeful = Prober::new(level, Untracked::NeverHurt);
    let mut width = FIRST_WIDTH;
    loop {
        for margin in bounds.questions() {
            wary.probe(margin, width, Aim::Route, bounds)?;
            hopeful.probe(margin, width, Aim::Route, bounds)?;
        }
        // Once every monster that matters is tracked, the wary search adds nothing.
        if width == FIRST_WIDTH || !hopeful.keeps_up {
            wary.lower_the_need(width, bounds)?;
        }
        // Where the search may never end, the lower bound must not wait for the upper.
        if !matches!(wary.outlook, Some(Some(_))) {
            hopeful.raise_the_proof(width, bounds)?;
        }
        hopeful.lower_the_need(width, bounds)?;
        hopeful.raise_the_proof(width, bounds)?;
        // With few potions all their sets nearly fit, and a middling width is time lost.
        let has_few_potions = matches!(hopeful.outlook, Some(Some(_)))
            && hopeful.graph.prize_count - level.key_names.len() <= FEW_POTIONS;
        width = width
            .checked_mul(if has_few_potions && width > FIRST_WIDTH { 512 } else { 8 })
            .ok_or(Stopped)?;
    }
}

/// Asks of one relaxation whether margins are enough.
struct Prober<'a> {
    level: &'a Level,
    tracked: BTreeSet<usize>,
    graph: Graph<'a>,
    /// `None` until the graph is first searched.
    outlook: Option<Option<Outlook>>,
    /// False once it has given up on tracking all the monsters it meets.
    keeps_up: bool,
}

impl<'a> Prober<'a> {
    fn new(level: &'a Level, untracked: Untracked) -> Self {
        let tracked = BTreeSet::new();
        Self {
            level,
            graph: Graph::new(level, &tracked, untracked),
            outlook: None,
            tracked,
            keeps_up: true,
        }
    }

    /// Whether `margin` is enough, if a search of this width can tell.
    fn probe(
        &mut self,
        margin: i64,
        width: usize,
        aim: Aim,
        bounds: &mut Bounds<'_>,
    ) -> Result<Option<bool>, Stopped> {
        for _ in 0..width.saturating_mul(16) {
            bounds.check(self.level.grid.cells.len())?;
            if let Some(known) = bounds.is_enough(margin) {
                return Ok(Some(known));
            }
            if self.outlook.is_none() {
                self.outlook = Some(Outlook::of(&mut self.graph, bounds)?);
            }
            let outlook = self.outlook.as_ref().and_then(Option::as_ref);
            match search::run(&mut self.graph, outlook, margin, (width, aim), bounds)? {
                Finding::Nothing if self.graph.untracked == Untracked::NeverHurt => {
                    bounds.raise(margin + 1);
                    return Ok(Some(false));
                }
                Finding::Nothing | Finding::Unsure => return Ok(None),
                Finding::Plan(plan) => {
                    let met = things::monsters_on(self.level, &plan);
                    if bounds.offer(plan) <= margin {
                        return Ok(Some(true));
                    }
                    let known = self.tracked.len();
                    self.tracked.extend(met.into_iter().take(MAX_TRACKED - known));
                    if self.tracked.len() == known {
                        break;
                    }
                    self.graph = Graph::new(self.level, &self.tracked, self.graph.untracked);
                    self.outlook = None;
                }
            }
        }
        self.keeps_up = false;
        Ok(None)
    }

    fn lower_the_need(&mut self, width: usize, bounds: &mut Bounds<'_>) -> Result<(), Stopped> {
        // The best route so far is often the best there is, so try just below it in between.
        let (mut hopeless, mut just_below) = (-1, true);
        loop {
            let open = bounds.open();
            let open = open.start.max(hopeless + 1)..open.end;
            if open.is_empty() {
                return Ok(());
            }
            let margin = if just_below { open.end - 1 } else { open.start.midpoint(open.end - 1) };
            if self.probe(margin, width, Aim::Route, bounds)? != Some(true) {
                hopeless = margin;
            }
            just_below = !just_below;
        }
    }

    fn raise_the_proof(&mut self, width: usize, bounds: &mut Bounds<'_>) -> Result<(), Stopped> {
        let mut too_wide = NEVER;
        // Proofs get harder as the margin rises, so climb in doubling strides.
        let mut stride = 1_i64;
        loop {
            let open = bounds.open();
            let open = open.start..open.end.min(too_wide);
            if open.is_empty() {
                return Ok(());
            }
            let margin =
                open.start.saturating_add(stride - 1).min(open.start.midpoint(open.end - 1));
            if self.probe(margin, width, Aim::Proof, bounds)?.is_none() {
                too_wide = margin;
            }
            stride = stride.saturating_mul(4);
        }
    }
}

/// The rooms that the walker is sure to reach with all the health the cap allows.
pub(crate) fn reach(level: &Level, options: &Options) -> Result<Vec<bool>, Error> {
    const WIDTH: usize = 256;
    free::check_size(level, BYTES_A_ROOM)?;
    let mut graph = Graph::new(level, &BTreeSet::new(), Untracked::AlwaysHurt);
    let mut options = options.clone();
    options.settle.clear();
    let mut bounds = Bounds::new(level, &options);
    // If time runs out, what was reached by then still stands.
    let _ =
        search::run(&mut graph, None, level.rules.headroom(), (WIDTH, Aim::Survey), &mut bounds);
    Ok(graph.reached_rooms())
}
