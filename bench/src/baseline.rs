//! What the kernel is held against: a rolling row in C, and reading the cells.

use fearless_simd::{Level, dispatch};

mod c {
    unsafe extern "C" {
        pub fn row_i16(cells: *const i16, rows: usize, cols: usize) -> i64;
        pub fn row_i32(cells: *const i32, rows: usize, cols: usize) -> i64;
        pub fn row_i32_wide(cells: *const i32, rows: usize, cols: usize) -> i64;
    }
}

pub type Row<T> = unsafe extern "C" fn(*const T, usize, usize) -> i64;
pub const ROW_I16: Row<i16> = c::row_i16;
pub const ROW_I32: Row<i32> = c::row_i32;
/// For needs beyond `i32`.
pub const ROW_I32_WIDE: Row<i32> = c::row_i32_wide;

pub fn rolling_row<T>(row: Row<T>, cells: &[T], cols: usize) -> i64 {
    assert!(!cells.is_empty() && cells.len().is_multiple_of(cols));
    // SAFETY: the functions above read `rows * cols` cells, which is all of `cells`.
    unsafe { row(cells.as_ptr(), cells.len() / cols, cols) }
}

/// Reads every cell once, with the widest vectors, on `threads` threads.
pub fn read<T: Copy + Default + Send + Sync + std::ops::BitXor<Output = T>>(
    cells: &[T],
    threads: usize,
) {
    let read = |cells: &[T]| {
        let xor =
            dispatch!(Level::new(), _ => cells.iter().fold(T::default(), |xor, &cell| xor ^ cell));
        std::hint::black_box(xor);
    };
    let (own, rest) = cells.split_at(cells.len() / threads);
    std::thread::scope(|scope| {
        for part in rest.chunks(own.len()) {
            scope.spawn(move || read(part));
        }
        read(own);
    });
}
