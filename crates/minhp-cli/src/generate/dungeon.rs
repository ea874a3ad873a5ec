//! A dungeon of halls and corridors.
//!
//! The map is cut into blocks with a hall each. Every hall has a corridor up or to
//! the left, and some have both, so all are joined to the start. The doors of a key
//! close every corridor across one diagonal of blocks, and the key lies before it.
//! A room follows from the seed and its place, so nothing but the stock is stored.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::rng::Rng;

const BLOCK: usize = 8;
const MAX_KEYS: usize = 3;
const POTIONS: [(u8, i32); 2] = [(b'!', 20), (b'+', 40)];
const MONSTERS: [(u8, i32); 2] = [(b'g', -5), (b'T', -15)];

/// The rules file that generated dungeons are made for.
pub(crate) fn dungeon_rules(with_spent_keys: bool) -> String {
    let pickup = |&(glyph, value): &(u8, i32)| {
        format!("char = \"{}\"\nvalue = {value}\nonce = true", char::from(glyph))
    };
    let locks = (b'a'..).take(MAX_KEYS).map(char::from).flat_map(|key| {
        [
            format!("char = \"{key}\"\nkey = \"{key}\""),
            format!("char = \"{}\"\ndoor = \"{key}\"", key.to_ascii_uppercase()),
        ]
    });
    let mut entries = Vec::from_iter(POTIONS.iter().chain(&MONSTERS).map(pickup).chain(locks));
    if with_spent_keys {
        entries.push("char = \"y\"\nkey = \"y\"".into());
        entries.push("char = \"Y\"\ndoor = \"y\"\nspends = true".into());
    }
    let entries: String = entries.iter().map(|entry| format!("\n[[tile]]\n{entry}\n")).collect();
    format!("# Rules for the levels of `minhp gen dungeon`.\nstep-cost = 1\ncap = 100\n{entries}")
}

/// What a dungeon holds. `None` is the usual amount for its size.
pub(crate) struct Stock {
    pub(crate) potions: Option<usize>,
    pub(crate) monsters: Option<usize>,
    pub(crate) keys: Option<usize>,
    pub(crate) spent_keys: usize,
}

type Place = (usize, usize);

pub(crate) struct Dungeon {
    size: Place,
    blocks: Place,
    seed: u64,
    /// For each key, the first diagonal of blocks behind its doors.
    locked_diagonals: Vec<usize>,
    stock: HashMap<Place, u8>,
}

/// The rows or columns from `a` to `b`, in either order.
fn span(a: usize, b: usize) -> RangeInclusive<usize> {
    a.min(b)..=a.max(b)
}

impl Dungeon {
    pub(crate) fn new(rows: usize, cols: usize, seed: u64, stock: Stock) -> Result<Self, String> {
        if rows < BLOCK || cols < BLOCK {
            return Err(format!(
                "a dungeon has at least {BLOCK} rows and columns; raise --rows and --cols"
            ));
        }
        let blocks = (rows / BLOCK, cols / BLOCK);
        let diagonals = blocks.0 + blocks.1 - 1;
        let most_keys = MAX_KEYS.min(diagonals - 1);
        let keys = stock.keys.unwrap_or(most_keys);
        if keys > most_keys {
            return Err(format!(
                "a dungeon of this size has at most {most_keys} keys; lower --keys"
            ));
        }
        let locked_diagonals = (1..=keys).map(|key| (key * diagonals).div_ceil(keys + 1)).collect();
        let mut dungeon =
            Self { size: (rows, cols), blocks, seed, locked_diagonals, stock: HashMap::new() };
        // The usual stock is bounded, so that memory does not grow with the map.
        let usual = |amount: usize| (blocks.0 * blocks.1).min(1 << 20) * amount / 64;
        let (potions, monsters) =
            (stock.potions.unwrap_or(usual(16)), stock.monsters.unwrap_or(usual(40)));
        if potions.saturating_add(monsters) > (6 * blocks.0 * blocks.1).min(1 << 24) {
            return Err(
                "that many potions and monsters do not fit; lower them, or raise --rows and --cols"
                    .into(),
            );
        }
        let mut rng = Rng::new(seed);
        for key in 0..keys {
            let first = key.checked_sub(1).map_or(0, |before| dungeon.locked_diagonals[before]);
            let diagonal = first + rng.below(dungeon.locked_diagonals[key] - first);
            let top = diagonal.saturating_sub(blocks.1 - 1);
            let row = top + rng.below(diagonal.min(blocks.0 - 1) - top + 1);
            dungeon.stock.insert(dungeon.centre((row, diagonal - row)), b'a' + key as u8);
        }
        for (count, kinds) in [(potions, POTIONS), (monsters, MONSTERS)] {
            for _ in 0..count {
                let mut places = std::iter::repeat_with(|| (rng.below(rows), rng.below(cols)));
                let free = places.find(|&pos| dungeon.glyph(pos) == b'.').unwrap_or_default();
                dungeon.stock.insert(free, kinds[rng.below(2)].0);
            }
        }
        dungeon.add_spent_keys(stock.spent_keys, &mut rng).map(|()| dungeon)
    }

