use minhp::Options;
use minhp_formats::{Reader, Source};

use crate::{assert_refused, with_rules};

const CHARGERS: &str = "cap = 20\ntile = [{property = \"charger\", refill = true}]";

/// A reader for a trip from `a` to `c`, with these nodes unless they are empty.
fn trip(rules: &str, nodes: &str) -> Reader {
    let file = if nodes.is_empty() { "" } else { "nodes = \"nodes.csv\"" };
    let mut reader = with_rules(&format!("start = \"a\"\ngoal = \"c\"\n{file}\n{rules}"));
    reader.provide(Source::from_bytes("nodes.csv", nodes));
    reader
}

/// The answer, and then any warnings.
#[track_caller]
fn solve(reader: &Reader, graph: &str) -> String {
    let read = reader.levels(&Source::from_bytes("graph", graph)).unwrap();
    let answer = minhp::solve(&read.cases[0], &Options::default()).unwrap();
    [answer.to_string(), read.warnings.concat()].join(" ").trim().to_owned()
}

const TWO_LEGS: &str = "from,to,cost\na,b,12\nb,c,15\n";

#[test]
fn a_value_that_is_missing_or_says_no_makes_no_charger() {
    let with =
        |value: &str| solve(&trip(CHARGERS, &format!("node;charger\nb;{value}\n")), TWO_LEGS);
    for no in "nan NaN NA N/A #N/A <NA> None NULL no No FALSE 0 ０ 0.0 -0 0,0 \\N".split(' ') {
        assert_eq!(with(no), "impossible", "{no}");
    }
    for yes in ["1", "yes", "True", "50,0", "CCS"] {
        assert_eq!(with(yes), "12", "{yes}");
    }
    for no in ["f", "N", "off", "FALSCH", "-", ".", "#VALUE!", "#NAME?", "undefined"] {
        assert_eq!(with(no), "impossible", "{no}");
    }
}

#[test]
fn a_column_has_one_decimal_mark() {
    let reader = trip("", "");
    for (delimiter, first, second, need) in [
        (";", "12,5", "1.400", "1412.5"),
        (";", "12.5", "1.400", "13.9"),
        (";", "2.250", "1.400", "3.65"),
        (";", "900", "1,405", "901.405"),
        ("\t", "12,5", "1,400", "13.9"),
        (",", "\"12,5\"", "\"1,400\"", "13.9"),
        (",", "900", "\"1,400\"", "2300"),
        (",", "900", "1.400", "901.4"),
    ] {
        let rows = [["from", "to", "cost"], ["a", "b", first], ["b", "c", second]];
        assert_eq!(solve(&reader, &rows.map(|row| row.join(delimiter)).join("\n")), need);
    }
    for table in ["from;to;cost\na;b;900\nb;c;1.400", "from;to;cost;km\na;c;1.400;0,5"] {
        assert_refused(&reader, table.as_bytes(), "`1.400` may be a fraction");
    }
    let climber = trip("climb = 1", "node;elevation\na;990,5\nc;1.400");
    assert_eq!(solve(&climber, "from,to,length\na,c,100"), "409.5");
}

#[test]
fn the_names_of_nodes_are_found_in_any_column() {
    for nodes in [
        "Node,Charger\na,0\nb,1\nc,0",
        "note,charger,node\nstart,0,a\ntop,1,b",
        ",id,charger\n0,b,1",
        "junction,name,charger\nb,a,1",
        "My nodes\nid charger\nb 1",
    ] {
        assert_eq!(solve(&trip(CHARGERS, nodes), TWO_LEGS), "12", "{nodes}");
    }
    let numbered = "from,to,cost\na,0,5\n0,1,7\n1,c,15\n";
    for nodes in
        [",node,charger\n0,1,1\n1,0,0", "fid,osmid,charger\n1,0,0\n2,1,1", ",charger\n0,no\n1,yes"]
    {
        assert_eq!(solve(&trip(CHARGERS, nodes), numbered), "12", "{nodes}");
    }
    for (nodes, words) in [
        (",junction,charger\n0,1,yes\n1,0,no", "may be in the column `junction`"),
        ("node,charger,charger\n1,0,1", "two columns are called `charger`"),
    ] {
        assert_refused(&trip(CHARGERS, nodes), numbered.as_bytes(), words);
    }
}

#[test]
fn columns_say_which_ways_an_edge_goes() {
    for (rules, table, need) in [
        ("", "from,to,cost,reverse_cost\nc,a,9,4", "4"),
        ("", "from,to,cost,reverse_cost\na,c,-1,4", "impossible"),
        ("", "from,to,weight,Reverse_Cost\nc,a,9,-1", "impossible"),
        ("cost = 'cost_s'", "from,to,cost,reverse_cost,cost_s,reverse_cost_s\nc,a,1,1,9,7", "7"),
        ("cost = 'length_m'", "from,to,cost,reverse_cost,length_m\nc,a,-1,1,9\na,c,-1,1,2", "9"),
        ("cost = 'wh'", "from,to,wh,reverse_wh\nb,a,9,-2\nb,c,5,5", "3"),
        ("", "Source,Target,Type,Weight\nc,a,Undirected,3\nc,a,Directed,1", "3"),
        ("", "from,to,cost,directed\nc,a,3,False\nc,a,1,True", "3"),
        ("", "u,v,cost,oneway\nc,a,3,no\nc,a,1,yes", "3"),
        ("", "u,v,cost,oneway\nc,a,-3,False\na,c,8,False", "8"),
        ("", "u,v,cost,direction\nc,a,3,both", "3"),
        ("", "u,v,cost,type\nc,a,3,both", "impossible"),
        ("cost = 'Cost'", "from,to,cost,Cost\na,c,1,9", "9"),
    ] {
        assert_eq!(solve(&trip(rules, ""), table), need, "{table}");
    }
    for (rules, table, words) in [
        ("", "from,to,cost,Cost\na,c,1,9", "two columns are called `cost`"),
        ("", "from,to,to,cost\na,b,c,9", "two columns are called `to`"),
        ("", "u,v,cost,oneway\na,c,3,-1", "`-1` under `oneway` is not applied"),
        ("cost = 'wh'", "u,v,cost,reverse_cost,wh\na,c,1,1,9", "add a column `reverse_wh`"),
    ] {
        assert_refused(&trip(rules, ""), table.as_bytes(), words);
    }
}

