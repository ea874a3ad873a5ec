//! GraphML, as networkx and OSMnx write it.

use std::collections::HashMap;

use roxmltree::Node;

use super::graph::{Graph, amount_among};
use crate::error::{Error, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::{Mark, parse_float};
use crate::rules::settings::Settings;
use crate::source::text::{FaultAt, offset_of};
use crate::source::xml;

const RESAVE: &str = "write the graph again";

/// The declaration of an attribute.
struct Key<'a> {
    id: &'a str,
    name: &'a str,
    default: Option<&'a str>,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn keys<'a>(root: Node<'a, 'a>, of: &str) -> Vec<Key<'a>> {
    let key = |key: Node<'a, 'a>| {
        let (id, default) = (
            key.attribute("id")?,
            children(key, "default").next().and_then(|default| default.text()),
        );
        [of, "all"].contains(&key.attribute("for").unwrap_or("all")).then(|| Key {
            id,
            name: key.attribute("attr.name").unwrap_or(id),
            default,
        })
    };
    children(root, "key").filter_map(key).collect()
}

impl<'a> Key<'a> {
    fn own(&self, of: Node<'a, 'a>) -> Option<&'a str> {
        children(of, "data")
            .find(|data| data.attribute("key") == Some(self.id))
            .map(|data| data.text().unwrap_or(""))
    }
}

fn at(node: Node<'_, '_>, cause: impl Into<String>, help: &str) -> FaultAt {
    FaultAt(node.range(), fault(cause, help))
}

fn only_graph<'a>(root: Node<'a, 'a>) -> Result<Node<'a, 'a>, FaultAt> {
    let mut graphs =
        root.descendants().filter(|node| ["graph", "hyperedge"].contains(&node.tag_name().name()));
    let whole = graphs.next().ok_or_else(|| at(root, "this holds no graph", "give GraphML"))?;
    if let Some(other) = graphs.next() {
        let help = "save one plain graph in a file";
        return Err(at(other, "this is a second graph or a hyperedge", help));
    }
    Ok(whole)
}

/// Returns the number of each id.
fn add_nodes<'a>(
    graph: &mut Graph,
    whole: Node<'a, 'a>,
    keys: &[Key<'a>],
) -> Result<HashMap<&'a str, u32>, FaultAt> {
    let mut numbers = HashMap::new();
    for node in children(whole, "node") {
        let name = node.attribute("id").ok_or_else(|| at(node, "this node has no id", RESAVE))?;
        if numbers.insert(name, graph.nodes.len() as u32).is_some() {
            let cause = format!("there is a second node {}", quoted(name));
            return Err(at(node, cause, "give each an id of its own"));
        }
        let value = |key: &Key<'a>| {
            Some((key.name.to_owned(), key.own(node).or(key.default)?.trim().to_owned()))
        };
        graph.nodes.push(name.to_owned());
        graph.properties.push(keys.iter().filter_map(value).collect());
    }
    Ok(numbers)
}

/// An edge's value of the attribute `name`.
fn amount<'a>(edge: Node<'a, 'a>, name: &str, keys: &[Key<'a>]) -> Result<f64, FaultAt> {
    // networkx declares a name once for each type that its values have.
    let alike = || keys.iter().filter(|key| key.name == name);
    let text =
        alike().find_map(|key| key.own(edge)).or_else(|| alike().find_map(|key| key.default));
    let Some(text) = text else {
        return Err(at(edge, format!("this edge has no {}", quoted(name)), "give every edge one"));
    };
    parse_float(text.trim(), Mark::Point).map_err(|fault| FaultAt(edge.range(), fault))
}

fn convert<'a>(root: Node<'a, 'a>, text: &str, settings: &Settings) -> Result<Graph, FaultAt> {
    let (whole, mut graph) = (only_graph(root)?, Graph::default());
    let numbers = add_nodes(&mut graph, whole, &keys(root, "node"))?;
    let edge_keys = keys(root, "edge");
    let names = Vec::from_iter(edge_keys.iter().map(|key| key.name));
    let (mut line, mut counted_to) = (1, 0);
    for edge in children(whole, "edge") {
        let nth = amount_among(&names, "attribute", settings);
        let name = names[nth.map_err(|fault| FaultAt(edge.range(), fault))?];
        let amount = amount(edge, name, &edge_keys)?;
        let end = |end| {
            let name = edge.attribute(end).unwrap_or("");
            let cause = || format!("its {end} {} is no node", quoted(name));
            numbers.get(name).copied().ok_or_else(|| at(edge, cause(), "add that node"))
        };
        let (from, to) = (end("source")?, end("target")?);
        graph.edges.push((from, to, amount));
        let is_undirected = match edge.attribute("directed") {
            Some(own) => own == "false" || own == "0",
            None => whole.attribute("edgedefault") == Some("undirected"),
        };
        if is_undirected {
            graph.edges.push((to, from, amount));
        }
        line += text[counted_to..edge.range().start].matches('\n').count() as u32;
        counted_to = edge.range().start;
        graph.lines.resize(graph.edges.len(), line);
    }
    Ok(graph)
}

pub(super) fn read(job: &Job<'_>, settings: &Settings) -> Result<Graph, Error> {
    let (source, text) = (&job.source, job.source.text()?);
    let document = xml::parse(&text).map_err(|(line, column, cause)| {
        let at = offset_of(&text, line, column);
        source
            .error_at(at..at, fault(format!("this is no whole GraphML file: {cause:.200}"), RESAVE))
    })?;
    let blank = text.len() - text.trim_start().len();
    convert(document.root_element(), &text[blank..], settings).map_err(|FaultAt(span, fault)| {
        FaultAt(span.start + blank..span.end + blank, fault).locate_unfolded(source)
    })
}
