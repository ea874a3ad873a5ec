//! The labels that were settled at each place, as far as they can still beat another.

use crate::{Error, memory};

/// A spare and a total.
type Pair = (i64, f64);

pub(super) struct Fronts {
    /// For each place, one more than the most spare of a label there, and one more than the number
    /// of its front. All zeros stands for none, so a short trip touches little memory.
    places: Vec<(i64, u32)>,
    /// Each by rising spare and total.
    fronts: Vec<Vec<Pair>>,
    /// Whether the labels of a place come by rising total. Then no fronts are kept, for a label is
    /// beaten if any had as much spare.
    pub(super) come_in_order: bool,
    pub(super) bytes: usize,
}

impl Fronts {
    pub(super) fn new(places: usize, come_in_order: bool) -> Result<Self, Error> {
        Ok(Self { places: memory::zeros(places)?, fronts: Vec::new(), come_in_order, bytes: 0 })
    }

    /// Makes room for places up to this one.
    pub(super) fn include(&mut self, place: usize) -> Result<(), Error> {
        while self.places.len() <= place {
            memory::push(&mut self.places, (0, 0))?;
        }
        Ok(())
    }

    /// The most spare that a label had there; below 0 if there was none.
    #[inline(always)]
    pub(super) fn most_spare(&self, place: usize) -> i64 {
        self.places[place].0 - 1
    }

    /// Whether a label had at least this spare, and no higher total.
    #[inline(always)]
    pub(super) fn beat(&self, place: usize, spare: i64, total: f64) -> bool {
        let (above_all, number) = self.places[place];
        if spare >= above_all {
            return false;
        } else if self.come_in_order {
            return true;
        }
        let Some(front) = self.fronts.get((number as usize).wrapping_sub(1)) else { return false };
        let least = front.get(front.partition_point(|pair| pair.0 < spare));
        least.is_some_and(|pair| pair.1 <= total)
    }

    /// Takes in a label that is not beaten.
    #[inline(always)]
    pub(super) fn add(&mut self, place: usize, spare: i64, total: f64) -> Result<(), Error> {
        let (above_all, number) = &mut self.places[place];
        *above_all = (spare + 1).max(*above_all);
        if self.come_in_order {
            return Ok(());
        } else if *number == 0 {
            memory::push(&mut self.fronts, Vec::new())?;
            (*number, self.bytes) = (self.fronts.len() as u32, self.bytes + 100);
        }
        let front = &mut self.fronts[*number as usize - 1];
        let end = front.partition_point(|pair| pair.0 <= spare);
        let beaten = front[..end].partition_point(|pair| pair.1 < total)..end;
        memory::reserve(front, 1)?;
        front.splice(beaten, [(spare, total)]);
        self.bytes += 3 * size_of::<Pair>() / 2;
        Ok(())
    }
}
