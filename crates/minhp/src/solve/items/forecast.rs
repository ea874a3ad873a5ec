//! With few potions, an easier game can be solved outright: monsters are dead, and doors that spend
//! keys stand open. What a state needs in that game, it needs at least in the real one.
//!
//! A *mark* is a stop with a potion, a key or a goal. A *row* stands for the keys in hand and a set
//! of potions drunk. For each mark it holds what the walker needs who goes there next. Rows with
//! more used up are filled first. Amounts are scaled to 16 bits, in the walker's favour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{Board, Leg};
use super::effort::{Effort, Halt};
use crate::level::rules::NEVER;
use crate::solve::locks::KeyStates;
use crate::{Error, memory};

pub(crate) const FORESEEN_POTIONS: usize = if cfg!(test) { 5 } else { 20 };
const MOST_MARKS: usize = 24;
const MOST_ROWS: usize = 1 << FORESEEN_POTIONS;
const MOST_HANDS: usize = 16;
const MOST_LEGS: usize = 1 << 15;

/// An amount for each mark.
type Row = [i16; MOST_MARKS];
const TOO_MUCH: i16 = i16::MAX;
const HIGHEST: i64 = if cfg!(test) { 12 } else { 16_000 };

#[derive(Clone, Copy)]
struct Mark {
    stop: u32,
    /// A bit for each potion here.
    potions: usize,
    /// The most that the move into it takes, which its potions can make up for.
    last_move: i64,
}

/// The keys in hand, and what follows from them.
struct Hand {
    keys: u32,
    /// The hand after each mark; `None` if it is out of reach.
    after: Vec<Option<usize>>,
    /// For each stop, what the way to each mark takes.
    ways: Vec<[i64; MOST_MARKS]>,
}

pub(super) struct Forecast {
    marks: Vec<Mark>,
    /// The values of the potions, by their bits.
    potions: Vec<i64>,
    hands: Vec<Hand>,
    /// What one unit stands for, and the cap and the hands' ways in such units.
    scale: i64,
    headroom: i16,
    ways: Vec<Vec<Row>>,
    goals: u32,
    rows: Vec<Row>,
    /// How many sets of potions have no rows yet.
    unfilled: usize,
    /// The hands, each after all that it can become.
    order: Vec<usize>,
}

impl Forecast {
    /// The row of a walker at the entrance.
    pub(super) const FIRST: u32 = 0;

    /// An empty one; `None` if it would be too large. The board must not heal for ever.
    pub(super) fn new(board: &Board<'_>) -> Result<Option<Self>, Error> {
        let too_many = board.leg_count().max(board.stop_count()) > MOST_LEGS
            || board.potion_count() > FORESEEN_POTIONS;
        if too_many {
            return Ok(None);
        }
        let all_open = KeyStates::with_open(board.level, |_| true);
        for mut key_states in [KeyStates::of_lasting_keys(board.level), all_open] {
            let (marks, potions) = marks(board, &key_states);
            let most = MOST_HANDS.min(MOST_ROWS >> potions.len());
            if marks.len() <= MOST_MARKS
                && let Some(hands) = hands(board, &mut key_states, &marks, most)?
            {
                let mut order = Vec::from_iter(0..hands.len());
                order.sort_by_key(|&hand| Reverse(key_states.progress(hands[hand].keys)));
                return Ok(Some(Self::scaled(board, marks, potions, hands, order)));
            }
        }
        Ok(None)
    }

