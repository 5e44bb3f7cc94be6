//! Compares the members that a block is given with those that its type has.

use std::collections::HashMap;
use std::fmt;

use super::literal::{Member, Value};
use super::syntax::Kind;
use crate::model::{Provider, Resource, Shape, Type};
use crate::support::{names, text};

/// What Terraform itself reads in a block. `_` is the block that escapes those names.
const META: [&str; 9] = [
    "_",
    "connection",
    "count",
    "depends_on",
    "dynamic",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];
const TIMEOUTS: [&str; 3] = ["create", "delete", "update"];
/// The data sources that come from no schema. They have no nested arguments.
const WHO_AND_WHERE: [&str; 3] = ["caller_identity", "partition", "region"];
const MOST_SUGGESTIONS: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    file: String,
    line: usize,
    /// The block's address, and the attributes down to the object.
    owner: String,
    member: String,
    nearest: Vec<String>,
}

impl Finding {
    fn new(owner: &str, name: &str, member: &Member, known: &[&str]) -> Self {
        Self {
            file: member.file.name.clone(),
            line: text::line(&member.file.text, member.offset),
            owner: owner.into(),
            member: name.into(),
            nearest: nearest(name, &member.value, known),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, owner, member, nearest } = self;
        write!(f, "{file}:{line}: {owner} has no member `{}`", member.escape_debug())?;
        if !nearest.is_empty() {
            write!(f, "\n  nearest: {}", nearest.join(", "))?;
        }
        Ok(())
    }
}

/// First the names that the unknown member wraps, since it may be one level too many.
fn nearest(name: &str, value: &Value, known: &[&str]) -> Vec<String> {
    let name = names::snake(name);
    let score = |candidate: &str| {
        let is_wrapped = value.members().any(|it| it.name.as_deref() == Some(candidate));
        let overlaps = candidate.contains(&name) || name.contains(candidate);
        let likeness = strsim::normalized_damerau_levenshtein(&name, candidate);
        likeness + if is_wrapped { 1.0 } else { 0.0 } + if overlaps { 0.2 } else { 0.0 }
    };
    let mut scored: Vec<_> = known.iter().map(|name| (score(name), *name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.iter().take(MOST_SUGGESTIONS).map(|(_, name)| (*name).into()).collect()
}

/// The provider's types, by their names in Terraform.
pub struct Types<'a> {
    prefix: String,
    resources: HashMap<&'a str, &'a Resource>,
    plurals: HashMap<&'a str, &'a Resource>,
}

impl<'a> Types<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let plural = |it: &'a Resource| Some((&*it.listing.as_ref()?.plural_name, it));
        Self {
            prefix: format!("{}_", provider.name),
            resources: provider.resources.iter().map(|it| (&*it.name, it)).collect(),
            plurals: provider.resources.iter().filter_map(plural).collect(),
        }
    }

    pub fn outline(&self, kind: Kind, type_name: &str) -> Option<Outline<'a>> {
        let plural = self.plurals.get(type_name).filter(|_| kind == Kind::Data);
        let resource = *self.resources.get(type_name).or(plural)?;
        let role = match kind {
            Kind::Resource => Role::Resource,
            Kind::Data if resource.name == type_name => Role::Singular,
            Kind::Data => Role::Plural,
            Kind::List => Role::List,
        };
        Some(Outline { resource, role })
    }

    /// Whether a type without an outline should have had one.
    pub fn is_missing(&self, kind: Kind, type_name: &str) -> bool {
        let stem = type_name.strip_prefix(&self.prefix);
        stem.is_some_and(|stem| kind != Kind::Data || !WHO_AND_WHERE.contains(&stem))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Resource,
    Singular,
    Plural,
    List,
}

/// What one kind of block of one type may hold.
pub struct Outline<'a> {
    resource: &'a Resource,
    role: Role,
}

impl Outline<'_> {
    pub fn unknown_members(&self, address: &str, body: &Value) -> Vec<Finding> {
        let mut findings = Vec::new();
        let arguments = self.resource.listing.as_ref().and_then(|it| it.arguments.as_deref());
        let arguments = arguments.map(|name| self.resource.shape(name));
        let (shape, body) = match self.role {
            Role::Resource | Role::Singular => (Some(self.resource.root_shape()), body.clone()),
            Role::Plural => (arguments, body.clone()),
            Role::List => (arguments, body.get("config")),
        };
        self.object(address, &[], shape.unwrap_or(&Shape::default()), &body, &mut findings);
        if self.role == Role::Resource {
            let name = &self.resource.own.timeouts;
            compare(&format!("{address}.{name}"), &body.get(name), &TIMEOUTS, &[], &mut findings);
        }
        findings
    }

    fn object(
        &self,
        address: &str,
        path: &[&str],
        shape: &Shape,
        object: &Value,
        findings: &mut Vec<Finding>,
    ) {
        let mut known: Vec<_> = shape.attributes.iter().map(|it| &*it.name).collect();
        known.extend(self.added(path));
        let owner = [&[address], path].concat().join(".");
        compare(&owner, object, &known, if path.is_empty() { &META } else { &[] }, findings);

        for attribute in &shape.attributes {
            let Some(nested) = attribute.ty.nested_shape() else { continue };
            let collections = std::iter::successors(attribute.ty.element(), |ty| Type::element(ty));
            let value = collections.fold(object.get(&attribute.name), |value, _| value.elements());
            if value.members().next().is_some() {
                let path = [path, &[&attribute.name]].concat();
                self.object(address, &path, self.resource.shape(nested), &value, findings);
            }
        }
    }

    /// The attributes that the provider adds to the object at this path.
    fn added(&self, path: &[&str]) -> Vec<&str> {
        let Self { resource, role } = self;
        let mut added = Vec::new();
        for secret in resource.secrets.iter().filter(|_| *role == Role::Resource) {
            if secret.path.split_last().is_some_and(|(_, parents)| parents == path) {
                added.extend([&*secret.value_name, &*secret.version_name]);
            }
        }
        if path.is_empty() {
            added.extend(resource.own.region.as_deref());
            match role {
                Role::Resource => added.push(&resource.own.timeouts),
                Role::Singular | Role::Plural => {
                    added.extend(["id"].into_iter().chain(resource.own.criteria.as_deref()))
                }
                Role::List => {}
            }
        }
        added
    }
}

fn compare(owner: &str, object: &Value, known: &[&str], ignored: &[&str], to: &mut Vec<Finding>) {
    for member in object.members() {
        let name = member.name.as_deref();
        if let Some(name) = name.filter(|name| !known.contains(name) && !ignored.contains(name)) {
            to.push(Finding::new(owner, name, member, known));
        }
    }
}
