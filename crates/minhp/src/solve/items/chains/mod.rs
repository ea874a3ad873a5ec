//! A proof for boards on which walking is free, leaving the cap aside.
//!
//! A [state] is the set of [places](map) that were reached. Without a cap, a fight that is put off
//! never gets dearer. So every walk can be put in an order where nothing is fought but on the way to
//! the next prize. A *move* is such a chain of blockers, each newly uncovered by the one before.
//! The search goes depth first, and remembers the most spare with which each state would fail.

mod map;
mod outlook;
mod state;
mod walker;

use rustc_hash::FxHashMap;

use super::blame::Claim;
use super::board::Board;
use super::effort::{Effort, Halt, MAX_BYTES};
use super::prover::{Prover, Question};
use super::tour::{Stage, Tour};
use crate::Error;
use crate::level::rules::UNCAPPED;
use map::Map;
use outlook::Outlook;
use state::{Rules, State};

/// A field of monsters side by side has too many chains. The search gives up at so many steps.
const MOST_STEPS: usize = 1 << 14;
/// The outlook is worth its time only once so many states have failed.
const FIRST_OUTLOOK: usize = if cfg!(test) { 0 } else { 200 };

/// A state on the way that the search is on.
struct Frame {
    state: State,
    /// The states that are still to be tried from it.
    moves: Vec<State>,
    /// With so much more spare, all that was tried so far would fail too.
    slack: i64,
}

/// What comes of clearing a blocker.
enum Step {
    Shut,
    /// Even with so much more spare.
    Fails(i64),
    /// No prize yet, but these blockers.
    Uncovers(Vec<u32>),
    Gains,
    Arrives,
}

pub(super) struct Chains<'s, 'a> {
    board: &'s Board<'a>,
    rules: Rules<'s, 'a>,
    outlook: Option<Outlook>,
    failed: FxHashMap<Box<[u64]>, i64>,
    /// The starting spare of the search that is under way.
    spare: Option<i64>,
    frames: Vec<Frame>,
    /// How many moves they hold.
    waiting: usize,
}

