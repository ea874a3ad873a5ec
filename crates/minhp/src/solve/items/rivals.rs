//! The labels that a search keeps, and which new ones they beat.
//!
//! A label has a spare and a row of [lacks](super::fronts). It beats one in its *front* that has no
//! more spare and all of its lacks. A row differs from the first in few bits, so a short digest of
//! those tells most labels apart.

use crate::{Error, memory};

#[derive(Clone, Copy)]
struct Rival {
    spare: i64,
    /// A row that has all the lacks of another has all the bits of its digest.
    digest: u128,
    label: u32,
}

impl Rival {
    #[inline(always)]
    fn may_beat(&self, other: &Self) -> bool {
        (self.digest & !other.digest == 0) & (self.spare >= other.spare)
    }
}

#[inline(never)]
fn has_all(row: &[u64], of: &[u64]) -> bool {
    of.iter().zip(row).all(|(some, all)| some & !all == 0)
}

#[derive(Clone, Default)]
pub(super) struct Front {
    /// Those that none has beaten.
    rivals: Vec<Rival>,
    /// How many labels it has taken, and their highest spare.
    pub(super) count: u32,
    pub(super) highest: i64,
}

pub(super) struct Rivals {
    fronts: Vec<Front>,
    width: usize,
    rows: Vec<u64>,
    is_beaten: Vec<bool>,
    /// How many labels were looked at, until the owner takes the count.
    pub(super) work: usize,
}

impl Rivals {
    /// With the first label, which is in no front.
    pub(super) fn new(lacks: Vec<u64>) -> Self {
        Self {
            fronts: Vec::new(),
            width: lacks.len(),
            rows: lacks,
            is_beaten: vec![false],
            work: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rivals = self.is_beaten.capacity() * size_of::<Rival>();
        8 * self.rows.capacity() + rivals + self.fronts.capacity() * size_of::<Front>()
    }

    #[inline]
    pub(super) fn row(&self, label: u32) -> &[u64] {
        &self.rows[label as usize * self.width..][..self.width]
    }

    pub(super) fn is_beaten(&self, label: u32) -> bool {
        self.is_beaten[label as usize]
    }

    #[inline]
    pub(super) fn front(&mut self, front: usize) -> Result<&Front, Error> {
        if let Some(missing) =
            (front + 1).checked_sub(self.fronts.len()).filter(|&missing| missing > 0)
        {
            memory::reserve(&mut self.fronts, missing)?;
            self.fronts.resize(front + 1, Front::default());
        }
        Ok(&self.fronts[front])
    }

    #[inline]
    fn digest(&self, lacks: &[u64]) -> u128 {
        let (mut gained, mut lost) = (0_u64, 0_u64);
        for (now, first) in lacks.iter().zip(&self.rows) {
            gained = gained.rotate_left(23) | now & !first;
            lost = lost.rotate_left(23) | first & !now;
        }
        u128::from(gained) << 64 | u128::from(!lost)
    }

    /// Keeps the next label unless one in its front beats it. Returns whether it did.
    #[inline]
    pub(super) fn offer(&mut self, front: usize, spare: i64, lacks: &[u64]) -> Result<bool, Error> {
        let new = Rival { spare, digest: self.digest(lacks), label: self.is_beaten.len() as u32 };
        let (front, rows, width) = (&mut self.fronts[front], &self.rows, self.width);
        let row = |label: u32| &rows[label as usize * width..][..width];
        if let Some(nth) = front
            .rivals
            .iter()
            .rposition(|old| old.may_beat(&new) && has_all(lacks, row(old.label)))
        {
            // Who wins once is likely to win again, and so is asked sooner.
            let count = front.rivals.len();
            front.rivals.swap(nth, nth.midpoint(count));
            self.work += 1 + (count - nth) / 8;
            return Ok(false);
        }
        self.work += front.rivals.len() / 4;
        let mut first = 0;
        while let Some(further) = front.rivals[first..]
            .iter()
            .position(|old| new.may_beat(old) && has_all(row(old.label), lacks))
        {
            first += further;
            self.is_beaten[front.rivals.swap_remove(first).label as usize] = true;
        }
        (front.count, front.highest) = (front.count + 1, front.highest.max(spare));
        memory::push(&mut front.rivals, new)?;
        memory::push(&mut self.is_beaten, false)?;
        memory::reserve(&mut self.rows, width)?;
        self.rows.extend_from_slice(lacks);
        Ok(true)
    }
}
