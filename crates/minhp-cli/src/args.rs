//! The options that the commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use minhp::{Measure, Wishes};
use minhp_formats::{Amount, Error, Format, Reader, Scale, Settings};

/// `None` stands for `auto`.
type Switch = Option<bool>;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleArgs {
    /// These options and a legend, as TOML. Flags win over the file
    #[arg(long, value_name = "FILE")]
    pub(crate) rules: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) flags: SettingFlags,
}

const HEIGHTS: &str = "Heights and batteries";
const GRAPHS: &str = "Graphs";
const HEADINGS: [&str; 4] = ["Rules", "Game maps", HEIGHTS, GRAPHS];

fn heading_of(setting: &str) -> &'static str {
    match setting {
        "join" | "key" | "hex" => HEADINGS[1],
        "climb" | "flat" | "recover" | "max-grade" | "spacing" | "friction" | "walls" | "unit"
        | "resolution" => HEIGHTS,
        "cost" | "nodes" | "column" | "undirected" => GRAPHS,
        _ => HEADINGS[0],
    }
}

/// A flag for each of the settings.
pub(crate) struct SettingFlags(pub(crate) Settings);

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let mut settings = Vec::from_iter(Settings::ALL);
        settings
            .sort_by_key(|setting| HEADINGS.iter().position(|&it| it == heading_of(setting.name)));
        command.args(settings.into_iter().map(|setting| {
            let heading = heading_of(setting.name);
            let checked =
                |text: &str| setting.set(&mut Settings::default(), text).map(|()| text.to_owned());
            let flag = Arg::new(setting.name)
                .long(setting.name)
                .help_heading(heading)
                .hide_short_help(heading == HEIGHTS || heading == GRAPHS)
                .help(setting.help);
            if setting.form.is_empty() {
                let switch = flag.action(ArgAction::Set).num_args(0);
                return switch.default_missing_value("true").value_parser(checked);
            }
            flag.value_name(setting.form)
                .action(if setting.repeats { ArgAction::Append } else { ArgAction::Set })
                .allow_negative_numbers(true)
                .value_parser(checked)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Settings::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in Settings::ALL {
            for text in matches.get_many::<String>(setting.name).into_iter().flatten() {
                setting.set(&mut self.0, text).map_err(|help| {
                    clap::Error::raw(clap::error::ErrorKind::ValueValidation, help)
                })?;
            }
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    /// A grid in place of a file, such as '[[-2,-3],[-5,1]]'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) grid: Option<String>,
    /// The kind of file: auto, literal, delimited, judge, npy, xlsx, map, tiled, ldtk, raster, edges or graphml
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
    /// A workbook's sheet, by name or counted from 1 [default: the first that is visible]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Make every warning an error
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// The most rooms held in memory [default: 1000000000]
    #[arg(long, value_name = "N", hide_short_help = true)]
    max_cells: Option<usize>,
    /// The most bytes of a temporary file, for pipes and gzip [default: 32 GiB]
    #[arg(long, value_name = "BYTES", hide_short_help = true)]
    max_spool: Option<u64>,
    /// The most threads [default: the cores the process may use]
    #[arg(long, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
}

impl ReadArgs {
    fn reader(&self, limits: &LimitArgs) -> Reader {
        let mut reader = Reader::default();
        reader.format = self.format;
        reader.header = self.header;
        reader.row_labels = self.row_labels;
        reader.scale = self.scale;
        reader.sheet.clone_from(&self.sheet);
        reader.threads = limits.threads;
        // Every command that shows a route takes the same one, so each needs the lengths.
        reader.edge_columns = Some(vec![Measure::Length.to_string()]);
        reader.max_cells = limits.max_cells.unwrap_or(reader.max_cells);
        reader.max_spool = limits.max_spool.unwrap_or(reader.max_spool);
        reader
    }
}

/// How levels are read, and under which rules.
#[derive(Args)]
pub(crate) struct LevelArgs {
    #[command(flatten)]
    pub(crate) read: ReadArgs,
    #[command(flatten)]
    pub(crate) rules: RuleArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl LevelArgs {
    pub(crate) fn reader(&self) -> Result<Reader, Error> {
        let mut reader = self.read.reader(&self.limits);
        reader.settings = self.rules.flags.0.clone();
        if let Some(path) = &self.rules.rules {
            reader.add_rules(&reader.open(path)?)?;
        }
        Ok(reader)
    }
}

/// What makes a route a trip, beside a health.
#[derive(Args)]
pub(crate) struct TripArgs {
    /// Find the route with the least moves, length, stops, or sum of a column of the edges [default: length where moves have one, else moves]
    #[arg(long, value_name = "WHAT")]
    minimize: Option<Measure>,
    /// Add this to the total for each stop; a refill may then be passed [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    stop_cost: Option<Amount>,
}

impl TripArgs {
    pub(crate) fn are_given(&self) -> bool {
        self.minimize.is_some() || self.stop_cost.is_some()
    }

    pub(crate) fn wishes(&self, health: Option<i64>) -> Wishes {
        let mut wishes = Wishes::default();
        (wishes.health, wishes.minimize) = (health, self.minimize.clone());
        wishes.stop_cost = self.stop_cost.as_ref().map_or(0.0, Amount::to_f64);
        wishes
    }

    /// Has a reader keep the column that is minimized.
    pub(crate) fn prepare(&self, reader: &mut Reader) {
        let columns = reader.edge_columns.get_or_insert_default();
        columns.extend(self.minimize.iter().map(Measure::to_string));
    }
}

/// The one level of a command that takes no more.
#[derive(Args)]
pub(crate) struct FileArgs {
    /// A level, or with --join several maps; `-` or none for standard input
    #[arg(value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Which grid or map of a file that holds several: its number from 1, or its name
    #[arg(long, value_name = "N|NAME")]
    pub(crate) case: Option<String>,
}

fn parse_switch(text: &str) -> Result<Switch, String> {
    match text {
        "auto" => Ok(None),
        "yes" | "no" => Ok(Some(text == "yes")),
        _ => Err("choose one of auto, yes, no".into()),
    }
}
