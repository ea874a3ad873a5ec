//! Streamed and held grids, across the edges of chunks.

use fastrand::Rng;
use minhp::{Grid, Level, Options, Pos};

use crate::{GridFormat, Journey, Reader, Source, in_order, write_grid};

pub(crate) fn random_value(rng: &mut Rng, digits: u32) -> i32 {
    let most = 10_i64.pow(rng.u32(1..=digits)).min(i32::MAX.into());
    rng.i64(-most..=most) as i32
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
        assert_eq!(reader.levels(&source).unwrap().cases, std::slice::from_ref(&level));
        let (streamed, answer) =
            (streamed.unwrap().cases.remove(0), minhp::route(&level, &Options::default()).unwrap());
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

#[test]
fn a_doubtful_line_is_warned_of_wherever_it_stands_and_however_lines_end() {
    for (line, words) in [("#,-5", "wall"), (",", "empty cells"), ("", "blocks"), ("3,4", "")] {
        for (end, above, chunk_bytes) in ["\n", "\r\n", "\r"]
            .into_iter()
            .flat_map(|end| (1..90).map(move |above| (end, above, 1 + above % 23)))
        {
            let rows = |count| format!("-1,2{end}").repeat(count);
            let source = Source::from_bytes(
                "grid",
                format!("{}{line}{end}{}{end}", rows(above), rows(90 - above)),
            );
            let reader = Reader { chunk_bytes: Some(chunk_bytes), ..Reader::default() };
            let warnings = reader.levels(&source).unwrap().warnings;
            assert_eq!(warnings, reader.solve(&source, &Options::default()).unwrap().warnings);
            assert!(
                warnings.len() == words.len().min(1) && warnings.concat().contains(words),
                "{line:?} {end:?} {above}: {warnings:?}"
            );
        }
    }
}

#[test]
fn a_panic_on_one_thread_ends_the_others() {
    let work = || in_order(100, 3, 3, |nth| assert_ne!(nth, 7), |_, ()| Ok::<_, ()>(()));
    assert!(std::panic::catch_unwind(work).is_err());
}
