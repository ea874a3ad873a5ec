//! GraphML, as networkx and OSMnx write it.

use std::borrow::Cow;
use std::collections::HashMap;

use roxmltree::Node;

use super::columns::{Origin, reverse_of};
use super::graph::{Graph, amount_among, check_unique, find};
use super::roles::name_lengths;
use super::shapes::column_of_shapes;
use super::ways::REVERSE_COST;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::{Job, Reading};
use crate::read::tables::cell::{Mark, parse_float};
use crate::rules::settings::Settings;
use crate::source::text::{FaultAt, offset_of, tree_bytes};
use crate::source::{check_memory, xml};

const RESAVE: &str = "write the graph again";

/// The attributes that are declared for nodes, or for edges.
#[derive(Default)]
struct Keys<'a> {
    /// Each once, though networkx declares a name for each type that its values have.
    names: Vec<Cow<'a, str>>,
    defaults: Vec<Option<String>>,
    /// For each id, the number of its name.
    numbers: HashMap<&'a str, usize>,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

/// Comments may cut the text into pieces.
fn text_of(node: Node<'_, '_>) -> String {
    let pieces = node.children().filter(Node::is_text).filter_map(|piece| piece.text());
    pieces.collect::<String>().trim().to_owned()
}

impl<'a> Keys<'a> {
    fn new(root: Node<'a, 'a>, of: &str) -> Self {
        let (mut keys, mut known) = (Self::default(), HashMap::new());
        for key in children(root, "key") {
            let is_wanted = [of, "all"].contains(&key.attribute("for").unwrap_or("all"));
            let (true, Some(id)) = (is_wanted, key.attribute("id")) else { continue };
            let name = key.attribute("attr.name").unwrap_or(id);
            let nth = *known.entry(name).or_insert(keys.names.len());
            if nth == keys.names.len() {
                keys.names.push(name.into());
                keys.defaults.push(None);
            }
            if keys.defaults[nth].is_none() {
                keys.defaults[nth] = children(key, "default").next().map(text_of);
            }
            keys.numbers.insert(id, nth);
        }
        keys
    }

    /// For each name, the element in which a node or an edge gives its own value.
    fn data(&self, of: Node<'a, 'a>) -> Result<Vec<Option<Node<'a, 'a>>>, FaultAt> {
        let mut own = vec![None; self.names.len()];
        for data in children(of, "data") {
            if let Some(&nth) = data.attribute("key").and_then(|id| self.numbers.get(id))
                && own[nth].replace(data).is_some()
            {
                let cause = format!("this is a second {}", quoted(&self.names[nth]));
                return Err(at(data, cause, "keep one"));
            }
        }
        Ok(own)
    }

    /// The value in such an element, or else the default.
    fn value(&self, nth: usize, data: Option<Node<'_, '_>>) -> Option<String> {
        data.map(text_of).or_else(|| self.defaults[nth].clone())
    }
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
        return Err(at(other, "this is a nested or second graph, a hyperedge or a locator", help));
    }
    Ok(whole)
}

/// Returns the number of each id.
fn add_nodes<'a>(
    reading: &Reading,
    graph: &mut Graph,
    whole: Node<'a, 'a>,
    keys: &Keys<'a>,
) -> Result<HashMap<&'a str, u32>, FaultAt> {
    let (mut numbers, mut steps) = (HashMap::new(), 0);
    for node in children(whole, "node") {
        let name = node.attribute("id").ok_or_else(|| at(node, "this node has no id", RESAVE))?;
        if numbers.insert(name, graph.nodes.len() as u32).is_some() {
            let cause = format!("there is a second node {}", quoted(name));
            return Err(at(node, cause, "give each an id of its own"));
        }
        let here = |fault| FaultAt(node.range(), fault);
        graph.nodes.push(name.to_owned());
        graph.properties.push(Vec::new());
        graph.check_growth(reading, &mut steps).map_err(here)?;
        for (nth, data) in keys.data(node)?.into_iter().enumerate() {
            if let Some(value) = keys.value(nth, data) {
                graph.add_property(graph.nodes.len() - 1, &keys.names[nth], value);
                graph.check_growth(reading, &mut steps).map_err(here)?;
            }
        }
    }
    Ok(numbers)
}

