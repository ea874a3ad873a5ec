//! Spreads labels from stop to stop, the healthiest first. A label goes on unless another at its
//! stop beats it. The [`Game`] says what a label remembers, and so whether that proves anything.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{Board, Leg};
use super::effort::{Effort, Halt};
use super::prover::Question;
use super::rivals::{Front, Rivals};
use super::tour::{Stage, Tour};
use crate::solve::locks::KeyStates;
use crate::walk::enter::Entry;
use crate::{Error, memory};

/// Beyond its width, a front takes only labels that are its healthiest, and only so many. They
/// could creep upwards for long.
const LATECOMERS: u32 = 48;

/// What keys have to do with an entry.
pub(super) struct Keys<'k> {
    pub(super) damages_before: &'k [i64],
    pub(super) lacks_after: &'k [u64],
}

pub(super) trait Game {
    /// Starts a search. Returns the lacks of a walker at the entrance, given those of its keys.
    fn start(&mut self, key_lacks: &[u64]) -> Vec<u64>;

    /// What the end of a leg does to health and to the lacks. `used` is as [`Self::keep`] gave it.
    fn enter(&mut self, leg: Leg, used: u32, keys: Keys<'_>, lacks: &mut [u64]) -> Entry;

    /// Notes what a label that is kept has used up at its stop, beside its lacks.
    fn keep(&mut self, _stop: u32, used: u32) -> Result<u32, Error> {
        Ok(used)
    }

    /// The number of the front in which a label competes.
    fn front(&mut self, stop: u32, _keys: u32, _states: &KeyStates<'_>) -> usize {
        stop as usize
    }

    /// How many labels a front takes.
    fn width(&self) -> u32 {
        u32::MAX - LATECOMERS
    }

    /// The bytes that it takes, and the work that it has done since the last call.
    fn costs(&mut self) -> (usize, usize);
}

#[derive(Clone, Copy)]
struct Label {
    spare: i64,
    /// How it came from the label before.
    leg: Leg,
    /// What the leg did to health. For laps, 0.
    change: i64,
    before: u32,
    /// If it only makes laps, each like the walk since this label.
    laps_since: Option<u32>,
    keys: u32,
    used: u32,
    /// For how many stops it has been where no real walk is known to get.
    beyond: u32,
}

/// The best that real or easier walks have done at each stop.
#[derive(Clone, Copy)]
pub(super) struct Best {
    /// -1 if none got there.
    pub(super) spare: i64,
    /// One more than the most progress of their keys.
    pub(super) progress: u32,
}

pub(super) struct Labelling<'s, 'a, G> {
    board: &'s Board<'a>,
    pub(super) game: G,
    key_states: KeyStates<'a>,
    /// The starting spare of the search that is under way.
    spare: Option<i64>,
    labels: Vec<Label>,
    rivals: Rivals,
    queue: BinaryHeap<(u32, i64, Reverse<u32>)>,
    pub(super) bests: Vec<Best>,
    /// A label that is so far beyond known ground is worth a look.
    pub(super) horizon: u32,
}

impl<'s, 'a, G: Game> Labelling<'s, 'a, G> {
    pub(super) fn new(board: &'s Board<'a>, game: G) -> Self {
        let (labels, queue, bests) = Default::default();
        let (key_states, rivals) = (KeyStates::new(board.level), Rivals::new(Vec::new()));
        Self {
            board,
            game,
            key_states,
            spare: None,
            labels,
            rivals,
            queue,
            bests,
            horizon: u32::MAX,
        }
    }

    /// Drops the search that is under way. The game may then change.
    pub(super) fn reset(&mut self) {
        self.spare = None;
    }

    fn start(&mut self, spare: i64, effort: &mut Effort) -> Result<(), Error> {
        self.labels.clear();
        self.queue.clear();
        self.key_states = KeyStates::new(self.board.level);
        self.rivals = Rivals::new(self.game.start(self.key_states.lacks(KeyStates::FIRST)));
        self.bests = memory::filled(Best { spare: -1, progress: 0 }, self.board.stop_count())?;
        effort.spend(self.bests.len() + 4 * self.board.level.items.all.len());
        let leg = Leg { loss: 0, to: self.board.entrance(), cost: 0 };
        let keys = KeyStates::FIRST;
        self.labels.push(Label {
            spare,
            leg,
            change: 0,
            before: 0,
            laps_since: None,
            keys,
            used: 0,
            beyond: 0,
        });
        self.queue.push((0, spare, Reverse(0)));
        self.spare = Some(spare);
        Ok(())
    }

