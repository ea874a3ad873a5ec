//! The fast and careful readers, and streamed and held grids, across buffer edges.

use fastrand::Rng;
use fearless_simd::{Level as Simd, Simd as _};
use minhp::{Grid, Level, Options, Pos};

use super::cell::{self, Cell, Mark};
use super::rooms::Rooms;
use super::scan::{PADDING, Scanner, Syntax};
use crate::{GridFormat, Journey, Reader, Scale, Source, write_grid};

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

fn random_value(rng: &mut Rng, digits: u32) -> i32 {
    let most = 10_i64.pow(rng.u32(1..=digits)).min(i32::MAX.into());
    rng.i64(-most..=most) as i32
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
        let careful: Result<Vec<Cell>, _> =
            cells.iter().map(|text| cell::parse(text, Mark::Point, scale)).collect();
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
                careful.as_ref().expect(&text).iter().for_each(|&cell| expected.push(cell));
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

#[test]
fn any_cut_into_chunks_gives_the_same_grid_answer_and_journey() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1500 {
        let (rows, cols, digits) = (rng.usize(1..40), rng.usize(1..40), rng.u32(1..=10));
        let mut grid = Grid::new(vec![0; rows * cols], cols).unwrap();
        let places = || (0..rows).flat_map(|row| (0..cols).map(move |col| Pos::new(row, col)));
        let has_walls = rng.bool();
        for pos in places() {
            let value = if rng.u8(..200) == 0 { i32::MIN } else { random_value(&mut rng, digits) };
            grid.set(pos, (!has_walls || rng.u8(..20) > 0).then_some(value));
        }
        let format = rng.choice([GridFormat::Csv, GridFormat::Json, GridFormat::Npy]).unwrap();
        let mut bytes = Vec::new();
        write_grid(&mut bytes, format, (rows, cols), has_walls, places().map(|pos| grid.get(pos)))
            .unwrap();
        if format != GridFormat::Npy {
            let ends: &[&str] = if format == GridFormat::Csv {
                &["\n", "\r\n", "\r", "\n\n", "\n# note\n"]
            } else {
                &["", "\n  "]
            };
            let text = String::from_utf8(bytes)
                .unwrap()
                .replace(',', rng.choice([",", ", ", " ,"]).unwrap());
            bytes = text.replace('\n', rng.choice(ends).unwrap()).into_bytes();
        }
        let mut reader = Reader { chunk_bytes: Some(rng.usize(1..600)), ..Reader::default() };
        reader.threads = std::num::NonZero::new(rng.usize(1..4));
        reader.settings.step_cost = Some(rng.i64(0..2));
        reader.settings.cap = rng.bool().then(|| 10_i64.pow(digits) * 3);
        if rng.bool() {
            reader.settings.start = Some(Pos::new(rng.usize(..=rows / 2), 0));
            reader.settings.goals = vec![Pos::new(rng.usize(rows / 2..rows), cols - 1)];
        }
        let source = Source::from_bytes("grid", bytes);
        let streamed = reader.route(&source, &Options::default());
        let Ok(level) = Level::new(grid, reader.settings.rules()) else {
            assert!(streamed.unwrap_err().to_string().contains("wall"));
            continue;
        };
        assert_eq!(reader.read(&source).unwrap().cases, std::slice::from_ref(&level));
        let (streamed, answer) =
            (streamed.unwrap().cases.remove(0), level.route(&Options::default()).unwrap());
        assert_eq!(
            (streamed.journey, streamed.answer),
            (Journey::of(&level, &answer).unwrap(), answer)
        );
    }
}

#[test]
fn streaming_backwards_still_reports_the_first_fault() {
    let text = "1,2\n".repeat(50) + "3,oops\n" + &"1,2\n".repeat(50) + "late,4\n";
    let reader = Reader { chunk_bytes: Some(16), ..Reader::default() };
    let error = reader.solve(&Source::from_bytes("grid", text), &Options::default()).unwrap_err();
    assert!(error.to_string().starts_with("grid:51:3: `oops`"), "{error}");
}
