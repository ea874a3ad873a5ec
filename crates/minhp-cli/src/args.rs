//! The options that the commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use minhp::{Moves, Once, Pos};
use minhp_formats::{Format, Reader, Scale, Settings, parse_moves, parse_once};

/// `None` stands for `auto`.
type Switch = Option<bool>;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleArgs {
    /// These options and a legend, as TOML. Flags win over the file
    #[arg(long, value_name = "FILE")]
    pub(crate) rules: Option<PathBuf>,
    /// Where the walker may go [default: right-down for number grids, 4 for maps]
    #[arg(long, value_name = "right-down|4|8", value_parser = parse_moves)]
    moves: Option<Moves>,
    /// The first room, counted from 0 [default: top left, or the map's mark]
    #[arg(long, value_name = "ROW,COL", value_parser = parse_pos)]
    start: Option<Pos>,
    /// A room that ends the walk; repeat for more [default: bottom right, or the map's marks]
    #[arg(long, value_name = "ROW,COL", value_parser = parse_pos)]
    goal: Vec<Pos>,
    /// The walker dies below this; 0 suits a battery [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    floor: Option<i64>,
    /// Healing above this is lost [default: none]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    cap: Option<i64>,
    /// What each move takes [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    step_cost: Option<i64>,
    /// What a diagonal move takes [default: the step cost]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    diagonal_cost: Option<i64>,
    /// Which values act only on first entry [default: none]
    #[arg(long, value_name = "none|gains|all", value_parser = parse_once)]
    once: Option<Once>,
    /// How long to search each level with one-time rooms [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
}

impl RuleArgs {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.moves, settings.once) = (self.moves, self.once);
        (settings.start, settings.goals) = (self.start, self.goal.clone());
        (settings.floor, settings.cap) = (self.floor, self.cap);
        (settings.step_cost, settings.diagonal_cost) = (self.step_cost, self.diagonal_cost);
        settings.time_limit = self.time_limit;
        settings
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    /// A grid in place of a file, such as '[[-2,-3],[-5,1]]'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) grid: Option<String>,
    /// The kind of file: auto, literal, delimited, judge, npy, xlsx, map or tiled
    #[arg(long, value_name = "KIND", default_value = "auto")]
    format: Format,
    /// Whether the first row is a header
    #[arg(long, value_name = "auto|yes|no", default_value = "auto", value_parser = parse_switch)]
    header: Switch,
    /// Whether the first column holds labels
    #[arg(long, value_name = "auto|yes|no", default_value = "auto", value_parser = parse_switch)]
    row_labels: Switch,
    /// Multiply every value by N and round down. Options and answers are in scaled units
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    scale: Option<Scale>,
    /// A workbook's sheet, by name or counted from 1 [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The most rooms held in memory [default: 1000000000]
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
    /// The most bytes of a temporary file, for pipes and gzip [default: 32 GiB]
    #[arg(long, value_name = "BYTES")]
    max_spool: Option<u64>,
    /// The most threads [default: the cores the process may use]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ReadArgs {
    pub(crate) fn reader(&self) -> Reader {
        let mut reader = Reader::default();
        (reader.format, reader.header, reader.row_labels) =
            (self.format, self.header, self.row_labels);
        (reader.scale, reader.sheet, reader.threads) =
            (self.scale, self.sheet.clone(), self.threads);
        reader.max_cells = self.max_cells.unwrap_or(reader.max_cells);
        reader.max_spool = self.max_spool.unwrap_or(reader.max_spool);
        reader
    }
}

/// How levels are read, and under which rules.
#[derive(Args)]
pub(crate) struct LevelArgs {
    #[command(flatten)]
    pub(crate) rules: RuleArgs,
    #[command(flatten)]
    pub(crate) read: ReadArgs,
}

/// The one file of a command that takes no more.
#[derive(Args)]
pub(crate) struct FileArgs {
    /// A number grid or a map; `-` or none for standard input
    pub(crate) file: Option<PathBuf>,
    /// Which grid of a file that holds several, counted from 1
    #[arg(long, value_name = "N")]
    pub(crate) case: Option<NonZeroUsize>,
}

/// A health that the user gives.
pub(crate) fn health() -> clap::builder::RangedI64ValueParser {
    clap::value_parser!(i64).range(0..=1 << 60)
}

fn parse_pos(text: &str) -> Result<Pos, String> {
    let number = |text: &str| text.trim().parse().ok();
    let pos =
        text.split_once(',').and_then(|(row, col)| Some(Pos::new(number(row)?, number(col)?)));
    pos.ok_or_else(|| "write the row and the column, counted from 0, as in 3,4".into())
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".into())
}

fn parse_switch(text: &str) -> Result<Switch, String> {
    match text {
        "auto" => Ok(None),
        "yes" | "no" => Ok(Some(text == "yes")),
        _ => Err("choose one of auto, yes, no".into()),
    }
}