    /// A tour that answers the question, or one that has come as far as the horizon. Asked about
    /// the same spare again, it goes on where it was.
    pub(super) fn find(
        &mut self,
        question: Question<'_>,
        effort: &mut Effort,
    ) -> Result<Option<Tour>, Halt> {
        let Question { spare, wanted, .. } = question;
        if self.spare != Some(spare) {
            self.start(spare, effort)?;
        }
        let mut lacks = self.rivals.row(0).to_vec();
        while let Some(&(.., Reverse(number))) = self.queue.peek() {
            let (bytes, work) = self.game.costs();
            effort.spend(work + std::mem::take(&mut self.rivals.work));
            effort.check(bytes + self.bytes())?;
            let label = self.labels[number as usize];
            if label.spare >= wanted[label.leg.to as usize] || label.beyond >= self.horizon {
                return Ok(Some(self.tour(number)?));
            }
            self.queue.pop();
            if self.rivals.is_beaten(number) {
                continue;
            }
            effort.spend(12 + (1 + lacks.len() / 4) * self.board.legs(label.leg.to).len());
            let front = self.game.front(label.leg.to, label.keys, &self.key_states);
            let crowd = self.rivals.front(front)?.count;
            if let Some(laps) = self.laps(number, crowd) {
                lacks.copy_from_slice(self.rivals.row(number));
                self.offer(laps, &lacks, question)?;
            } else {
                self.follow_legs(number, &mut lacks, question)?;
            }
        }
        Ok(None)
    }

    fn bytes(&self) -> usize {
        let labels = self.labels.capacity() * size_of::<Label>() + 16 * self.queue.capacity();
        labels + self.rivals.bytes() + self.key_states.bytes()
    }

    fn follow_legs(
        &mut self,
        before: u32,
        lacks: &mut [u64],
        question: Question<'_>,
    ) -> Result<(), Error> {
        let (board, from) = (self.board, self.labels[before as usize]);
        for &leg in board.legs(from.leg.to).iter().take_while(|leg| leg.loss <= from.spare) {
            let Some(keys) = board.use_keys(&mut self.key_states, from.keys, leg.to) else {
                continue;
            };
            lacks.copy_from_slice(self.rivals.row(before));
            let (damages_before, lacks_after) =
                (self.key_states.damages(from.keys), self.key_states.lacks(keys));
            let entry =
                self.game.enter(leg, from.used, Keys { damages_before, lacks_after }, lacks);
            if let Some(spare) = entry.survive(from.spare - leg.loss, board.headroom) {
                let change = entry.change - leg.loss;
                let label = Label { spare, leg, change, before, laps_since: None, keys, ..from };
                self.offer(label, lacks, question)?;
            }
        }
        Ok(())
    }

    /// Keeps a label, unless it is beaten or its front is full.
    #[inline]
    fn offer(
        &mut self,
        mut label: Label,
        lacks: &[u64],
        question: Question<'_>,
    ) -> Result<(), Error> {
        let (stop, spare) = (label.leg.to, label.spare);
        let front = self.game.front(stop, label.keys, &self.key_states);
        let &Front { count, highest, .. } = self.rivals.front(front)?;
        let has_room = count < self.game.width() + if spare > highest { LATECOMERS } else { 0 };
        if !has_room || !self.rivals.offer(front, spare, lacks)? {
            return Ok(());
        }
        let (progress, best) =
            (self.key_states.progress(label.keys), &mut self.bests[stop as usize]);
        *best = Best { spare: best.spare.max(spare), progress: best.progress.max(progress + 1) };
        // A label that wins need not wait its turn.
        let is_new_ground =
            question.reached.get(stop as usize).is_some_and(|&known| known <= progress);
        label.beyond = if is_new_ground { label.beyond + 1 } else { 0 };
        let layer = if spare >= question.wanted[stop as usize] { u32::MAX } else { progress };
        self.queue.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes: self.bytes() })?;
        self.queue.push((layer, spare, Reverse(self.labels.len() as u32)));
        label.used = self.game.keep(stop, label.used)?;
        memory::push(&mut self.labels, label)
    }

    /// If a label's walk has gone round a loop that gains, the label that endless laps give. The
    /// more labels its front has taken, the longer the loops that are looked for.
    fn laps(&mut self, last: u32, crowd: u32) -> Option<Label> {
        let (end, mut number) = (self.labels[last as usize], last);
        // Going backwards, a lap ends with at most the cap and the least of these sums.
        let (mut sum, mut least) = (0, 0);
        for _ in 0..8 * crowd.saturating_sub(1) {
            let label = &self.labels[number as usize];
            if number == 0
                || (label.keys, label.used, label.laps_since) != (end.keys, end.used, None)
                || self.board.stop(label.leg.to).refills
            {
                return None;
            }
            (least, sum, number) = (least.min(sum), sum + label.change, label.before);
            self.rivals.work += 1;
            let earlier = &self.labels[number as usize];
            if (earlier.leg.to, earlier.keys, earlier.used) == (end.leg.to, end.keys, end.used)
                && self.rivals.row(number) == self.rivals.row(last)
            {
                let spare = self.board.headroom + least;
                let laps =
                    Label { spare, change: 0, before: last, laps_since: Some(number), ..end };
                return (sum > 0 && spare > end.spare).then_some(laps);
            }
        }
        None
    }

    fn tour(&self, last: u32) -> Result<Tour, Error> {
        let (mut numbers, mut number) = (Vec::new(), last);
        while number != 0 {
            memory::push(&mut numbers, number)?;
            number = self.labels[number as usize].before;
        }
        numbers.reverse();
        memory::collect(numbers.iter().map(|&number| {
            let Label { spare, leg, laps_since, keys, .. } = self.labels[number as usize];
            let repeats_after = laps_since.and_then(|since| numbers.binary_search(&since).ok());
            Stage { leg, spare, progress: self.key_states.progress(keys), repeats_after }
        }))
    }
}
