//! GraphML, as networkx and OSMnx write it.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::graph::{Graph, amount_among, check_unique, find};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::{Job, Reading};
use crate::read::tables::cell::{Mark, parse_float};
use crate::rules::settings::Settings;
use crate::source::text::{FaultAt, offset_of, tree_bytes};
use crate::source::{check_memory, xml};

const RESAVE: &str = "write the graph again";

/// The declaration of an attribute.
struct Key<'a> {
    id: &'a str,
    name: &'a str,
    default: Option<String>,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

/// Comments may cut the text into pieces.
fn text_of(node: Node<'_, '_>) -> String {
    let pieces = node.children().filter(Node::is_text).filter_map(|piece| piece.text());
    pieces.collect::<String>().trim().to_owned()
}

fn keys<'a>(root: Node<'a, 'a>, of: &str) -> Vec<Key<'a>> {
    let mut keys = Vec::new();
    for key in children(root, "key") {
        if let Some(id) = key.attribute("id")
            && [of, "all"].contains(&key.attribute("for").unwrap_or("all"))
        {
            let default = children(key, "default").next().map(text_of);
            keys.push(Key { id, name: key.attribute("attr.name").unwrap_or(id), default });
        }
    }
    keys
}

/// A node's or an edge's own value of an attribute, or else the default. networkx declares a name
/// once for each type that its values have.
fn value<'a>(of: Node<'a, 'a>, name: &str, keys: &[Key<'a>]) -> Result<Option<String>, FaultAt> {
    let alike = || keys.iter().filter(|key| key.name == name);
    let mut own = children(of, "data")
        .filter(|data| alike().any(|key| data.attribute("key") == Some(key.id)));
    match (own.next(), own.next()) {
        (_, Some(second)) => {
            Err(at(second, format!("this is a second {}", quoted(name)), "keep one"))
        }
        (Some(data), _) => Ok(Some(text_of(data))),
        _ => Ok(alike().find_map(|key| key.default.clone())),
    }
}

/// Each once.
fn names_of<'a>(keys: &[Key<'a>]) -> Vec<&'a str> {
    let mut known = HashSet::new();
    keys.iter().map(|key| key.name).filter(|name| known.insert(*name)).collect()
}

fn at(node: Node<'_, '_>, cause: impl Into<String>, help: &str) -> FaultAt {
    FaultAt(node.range(), fault(cause, help))
}

fn only_graph<'a>(root: Node<'a, 'a>) -> Result<Node<'a, 'a>, FaultAt> {
    let mut graphs = root
        .descendants()
        .filter(|node| ["graph", "hyperedge", "locator"].contains(&node.tag_name().name()));
    let whole = graphs.next().ok_or_else(|| at(root, "this holds no graph", "give GraphML"))?;
    if let Some(other) = graphs.next() {
        let help = "save one plain graph in a file";
        return Err(at(other, "this is a second graph, a hyperedge or a locator", help));
    }
    Ok(whole)
}

/// Returns the number of each id.
fn add_nodes<'a>(
    reading: &Reading,
    graph: &mut Graph,
    whole: Node<'a, 'a>,
    keys: &[Key<'a>],
) -> Result<HashMap<&'a str, u32>, FaultAt> {
    let (mut numbers, names, mut steps) = (HashMap::new(), names_of(keys), 0);
    for node in children(whole, "node") {
        let name = node.attribute("id").ok_or_else(|| at(node, "this node has no id", RESAVE))?;
        if numbers.insert(name, graph.nodes.len() as u32).is_some() {
            let cause = format!("there is a second node {}", quoted(name));
            return Err(at(node, cause, "give each an id of its own"));
        }
        let mut properties = Vec::new();
        for name in &names {
            properties.extend(value(node, name, keys)?.map(|value| (name.to_string(), value)));
        }
        graph.nodes.push(name.to_owned());
        graph.properties.push(properties);
        graph.check_growth(reading, &mut steps).map_err(|fault| FaultAt(node.range(), fault))?;
    }
    Ok(numbers)
}

