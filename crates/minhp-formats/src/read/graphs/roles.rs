//! The columns that have another name than their role.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::graph::{Graph, check_unique, find};
use crate::error::{Fault, fault, listed, quoted};

/// The name that is given for each role.
pub(super) type Roles = BTreeMap<String, String>;

/// The column that is given for a role, if one is.
pub(super) fn given_column(
    names: &[impl AsRef<str>],
    roles: &Roles,
    role: &str,
) -> Result<Option<usize>, Fault> {
    let Some(name) = roles.get(role) else { return Ok(None) };
    let Some(column) = find(names, &[name]) else {
        let cause = format!("there is no column {} for `{role}`", quoted(name));
        return Err(fault(cause, format!("name one of {}", listed(names))));
    };
    check_unique(names, column, Some(name)).map(|()| Some(column))
}

/// Calls the column of the edges' lengths `length`, and that of their ways back `reverse_length`.
pub(super) fn name_lengths(names: &mut [Cow<'_, str>], roles: &Roles) -> Result<(), Fault> {
    let Some(column) = given_column(names, roles, "length")? else { return Ok(()) };
    let back = find(names, &[&format!("reverse_{}", names[column])]);
    for (own, role) in [(Some(column), "length"), (back, "reverse_length")] {
        if let Some(other) = find(names, &[role]) {
            names[other] = format!("other {role}").into();
        }
        if let Some(own) = own {
            names[own] = role.into();
        }
    }
    Ok(())
}

impl Graph {
    /// Has some properties of the nodes stand for their x, their y and their elevation.
    pub(crate) fn give_roles(&mut self, roles: &Roles) -> Result<(), Fault> {
        for role in ["x", "y", "elevation"].into_iter().filter(|&role| roles.contains_key(role)) {
            let mut names =
                Vec::from_iter(self.properties.iter().take(1000).flatten().map(|it| &*it.0));
            names.sort_unstable();
            names.dedup();
            let column = given_column(&names, roles, role)
                .map_err(|fault| fault.within("among the nodes"))?;
            self.roles.extend(column.map(|column| (role.to_owned(), names[column].to_owned())));
        }
        self.roles.extend(roles.get("length").map(|name| ("length".to_owned(), name.clone())));
        Ok(())
    }
}
