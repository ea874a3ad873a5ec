//! How the command ends when something outside it goes wrong.

use crate::Shell;

/// Springs in a row, each reached only by way of the last, above one large level field.
fn ladder(side: usize) -> String {
    let is_spring = |col: usize| col % 4 == (side - 2) % 4;
    let cell = |row: usize, col: usize| match side - row {
        1 if is_spring(col) => "1".into(),
        1 if is_spring(col + 2) => "-1000000".into(),
        2 if is_spring(col) => format!("-{}", 600_000 + col),
        2 | 3 if !is_spring(col) => "X".into(),
        _ => "0".to_owned(),
    };
    let row = |row| (0..side).map(|col| cell(row, col)).collect::<Vec<_>>().join(",") + "\n";
    (0..side).map(row).collect()
}

#[test]
fn a_closed_pipe_does_not_hide_a_failed_check() {
    let script = "for n in $(seq 3000); do echo 0 > level-$n; done; echo -9 > level-last
        minhp check level-* --health 5 | head -1";
    assert_eq!(Shell::new().run(script).status, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn loops_under_a_cap_take_little_memory() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("ladder.csv"), ladder(401)).unwrap();
    let flags = "ladder.csv --moves 4 --cap 1000001 --start 0,0 --goal 400,400 --threads 1";
    let need = shell.out(&format!("minhp table {flags} -o t.csv; head -1 t.csv | cut -d, -f1"));
    assert_eq!(shell.out(&format!("ulimit -d 100000; minhp solve {flags}")), need);
    let route = shell.out(&format!("ulimit -d 100000; minhp route {flags}"));
    assert!(route.starts_with(&format!("need      {need}")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_lack_of_memory_is_an_error_and_other_files_are_answered() {
    let shell = Shell::new();
    shell.out("minhp gen --rows 3000 -o big.npy; echo -4 > small.csv; ulimit -d 90000; ls");
    let ran = shell.run("ulimit -d 90000; minhp solve big.npy small.csv --moves 4 --threads 1");
    assert!(ran.err.contains("big.npy") && ran.err.contains("memory"), "{ran:?}");
    assert_eq!((ran.status, &*ran.out), (2, "small.csv: 5\n"));
    shell.refuses("ulimit -d 90000; minhp show big.npy --moves 4 --threads 1 -o a.svg", "memory");
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_no_half_file() {
    for signal in ["INT", "TERM", "KILL"] {
        let script = format!(
            "mkdir out; timeout -s {signal} 0.3 minhp gen --rows 60000 -o out/big.csv; ls -A out"
        );
        assert_eq!(Shell::new().out(&script), "", "{signal}");
    }
}

#[test]
fn a_read_only_output_is_kept() {
    let shell = Shell::new();
    shell
        .refuses("echo old > t.csv; chmod a-w t.csv; minhp table --grid 1,2 -o t.csv", "read-only");
    assert_eq!(shell.out("cat t.csv"), "old\n");
}

#[test]
#[cfg(target_os = "linux")]
fn no_limit_on_memory_aborts_the_reading_of_a_large_file() {
    let shell = Shell::new();
    let list =
        |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();
    let nodes = list(60_000, &|n| format!(r#"<node id="{n}"><data key="x">{n}</data></node>"#));
    let edges = list(59_999, &|n| format!(r#"<edge source="{n}" target="{}"/>"#, n + 1));
    let keys = r#"<key id="x" for="node"/><key id="cost" for="edge"><default>1</default></key>"#;
    let cells = list(999_999, &|_| "1,".to_owned()) + "1";
    let layer =
        r#""__identifier":"A","__type":"IntGrid","__cWid":1000,"__cHei":1000,"__gridSize":1"#;
    let level = r#""identifier":"L","pxWid":1000,"pxHei":1000"#;
    let size = r#""width":1000,"height":1000"#;
    let map =
        r#""orientation":"orthogonal","tilewidth":1,"tileheight":1,"tilesets":[{"firstgid":1}]"#;
    for (text, ends) in [
        (format!("<graphml>{keys}<graph>{nodes}{edges}</graph></graphml>"), "0 --goal 9"),
        ("u,v,cost\n".to_owned() + &list(150_000, &|n| format!("{n},{},1\n", n + 1)), "0 --goal 9"),
        (
            format!(
                r#"{{"jsonVersion":"1.5","defs":{{}},"levels":[{{{level},"layerInstances":[{{{layer},"intGridCsv":[{cells}]}}]}}]}}"#
            ),
            "0,0 --goal 0,9",
        ),
        (
            format!(
                r#"{{{map},{size},"layers":[{{"type":"tilelayer",{size},"data":[{cells}]}}]}}"#
            ),
            "0,0 --goal 0,9",
        ),
    ] {
        std::fs::write(shell.0.path().join("big"), text).unwrap();
        let mut statuses = Vec::new();
        for megabytes in (8..64).step_by(4).chain((64..400).step_by(32)) {
            let solve = format!("minhp solve big --threads 1 --start {ends}");
            let ran = shell.run(&format!("ulimit -d {megabytes}000; {solve}; exit $?"));
            assert!(
                ran.status == 0 || ran.status == 2 && ran.err.contains("memory"),
                "{megabytes}: {ran:?}"
            );
            statuses.push(ran.status);
        }
        assert!(statuses.contains(&0) && statuses.contains(&2), "{statuses:?}");
    }
}
