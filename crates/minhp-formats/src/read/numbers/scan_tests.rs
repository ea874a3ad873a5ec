//! The fast reader against the careful one, on every instruction set.

use fastrand::Rng;
use fearless_simd::{Level as Simd, Simd as _};

use super::rooms::Rooms;
use super::scan::{PADDING, Scanner, Syntax};
use crate::read::tables::cell::{self, Cell, Mark, Numbers};
use crate::rules::scale::Scale;
use crate::tests::random_value;

fn instruction_sets() -> Vec<Simd> {
    let best = Simd::new();
    #[cfg(target_arch = "x86_64")]
    let others = [
        best.as_avx2().map(|s| s.level()),
        best.as_sse4_2().map(|s| s.level()),
        best.as_sse2().map(|s| s.level()),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let others = [best.as_neon().map(|simd| simd.level())];
    others.into_iter().flatten().chain([best]).collect()
}

#[test]
fn the_scanner_takes_plain_rows_and_never_misreads_others() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..4000 {
        let (digits, count) = (rng.u32(1..=10), rng.choice([1, 3, 17, 40, 600, 1100]).unwrap());
        let gap = rng.choice([",", ", ", " ", "  \t"]).unwrap();
        let scale = rng.choice([None, None, Some("100"), Some("0.37"), Some("1e7")]).unwrap();
        let scale: Option<Scale> = scale.map(|scale| scale.parse().unwrap());
        let decimals = rng.choice([0, 0, 1, 2, 7]).unwrap();
        let cell = |_| {
            let fraction: String = (0..rng.usize(..=decimals))
                .map(|_| if scale.is_some() { rng.digit(10) } else { '0' })
                .collect();
            let point = if fraction.is_empty() { "" } else { "." };
            match rng.u8(..30) {
                0 => "X".into(),
                1 => format!("-0{point}{fraction}"),
                _ => format!("{}{point}{fraction}", random_value(&mut rng, digits)),
            }
        };
        let mut row = (0..count).map(cell).collect::<Vec<_>>().join(gap).into_bytes();
        let is_spoilt = rng.bool();
        for _ in 0..usize::from(is_spoilt) * rng.usize(1..3) {
            let at = rng.usize(..row.len());
            row[at] = rng.choice(*b"-,X 9.x\0:/").unwrap();
        }
        let separator = gap.starts_with(',').then_some(b',');
        let text = String::from_utf8(row.clone()).unwrap();
        let cells: Vec<&str> = match separator {
            Some(_) => text.split(',').map(str::trim).collect(),
            None => text.split_whitespace().collect(),
        };
        let careful: Result<Vec<Cell>, _> = cells
            .iter()
            .map(|text| cell::parse(text, Mark::Point, Numbers::Values(scale)))
            .collect();
        let padded = [&[b'\n'; PADDING][..], &row, &[b'7'; PADDING]].concat();
        for simd in instruction_sets() {
            let (mut rooms, syntax) = (
                Rooms::default(),
                Syntax { separator, spans_lines: false, point: Some(b'.'), scale },
            );
            if Scanner::new(simd).scan(
                &padded,
                PADDING..PADDING + row.len(),
                syntax,
                cells.len(),
                &mut rooms,
            ) {
                let mut expected = Rooms::default();
                for &cell in careful.as_ref().expect(&text) {
                    expected.push(cell).unwrap();
                }
                assert_eq!(
                    (rooms.values, rooms.has_walls),
                    (expected.values, expected.has_walls),
                    "{text}"
                );
                assert!(expected.lowest.is_empty());
            } else {
                let is_hard = careful.is_err() || cells.iter().any(|cell| cell.len() >= 17);
                assert!((is_spoilt || is_hard) && rooms.values.is_empty(), "{text}");
            }
        }
    }
}
