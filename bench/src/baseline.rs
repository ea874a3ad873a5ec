//! What the kernel is held against: scalar code in C, and reading the cells.

use fearless_simd::{Level, dispatch};

pub type Rows<T> = unsafe extern "C" fn(usize, *const T, usize, usize, *mut i64) -> i64;

unsafe extern "C" {
    pub fn rows_i16(_: usize, _: *const i16, _: usize, _: usize, _: *mut i64) -> i64;
    pub fn rows_i32(_: usize, _: *const i32, _: usize, _: usize, _: *mut i64) -> i64;
    /// For needs beyond `i32`.
    pub fn rows_i32_wide(_: usize, _: *const i32, _: usize, _: usize, _: *mut i64) -> i64;
}

/// The variants of the C code. The first take one row a pass.
pub const VARIANTS: usize = 6;
pub const ONE_ROW_VARIANTS: usize = 2;

/// The need, for a grid as wide as `scratch`.
pub fn scalar<T>(rows: Rows<T>, variant: usize, cells: &[T], scratch: &mut [i64]) -> i64 {
    let cols = scratch.len();
    assert!(variant < VARIANTS && !cells.is_empty() && cells.len().is_multiple_of(cols));
    // SAFETY: the functions above read all of `cells`, and write at most `cols` of `i64`.
    unsafe { rows(variant, cells.as_ptr(), cells.len() / cols, cols, scratch.as_mut_ptr()) }
}

/// The instruction set that the kernel runs on.
pub fn instruction_set() -> &'static str {
    let level = dispatch!(Level::new(), simd => format!("{simd:?}"));
    let names = [
        // The kernels leave AVX-512 aside.
        ("Avx512", "AVX2"),
        ("Avx2", "AVX2"),
        ("Sse4", "SSE4.2"),
        ("Sse2", "SSE2"),
        ("Neon", "NEON"),
    ];
    names.iter().find(|name| level.starts_with(name.0)).map_or("no vectors", |name| name.1)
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
