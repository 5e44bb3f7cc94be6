//! One place in a schema, seen through its `$ref`s and alternatives.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::json::{self, elements};
use crate::pointer;

const COMBINERS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Value,
    /// The subschema itself, then all that it refers to or combines.
    parts: Vec<&'a Value>,
}

impl<'a> Node<'a> {
    pub fn root(document: &'a Value) -> Self {
        Self::new(document, [document])
    }

    fn new(document: &'a Value, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut parts = Vec::from_iter(schemas);
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            let target =
                part["$ref"].as_str().and_then(|it| document.pointer(it.split_once('#')?.1));
            let branches = COMBINERS.iter().flat_map(|combiner| elements(&part[combiner]));
            for found in target.into_iter().chain(branches) {
                if !parts.iter().any(|&known| std::ptr::eq(known, found)) {
                    parts.push(found);
                }
            }
            next += 1;
        }
        Self { document, parts }
    }

    /// The keyword's value in the nearest part that has it.
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.all(keyword).next()
    }

    pub fn types(&self) -> Vec<&'a str> {
        let mut types = Vec::new();
        let listed = self
            .all("type")
            .flat_map(|ty| ty.as_array().map_or(std::slice::from_ref(ty), Vec::as_slice));
        for name in listed.filter_map(Value::as_str) {
            if !types.contains(&name) {
                types.push(name);
            }
        }
        if types.is_empty() && self.get("properties").is_some() {
            types.push("object");
        }
        types
    }

    /// Whether setting one member can make another one wrong.
    pub fn members_interact(&self) -> bool {
        ["oneOf", "anyOf", "dependencies", "maxProperties"]
            .iter()
            .any(|keyword| self.get(keyword).is_some())
    }

    pub fn members(&self) -> BTreeMap<&'a str, Self> {
        let declared = self.all("properties").flat_map(json::members);
        declared.filter_map(|(name, _)| Some((name.as_str(), self.member(name)?))).collect()
    }

    /// The schema of a declared member, or else of a map's values.
    pub fn member(&self, name: &str) -> Option<Self> {
        let declared = self.all("properties").filter_map(|members| members.get(name));
        let patterned = self.all("patternProperties").flat_map(json::members).map(|(_, it)| it);
        self.below(declared).or_else(|| self.below(patterned))
    }

    pub fn required(&self) -> Vec<&'a str> {
        self.get("required").into_iter().flat_map(elements).filter_map(Value::as_str).collect()
    }

    pub fn items(&self) -> Option<Self> {
        self.below(self.all("items"))
    }

    pub fn at(&self, segments: &[String]) -> Option<Self> {
        segments.iter().try_fold(self.clone(), |node, name| {
            node.items().filter(|_| name == "*").or_else(|| node.member(name))
        })
    }

    /// Visits every value that the schema describes, children first, with its JSON pointer.
    /// A value for which `enter` is false is passed over, with all that it holds.
    pub fn walk(
        &self,
        value: &mut Value,
        path: &str,
        enter: &impl Fn(&Self) -> bool,
        visit: &mut impl FnMut(&Self, &mut Value, &str),
    ) {
        if !enter(self) {
            return;
        }
        match value {
            Value::Object(members) => {
                for (name, member) in members {
                    if let Some(node) = self.member(name) {
                        node.walk(member, &pointer::child(path, name), enter, visit);
                    }
                }
            }
            Value::Array(items) => {
                if let Some(node) = self.items() {
                    for (index, item) in items.iter_mut().enumerate() {
                        node.walk(item, &format!("{path}/{index}"), enter, visit);
                    }
                }
            }
            _ => {}
        }
        visit(self, value, path);
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    fn below(&self, schemas: impl Iterator<Item = &'a Value>) -> Option<Self> {
        Some(Self::new(self.document, schemas)).filter(|node| !node.parts.is_empty())
    }
}
