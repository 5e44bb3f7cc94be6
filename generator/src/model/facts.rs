//! Questions about a resource's facts.

use serde_json::{Value, json};

use super::behaviour::{Behaviour, KeepsData, Kind, Path, pointer};
use super::{Attribute, Resource};

impl Resource {
    /// The facts of one place.
    pub fn facts_at(&self, path: &[String]) -> &[Behaviour] {
        let start = self.facts.partition_point(|fact| fact.path[..] < *path);
        let count = self.facts[start..].iter().take_while(|fact| fact.path == path).count();
        &self.facts[start..start + count]
    }

    /// The attributes along a path, as far as it stays outside JSON.
    pub fn attributes_along(&self, path: &[String]) -> Vec<&Attribute> {
        let mut shape = Some(self.root_shape());
        let attributes = path.iter().filter(|step| *step != "*").map_while(|property| {
            let attribute = shape?.property(property)?;
            shape = attribute.ty.nested_shape().map(|name| self.shape(name));
            Some(attribute)
        });
        attributes.collect()
    }

    /// The attributes, with dots between their names, without which and with which Cloud Control
    /// refuses an update. One at the top level blocks every update.
    pub fn blocked_by(&self) -> Vec<String> {
        let blockers = self.facts.iter().filter(|fact| fact.kind == Kind::BlocksUpdates);
        let names = |fact: &Behaviour| {
            let along = self.attributes_along(&fact.path);
            along.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(".")
        };
        let mut all: Vec<_> = blockers.map(names).collect();
        all.sort();
        all
    }

    /// The facts in force that an override states, each as a `[[behaviour]]` entry. The simulator
    /// acts these out, and never a guess of ours, which it could then not refute.
    pub fn facts_as_overrides(&self) -> Vec<Value> {
        let stated = self.facts.iter().filter(|fact| fact.origin.is_some());
        let entry = |fact: &Behaviour| {
            let mut entry = keys(&fact.kind)?;
            entry["type"] = json!(self.type_name);
            entry["pointer"] = json!(pointer(&fact.path));
            Some(entry)
        };
        stated.filter_map(entry).collect()
    }
}

fn keys(kind: &Kind) -> Option<Value> {
    let pointers = |paths: &[Path]| Value::from_iter(paths.iter().map(|path| pointer(path)));
    Some(match kind {
        Kind::Spelling(spelling) => json!({"spelling": [spelling]}),
        Kind::Ordered => json!({"order": "ordered"}),
        Kind::Unordered => json!({"order": "unordered"}),
        Kind::Key(properties) => json!({"key": properties}),
        Kind::Extended => json!({"extended": true}),
        Kind::HoldsTags(_) => json!({"holds_tags": true}),
        Kind::NotReadBack => json!({"read_back": false}),
        Kind::Reported => json!({"reported": true}),
        Kind::Usual(value) => json!({"usual": value}),
        Kind::Reset(Some(value)) => json!({"reset": value}),
        Kind::Reset(None) => json!({"removal_ignored": true}),
        Kind::ManagedElsewhere => json!({"managed_elsewhere": true}),
        Kind::Twin(path) => json!({"twin": pointer(path)}),
        Kind::DerivedFrom(paths) => json!({"derived_from": pointers(paths)}),
        Kind::Resend(resend) => json!({"resend": resend}),
        Kind::GoesWith(paths) => json!({"goes_with": pointers(paths)}),
        Kind::DroppedWhenMissing => json!({"dropped_when_missing": true}),
        Kind::EmptyRefused => json!({"empty_refused": true}),
        Kind::Follows(paths) => json!({"follows": pointers(paths)}),
        Kind::DeleteOnly(KeepsData::Never) => json!({"delete_only": true}),
        Kind::DeleteOnly(KeepsData::WhenSet) => json!({"keeps_data": "when-set"}),
        Kind::DeleteOnly(KeepsData::When(values)) => json!({"keeps_data": values}),
        Kind::FollowsEveryUpdate | Kind::BlocksUpdates | Kind::Withdrawn | Kind::Advice(_) => {
            return None;
        }
    })
}
