//! The classic game on one or two rows or columns, where vector lanes would have nothing to do.

use super::Cell;

/// Whether a cell is no `i32` is known only at the end, so until then sums may wrap around.
#[inline(always)]
fn spare_before<T: Cell>(after: i64, cell: T) -> i64 {
    after.wrapping_sub(cell.into()).max(0)
}

/// The spare that a walk along one line needs.
fn along_one<T: Cell>(line: &[T]) -> i64 {
    // The lowest of the running totals. Only their additions wait for each other.
    let (mut total, mut lowest) = (0_i64, [0; 4]);
    let (fours, rest) = line.as_chunks::<4>();
    for four in fours {
        for (lowest, &cell) in lowest.iter_mut().zip(four) {
            total = total.wrapping_add(cell.into());
            *lowest = total.min(*lowest);
        }
    }
    for &cell in rest {
        total = total.wrapping_add(cell.into());
        lowest[0] = total.min(lowest[0]);
    }
    lowest.into_iter().fold(0, i64::min).wrapping_neg()
}

/// The same for two lines side by side, given as pairs of cells from the goal's end backwards.
fn along_two<T: Cell>(pairs: impl Iterator<Item = (T, T)>) -> i64 {
    let (mut first, mut second) = (i64::MAX, 0);
    for (in_first, in_second) in pairs {
        second = spare_before(second, in_second);
        first = spare_before(first.min(second), in_first);
    }
    first
}

/// The spare that a grid needs, if it is thin. That is right only if every cell is an `i32`.
pub(super) fn spare<T: Cell>(cells: &[T], rows: usize, cols: usize) -> Option<i64> {
    if rows == 1 || cols == 1 {
        Some(along_one(cells))
    } else if rows == 2 {
        let (upper, lower) = cells.split_at(cols);
        Some(along_two(upper.iter().copied().zip(lower.iter().copied()).rev()))
    } else if cols == 2 {
        Some(along_two(cells.as_chunks::<2>().0.iter().rev().map(|&[left, right]| (left, right))))
    } else {
        None
    }
}