fn graphml(keys: &str, graph: &str) -> String {
    format!(r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}{graph}</graphml>"#)
}

#[test]
fn graphml_is_read_however_it_is_written() {
    let keys = r#"<key id="w" for="edge" attr.name="length"/>
        <key id="whole" for="node" attr.name="elevation"><default>0</default></key>
        <key id="float" for="node" attr.name="elevation"><default>0</default></key>"#;
    let graph = r#"<graph edgedefault="directed">
        <node id="a"><data key="float">5.5</data></node>
        <node id="c"><data key="whole">5<!-- fifty --><![CDATA[0]]></data></node>
        <edge source="c" target="a" directed="False"><data key="w">1<!-- -->00</data></edge></graph>"#;
    let (reader, plain) = (trip("climb = 1\nflat = 1", ""), graphml(keys, graph));
    assert_eq!(solve(&reader, &plain), "144.5");
    let prefixed = plain.replace("xmlns=", "xmlns:g=").replace("</", "\0g:").replace("<!", "\x01");
    let prefixed = prefixed.replace('<', "<g:").replace('\0', "</").replace('\x01', "<!");
    assert_eq!(solve(&reader, &prefixed), "144.5");
    let twice = plain.replace("5.5</data>", r#"5.5</data><data key="whole">7</data>"#);
    assert_refused(&reader, twice.as_bytes(), "a second `elevation`");
    let mut survey = minhp_formats::Survey::default();
    Reader::default().survey(&Source::from_bytes("graph", plain), &mut survey).unwrap();
    assert!(survey.to_string().contains("elevation"));
}

#[test]
fn row_numbers_in_any_order_are_not_the_names_of_nodes() {
    let reader = |nodes: &str| {
        let rules = format!("start = \"0\"\ngoal = \"2\"\nnodes = \"nodes.csv\"\n{CHARGERS}");
        let mut reader = with_rules(&rules);
        reader.provide(Source::from_bytes("nodes.csv", nodes));
        reader
    };
    let edges = "from,to,cost\n0,1,12\n1,2,15\n";
    for (nodes, need) in [
        (",id,charger\n1,2,True\n0,1,False\n2,0,False", "impossible"),
        ("x,id,charger\n1,2,True\n7,1,False\n9,0,False", "impossible"),
        ("charger,id\n0,0\n1,1\n0,2", "12"),
        ("stop,kind,charger\n0,node,0\n1,way,1\n2,node,0", "12"),
    ] {
        assert_eq!(solve(&reader(nodes), edges), need, "{nodes}");
    }
    for nodes in ["row,id,charger\n1,2,1\n0,1,0\n2,0,0", ",stop,charger\n1,2,1\n0,1,0\n2,0,0"] {
        assert_refused(&reader(nodes), edges.as_bytes(), "may be in the column");
    }
}

#[test]
fn a_column_that_nothing_takes_for_a_number_keeps_its_text() {
    let rules = "cap = 20\ntile = [{property = \"bays\", equals = \"1,2\", refill = true}]";
    assert_eq!(solve(&trip(rules, "node\tbays\tpeople\nb\t1,2\t1,400"), TWO_LEGS), "12");
}

#[test]
fn the_columns_of_the_way_back_count_however_they_are_spelled() {
    let reader = trip("", "");
    for name in ["reverse_co", "rcost", "Reverse Cost", "reverseCost"] {
        let edges = format!("from,to,cost,{name}\na,c,-1,1\nb,a,-1,5\nb,c,7,7");
        assert_eq!(solve(&reader, &edges), "12", "{name}");
    }
    for (name, value, need) in [
        ("is_directed", "False", "1"),
        ("oneway", "f", "1"),
        ("One way", "t", "12"),
        ("oneway", "nan", "12"),
        ("oneway", "\"[False, True]\"", "12"),
    ] {
        let edges = format!("from,to,cost,{name}\na,b,12,\nb,c,0,\nc,a,1,{value}");
        assert_eq!(solve(&reader, &edges), need, "{name} {value}");
    }
    let only_back = trip("cost = \"reverse_cost\"", "");
    assert_eq!(solve(&only_back, "u,v,cost,reverse_cost\na,c,3,-1"), "impossible");
}

#[test]
fn a_way_back_is_not_made_up_from_a_gain_or_from_another_column() {
    assert_refused(&trip("", ""), b"u,v,cost,oneway\na,c,-3,False", "cannot gain on both");
    assert_refused(&trip("cost = \"wh\"", ""), b"u,v,wh,reverse_cost\na,c,-3,7", "`reverse_wh`");
}
