//! The fields of a Tiled element, which may be typed or written as strings.

use serde_json::Value;

use super::document::RESAVE;
use crate::error::{Fault, fault, quoted};
use crate::maps::legend::Properties;

pub(super) fn text<'a>(node: &'a Value, key: &str) -> &'a str {
    node[key].as_str().unwrap_or("")
}

pub(super) fn list<'a>(node: &'a Value, key: &str) -> &'a [Value] {
    node[key].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn is_set(node: &Value, key: &str) -> bool {
    node[key] == true || node[key] == 1 || matches!(text(node, key), "1" | "true")
}

/// 0 if the field is missing.
pub(super) fn number(node: &Value, key: &str) -> Result<f64, Fault> {
    let number = match &node[key] {
        Value::Null => Some(0.0),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    let misfit = || {
        fault(
            format!("`{key}` is {}, which is no number in range", quoted(&node[key].to_string())),
            RESAVE,
        )
    };
    number.filter(|number| number.abs() < 1e15).ok_or_else(misfit)
}

/// 0 if the field is missing.
pub(super) fn whole<T: TryFrom<i64>>(node: &Value, key: &str) -> Result<T, Fault> {
    let number = number(node, key)?;
    let misfit =
        || fault(format!("`{key}` is {number}, which is no whole number in range"), RESAVE);
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0).ok_or_else(misfit)
}

/// Tiled 1.9 calls it `class`, and other versions `type`.
pub(super) fn class(node: &Value) -> Option<&str> {
    [text(node, "class"), text(node, "type")].into_iter().find(|class| !class.is_empty())
}

/// Adds a node's properties. The members of a class are named `property.member`.
pub(super) fn add_properties(listed: &Value, properties: &mut Properties) {
    fn add(name: String, value: &Value, properties: &mut Properties) {
        let text = match value {
            Value::Object(members) => {
                return members.iter().for_each(|(member, value)| {
                    add(format!("{name}.{member}"), value, properties)
                });
            }
            Value::Array(items) if items.is_empty() => String::new(),
            Value::Array(_) => "(a list)".to_owned(),
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        properties.insert(name, text);
    }
    match listed {
        Value::Array(list) => {
            list.iter().for_each(|p| add(text(p, "name").to_owned(), &p["value"], properties))
        }
        // Before Tiled 1.2 they were one object.
        Value::Object(members) => {
            members.iter().for_each(|(name, value)| add(name.clone(), value, properties))
        }
        _ => {}
    }
}
