//! The defaults of custom classes, which Tiled keeps in the project beside or above a map.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::model::{Project, Property};
use super::parse as document;
use crate::error::{Error, fault, quoted};
use crate::job::Job;
use crate::maps::legend::Properties;

/// Bounds the work on classes that hold each other many times over.
const MAX_MEMBERS: usize = 10_000;
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Classes(HashMap<String, Vec<Property>>);

/// The projects in the nearest folder that has any.
fn find_projects(map: &Path) -> Vec<PathBuf> {
    let map = map.canonicalize().unwrap_or_default();
    let in_folder = |folder: &Path| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_project = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tiled-project"))
                && path.is_file()
        };
        paths.filter(is_project).collect::<Vec<_>>()
    };
    let mut projects = map
        .ancestors()
        .skip(1)
        .map(in_folder)
        .find(|projects| !projects.is_empty())
        .unwrap_or_default();
    projects.sort();
    projects
}

impl Classes {
    pub(super) fn load(job: &mut Job<'_>) -> Result<Self, Error> {
        let mut classes = Self::default();
        for path in job.source.path().map(find_projects).unwrap_or_default() {
            let source = document::open(job.reading, &path)?;
            let project: Project = document::parse(&source)?;
            if !project.object_types_file.is_empty() {
                job.warn(format!("the defaults in {} are not read; save the project with Tiled 1.9 or later, which takes them in", quoted(&project.object_types_file)));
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
            add_value(&property.name, &property.value, properties);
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
            add_value(&name, &member.value, properties);
        }
    }
}

/// The members of a class are named `property.member`.
fn add_value(name: &str, value: &Value, properties: &mut Properties) {
    let text = match value {
        Value::Object(members) => {
            return members.iter().for_each(|(member, value)| {
                add_value(&format!("{name}.{member}"), value, properties)
            });
        }
        Value::Array(items) if !items.is_empty() => "(a list)".to_owned(),
        Value::Array(_) | Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    properties.insert(name.to_owned(), text);
}
