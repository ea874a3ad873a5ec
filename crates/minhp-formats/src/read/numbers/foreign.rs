//! Files that hold numbers, but are plainly something else than a grid of rooms.

use super::labels::{Kind, Sample, TableLayout};
use crate::error::{Fault, fault, quoted};
use crate::read::job::Reading;
use crate::remedy::{advice, option};

const GRAPH: &str = "a graph";

/// What a text is if a line near its start begins so, in whatever case.
const FIRST_WORDS: [(&str, &str); 13] = [
    ("ncols", "an ESRI raster"),
    ("nodata_value", "an ESRI raster"),
    ("north:", "a GRASS raster"),
    ("dsaa", "a Surfer raster"),
    ("%%matrixmarket", "a Matrix Market file"),
    ("p sp ", "a DIMACS graph"),
    ("p edge ", "a DIMACS graph"),
    ("*vertices", "a Pajek graph"),
    ("digraph ", "a Graphviz graph"),
    ("graph [", "a GML graph"),
    ("node_coord_section", "a TSPLIB problem"),
    ("edge_weight_type", "a TSPLIB problem"),
    ("@relation", "an ARFF data set"),
];

/// What JSON is if it has all of these keys.
const KEYS: [(&[&str], &str); 8] = [
    (&["__header__"], "a file of LDtk's that holds no level"),
    (&["ogmoVersion"], "an Ogmo level"),
    (&["propertyTypes"], "a Tiled project"),
    (&["geometry", "coordinates"], "GeoJSON"),
    (&["nodes", "links"], GRAPH),
    (&["nodes", "edges"], GRAPH),
    (&["source", "target"], GRAPH),
    (&["nbformat"], "a notebook"),
];

/// What a table is if its header names both of these columns.
const COLUMNS: [([&str; 2], &str); 9] = [
    (["from", "to"], "a list of edges"),
    (["source", "target"], "a list of edges"),
    (["src", "dst"], "a list of edges"),
    (["origin", "destination"], "a list of edges"),
    (["u", "v"], "a list of edges"),
    (["row", "col"], "a list of cells"),
    (["row", "column"], "a list of cells"),
    (["lat", "lon"], "a list of places"),
    (["latitude", "longitude"], "a list of places"),
];

fn refuse(what: &str) -> Fault {
    fault(
        format!("this is {what}, not a grid of rooms"),
        "minhp reads number grids, maps, GeoTIFF, ESRI ASCII, GraphML, and edges as text under `source,target,cost`; give one of those",
    )
}

/// Refuses a text by how it begins and ends.
pub(crate) fn check_text(head: &str, tail: &str) -> Result<(), Fault> {
    let lines: Vec<String> = head
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(40)
        .map(|line| format!("{line:.40}").to_lowercase())
        .collect();
    let has_line = |start: &str| {
        lines.iter().any(|line| line.starts_with(start) && !line.contains([',', '=']))
    };
    let is_json = head.trim_start().starts_with(['{', '[']);
    let has_key = |key: &&str| [head, tail].iter().any(|part| part.contains(&format!("\"{key}\"")));
    let is_picture = matches!(lines.first().map(|line| &**line), Some("p1" | "p2" | "p3"));
    let by_line = FIRST_WORDS.iter().find(|known| has_line(known.0)).map(|known| known.1);
    let by_keys =
        || KEYS.iter().find(|known| is_json && known.0.iter().all(has_key)).map(|known| known.1);
    if let Some(what) = by_line.or_else(by_keys).or(is_picture.then_some("a Netpbm picture")) {
        return Err(refuse(what));
    }
    // R numbers each line that it prints, as `[1]` or `[1,]`.
    let is_from_r = |line: &String| {
        let (index, rest) = line.strip_prefix('[').and_then(|rest| rest.split_once("] "))?;
        index.trim_end_matches(',').trim().parse::<u32>().ok()?;
        rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-').then_some(())
    };
    lines.iter().find_map(is_from_r).map_or(Ok(()), |()| {
        Err(fault(
            "this is what R prints, with an index before each line",
            "save the grid with `write.csv`",
        ))
    })
}

/// Refuses a table by its headings and labels, unless the user has settled those.
pub(super) fn check_table(
    rows: &[Sample<'_>],
    layout: &TableLayout,
    reading: &Reading,
) -> Result<(), Fault> {
    let (headings, body) = rows.split_at(layout.headings);
    if reading.header.is_none() {
        check_names(headings.last().or(rows.first()).map_or(&[], |header| &header.fields))?;
        check_raster_header(headings)?;
    }
    let mut labels = layout.labels(body);
    let (None, Some(tag)) = (reading.row_labels, labels.next()) else { return Ok(()) };
    let is_an_arc = ["a", "e"].contains(&tag) && layout.cols == 3 && headings.is_empty();
    if (body.len() > 1 || is_an_arc) && labels.all(|label| label == tag) {
        let cause = format!(
            "every line begins with {}, so these are records such as DIMACS arcs, not a grid of rooms",
            quoted(tag)
        );
        let help = advice!["give ", option("row-labels").set("yes"), " if they are rows of rooms"];
        return Err(fault(cause, help));
    }
    Ok(())
}

fn check_names(names: &[&str]) -> Result<(), Fault> {
    let is_named = |name: &&str| names.iter().any(|field| field.eq_ignore_ascii_case(name));
    // A long run of letters names columns like any other.
    let is_lettered = ["t", "u", "v", "w"].iter().all(is_named);
    match COLUMNS.iter().find(|(pair, _)| pair.iter().all(is_named)) {
        Some((_, what)) if !is_lettered => {
            let (fault, yes) = (refuse(what), option("header").set("yes"));
            let help = advice![fault.help, ", or ", yes, " if its numbers are rooms"];
            Err(Fault { help, ..fault })
        }
        _ => Ok(()),
    }
}

fn check_raster_header(headings: &[Sample<'_>]) -> Result<(), Fault> {
    let is_a_field = |row: &&Sample<'_>| {
        row.width == 2 && row.count(Kind::Number) == 1 && row.count(Kind::Word) == 1
    };
    if headings.iter().filter(is_a_field).count() <= 2 {
        return Ok(());
    }
    let yes = option("header").set("yes");
    Err(fault(
        "this begins with a header of names and numbers, as a raster does, not a grid of rooms",
        advice!["delete those lines, or give ", yes, " if the numbers below them are rooms"],
    ))
}
