use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Command};

use crate::outcome::{Failure, Status};
use crate::output::stdout;

fn print(bytes: &[u8]) -> Result<Status, Failure> {
    let mut out = stdout();
    out.write_all(bytes)?;
    out.flush()?;
    Ok(Status::Answered)
}

/// Print a shell's completion script
#[derive(Args)]
#[command(
    after_help = "Examples:\n  minhp completions bash > ~/.local/share/bash-completion/completions/minhp"
)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, mut command: Command) -> Result<Status, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "minhp", &mut script);
        print(&script)
    }
}

/// Print the man page
#[derive(Args)]
#[command(
    after_help = "Examples:\n  minhp man | man -l -\n  minhp man --dir ~/.local/share/man/man1"
)]
pub(crate) struct Man {
    /// Write a page for every subcommand into this folder instead
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl Man {
    pub(super) fn run(self, command: Command) -> Result<Status, Failure> {
        let Some(dir) = self.dir else {
            let mut page = Vec::new();
            clap_mangen::Man::new(command).render(&mut page)?;
            return print(&page);
        };
        let written =
            std::fs::create_dir_all(&dir).and_then(|()| clap_mangen::generate_to(command, &dir));
        written
            .map(|()| Status::Answered)
            .map_err(|error| Failure::in_file(&dir.to_string_lossy(), error))
    }
}