impl<'s, 'a> Chains<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        let (outlook, failed, spare, frames) = Default::default();
        let rules = Rules::new(board, Map::new(board)?);
        Ok(Self { board, rules, outlook, failed, spare, frames, waiting: 0 })
    }

    fn bytes(&self) -> usize {
        let failed = self.failed.capacity() * (48 + self.rules.map.places.len() / 8);
        failed + self.waiting * self.rules.state_bytes() + self.rules.bytes()
    }

    /// Finds the moves of a frame. Returns the one that enters a goal, if there is one.
    fn find_moves(
        &mut self,
        frame: &mut Frame,
        effort: &mut Effort,
    ) -> Result<Option<State>, Halt> {
        let (mut trial, mut steps) = (frame.state.clone(), 0);
        trial.chain.clear();
        let mut todo = vec![(trial.clone(), self.rules.frontier(&trial))];
        while let Some((before, blockers)) = todo.pop() {
            steps += blockers.len();
            if steps > MOST_STEPS || steps * self.rules.state_bytes() > MAX_BYTES / 8 {
                return Err(Halt::GaveUp);
            }
            for blocker in blockers {
                match self.step(&before, blocker, &mut trial) {
                    Step::Shut => {}
                    Step::Fails(slack) => frame.slack = frame.slack.min(slack),
                    Step::Uncovers(blockers) if blockers.is_empty() => {}
                    Step::Uncovers(blockers) => todo.push((trial.clone(), blockers)),
                    Step::Gains => frame.moves.push(trial.clone()),
                    Step::Arrives => return Ok(Some(trial)),
                }
            }
        }
        effort.spend(steps * self.rules.state_bytes() / 16);
        Ok(None)
    }

    /// Makes `after` the state after one more blocker.
    fn step(&mut self, before: &State, blocker: u32, after: &mut State) -> Step {
        let (stop, mut uncovered) = (self.rules.stop_of(blocker), Vec::new());
        after.copy(before);
        if self.rules.enter(after, stop).is_none() {
            return Step::Shut;
        } else if after.spare < 0 {
            return Step::Fails(-after.spare - 1);
        }
        after.chain.clone_from(&before.chain);
        after.chain.push(blocker);
        if self.board.stop(stop).is_goal {
            return Step::Arrives;
        } else if !self.rules.reach(after, blocker, &mut uncovered) {
            return Step::Uncovers(uncovered);
        }
        match self.failed.get(self.rules.set(after)) {
            Some(&most) if after.spare <= most => Step::Fails(most - after.spare),
            _ => Step::Gains,
        }
    }

    /// Notes that a state fails with up to so much spare.
    fn fail(&mut self, state: &State, most: i64) -> Result<(), Halt> {
        self.failed.try_reserve(1).map_err(|_| Halt::GaveUp)?;
        self.failed.insert(self.rules.set(state).into(), most);
        self.pass_over(state, most);
        Ok(())
    }

    /// Notes what follows from that for the state before.
    fn pass_over(&mut self, state: &State, most: i64) {
        if let Some(frame) = self.frames.last_mut() {
            frame.slack = frame.slack.min(most - state.spare);
        }
    }

    /// The most spare that is sure to be too little in a state, by the outlook.
    fn too_little(&mut self, state: &State, effort: &mut Effort) -> i64 {
        if self.outlook.is_none() && self.failed.len() + 1 > FIRST_OUTLOOK {
            let (first, mut outlook) =
                (self.rules.first(0), Outlook::new(self.board, &self.rules.map));
            outlook.tune(|place| first.is_reached(place), self.rules.held(&first));
            self.outlook = Some(outlook);
        }
        let Some(outlook) = &mut self.outlook else { return -1 };
        let gain = outlook.most_gain(|place| state.is_reached(place), self.rules.held(state));
        effort.spend(std::mem::take(&mut outlook.work));
        -gain - 1
    }

    /// Goes down to a state, unless it is hopeless or a move from it wins.
    fn descend(&mut self, mut state: State, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        self.rules.clear_for_free(&mut state);
        let known = self.failed.get(self.rules.set(&state)).copied();
        if let Some(most) = known.filter(|&most| state.spare <= most) {
            self.pass_over(&state, most);
            return Ok(None);
        }
        let too_little = if known.is_none() { self.too_little(&state, effort) } else { -1 };
        if state.spare <= too_little {
            return self.fail(&state, too_little).map(|()| None);
        }
        let mut frame = Frame { state, moves: Vec::new(), slack: UNCAPPED };
        if let Some(last) = self.find_moves(&mut frame, effort)? {
            return Ok(Some(self.tour(&[frame.state, last])?));
        }
        // The last is tried first: the best armed, and of those the richest.
        let worth =
            |next: &State| self.outlook.as_ref().map_or(0, |it| it.worth(self.rules.held(next)));
        let riches = |next: &State| next.spare.saturating_add(worth(next));
        frame.moves.sort_by_cached_key(|next| (-self.rules.weakness(next), riches(next)));
        self.waiting += frame.moves.len();
        self.frames.push(frame);
        Ok(None)
    }

    /// The tour through all frames and then the last states. It ends the search.
    fn tour(&mut self, last: &[State]) -> Result<Tour, Error> {
        let states = self.frames.iter().map(|frame| &frame.state).chain(last);
        let blockers = Vec::from_iter(states.flat_map(|state| &state.chain).copied());
        self.spare = None;
        walker::tour(self.board, &self.rules.map, &blockers)
    }
}

impl Prover for Chains<'_, '_> {
    fn find(&mut self, question: Question<'_>, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        if self.spare != Some(question.spare) {
            (self.spare, self.frames, self.waiting) = (Some(question.spare), Vec::new(), 0);
            let first = self.rules.first(question.spare);
            if let Some(tour) = self.descend(first, effort)? {
                return Ok(Some(tour));
            }
        }
        loop {
            let bytes = self.bytes();
            let Some(frame) = self.frames.last_mut() else { return Ok(None) };
            effort.check(bytes)?;
            effort.spend(30);
            if let Some(next) = frame.moves.pop() {
                self.waiting -= 1;
                if let Some(tour) = self.descend(next, effort)? {
                    return Ok(Some(tour));
                }
            } else if let Some(Frame { state, slack, .. }) = self.frames.pop() {
                self.fail(&state, state.spare.saturating_add(slack))?;
            }
        }
    }

    /// Only the cap can have been in the way.
    fn learn(&mut self, _: &[Stage], _: Claim<'_>) -> bool {
        false
    }
}
