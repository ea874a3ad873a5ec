use minhp_formats::{Reader, Source};

use crate::{assert_refused, with_rules};

fn climber() -> Reader {
    with_rules("climb = 1\nrecover = 0.5")
}

/// Asserts that a file gives the level that these heights give.
#[track_caller]
fn assert_heights(bytes: &[u8], heights: &[f64], cols: usize) {
    let read = climber().read(&Source::from_bytes("file", bytes)).unwrap();
    let given = climber().level_of_heights("file", heights.to_vec(), cols).unwrap();
    assert_eq!(read.cases, given.cases, "{}", String::from_utf8_lossy(bytes));
}

/// tifffile wrote both with a predictor: big-endian `int16`, and `float32` in a BigTIFF.
#[test]
fn tiffs_in_zstd_are_read() {
    let heights = Vec::from_iter((-20..34).map(f64::from));
    let strips = include_bytes!("files/zstd-strips.tif");
    assert_heights(strips, &heights, 18);
    assert_heights(include_bytes!("files/zstd-tiles.tif"), &heights, 18);
    assert_refused(&climber(), &strips[..strips.len() - 4], "cut short or damaged");
}