    /// Puts doors at the mouths of corridors. The key of each lies in the hall before
    /// it, so the level can still be won, though not by opening doors in any order.
    fn add_spent_keys(&mut self, count: usize, rng: &mut Rng) -> Result<(), String> {
        let (mut placed, mut tries) = (0, count.min(1 << 20) * 200);
        while placed < count {
            tries = usize::checked_sub(tries, 1).ok_or(
                "that many spent keys do not fit; lower --spent-keys, or raise --rows and --cols",
            )?;
            let block = (rng.below(self.blocks.0), rng.below(self.blocks.1));
            let (door, before) = match self.exits(block) {
                (true, _) => (
                    (block.0 * BLOCK, self.centre((block.0 - 1, block.1)).1),
                    (block.0 - 1, block.1),
                ),
                (_, true) => (
                    (self.centre((block.0, block.1 - 1)).0, block.1 * BLOCK),
                    (block.0, block.1 - 1),
                ),
                _ => continue,
            };
            let hall = self.centre(before);
            let key = (hall.0 - 1 + rng.below(3), hall.1 - 1 + rng.below(3));
            if self.glyph(door) == b'.' && self.glyph(key) == b'.' {
                self.stock.extend([(door, b'Y'), (key, b'y')]);
                placed += 1;
            }
        }
        Ok(())
    }

    pub(crate) fn value_of(glyph: u8) -> i32 {
        POTIONS.iter().chain(&MONSTERS).find(|kind| kind.0 == glyph).map_or(0, |kind| kind.1)
    }

    /// The rooms row by row, as a text map draws them.
    pub(crate) fn into_glyphs(self) -> impl Iterator<Item = u8> {
        let (rows, cols) = self.size;
        (0..rows * cols).map(move |room| self.glyph((room / cols, room % cols)))
    }

    fn centre(&self, block: Place) -> Place {
        let mut rng = Rng::at(self.seed, block);
        (block.0 * BLOCK + 3 + rng.below(3), block.1 * BLOCK + 3 + rng.below(3))
    }

    /// Whether a block has a corridor up, and one to the left.
    fn exits(&self, block: Place) -> (bool, bool) {
        let roll = Rng::at(!self.seed, block).below(8);
        (block.0 > 0 && (block.1 == 0 || roll < 5), block.1 > 0 && (block.0 == 0 || roll >= 3))
    }

    fn glyph(&self, pos: Place) -> u8 {
        let ((row, col), last) = (pos, (self.size.0 - 1, self.size.1 - 1));
        let block = ((row / BLOCK).min(self.blocks.0 - 1), (col / BLOCK).min(self.blocks.1 - 1));
        let (centre, (up, left)) = (self.centre(block), self.exits(block));
        let (top, side) = (block.0 * BLOCK, block.1 * BLOCK);
        // A corridor leaves the centre of the block above or to the left in a straight
        // line, and bends towards this block's centre.
        let from_above =
            up.then(|| self.centre((block.0 - 1, block.1)).1).or((block == (0, 0)).then_some(0));
        let from_left = left.then(|| self.centre((block.0, block.1 - 1)).0);
        let comes_down = from_above.is_some_and(|at| {
            col == at && row <= centre.0 || row == centre.0 && span(at, centre.1).contains(&col)
        });
        let comes_across = from_left.is_some_and(|at| {
            row == at && col <= centre.1 || col == centre.1 && span(at, centre.0).contains(&row)
        });
        let is_last = block == (self.blocks.0 - 1, self.blocks.1 - 1);
        let goes_down = col == centre.1
            && row > centre.0
            && (is_last || block.0 + 1 < self.blocks.0 && self.exits((block.0 + 1, block.1)).0);
        let goes_across = row == centre.0
            && col > centre.1
            && block.1 + 1 < self.blocks.1
            && self.exits((block.0, block.1 + 1)).1;
        let mut rng = Rng::at(self.seed ^ 1, block);
        let mut is_within = |at: usize, centre: usize| {
            (centre - 1 - rng.below(2)..=centre + 1 + rng.below(2)).contains(&at)
        };
        let is_hall = is_within(row, centre.0) & is_within(col, centre.1);
        let lock = self.locked_diagonals.iter().position(|&diagonal| diagonal == block.0 + block.1);
        match self.stock.get(&pos) {
            Some(&glyph) => glyph,
            None if pos == (0, 0) => b'S',
            None if pos == last => b'E',
            None if comes_down && row == top || comes_across && col == side => {
                lock.map_or(b'.', |key| b'A' + key as u8)
            }
            None if is_hall || comes_down || comes_across || goes_down || goes_across => b'.',
            None if is_last && row == last.0 && col > centre.1 => b'.',
            None => b'#',
        }
    }
}