/// The number of the attribute with an edge's cost or length.
fn amount_key(Keys { names, .. }: &Keys<'_>, settings: &Settings) -> Result<usize, Fault> {
    let nth = amount_among(names, "attribute", settings)?;
    check_unique(names, nth, settings.cost.as_deref())?;
    if let Some(reverse) = find(names, &REVERSE_COST) {
        let help = "give each way an edge of its own, or save the edges as a table";
        return Err(fault(
            format!("the attribute {} is not applied", quoted(&names[reverse])),
            help,
        ));
    }
    Ok(nth)
}

/// `data` is the element in which the edge gives its own.
fn amount(
    edge: Node<'_, '_>,
    nth: usize,
    keys: &Keys<'_>,
    data: Option<Node<'_, '_>>,
) -> Result<f64, FaultAt> {
    let Some(text) = keys.value(nth, data) else {
        let cause = format!("this edge has no {}", quoted(&keys.names[nth]));
        return Err(at(edge, cause, "give every edge one"));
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

/// The coordinate system, as OSMnx names it.
fn crs_of<'a>(root: Node<'a, 'a>, whole: Node<'a, 'a>) -> Result<Option<String>, FaultAt> {
    let keys = Keys::new(root, "graph");
    let Some(nth) = find(&keys.names, &["crs"]) else { return Ok(None) };
    Ok(keys.value(nth, keys.data(whole)?[nth]).filter(|text| !text.is_empty()))
}

fn convert<'a>(
    reading: &Reading,
    root: Node<'a, 'a>,
    text: &str,
    settings: Option<&Settings>,
) -> Result<Graph, FaultAt> {
    let (whole, mut graph) = (only_graph(root)?, Graph::default());
    let numbers = add_nodes(reading, &mut graph, whole, &Keys::new(root, "node"))?;
    let (Some(settings), Some(first)) = (settings, children(whole, "edge").next()) else {
        return Ok(graph);
    };
    let mut keys = Keys::new(root, "edge");
    let key =
        name_lengths(&mut keys.names, &settings.columns).and_then(|()| amount_key(&keys, settings));
    let key = key.map_err(|fault| FaultAt(first.range(), fault))?;
    let shapes = column_of_shapes(reading, &keys.names);
    graph.crs = crs_of(root, whole)?;
    let (mut line, mut counted_to, mut steps) = (1, 0, 0);
    graph.begin_columns(reading, &keys.names, |column| reverse_of(&keys.names, column));
    for (edge, row) in children(whole, "edge").zip(0..) {
        let (data, here) = (keys.data(edge)?, |fault| FaultAt(edge.range(), fault));
        let amount = amount(edge, key, &keys, data[key])?;
        let end = |end| {
            let name = edge.attribute(end).unwrap_or("");
            let cause = || format!("its {end} {} is no node", quoted(name));
            numbers.get(name).copied().ok_or_else(|| at(edge, cause(), "add that node"))
        };
        let (from, to) = (end("source")?, end("target")?);
        line += text[counted_to..edge.range().start].matches('\n').count() as u32;
        counted_to = edge.range().start;
        let origin = Origin { line, row, is_back: false };
        graph.add_edge((from, to, amount), origin);
        if is_undirected(edge, whole)? {
            graph.add_edge((to, from, amount), Origin { is_back: true, ..origin });
        }
        if let Some(nth) = shapes {
            graph.add_shape(&keys.value(nth, data[nth]).unwrap_or_default());
        }
        let amount_in = |nth: usize| {
            keys.value(nth, data[nth]).map(|text| parse_float(&text, Mark::Point)).transpose()
        };
        graph.add_amounts(line, amount_in).map_err(here)?;
        graph.check_growth(reading, &mut steps).map_err(here)?;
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
