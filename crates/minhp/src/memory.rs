//! Refusing a level that the system has no memory for, instead of aborting.

use crate::Error;

/// Checks that `count` things of `bytes` each can be had, without touching them.
pub(crate) fn check(count: usize, bytes: usize) -> Result<(), Error> {
    const TRIFLE: usize = 1 << 24;
    let (total, mut probe) = (count.saturating_mul(bytes), Vec::<u8>::new());
    if total < TRIFLE || std::hint::black_box(&mut probe).try_reserve_exact(total).is_ok() {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "this takes another {} MB, and there is no memory for it; use a smaller level",
        total >> 20
    )))
}
