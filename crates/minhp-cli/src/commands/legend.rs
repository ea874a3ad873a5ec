use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use minhp_formats::{Reader, Survey};

use crate::inputs::{Input, expand_folders};
use crate::outcome::{Failure, Status};
use crate::output::stdout;

/// Print a first rules file that lists what some maps hold
#[derive(Args)]
#[command(after_help = "\
Examples:
  minhp legend levels/ > rules.toml
  minhp legend cave.tmx keep.tmx")]
pub(crate) struct Legend {
    /// Text maps and Tiled maps, and folders of them; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The most rooms of a map [default: 1000000000]
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
}

impl Legend {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let (mut reader, mut survey, mut status) =
            (Reader::default(), Survey::default(), Status::Answered);
        reader.max_cells = self.max_cells.unwrap_or(reader.max_cells);
        let mut has_read_one = false;
        for input in Input::list(&expand_folders(&self.files)?, None)? {
            match input.open(&reader).and_then(|source| reader.survey(&source, &mut survey)) {
                Ok(()) => has_read_one = true,
                Err(error) => status = Failure::from(error).report(),
            }
        }
        if has_read_one {
            let mut out = stdout();
            write!(out, "{survey}")?;
            out.flush()?;
        }
        Ok(status)
    }
}
