//! The defaults of custom classes, which Tiled keeps in the project beside or above a map.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use super::model::{Project, Property};
use super::parse::parse;
use crate::error::{Error, fault, quoted};
use crate::read::job::Reading;
use crate::read::references::identity;
use crate::rules::effect::{self, Properties};
use crate::source::Source;

/// Bounds the work on classes that hold each other many times over.
const MAX_MEMBERS: usize = 10_000;
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Classes(HashMap<String, Vec<Property>>);

/// The projects in the nearest folder that has any.
fn find_projects(reading: &Reading, map: &Source) -> Vec<PathBuf> {
    if map.path().is_none() && reading.provided.is_empty() {
        return Vec::new();
    }
    for folder in identity(map).ancestors().skip(1) {
        let mut names = reading.list(folder);
        names.retain(|name| name.to_lowercase().ends_with(".tiled-project"));
        if !names.is_empty() {
            return names.iter().map(|name| folder.join(name)).collect();
        }
    }
    Vec::new()
}

fn have_same_defaults(one: &[Property], other: &[Property]) -> bool {
    let same =
        |(one, other): (&Property, &Property)| one.name == other.name && one.value == other.value;
    one.len() == other.len() && one.iter().zip(other).all(same)
}

impl Classes {
    pub(super) fn load(
        reading: &Reading,
        map: &Source,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut classes = Self::default();
        for path in find_projects(reading, map) {
            let Some(source) = reading.open_text(&path)? else { continue };
            let project: Project = parse(&source)?;
            if !project.object_types_file.is_empty() {
                warnings.push(format!("the defaults in {} are not read; save the project with Tiled 1.9 or later, which takes them in", quoted(&project.object_types_file)));
            }
            for class in project.property_types {
                if let Some(known) = classes.0.get(&class.name)
                    && !have_same_defaults(known, &class.members.0)
                {
                    let cause = format!(
                        "another project in this folder gives the class {} other defaults",
                        quoted(&class.name)
                    );
                    return Err(source.error(fault(cause, "keep one project there")));
                }
                classes.0.insert(class.name, class.members.0);
            }
        }
        Ok(classes)
    }

    /// Adds the defaults of a class, and then some lists of properties, the later over the earlier.
    pub(super) fn add(&self, class: &str, lists: &[&[Property]], properties: &mut Properties) {
        let (members, mut allowed) = (self.0.get(class).into_iter().flatten(), MAX_MEMBERS);
        for property in members.chain(lists.iter().copied().flatten()) {
            // A value of a class gives only the members that differ from what lies under it.
            let prefix = format!("{}.", property.name);
            let next = properties.range(prefix.clone()..).next();
            if !next.is_some_and(|(name, _)| name.starts_with(&prefix)) {
                let class = &property.propertytype;
                self.add_defaults(&property.name, class, (0, &mut allowed), properties);
            }
            self.add_value(&property.name, property, &property.value, properties);
        }
    }

    fn add_defaults(
        &self,
        name: &str,
        class: &str,
        (depth, allowed): (usize, &mut usize),
        properties: &mut Properties,
    ) {
        if depth == MAX_DEPTH {
            return;
        }
        for member in self.0.get(class).into_iter().flatten() {
            let Some(left) = allowed.checked_sub(1) else { return };
            let name = format!("{name}.{}", member.name);
            *allowed = left;
            self.add_defaults(&name, &member.propertytype, (depth + 1, allowed), properties);
            self.add_value(&name, member, &member.value, properties);
        }
    }

    /// Adds a value of the type that is `declared`. The members of a class are named `property.member`.
    fn add_value(
        &self,
        name: &str,
        declared: &Property,
        value: &Value,
        properties: &mut Properties,
    ) {
        let members = self.0.get(&declared.propertytype).map_or(&[][..], Vec::as_slice);
        match value {
            // JSON leaves the types of members to the project.
            Value::Object(values) => {
                for (member, value) in values {
                    let (declared, untyped) =
                        (members.iter().find(|it| it.name == *member), Property::default());
                    self.add_value(
                        &format!("{name}.{member}"),
                        declared.unwrap_or(&untyped),
                        value,
                        properties,
                    );
                }
            }
            _ if declared.members.is_empty() => {
                properties.insert(name.to_owned(), plain(&declared.r#type, value));
            }
            _ => {
                for member in &declared.members {
                    self.add_value(
                        &format!("{name}.{}", member.name),
                        member,
                        &member.value,
                        properties,
                    );
                }
            }
        }
    }
}

/// A value that is of no class.
fn plain(kind: &str, value: &Value) -> effect::Property {
    let text = |kind: &str, value: &Value| match value {
        Value::Null => String::new(),
        // Object 0 is none.
        _ if kind == "object" && (value == 0 || value == "0") => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match value {
        Value::Array(items) => {
            let kind = items.first().and_then(|item| item["type"].as_str()).unwrap_or("");
            let texts = items.iter().map(|item| text(kind, item.get("value").unwrap_or(item)));
            effect::Property { texts: texts.collect(), refers: kind == "object" }
        }
        _ => effect::Property { texts: vec![text(kind, value)], refers: kind == "object" },
    }
}
