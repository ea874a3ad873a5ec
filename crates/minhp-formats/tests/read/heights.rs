use minhp_formats::{Reader, Source};

use crate::{assert_refused, with_rules};

fn climber() -> Reader {
    with_rules("climb = 1\nrecover = 0.5")
}

/// Asserts that a file gives the level that these heights give.
#[track_caller]
fn assert_heights(bytes: &[u8], heights: &[f64], cols: usize) {
    let read = climber().levels(&Source::from_bytes("file", bytes)).unwrap();
    let given = climber().case_of_heights("file", heights.to_vec(), cols).unwrap();
    assert_eq!(read.cases, [given.into_level().unwrap()], "{}", String::from_utf8_lossy(bytes));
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

#[test]
fn whole_heights_fractions_and_gaps_mix_in_any_order() {
    let heights = [1.0, f64::NAN, 3.0, 4.0, 5.25, -1e-3, 7.0, f64::NAN, 9.0];
    for text in [
        "1,X,3\n4,5.25,-0.001\n7,nan,9\n",
        "1;X;3\r\n4;5,25;-0,001\r\n7;X;9",
        "[[1,null,3],[4,5.25,-1e-3],[7,null,9]]",
        "np.array([[1., nan, 3.], [4., 5.25, -.001], [7., nan, 9.]])",
        "3 3\n1 X 3 4 5.25\n-0.001 7 X 9",
    ] {
        assert_heights(text.as_bytes(), &heights, 3);
    }
    assert_refused(&climber(), b"1,2\n3,1e999", "out of range");
}

#[test]
fn a_fraction_may_come_late_in_a_large_file() {
    let mut heights = Vec::from_iter((0..400_000).map(|nth| f64::from(nth % 977)));
    (heights[200_001], heights[399_990]) = (0.5, f64::NAN);
    let rows = heights.chunks(500).map(|row| Vec::from_iter(row.iter().map(f64::to_string)));
    let text = Vec::from_iter(rows.map(|row| row.join(","))).join("\n");
    assert_heights(text.as_bytes(), &heights, 500);
}

#[test]
fn no_data_is_found_though_it_is_rounded_or_not_declared() {
    for (declared, cell) in [
        ("-9999.8999999999996362", "-9999.900390625"),
        ("-9999.9", "-10000"),
        ("-3.40282e+38", "-3.4028234663852886e+38"),
        ("0.1", "0.100000001490116"),
        ("-9999", "-32767"),
        ("0", "65535"),
    ] {
        let text = format!("ncols 3\nnrows 1\ncellsize 1\nNODATA_value {declared}\n5 {cell} 8848");
        assert_heights(text.as_bytes(), &[5.0, f64::NAN, 8848.0], 3);
    }
    let read = |text: &str| climber().levels(&Source::from_bytes("file", text)).unwrap();
    assert!(read("5,-32768,7").warnings[0].contains("-32768 is no likely height"));
    let trench = read("-9000,-9999,-10900");
    assert!(
        trench.warnings.is_empty() && trench.cases[0].grid().get(minhp::Pos::new(0, 1)).is_some()
    );
}
