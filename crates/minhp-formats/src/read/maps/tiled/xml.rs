//! TMX, TSX and TX in the shape of Tiled's JSON, so that one reader serves both.
//! Attributes stay strings.

use roxmltree::Node;
use serde_json::{Map, Value, json};

/// The tree, or the line, the column and the cause.
pub(super) fn to_json(text: &str) -> Result<Value, (usize, usize, String)> {
    let document = crate::source::xml::parse(text)?;
    let root = document.root_element();
    let mut tree = element(root);
    tree.insert("type".into(), root.tag_name().name().into());
    Ok(tree.into())
}

fn push(tree: &mut Map<String, Value>, list: &str, item: impl Into<Value>) {
    if let Value::Array(items) = tree.entry(list).or_insert_with(|| json!([])) {
        items.push(item.into());
    }
}

fn attributes(node: Node<'_, '_>) -> Map<String, Value> {
    node.attributes()
        .map(|attribute| (attribute.name().to_owned(), attribute.value().into()))
        .collect()
}

fn text_of(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}

fn element(node: Node<'_, '_>) -> Map<String, Value> {
    let mut tree = attributes(node);
    for child in node.children().filter(Node::is_element) {
        match (node.tag_name().name(), child.tag_name().name()) {
            ("template", name) | ("tile", name @ "objectgroup") => {
                tree.insert(name.into(), element(child).into());
            }
            ("map" | "group", name @ ("layer" | "objectgroup" | "group")) => {
                let mut layer = element(child);
                layer
                    .insert("type".into(), if name == "layer" { "tilelayer" } else { name }.into());
                push(&mut tree, "layers", layer);
            }
            ("map", name @ "tileset")
            | ("tileset", name @ "tile")
            | ("objectgroup", name @ "object") => {
                push(&mut tree, &format!("{name}s"), element(child));
            }
            ("tileset", "tileoffset") => {
                tree.insert("tileoffset".into(), attributes(child).into());
            }
            ("tile", "image") => {
                let fields =
                    [("image", "source"), ("imagewidth", "width"), ("imageheight", "height")];
                tree.extend(fields.iter().filter_map(|&(field, name)| {
                    Some((field.into(), child.attribute(name)?.into()))
                }));
            }
            (_, "properties") => child
                .children()
                .filter(Node::is_element)
                .for_each(|p| push(&mut tree, "properties", property(p))),
            ("layer", "data") => {
                tree.extend(attributes(child));
                tree.insert("data".into(), tiles(child).into());
                for chunk in child.children().filter(|chunk| chunk.has_tag_name("chunk")) {
                    let mut part = attributes(chunk);
                    part.insert("data".into(), tiles(chunk).into());
                    push(&mut tree, "chunks", part);
                }
            }
            ("object", name @ ("ellipse" | "point" | "capsule")) => {
                tree.insert(name.into(), true.into());
            }
            ("object", name @ ("polygon" | "polyline")) => {
                for point in child.attribute("points").unwrap_or("").split_whitespace() {
                    let (x, y) = point.split_once(',').unwrap_or((point, "?"));
                    push(&mut tree, name, json!({ "x": x, "y": y }));
                }
            }
            _ => {}
        }
    }
    tree
}

/// A layer's text; `<tile>` elements become CSV.
fn tiles(data: Node<'_, '_>) -> String {
    let tiles = data.children().filter(|child| child.has_tag_name("tile"));
    let gids: Vec<&str> = tiles.map(|tile| tile.attribute("gid").unwrap_or("0")).collect();
    if gids.is_empty() { text_of(data) } else { gids.join(",") }
}

fn property(node: Node<'_, '_>) -> Value {
    let children = || node.children().filter(Node::is_element);
    let members =
        children().filter(|child| child.has_tag_name("properties")).flat_map(|all| all.children());
    let members = Vec::from_iter(members.filter(Node::is_element).map(property));
    let value: Value = match (node.attribute("type"), node.attribute("value")) {
        (_, Some(value)) => value.into(),
        (Some("list"), _) => children().map(property).collect(),
        (Some("class"), _) if members.is_empty() => json!({}),
        _ => text_of(node).into(),
    };
    let text = |name| node.attribute(name).unwrap_or("");
    json!({ "name": text("name"), "type": text("type"), "propertytype": text("propertytype"), "value": value, "members": members })
}
