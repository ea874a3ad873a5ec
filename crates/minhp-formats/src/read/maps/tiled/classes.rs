//! The defaults of custom classes, which Tiled keeps in the project beside or above a map.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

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
    let in_folder = |folder: &Path| {
        let names = reading.list(folder).into_iter();
        let projects = names.filter(|name| name.to_lowercase().ends_with(".tiled-project"));
        Some(Vec::from_iter(projects.map(|name| folder.join(name))))
            .filter(|found| !found.is_empty())
    };
    let has_a_folder = map.path().is_some() || !reading.provided.is_empty();
    identity(map)
        .ancestors()
        .skip(1)
        .filter(|_| has_a_folder)
        .find_map(in_folder)
        .unwrap_or_default()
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
                let values = |members: &[Property]| {
                    Vec::from_iter(
                        members.iter().map(|member| (member.name.clone(), member.value.clone())),
                    )
                };
                if classes
                    .0
                    .get(&class.name)
                    .is_some_and(|known| values(known) != values(&class.members.0))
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
            let is_new = !properties
                .range(format!("{}.", property.name)..)
                .next()
                .is_some_and(|known| known.0.starts_with(&format!("{}.", property.name)));
            if is_new {
                self.add_defaults(
                    &property.name,
                    &property.propertytype,
                    (0, &mut allowed),
                    properties,
                );
            }
            add_value(&property.name, &property.r#type, &property.value, properties);
        }
    }

    fn add_defaults(
        &self,
        name: &str,
        class: &str,
        (depth, allowed): (usize, &mut usize),
        properties: &mut Properties,
    ) {
        for member in self.0.get(class).into_iter().flatten().take_while(|_| depth < MAX_DEPTH) {
            let Some(left) = allowed.checked_sub(1) else { return };
            let name = format!("{name}.{}", member.name);
            *allowed = left;
            self.add_defaults(&name, &member.propertytype, (depth + 1, allowed), properties);
            add_value(&name, &member.r#type, &member.value, properties);
        }
    }
}

/// The members of a class are named `property.member`.
fn add_value(name: &str, kind: &str, value: &Value, properties: &mut Properties) {
    let text = |kind: &str, value: &Value| match value {
        Value::Null => String::new(),
        // Object 0 is none.
        _ if kind == "object" && (value == 0 || value == "0") => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let property = match value {
        Value::Object(members) => {
            let add =
                |(member, value)| add_value(&format!("{name}.{member}"), "", value, properties);
            return members.iter().for_each(add);
        }
        Value::Array(items) => {
            let kind = items.first().and_then(|item| item["type"].as_str()).unwrap_or("");
            let texts = items.iter().map(|item| text(kind, item.get("value").unwrap_or(item)));
            effect::Property { texts: texts.collect(), refers: kind == "object" }
        }
        _ => effect::Property { texts: vec![text(kind, value)], refers: kind == "object" },
    };
    properties.insert(name.to_owned(), property);
}
