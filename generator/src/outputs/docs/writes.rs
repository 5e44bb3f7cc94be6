//! What becomes of a resource's write-only values in an update.

use super::code_series;
use crate::model::behaviour::Kind;
use crate::model::{Attribute, Presence, Replace, Resource, Shape};
use crate::outputs::prose::code;

struct Walk<'a> {
    resource: &'a Resource,
    /// Whether the value at these properties goes out again.
    resends: Vec<(Vec<&'a String>, bool)>,
    trail: Vec<&'a Attribute>,
    fates: Fates,
}

/// Each list holds paths, as code.
#[derive(Default)]
struct Fates {
    always: Vec<String>,
    when_changed: Vec<String>,
    on_create: Vec<String>,
}

pub fn paragraphs(resource: &Resource) -> Vec<String> {
    let resends = resource.facts.iter().filter_map(|fact| match fact.kind {
        Kind::Resend(resend) => Some((fact.path.iter().filter(|it| *it != "*").collect(), resend)),
        _ => None,
    });
    let mut walk =
        Walk { resource, resends: resends.collect(), trail: Vec::new(), fates: Fates::default() };
    if resource.updatable() {
        walk.shape(resource.root_shape());
    }
    let groups = [
        (
            walk.fates.always,
            "**Sent with every update**, changed or not, because the service may drop what an update leaves out",
        ),
        (
            walk.fates.when_changed,
            "**Sent only when changed**, or with a changed member of the same object, or with a warning where the update would otherwise be invalid",
        ),
        (walk.fates.on_create, "**Sent only on create**"),
    ];
    let groups = groups.into_iter().filter(|(paths, _)| !paths.is_empty());
    groups.map(|(paths, fate)| format!("{fate}: {}.", paths.join(", "))).collect()
}

/// The callout for a resource whose updates Cloud Control refuses.
pub fn refusal(resource: &Resource) -> Option<String> {
    let paths = resource.blocked_by();
    // One at the top level is always set.
    let (condition, cause) = match paths.iter().any(|path| !path.contains('.')) {
        true => (String::new(), code_series(&paths, "and")),
        false => (format!(" if you set {}", code_series(&paths, "or")), "that value".into()),
    };
    (!paths.is_empty()).then(|| format!(
        "!> **Cloud Control refuses every update of this resource{condition}.** An update must hold {cause}, which the service neither reports nor accepts again. The plan shows an update with the warning \"Update will be refused\". To change the resource, even a tag, do so outside Terraform, or apply with `-replace`, which destroys it."
    ))
}

impl<'a> Walk<'a> {
    fn shape(&mut self, shape: &'a Shape) {
        for attribute in shape.attributes.iter().filter(|it| it.presence != Presence::ReadOnly) {
            self.trail.push(attribute);
            let members = attribute.ty.nested_shape().map(|name| self.resource.shape(name));
            let is_write_only = self.trail.iter().any(|attribute| attribute.write_only);
            match members {
                Some(members) if !is_write_only || self.has_entry_below() => self.shape(members),
                _ if is_write_only => self.record(),
                _ => {}
            }
            self.trail.pop();
        }
    }

    fn is_along(&self, path: &[&String]) -> bool {
        path.iter().zip(&self.trail).all(|(step, attribute)| **step == attribute.property)
    }

    fn has_entry_below(&self) -> bool {
        self.resends.iter().any(|(path, _)| path.len() > self.trail.len() && self.is_along(path))
    }

    /// The nearest entry at or above the value decides.
    fn is_resent(&self) -> bool {
        let entries =
            self.resends.iter().filter(|(it, _)| it.len() <= self.trail.len() && self.is_along(it));
        entries.max_by_key(|(path, _)| path.len()).is_none_or(|(_, resend)| *resend)
    }

    fn record(&mut self) {
        let path = code(&Vec::from_iter(self.trail.iter().map(|it| it.name.as_str())).join("."));
        if self.trail.iter().any(|it| it.replace == Replace::Always) {
            self.fates.on_create.push(path);
        } else if self.is_resent() {
            self.fates.always.push(path);
        } else {
            self.fates.when_changed.push(path);
        }
    }
}
