//! The `minhp` command.

fn main() -> std::process::ExitCode {
    minhp_cli::run(std::env::args_os()).into()
}
