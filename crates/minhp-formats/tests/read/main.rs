//! Reading, through the public interface.

mod binary;
mod editors;
mod graphs;
mod heights;
mod maps;
mod text;
mod tiled;

use minhp::{Grid, Level, Pos};
use minhp_formats::{Reader, Source};

type Rows = Vec<Vec<Option<i32>>>;

fn rows_of(grid: &Grid) -> Rows {
    (0..grid.rows())
        .map(|row| (0..grid.cols()).map(|col| grid.get(Pos::new(row, col))).collect())
        .collect()
}

fn rooms<const COLS: usize>(rows: &[[i32; COLS]]) -> Rows {
    rows.iter().map(|row| row.map(Some).to_vec()).collect()
}

/// The levels and the warnings, or the error.
fn read_with(reader: &Reader, bytes: impl Into<Vec<u8>>) -> Result<(Vec<Level>, String), String> {
    let loaded =
        reader.read(&Source::from_bytes("file", bytes)).map_err(|error| error.to_string())?;
    Ok((loaded.cases, loaded.warnings.join("\n")))
}

/// The one grid of a file that gives no warning.
#[track_caller]
fn grid_with(reader: &Reader, bytes: impl Into<Vec<u8>>) -> Rows {
    let bytes = bytes.into();
    let shown = String::from_utf8_lossy(&bytes).into_owned();
    let (levels, warnings) =
        read_with(reader, bytes).unwrap_or_else(|error| panic!("{shown}\n{error}"));
    assert_eq!((levels.len(), &*warnings), (1, ""), "{shown}");
    rows_of(levels[0].grid())
}

#[track_caller]
fn assert_refused(reader: &Reader, bytes: impl Into<Vec<u8>>, words: &str) {
    let bytes = bytes.into();
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]).into_owned();
    let error = read_with(reader, bytes).map(|_| ()).expect_err(&shown);
    assert!(error.contains(words) && error.len() < 600, "{shown}\nshould say {words:?}:\n{error}");
}

fn with_rules(rules: &str) -> Reader {
    let mut reader = Reader::default();
    reader.add_rules(&Source::from_bytes("rules.toml", rules)).unwrap();
    reader
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

fn third_party(folder: &str) -> Vec<std::path::PathBuf> {
    let mut paths =
        vec![std::path::Path::new(&std::env::var("MINHP_TEST_DATA").unwrap()).join(folder)];
    while let Some(at) = paths.iter().position(|path| path.is_dir()) {
        let entries = paths.swap_remove(at).read_dir().unwrap();
        paths.extend(entries.map(|entry| entry.unwrap().path()));
    }
    paths
}
