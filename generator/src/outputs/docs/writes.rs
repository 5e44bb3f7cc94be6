//! What becomes of a resource's write-only values in an update.

use super::series;
use crate::model::behaviour::{Kind, Path};
use crate::model::{Attribute, Presence, Replace, Resource, Shape};
use crate::outputs::prose::code;

/// Each list holds paths, as code.
#[derive(Default)]
pub struct Writes {
    always: Vec<String>,
    when_changed: Vec<String>,
    on_create: Vec<String>,
    /// An update can neither carry these nor leave them out.
    blocking: Vec<String>,
    /// One of those is at the top level, and so is always set.
    is_always_blocked: bool,
}

struct Walk<'a> {
    resource: &'a Resource,
    /// Whether the value at these properties goes out again.
    resends: Vec<(Vec<&'a str>, bool)>,
    trail: Vec<&'a Attribute>,
    writes: Writes,
}

impl Writes {
    pub fn of(resource: &Resource) -> Self {
        fn properties(path: &Path) -> Vec<&str> {
            path.iter().map(String::as_str).filter(|step| *step != "*").collect()
        }
        let resends = resource.facts.iter().filter_map(|behaviour| match behaviour.kind {
            Kind::Resend(resend) => Some((properties(&behaviour.path), resend)),
            _ => None,
        });
        let (resends, trail, writes) = (resends.collect(), Vec::new(), Self::default());
        let mut walk = Walk { resource, resends, trail, writes };
        if resource.updatable() {
            walk.shape(resource.root_shape());
        }
        let blocking = resource.blocked_by();
        let is_always_blocked = blocking.iter().any(|path| !path.contains('.'));
        let blocking = blocking.iter().map(|path| code(path)).collect();
        Self { blocking, is_always_blocked, ..walk.writes }
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let groups = [
            (
                &self.always,
                "**Sent with every update**, changed or not, because the service may drop what an update leaves out",
            ),
            (
                &self.when_changed,
                "**Sent only when changed**, or with a changed member of the same object, or with a warning where the update would otherwise be invalid",
            ),
            (&self.on_create, "**Sent only on create**"),
        ];
        let groups = groups.into_iter().filter(|(paths, _)| !paths.is_empty());
        groups.map(|(paths, fate)| format!("{fate}: {}.", paths.join(", "))).collect()
    }

    /// The callout for a resource whose updates Cloud Control refuses.
    pub fn refusal(&self) -> Option<String> {
        let paths = |conjunction| series(self.blocking.iter().cloned(), conjunction);
        let (condition, cause) = match self.is_always_blocked {
            true => (String::new(), paths("and")),
            false => (format!(" if you set {}", paths("or")), "that value".into()),
        };
        (!self.blocking.is_empty()).then(|| format!(
            "!> **Cloud Control refuses every update of this resource{condition}.** An update must hold {cause}, which the service neither reports nor accepts again. The plan shows an update with the warning \"Update will be refused\". To change the resource, even a tag, do so outside Terraform, or apply with `-replace`, which destroys it."
        ))
    }
}

impl<'a> Walk<'a> {
    fn shape(&mut self, shape: &'a Shape) {
        for attribute in shape.attributes.iter().filter(|it| it.presence != Presence::ReadOnly) {
            self.trail.push(attribute);
            let members = attribute.ty.nested_shape().map(|name| self.resource.shape(name));
            let is_write_only = self.trail.iter().any(|attribute| attribute.write_only);
            let is_create_only = self.trail.iter().any(|it| it.replace == Replace::Always);
            let is_whole = is_write_only && (members.is_none() || !self.has_entry_below());
            if is_whole {
                let path = self.path();
                match (is_create_only, self.is_resent()) {
                    (true, _) => self.writes.on_create.push(path),
                    (false, true) => self.writes.always.push(path),
                    (false, false) => self.writes.when_changed.push(path),
                }
            }
            if let Some(members) = members.filter(|_| !is_whole) {
                self.shape(members);
            }
            self.trail.pop();
        }
    }

    fn is_along(&self, path: &[&str]) -> bool {
        path.iter().zip(&self.trail).all(|(step, attribute)| *step == attribute.property)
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

    fn path(&self) -> String {
        code(&Vec::from_iter(self.trail.iter().map(|attribute| attribute.name.as_str())).join("."))
    }
}
