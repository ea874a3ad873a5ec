//! What places and options mean on each layout, and levels whose cost must follow their size.

use crate::Shell;

#[test]
fn a_node_is_found_by_its_name_as_it_was_written() {
    let shell = Shell::new();
    shell.out(r#"printf 'from,to,cost\n"01,2",end,3\n"1,2",end,5\n"1, 2",end,7\n' > g.csv"#);
    for (name, need) in [("01,2", "3\n"), ("1,2", "5\n"), ("1, 2", "7\n")] {
        assert_eq!(shell.out(&format!("minhp solve g.csv --start '{name}' --goal end")), need);
        shell.out(&format!(r#"printf 'start = "{name}"\ngoal = "end"' > r.toml"#));
        assert_eq!(shell.out("minhp solve g.csv --rules r.toml"), need);
    }
    shell.refuses("minhp solve g.csv --start 001,2 --goal end", "`001,2`");
    assert_eq!(shell.out("minhp solve --grid '[[0,0,0],[-9,-9,-2]]' --start 01,2"), "3\n");
    shell.refuses("minhp replay --grid '[[0,0]]' --health 1 --route @b", r#"link to "b" is no"#);
}

#[test]
fn a_name_may_hold_anything_within_quotes() {
    let shell = Shell::new();
    let edges = r#"from;to;cost\n "a;b" ;"two\nlines";1\n"two\nlines";"say ""hi""";2,5\n"#;
    shell.out(&format!(r#"printf '{edges}"say ""hi""";\047s-Hertogenbosch;4\n' > g.csv"#));
    shell.out(r#"minhp table g.csv --goal "'s-Hertogenbosch" -o needs.csv"#);
    let needs = "\"two\nlines\",6.5\n\"say \"\"hi\"\"\",4\n's-Hertogenbosch,0\n";
    assert_eq!(shell.out("cat needs.csv"), format!("node,need\na;b,7.5\n{needs}"));
    shell.refuses("echo 'x;y;dear' >> g.csv; minhp table g.csv --goal x", "g.csv:7:1");
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let shell = Shell::new();
    let solve = |rows: &str| {
        format!(r"printf 'from,to,cost,name\n{rows}\na,c,9,x\n' | minhp solve --start a --goal c")
    };
    assert_eq!(shell.out(&solve(r#"a,b,2, "Old Road\nb,c,1, "Mill"#)), "3\n");
    assert_eq!(shell.out(&solve(r#"a,b,2,6" pipe\nb,c,1,8" pipe"#)), "3\n");
    for rows in [r#"a,b,2,"Old Road\nb,c,1,"Mill"#, r#"a,b,2,"Old Road\nb,c,1,y"#, r#""a,c,1,y"#] {
        shell.refuses(&solve(rows), ":2:1: a quote opens in this row and is not closed");
    }
}

#[test]
fn a_title_is_no_header_of_a_table_with_tabs() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,5\nb,c,6\n' > g.csv");
    shell.out(r"printf 'My nodes\nid\ttoll\na\t0\nb\t10\nc\t0\n' > n.tsv");
    shell.out(r#"echo 'tile = [{property="toll", damage-from="toll"}]' > r.toml"#);
    let solve = "minhp solve g.csv --nodes n.tsv --rules r.toml --start a --goal c";
    assert_eq!(shell.out(solve), "21\n");
}

#[test]
fn an_option_that_can_do_nothing_is_a_warning() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,3\n' > g.csv; echo 0,2 > n.csv; echo S.E > m.txt");
    let graph = "g.csv --start a --goal b";
    for (level, option, need) in [
        (graph, "step-cost 1", "3"),
        (graph, "moves 8", "3"),
        (graph, "hex odd-r", "3"),
        (graph, "once all", "3"),
        ("n.csv", "diagonal-cost 1", "1"),
        ("n.csv", "undirected", "1"),
        ("n.csv --climb 1", "undirected", "2"),
        ("m.txt --hex odd-r", "moves 8", "1"),
        ("m.txt --join sequence", "climb 1", "1"),
    ] {
        assert_eq!(shell.run(&format!("minhp solve {level}")).err, "", "{level}");
        let ran = shell.run(&format!("minhp solve {level} --{option}"));
        let warning = format!("`{}` does nothing here", option.split(' ').next().unwrap());
        assert!(ran.err.contains(&warning) && ran.out.trim() == need, "{level} {option}: {ran:?}");
        shell.refuses(&format!("minhp solve {level} --{option} --strict"), &warning);
    }
}

#[test]
fn a_message_about_joined_maps_names_the_first_and_the_last() {
    let shell = Shell::new();
    shell.out(r#"echo SpE | tee a.txt b.txt; echo 'tile = [{char="p", value=1}]' > r.toml"#);
    let reach = "minhp reach a.txt b.txt --rules r.toml --join floors --health 1";
    shell.refuses(reach, "error: a.txt to b.txt: ");
}

/// Each took gigabytes, or would by the square of its size.
#[test]
#[cfg(target_os = "linux")]
fn large_levels_fit_in_500_megabytes() {
    let shell = Shell::new();
    let solve = |files: [(&str, String); 2], arguments: &str| {
        for (name, text) in files {
            std::fs::write(shell.0.path().join(name), text).unwrap();
        }
        shell.out(&format!("ulimit -v 500000; minhp solve {arguments} --threads 1"))
    };
    let corridor = |glyph: &str, rooms| format!("S{}E\n", glyph.repeat(rooms));
    let entries = (1..=30_000).map(|col| format!("[[room]]\nat = [0, {col}]\nvalue = -1\n"));
    let files = [("m.txt", corridor(".", 30_000)), ("r.toml", entries.collect())];
    assert_eq!(solve(files, "m.txt --rules r.toml"), "30001\n");

    let portals = "[[tile]]\nchar = 'o'\nvalue = -1\nportal = 'a'\nlanding = 'a'\n";
    let files = [("m.txt", corridor("o", 10_000)), ("r.toml", portals.into())];
    assert_eq!(solve(files, "m.txt --rules r.toml"), "3\n");

    let tall = format!("S\n{}E\n", ".\n".repeat(31_998));
    let files = [("wide.txt", corridor(".", 31_998)), ("tall.txt", tall)];
    assert_eq!(solve(files, "wide.txt tall.txt --join sequence --step-cost 1"), "63999\n");
}
