//! The real binary, run through a shell as a user would.
#![cfg(unix)]

mod behaviour;
mod designers;
mod faults;
mod figures;
mod game;
mod gear;
mod generated;
mod layouts;
mod misread;
mod passages;
mod places;
mod promises;
mod transcripts;
mod trips;

use std::path::Path;
use std::process::{Command, Stdio};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// An empty folder but for a copy of `examples`, with `minhp` on the path.
struct Shell(tempfile::TempDir);

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Shell {
    fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.out(&format!("cp -r '{ROOT}/examples' ."));
        shell
    }

    fn run(&self, script: &str) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_minhp")).parent().unwrap().display();
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", script]).current_dir(&self.0).stdin(Stdio::null());
        command.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        let output = command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env_remove("COLUMNS")
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn write(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            let path = self.0.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
    }

    /// The output of a script that must succeed.
    #[track_caller]
    fn out(&self, script: &str) -> String {
        let ran = self.run(script);
        assert_eq!(ran.status, 0, "{script}: {ran:?}");
        ran.out
    }

    #[track_caller]
    fn refuses(&self, script: &str, words: &str) {
        let ran = self.run(script);
        assert!(ran.status == 2 && ran.err.contains(words), "{script}: {ran:?}");
    }
}
