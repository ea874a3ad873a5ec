use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use minhp_formats::{GridFormat, write_file, write_grid};

use crate::generate::{Dungeon, Rng, Stock, dungeon_rules, maze, suite};
use crate::outcome::{Failure, Status};
use crate::output::stdout;
use crate::progress::Progress;

/// Write seeded test grids, or a suite that catches wrong solutions
#[derive(Args)]
#[command(after_help = "\
The same seed gives the same grid everywhere. Memory does not grow with the rows.

Examples:
  minhp gen --rows 4000 --cols 4000 --seed 7 -o big.npy
  minhp gen maze --rows 21 --cols 41 --format map
  minhp gen dungeon --rows 64 --cols 64 -o level.txt && minhp gen --legend -o rules.toml
  minhp gen --suite tests && oj test -d tests -c ./my-solution")]
pub(crate) struct Gen {
    /// What to make
    #[arg(value_enum, default_value = "random")]
    kind: Kind,
    /// The number of rows [default: 10, or 64 for a dungeon]
    #[arg(long, value_name = "N")]
    rows: Option<NonZeroU32>,
    /// The number of columns [default: as many as rows]
    #[arg(long, value_name = "N")]
    cols: Option<NonZeroU32>,
    /// Picks the grid
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The least value
    #[arg(long, value_name = "N", default_value_t = -1000, allow_negative_numbers = true)]
    min: i32,
    /// The greatest value [default: 300, or -1 for losses]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max: Option<i32>,
    /// A dungeon's potions [default: 16 for each 64 × 64 rooms]
    #[arg(long, value_name = "N")]
    potions: Option<usize>,
    /// A dungeon's monsters [default: 40 for each 64 × 64 rooms]
    #[arg(long, value_name = "N")]
    monsters: Option<usize>,
    /// A dungeon's keys, up to 3; only a map can hold them [default: 3, if they fit]
    #[arg(long, value_name = "N")]
    keys: Option<usize>,
    /// Give a dungeon N more keys of one name, and N doors that spend one each; with --legend, add their entries
    #[arg(long, value_name = "N")]
    spent_keys: Option<usize>,
    /// The format [default: by the output's name, else csv, or map for a dungeon]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to a file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the rules file for generated dungeons instead of a grid
    #[arg(long)]
    legend: bool,
    /// Write NAME.in and NAME.out pairs for the classic game into a folder
    #[arg(long, value_name = "DIR", exclusive = true)]
    suite: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Gains and losses
    Random,
    /// Every room hurts
    Losses,
    /// Passages between walls; solve it with --moves 4
    Maze,
    /// Halls and corridors, with potions, monsters, keys and doors
    Dungeon,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Json,
    Npy,
    Judge,
    Map,
}

fn write_suite(dir: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(dir).map_err(|error| {
        Failure::in_file(&dir.to_string_lossy(), format!("cannot make the folder: {error}"))
    })?;
    for (name, cells, cols) in suite() {
        let need = minhp::min_health(&cells, cols).map_err(Failure::usage)?;
        let rooms = cells.iter().copied().map(Some);
        write_file(&dir.join(format!("{name}.in")), |out| {
            write_grid(out, GridFormat::Judge, (cells.len() / cols, cols), false, rooms)
        })?;
        write_file(&dir.join(format!("{name}.out")), |out| writeln!(out, "{need}"))?;
    }
    Ok(())
}

fn write_map(out: &mut dyn Write, cols: usize, glyphs: impl Iterator<Item = u8>) -> io::Result<()> {
    glyphs
        .zip((1..=cols).cycle())
        .try_for_each(|(glyph, col)| out.write_all(&[glyph, b'\n'][..1 + usize::from(col == cols)]))
}