/// The attribute with an edge's cost or length.
fn amount_name<'a>(keys: &[Key<'a>], settings: &Settings) -> Result<&'a str, Fault> {
    let names = names_of(keys);
    let nth = amount_among(&names, "attribute", settings)?;
    check_unique(&names, nth, settings.cost.as_deref())?;
    if find(&names, &["reverse_cost"]).is_some_and(|reverse| reverse != nth) {
        let help = "give each way an edge of its own, or save the edges as a table";
        return Err(fault("the attribute `reverse_cost` is not applied", help));
    }
    Ok(names[nth])
}

fn amount<'a>(edge: Node<'a, 'a>, name: &str, keys: &[Key<'a>]) -> Result<f64, FaultAt> {
    let Some(text) = value(edge, name, keys)? else {
        return Err(at(edge, format!("this edge has no {}", quoted(name)), "give every edge one"));
    };
    parse_float(&text, Mark::Point).map_err(|fault| FaultAt(edge.range(), fault))
}

fn is_undirected(edge: Node<'_, '_>, whole: Node<'_, '_>) -> Result<bool, FaultAt> {
    let (word, place) = match edge.attribute("directed") {
        Some(own) => (own, edge),
        None => (whole.attribute("edgedefault").unwrap_or("directed"), whole),
    };
    match &*word.trim().to_ascii_lowercase() {
        "directed" | "true" | "1" => Ok(false),
        "undirected" | "false" | "0" => Ok(true),
        _ => Err(at(place, format!("{} is neither directed nor undirected", quoted(word)), RESAVE)),
    }
}

fn convert<'a>(
    reading: &Reading,
    root: Node<'a, 'a>,
    text: &str,
    settings: Option<&Settings>,
) -> Result<Graph, FaultAt> {
    let (whole, mut graph) = (only_graph(root)?, Graph::default());
    let numbers = add_nodes(reading, &mut graph, whole, &keys(root, "node"))?;
    let (Some(settings), Some(first)) = (settings, children(whole, "edge").next()) else {
        return Ok(graph);
    };
    let keys = keys(root, "edge");
    let name = amount_name(&keys, settings).map_err(|fault| FaultAt(first.range(), fault))?;
    let (mut line, mut counted_to, mut steps) = (1, 0, 0);
    for edge in children(whole, "edge") {
        let amount = amount(edge, name, &keys)?;
        let end = |end| {
            let name = edge.attribute(end).unwrap_or("");
            let cause = || format!("its {end} {} is no node", quoted(name));
            numbers.get(name).copied().ok_or_else(|| at(edge, cause(), "add that node"))
        };
        let (from, to) = (end("source")?, end("target")?);
        line += text[counted_to..edge.range().start].matches('\n').count() as u32;
        counted_to = edge.range().start;
        graph.add_edge((from, to, amount), line);
        graph.check_growth(reading, &mut steps).map_err(|fault| FaultAt(edge.range(), fault))?;
        if is_undirected(edge, whole)? {
            graph.add_edge((to, from, amount), line);
        }
    }
    Ok(graph)
}

pub(crate) fn is_graphml(head: &str) -> bool {
    let name = |tag| str::split(tag, [' ', '\t', '\r', '\n', '>', '/']).next().unwrap_or("");
    let mut names = head.split('<').skip(1).map(name);
    head.trim_ascii_start().starts_with('<')
        && names.any(|name| name == "graphml" || name.ends_with(":graphml"))
}

/// Without `settings`, only the nodes are read.
pub(super) fn read(job: &Job<'_>, settings: Option<&Settings>) -> Result<Graph, Error> {
    let (source, text) = (&job.source, job.source.text()?);
    check_memory(tree_bytes(&text, &[(b'<', 260), (b'=', 90)]))
        .map_err(|fault| source.error(fault))?;
    let document = xml::parse(&text).map_err(|(line, column, cause)| {
        let at = offset_of(&text, line, column);
        source
            .error_at(at..at, fault(format!("this is no whole GraphML file: {cause:.200}"), RESAVE))
    })?;
    let blank = text.len() - text.trim_start().len();
    convert(job.reading, document.root_element(), &text[blank..], settings).map_err(
        |FaultAt(span, fault)| {
            FaultAt(span.start + blank..span.end + blank, fault).locate_unfolded(source)
        },
    )
}