    fn scaled(
        board: &Board<'_>,
        marks: Vec<Mark>,
        potions: Vec<i64>,
        hands: Vec<Hand>,
        order: Vec<usize>,
    ) -> Self {
        let all_ways = hands.iter().flat_map(|hand| hand.ways.as_flattened());
        let longest = all_ways.filter(|&&way| way != NEVER).max().map_or(0, |&way| way);
        let highest = board.headroom.min(longest.saturating_mul(marks.len() as i64));
        let scale = highest / HIGHEST + 1;
        let shrink =
            |way: i64| if way == NEVER { TOO_MUCH } else { (way / scale).min(2 * HIGHEST) as i16 };
        let ways = hands
            .iter()
            .map(|hand| hand.ways.iter().map(|ways| ways.map(shrink)).collect())
            .collect();
        let is_goal = |(nth, mark): (usize, &Mark)| u32::from(board.stop(mark.stop).is_goal) << nth;
        let (goals, unfilled) = (marks.iter().enumerate().map(is_goal).sum(), 1 << potions.len());
        let headroom = (highest / scale) as i16;
        Self {
            marks,
            potions,
            hands,
            scale,
            headroom,
            ways,
            goals,
            rows: Vec::new(),
            unfilled,
            order,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.rows.capacity() * size_of::<Row>()
    }

    /// Goes on filling the rows, until they are all there.
    pub(super) fn fill(&mut self, effort: &mut Effort) -> Result<(), Halt> {
        if self.rows.is_empty() {
            self.rows =
                memory::filled([TOO_MUCH; MOST_MARKS], self.hands.len() << self.potions.len())?;
        }
        while let Some(drunk) = self.unfilled.checked_sub(1) {
            effort.check(0)?;
            effort.spend(8 * self.hands.len());
            for &hand in &self.order {
                for nth in 0..self.marks.len() {
                    self.rows[drunk * self.hands.len() + hand][nth] =
                        self.need_by(nth, drunk, hand);
                }
            }
            self.unfilled = drunk;
        }
        Ok(())
    }

    /// What a walker needs who goes to a mark next, beside what the way there takes.
    #[inline]
    fn need_by(&self, nth: usize, drunk: usize, hand: usize) -> i16 {
        let (mark, mut healing) = (self.marks[nth], 0);
        let Some(next_hand) = self.hands[hand].after[nth] else { return TOO_MUCH };
        let mut left = mark.potions & !drunk;
        let after = match self.goals >> nth & 1 {
            1 => 0,
            _ if left == 0 && next_hand == hand => return TOO_MUCH,
            _ => self.least((drunk | left) * self.hands.len() + next_hand, next_hand, mark.stop),
        };
        while left != 0 {
            healing += self.potions[left.trailing_zeros() as usize];
            left &= left - 1;
        }
        let up = |amount: i64| {
            if self.scale == 1 { amount } else { (amount + self.scale - 1) / self.scale }
        };
        let need = (i64::from(after) - up(healing)).max(-up(mark.last_move));
        if after > self.headroom { TOO_MUCH } else { need.max(-2 * HIGHEST) as i16 }
    }

    #[inline]
    fn least(&self, row: usize, hand: usize, stop: u32) -> i16 {
        let needs = self.rows[row].iter().zip(&self.ways[hand][stop as usize]);
        needs.fold(TOO_MUCH, |least, (need, way)| least.min(need.saturating_add(*way))).max(0)
    }

    /// The row after entering a stop.
    pub(super) fn after(&self, row: u32, stop: u32) -> u32 {
        let Some(nth) = self.marks.iter().position(|mark| mark.stop == stop) else { return row };
        let (drunk, hand) = (row as usize / self.hands.len(), row as usize % self.hands.len());
        let hand = self.hands[hand].after[nth].expect("real walks stay within reach");
        ((drunk | self.marks[nth].potions) * self.hands.len() + hand) as u32
    }

    /// The spare that a walker at a stop needs at least, or [`NEVER`].
    pub(super) fn need(&self, row: u32, stop: u32) -> i64 {
        let least = self.least(row as usize, row as usize % self.hands.len(), stop);
        if least > self.headroom { NEVER } else { i64::from(least) * self.scale }
    }

    /// What the potions that are left heal.
    pub(super) fn healing_left(&self, row: u32) -> i64 {
        let drunk = row as usize / self.hands.len();
        self.potions
            .iter()
            .enumerate()
            .filter(|(bit, _)| drunk >> bit & 1 == 0)
            .map(|it| it.1)
            .sum()
    }
}

/// Also the values of the potions.
fn marks(board: &Board<'_>, key_states: &KeyStates<'_>) -> (Vec<Mark>, Vec<i64>) {
    let potions = Vec::from_iter((0..board.pickups.len() as u32).filter(|&it| board.is_potion(it)));
    let mut marks = Vec::new();
    for stop in board.stops() {
        let bits =
            board.lying_at(stop).iter().filter_map(|pickup| potions.binary_search(pickup).ok());
        let potions = bits.map(|bit| 1 << bit).sum();
        if potions != 0 || board.stop(stop).is_goal || key_states.has_a_key(board.room(stop)) {
            marks.push(Mark { stop, potions, last_move: 0 });
        }
    }
    for leg in (0..=board.entrance()).flat_map(|from| board.legs(from)) {
        if let Ok(nth) = marks.binary_search_by_key(&leg.to, |mark| mark.stop) {
            marks[nth].last_move = marks[nth].last_move.max(last_move(board, *leg));
        }
    }
    (marks, potions.iter().map(|&potion| board.pickups[potion as usize].value).collect())
}

fn last_move(board: &Board<'_>, leg: Leg) -> i64 {
    i64::from(leg.cost) - board.stop(leg.to).value
}

/// All that the walker may come to hold; `None` if they are more than `most`.
fn hands(
    board: &Board<'_>,
    key_states: &mut KeyStates<'_>,
    marks: &[Mark],
    most: usize,
) -> Result<Option<Vec<Hand>>, Error> {
    let mut legs_into = memory::filled(Vec::new(), board.stop_count())?;
    for from in 0..=board.entrance() {
        for &leg in board.legs(from) {
            memory::push(
                &mut legs_into[leg.to as usize],
                (from, leg.loss + last_move(board, leg)),
            )?;
        }
    }
    let (mut all_keys, mut hands) = (vec![KeyStates::FIRST], Vec::new());
    while let Some(&keys) = all_keys.get(hands.len()) {
        if all_keys.len() > most {
            return Ok(None);
        }
        let entered =
            Vec::from_iter((0..=board.entrance()).map(|to| board.use_keys(key_states, keys, to)));
        let ways = memory::filled([NEVER; MOST_MARKS], board.stop_count())?;
        let mut hand = Hand { keys, after: Vec::new(), ways };
        for (nth, mark) in marks.iter().enumerate() {
            find_ways(&legs_into, &entered, mark.stop, |stop, way| hand.ways[stop][nth] = way);
            let is_in_reach = hand.ways[board.entrance() as usize][nth] != NEVER;
            let after = entered[mark.stop as usize].filter(|_| is_in_reach);
            all_keys.extend(after.filter(|after| !all_keys.contains(after)));
            hand.after.push(all_keys.iter().position(|&keys| Some(keys) == after));
        }
        hands.push(hand);
    }
    Ok(Some(hands))
}

/// Dijkstra's method, backwards from a stop, through those that can be `entered`.
fn find_ways(
    legs_into: &[Vec<(u32, i64)>],
    entered: &[Option<u32>],
    end: u32,
    mut note: impl FnMut(usize, i64),
) {
    let (mut queue, mut is_done) =
        (BinaryHeap::from([Reverse((0, end))]), vec![false; entered.len()]);
    while let Some(Reverse((way, stop))) = queue.pop() {
        if std::mem::replace(&mut is_done[stop as usize], true) {
            continue;
        }
        note(stop as usize, way);
        if entered[stop as usize].is_some() {
            let onward = legs_into[stop as usize].iter().filter(|leg| !is_done[leg.0 as usize]);
            queue.extend(onward.map(|&(from, takes)| Reverse((way + takes, from))));
        }
    }
}
