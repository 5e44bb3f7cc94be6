//! Finds where a schema, as it is written, declares a property.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::{Change, Side};
use crate::load::cfn;
use crate::support::pointer;

/// Longer schemas are no help in a report.
const MAX_INLINED_NODES: usize = 2000;
/// Well within what a JSON parser takes.
const MAX_INLINED_DEPTH: usize = 60;

pub(super) struct Document(Value);

pub(super) struct Declaration<'a> {
    pub schema: &'a Value,
    /// The definition that it is written in.
    pub owner: Option<&'a str>,
}

impl Document {
    pub fn bytes<'a>(side: Side<'a>, type_name: &str) -> Option<&'a [u8]> {
        side.sources.get(&side.provider.resource(type_name)?.file)
    }

    pub fn of(side: Side, type_name: &str) -> Option<Self> {
        cfn::parse_json(type_name, Self::bytes(side, type_name)?).ok().map(Self)
    }

    pub fn definition(&self, name: &str) -> &Value {
        &self.0["definitions"][name]
    }

    /// The property that a change is about.
    pub fn declaration(&self, change: &Change) -> Option<Declaration<'_>> {
        let arguments = &self.0["handlers"]["list"]["handlerSchema"];
        let schema = if change.is_of_listing() { arguments } else { &self.0 };
        let names = pointer::properties(change.pointer.as_ref()?)?;
        let mut path = names.iter().chain(&change.json_path);
        path.try_fold(Declaration { schema, owner: None }, |parent, name| {
            self.parts(parent).into_iter().find_map(|Declaration { schema, owner }| {
                Some(Declaration { schema: schema["properties"].get(name)?, owner })
            })
        })
    }

    /// A schema and all that it is made of short of its properties, the nearest first.
    pub fn parts<'a>(&'a self, whole: Declaration<'a>) -> Vec<Declaration<'a>> {
        let (mut parts, mut seen) = (vec![whole], HashSet::new());
        let mut next = 0;
        while let Some(&Declaration { schema, owner }) = parts.get(next) {
            next += 1;
            if !seen.insert(std::ptr::from_ref(schema)) {
                continue;
            }
            parts.extend(self.target(schema));
            let elements = ["items", "additionalProperties"].map(|key| schema.get(key));
            let entries = cfn::members(&schema["patternProperties"]);
            let branches = ["allOf", "anyOf", "oneOf"].map(|key| schema[key].as_array());
            let inner = (elements.into_iter().flatten())
                .chain(entries.map(|(_, entry)| entry))
                .chain(branches.into_iter().flatten().flatten());
            parts.extend(inner.map(|schema| Declaration { schema, owner }));
        }
        parts
    }

    fn target<'a>(&'a self, schema: &'a Value) -> Option<Declaration<'a>> {
        let (_, path) = schema.get("$ref")?.as_str()?.split_once('#')?;
        let owner = path.strip_prefix("/definitions/").and_then(|rest| rest.split('/').next());
        Some(Declaration { schema: self.0.pointer(path)?, owner })
    }

    /// The schema with each `$ref` replaced by its target, unless that is long or has no end.
    pub fn self_contained(&self, schema: &Value) -> Option<Value> {
        let mut budget = MAX_INLINED_NODES;
        self.inline(schema, 0, &mut budget)
    }

    fn inline(&self, schema: &Value, depth: usize, budget: &mut usize) -> Option<Value> {
        *budget = budget.checked_sub(1).filter(|_| depth < MAX_INLINED_DEPTH)?;
        let mut inline = |inner| self.inline(inner, depth + 1, budget);
        let members = match schema {
            Value::Array(items) => return items.iter().map(inline).collect(),
            Value::Object(members) => members,
            scalar => return Some(scalar.clone()),
        };
        let mut inlined = BTreeMap::new();
        if let Some(target) = self.target(schema) {
            inlined.extend(inline(target.schema)?.as_object()?.clone());
        }
        for (key, member) in members {
            // A property may have either name, but is then no string.
            if !(member.is_string() && (key == "$ref" || key == "description")) {
                inlined.insert(key.clone(), inline(member)?);
            }
        }
        Some(Value::from_iter(inlined))
    }
}