impl Gen {
    /// `None` stands for a text map.
    fn format(&self) -> Result<Option<GridFormat>, Failure> {
        let is_drawn = matches!(self.kind, Kind::Maze | Kind::Dungeon);
        let by_name = |path: &Path| {
            match path.extension().and_then(|extension| extension.to_str()) {
            Some("txt" | "map") if is_drawn => Ok(None),
            _ => GridFormat::of_path(path).map(Some).ok_or_else(|| {
                Failure::in_file(&path.to_string_lossy(), "the name does not say the format; end it in .csv, .json, .npy or .in, or give --format")
            }),
        }
        };
        match (self.format, &self.output) {
            (Some(Format::Csv), _) => Ok(Some(GridFormat::Csv)),
            (Some(Format::Json), _) => Ok(Some(GridFormat::Json)),
            (Some(Format::Npy), _) => Ok(Some(GridFormat::Npy)),
            (Some(Format::Judge), _) => Ok(Some(GridFormat::Judge)),
            (Some(Format::Map), _) if is_drawn => Ok(None),
            (Some(Format::Map), _) => {
                Err(Failure::usage("a map cannot hold random values; make a maze or a dungeon"))
            }
            (None, Some(path)) => by_name(path),
            (None, None) => Ok((self.kind != Kind::Dungeon).then_some(GridFormat::Csv)),
        }
    }

    fn deliver(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let Some(path) = &self.output else {
            let mut out = stdout();
            return Ok(write(&mut out).and_then(|()| out.flush())?);
        };
        let progress = Progress::start();
        let written = write_file(path, write);
        progress.finish();
        Ok(written?)
    }

    fn write_level(&self) -> Result<(), Failure> {
        let rows = self
            .rows
            .or(self.cols)
            .map_or(if self.kind == Kind::Dungeon { 64 } else { 10 }, NonZeroU32::get)
            as usize;
        let cols = self.cols.map_or(rows, |cols| cols.get() as usize);
        let (min, max) =
            (self.min, self.max.unwrap_or(if self.kind == Kind::Losses { -1 } else { 300 }));
        if min > max || self.kind == Kind::Losses && max > 0 {
            return Err(Failure::usage(format!(
                "no such values lie from {min} to {max}; check --min and --max"
            )));
        } else if cols > 100_000_000 {
            return Err(Failure::usage("a row has at most 100000000 rooms; lower --cols"));
        }
        let (format, mut rng) = (self.format()?, Rng::new(self.seed));
        let glyphs: Box<dyn Iterator<Item = u8>> = match self.kind {
            Kind::Random | Kind::Losses => {
                let rooms = std::iter::repeat_with(|| Some(rng.between(min, max)));
                return self.deliver(|out| {
                    write_grid(out, format.unwrap_or(GridFormat::Csv), (rows, cols), false, rooms)
                });
            }
            _ if rows * cols < 2 => {
                return Err(Failure::usage(
                    "a start and a goal take two rooms; raise --rows or --cols",
                ));
            }
            Kind::Maze => Box::new(maze(rows, cols, Rng::new(!self.seed))),
            Kind::Dungeon if format.is_some() && self.keys.max(self.spent_keys) > Some(0) => {
                return Err(Failure::usage("only a map can hold keys; give --format map"));
            }
            Kind::Dungeon => {
                let stock = Stock {
                    potions: self.potions,
                    monsters: self.monsters,
                    keys: format.map_or(self.keys, |_| Some(0)),
                    spent_keys: self.spent_keys.unwrap_or(0),
                };
                Box::new(
                    Dungeon::new(rows, cols, self.seed, stock)
                        .map_err(Failure::usage)?
                        .into_glyphs(),
                )
            }
        };
        let room = |glyph| match self.kind {
            _ if glyph == b'#' => None,
            Kind::Maze => Some(rng.between(min, max)),
            _ => Some(Dungeon::value_of(glyph)),
        };
        self.deliver(|out| match format {
            Some(format) => write_grid(out, format, (rows, cols), true, glyphs.map(room)),
            None => write_map(out, cols, glyphs),
        })
    }

    pub(super) fn run(self) -> Result<Status, Failure> {
        match &self.suite {
            Some(dir) => write_suite(dir)?,
            None if self.legend => self.deliver(|out| {
                out.write_all(dungeon_rules(self.spent_keys.is_some()).as_bytes())
            })?,
            None => self.write_level()?,
        }
        Ok(Status::Answered)
    }
}
