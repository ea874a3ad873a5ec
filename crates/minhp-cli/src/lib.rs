//! The `minhp` command, as a function, so that the Python package can offer it too.

mod args;
mod case;
mod commands;
mod generate;
mod inputs;
mod invocation;
mod json;
mod loading;
mod outcome;
mod output;
mod progress;
mod reports;
mod route_text;
mod table_output;
mod verdict;
mod verdict_text;

use std::ffi::OsString;

use clap::Parser;

use outcome::{Failure, Status};

/// Runs the command, whose name comes first in `args`, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    // A limit on the size of files is then an error like a full disk, not a signal.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());

    let status = match commands::Cli::try_parse_from(args) {
        Ok(cli) => cli.run().unwrap_or_else(Failure::report),
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { Status::BadInput } else { Status::Answered }
        }
    };
    status.code()
}
