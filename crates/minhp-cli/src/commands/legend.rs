use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use minhp_formats::{Format, Reader, Survey, ends_in, printable};

use crate::inputs::{EDITORS, Input, PLAIN, expand_folders};
use crate::outcome::{Failure, Status, say};
use crate::output::stdout;

/// Print a first rules file that lists what some maps hold
#[derive(Args)]
#[command(after_help = "\
Examples:
  minhp legend levels/ > rules.toml
  minhp legend cave.tmx keep.tmx")]
pub(crate) struct Legend {
    /// Maps and graphs, and folders of them; `-` or none for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The kind of file: `map` takes any text for one, and `delimited` a table of tile ids
    #[arg(long, value_name = "KIND", default_value = "auto")]
    format: Format,
    /// The most rooms of a map [default: 1000000000]
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
}

impl Legend {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let (mut reader, mut survey, mut status) =
            (Reader::default(), Survey::default(), Status::Answered);
        reader.max_cells = self.max_cells.unwrap_or(reader.max_cells);
        reader.format = self.format;
        let mut has_read_one = false;
        let files = expand_folders(&self.files, &reader, None)?;
        let is_an_editors_game = files.iter().any(|path| ends_in(path, &EDITORS));
        for input in Input::list(&files, None)? {
            let is_found = matches!(&input, Input::File(path) if !self.files.contains(path));
            // Source code can look like a text map.
            let is_stray = is_an_editors_game
                && matches!(&input, Input::File(path) if !ends_in(path, &EDITORS) && !ends_in(path, &PLAIN));
            let source = input.open(&reader);
            if is_found
                && self.format == Format::Auto
                && source.as_ref().is_ok_and(|source| is_stray || !reader.is_map(source))
            {
                say(
                    "note",
                    printable(&format!("{}: this is no map, and is left out", input.name())),
                );
                continue;
            }
            match source.and_then(|source| reader.survey(&source, &mut survey)) {
                Ok(()) => has_read_one = true,
                Err(error) => status = Failure::from(error).report(),
            }
        }
        if has_read_one {
            let mut out = stdout();
            write!(out, "{survey}")?;
            out.flush()?;
        } else if status == Status::Answered {
            return Err(Failure::usage("no map was found; --format map takes any text for one"));
        }
        Ok(status)
    }
}
