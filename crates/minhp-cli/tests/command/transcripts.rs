//! Every `console` block of the README and the docs is run, in order, in one folder
//! a page. `MINHP_BLESS=1` rewrites their outputs instead.

use crate::{ROOT, Shell};

fn rerun(page: &str) -> String {
    let (shell, mut new, mut is_transcript) = (Shell::new(), String::new(), false);
    for line in page.split_inclusive('\n') {
        if line.starts_with("```") {
            is_transcript = line.starts_with("```console");
        } else if is_transcript {
            if let Some(script) = line.strip_prefix("$ ") {
                let script = script.replace("cargo run --release --", "minhp");
                new += line;
                new += &shell.run(&format!("exec 2>&1\n{script}")).out;
            }
            continue;
        }
        new += line;
    }
    new
}

#[test]
fn the_docs_show_what_the_command_prints() {
    let docs =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for path in docs
        .filter(|path| path.extension().unwrap() == "md")
        .chain([format!("{ROOT}/README.md").into()])
    {
        let page = std::fs::read_to_string(&path).unwrap();
        let new = rerun(&page);
        commands += page.matches("\n$ ").count();
        if std::env::var_os("MINHP_BLESS").is_some() {
            std::fs::write(path, new).unwrap();
        } else {
            let change = page.lines().zip(new.lines()).find(|(old, new)| old != new);
            assert!(page == new, "{}: (shown, printed) = {change:?}", path.display());
        }
    }
    assert!(commands > 30);
}
