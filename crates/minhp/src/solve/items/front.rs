//! The labels that have gone on from one stop, and which new ones they beat.
//!
//! A label's *row* is its spare and then its *assets*, a bit each: keys taken, potions
//! left and monsters killed. It beats another if it has as much spare and all of that
//! one's assets. Without a cap no health is ever wasted, so a surplus of health makes up for
//! an asset too.

use crate::{Error, memory};

/// Spares are sorted into so many grades.
const GRADES: usize = 64;

#[derive(Default)]
pub(super) struct Front {
    rows: Vec<u64>,
    /// Under a cap, each full block of 64 rows is also kept turned on its side: a word
    /// for each grade and for each asset, whose bits say which rows have it. So one
    /// `and` tests 64 rows.
    columns: Vec<u64>,
    /// The assets that some row of those blocks lacks.
    varying: Vec<u64>,
}

fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

fn beats(one: &[u64], other: &[u64]) -> bool {
    one[0] >= other[0] && one[1..].iter().zip(&other[1..]).all(|(own, wanted)| wanted & !own == 0)
}

/// `prices` say what it takes to make up for each asset.
fn beats_at_a_price(one: &[u64], other: &[u64], prices: &[i64]) -> bool {
    let Some(mut surplus) = one[0].checked_sub(other[0]) else { return false };
    (1..one.len()).all(|word| {
        bits(other[word] & !one[word]).all(|bit| {
            surplus
                .checked_sub(prices[64 * (word - 1) + bit].cast_unsigned())
                .inspect(|&left| surplus = left)
                .is_some()
        })
    })
}

impl Front {
    /// Adds a row unless one here beats it, in a level without a cap.
    pub(super) fn admit_at_prices(
        &mut self,
        row: &[u64],
        prices: &[i64],
        work: &mut usize,
    ) -> Result<bool, Error> {
        let (width, mut at) = (row.len(), 0);
        *work += self.rows.len() / 4;
        if self.rows.chunks_exact(width).any(|own| beats_at_a_price(own, row, prices)) {
            return Ok(false);
        }
        while let Some(skipped) =
            self.rows[at..].chunks_exact(width).position(|own| beats_at_a_price(row, own, prices))
        {
            let last = self.rows.len() - width;
            at += skipped * width;
            self.rows.copy_within(last.., at);
            self.rows.truncate(last);
        }
        self.add(row)
    }

    /// Adds a row unless one here beats it, in a level with this headroom.
    pub(super) fn admit(
        &mut self,
        row: &[u64],
        headroom: i64,
        wanted: &mut Vec<usize>,
        work: &mut usize,
    ) -> Result<bool, Error> {
        let (width, block) = (row.len(), 64 * row.len());
        let grade = |spare: u64| (spare / (headroom.cast_unsigned() / GRADES as u64 + 1)) as usize;
        *work += 8 + self.columns.len() / block;
        if self.rows[self.columns.len()..].chunks_exact(width).any(|own| beats(own, row)) {
            return Ok(false);
        }
        wanted.clear();
        wanted.push(grade(row[0]));
        for (word, varying) in self.varying.iter().enumerate() {
            wanted.extend(bits(row[word + 1] & varying).map(|bit| GRADES + 64 * word + bit));
        }
        for (columns, rows) in
            self.columns.chunks_exact(block).zip(self.rows.chunks_exact(block)).rev()
        {
            let mut rivals = u64::MAX;
            for some in wanted.chunks(4) {
                rivals = some.iter().fold(rivals, |rivals, &column| rivals & columns[column]);
                if rivals == 0 {
                    break;
                }
            }
            if bits(rivals).any(|nth| rows[nth * width] >= row[0]) {
                return Ok(false);
            }
        }
        self.add(row)?;
        if self.rows.len() - self.columns.len() == block {
            let first = self.columns.len();
            memory::reserve(&mut self.columns, block)?;
            self.columns.resize(first + block, 0);
            self.varying.resize(width - 1, 0);
            let columns = &mut self.columns[first..];
            for (nth, own) in self.rows[first..].chunks_exact(width).enumerate() {
                columns[..=grade(own[0])].iter_mut().for_each(|column| *column |= 1 << nth);
                for word in 1..width {
                    self.varying[word - 1] |= !own[word];
                    bits(own[word]).for_each(|bit| columns[64 * word + bit] |= 1 << nth);
                }
            }
        }
        Ok(true)
    }

    fn add(&mut self, row: &[u64]) -> Result<bool, Error> {
        memory::reserve(&mut self.rows, row.len())?;
        self.rows.extend_from_slice(row);
        Ok(true)
    }
}
