//! What changes for Terraform users between two versions of a project.
//!
//! It compares inferred models, so a schema that says the same in other words changes nothing,
//! and an edited override shows like an edited schema.

mod additions;
mod attributes;
mod causes;
pub mod changelog;
mod combinations;
mod constraints;
mod declarations;
mod difference;
mod facts;
mod flags;
pub mod markdown;
mod permissions;
mod remedies;
mod resources;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::remedies::Kept;
use crate::Sources;
use crate::load::policy::{Acceptance, Class, Policy, Rule};
use crate::model::Provider;

/// One of the two versions of a project that are compared.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub provider: &'a Provider,
    pub sources: &'a Sources,
}

/// What `ccforge diff --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The version of this format: 1. New rules and fields do not change it.
    format: u32,
    /// The commit that the working tree is compared with.
    base: String,
    /// The base was generated with other built-in overrides, and what those change is included.
    pub upgraded: bool,
    /// By class, rule, resource and attribute.
    changes: Vec<Change>,
    /// The changes by cause. Each is in exactly one entry.
    entries: Vec<Entry>,
    /// New identifiers that are required only because nothing says that the service generates them.
    identifiers_to_review: Vec<PresumedIdentifier>,
}

impl Report {
    /// Resources go by name, so both sides should have been inferred with one prefix.
    pub fn new(base: String, old: Side, new: Side, policy: &Policy) -> Self {
        let mut changes = resources::changes(old.provider, new.provider);
        causes::blame_retyped_parents(&mut changes);
        changes.iter_mut().for_each(|change| change.judge(policy));
        changes.sort();
        changes.dedup();
        causes::name_definitions(&mut changes, old, new);
        Self {
            format: 1,
            base,
            upgraded: false,
            entries: causes::entries(&changes),
            changes,
            identifiers_to_review: resources::presumed_identifiers(old.provider, new.provider),
        }
    }

    /// Keeps only what concerns these types, or the whole provider. It drops the remedies.
    pub fn retain(&mut self, type_names: &BTreeSet<String>) {
        self.changes.retain(|it| it.type_name.is_empty() || type_names.contains(&it.type_name));
        self.identifiers_to_review.retain(|it| type_names.contains(&it.type_name));
        self.entries = causes::entries(&self.changes);
    }

    fn breaks(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.class == Class::Breaking)
    }

    /// The rules under which something breaks.
    pub fn broken_rules(&self) -> BTreeSet<Rule> {
        self.breaks().map(|change| change.cause).collect()
    }

    /// Of a report on one type: its breaks, in markdown for the provider's users.
    pub fn why_held(&self) -> String {
        let mut text = wording::why_held(&Vec::from_iter(self.breaks()));
        // The service asks for them of a held type too.
        let actions = self.changes.iter().filter_map(|change| match change.rule {
            Rule::ReadPermissionAdded => Some(format!("{} to read", change.summary)),
            Rule::PermissionAdded => Some(change.summary.clone()),
            _ => None,
        });
        let actions = Vec::from_iter(actions).join("; ");
        if !actions.is_empty() {
            text += &format!(" Held or not, it now needs these IAM actions: {actions}.");
        }
        text
    }

    /// Whether the acceptance has turned a break into something less.
    pub fn needs(&self, acceptance: &Acceptance) -> bool {
        self.changes.iter().any(|it| it.accepted.is_some() && it.is_covered_by(acceptance))
    }

    /// Whether there is a change of this class or a more serious one.
    pub fn reaches(&self, class: Class) -> bool {
        self.changes.iter().any(|change| change.class <= class)
    }

    /// How many changes of a class there are.
    pub fn count(&self, class: Class) -> usize {
        self.changes.iter().filter(|change| change.class == class).count()
    }

    /// The types that have a change.
    pub fn type_names(&self) -> Vec<&str> {
        let names: BTreeSet<_> = self.changes.iter().map(|change| &*change.type_name).collect();
        names.into_iter().collect()
    }

    fn changes_of(&self, entry: &Entry) -> Vec<&Change> {
        entry.changes.iter().map(|&index| &self.changes[index]).collect()
    }

    /// Enough of the base's id to name it.
    fn short_base(&self) -> &str {
        &self.base[..self.base.len().min(12)]
    }
}

/// What one service changed under one rule.
#[derive(Serialize, JsonSchema)]
struct Entry {
    class: Class,
    rule: Rule,
    /// The policy accepts these breaks.
    accepted: bool,
    /// Such as `AWS::EC2`. Empty where the entry is about the whole provider.
    service: String,
    /// Positions in `changes`, counted from 0.
    changes: Vec<usize>,
    /// TOML for a file in `schemas/overrides/`, which was tried and averts breaks of this entry.
    overrides: Option<String>,
    /// How many of the changes those overrides avert.
    averted: usize,
    /// A command that postpones the breaks by going back to the base's schemas.
    command: Option<String>,
}

/// A change to a resource is also one to its singular data source.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
struct Change {
    class: Class,
    rule: Rule,
    /// The name in Terraform. `data.NAME` is a plural data source, with the type's list resource,
    /// and `provider` is the provider itself.
    resource: String,
    /// The name in CloudFormation. Empty for the provider itself.
    type_name: String,
    /// Attribute names from the resource down, joined by dots.
    attribute: Option<String>,
    /// Where the attribute is a JSON string, the keys that lead to the change inside it.
    json_path: Vec<String>,
    /// For people: what held before, or the part of it that is gone.
    before: Option<String>,
    /// For people: what holds now, or the part of it that is new.
    after: Option<String>,
    /// For users: what the rule's title leaves unsaid, as a clause in markdown. It may be empty.
    summary: String,
    /// Why the policy accepts it, if it would otherwise be a break.
    accepted: Option<String>,
    /// The rule that it is listed and judged under: its own, or that of the change it follows from.
    #[serde(skip)]
    cause: Rule,
    /// What was added or removed with it: nested attributes, or a resource's plural data source.
    members: Vec<String>,
    /// The attribute's property, such as `/properties/Rules/*/Name`.
    pointer: Option<String>,
    /// The entry of the schema's `definitions` whose edit caused it.
    definition: Option<String>,
    /// A value, or the key of a map, that was accepted and that the new pattern refuses.
    refused_value: Option<String>,
}

impl Change {
    fn judge(&mut self, policy: &Policy) {
        self.class = policy.class(self.cause);
        if self.class == Class::Breaking
            && let Some(acceptance) = policy.accept.iter().find(|it| self.is_covered_by(it))
        {
            self.class = Class::Behavioural;
            self.accepted = Some(acceptance.reason.clone());
        }
    }

    fn is_covered_by(&self, acceptance: &Acceptance) -> bool {
        let names = [&*self.type_name, &*self.resource];
        acceptance.covers(self.cause, names, self.attribute.as_deref())
    }

    /// What tells it from others in the reports of two trials.
    fn key(&self) -> (Rule, &str, Option<&str>, &[String]) {
        (self.rule, &self.resource, self.attribute.as_deref(), &self.json_path)
    }

    fn is_of_listing(&self) -> bool {
        self.resource.starts_with("data.")
    }
}

#[derive(Serialize, JsonSchema)]
struct PresumedIdentifier {
    resource: String,
    type_name: String,
    attribute: String,
    /// The pointer that an override takes.
    pointer: String,
}
