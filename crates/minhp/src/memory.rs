//! Memory that grows with a level is asked for here, so that a lack of it is an
//! error and not an abort.

use crate::Error;

/// Makes room for `more` items.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let modest = more.max(items.len() / 8);
    let grown = items.try_reserve(more).or_else(|_| items.try_reserve_exact(modest));
    grown.map_err(|_| Error::OutOfMemory { bytes: modest.saturating_mul(size_of::<T>()) })
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Error> {
    reserve(items, 1).map(|()| items.push(item))
}

pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    reserve(&mut all, items.len())?;
    all.extend(items);
    Ok(all)
}

pub(crate) fn filled<T: Clone>(item: T, count: usize) -> Result<Vec<T>, Error> {
    collect(std::iter::repeat_n(item, count))
}

/// Numbers that are 0, or `false`. The system hands out such memory only where it is written to.
pub(crate) fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>, Error> {
    check(count, size_of::<T>())?;
    Ok(vec![T::default(); count])
}

/// Checks that `count` things of `bytes` each can be had, for work that takes them
/// in many small pieces.
pub(crate) fn check(count: usize, bytes: usize) -> Result<(), Error> {
    const TRIFLE: usize = 1 << 20;
    let total = count.saturating_mul(bytes);
    if total < TRIFLE {
        Ok(())
    } else {
        reserve::<u8>(std::hint::black_box(&mut Vec::new()), total)
    }
}
