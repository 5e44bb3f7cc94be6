//! Follows references and builds the graph, within limits.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use serde_json::Value;

use super::{Body, BodyId, Graph, MAX_EXPANDED_BYTES, Node, NodeId, Notes};
use crate::load::cfn::Schema;
use crate::support::pointer;
use crate::{Error, Errors, Result};

/// The longest chain of `$ref`, `allOf`, `anyOf` and `oneOf` with no property in between.
const MAX_CHAIN: usize = 64;

/// Finding an error's place searches the file, so only this many are reported.
const MAX_ERRORS: usize = 20;

/// What each node costs of [`MAX_EXPANDED_BYTES`] before its text is counted.
const NODE_WEIGHT: usize = 512;

pub fn resolve(schema: &Schema) -> Result<Graph<'_>> {
    let mut resolver = Resolver {
        schema,
        terms: Vec::new(),
        states: Vec::new(),
        raw_ids: HashMap::new(),
        merged_ids: HashMap::new(),
        bodies: vec![Body::default()],
        chain: 0,
        spent: 0,
        errors: Errors::default(),
    };
    let root = resolver.raw(&schema.json);
    let root = resolver.node(root).body;
    let arguments = schema.json.pointer("/handlers/list/handlerSchema");
    let list_arguments = arguments.map(|arguments| resolver.list_arguments(arguments, root));
    let mut nodes = Vec::new();
    while nodes.len() < resolver.terms.len() && !resolver.exhausted() {
        nodes.push(resolver.node(NodeId(nodes.len())));
    }
    if resolver.exhausted() {
        return Err(too_large(&schema.file).into());
    }
    resolver.errors.or(Graph { nodes, bodies: resolver.bodies, root, list_arguments })
}

pub fn too_large(file: &str) -> Error {
    let message = format!("the schema expands past the limit of {} MiB", MAX_EXPANDED_BYTES >> 20);
    Error::new(file, message, "simplify it, or exclude the type in ccforge.toml")
        .at("the top level")
}

/// What a node stands for before it is resolved.
#[derive(Clone)]
enum Term<'a> {
    Raw(&'a Value),
    Merged(Junction, BTreeSet<NodeId>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Junction {
    All,
    Any,
}

enum State<'a> {
    Waiting,
    Resolving,
    Resolved(Node<'a>),
}

pub(super) struct Resolver<'a> {
    schema: &'a Schema,
    terms: Vec<Term<'a>>,
    states: Vec<State<'a>>,
    raw_ids: HashMap<*const Value, NodeId>,
    merged_ids: HashMap<(Junction, BTreeSet<NodeId>), NodeId>,
    bodies: Vec<Body<'a>>,
    chain: usize,
    spent: usize,
    errors: Errors,
}

impl BodyId {
    /// The body that accepts everything.
    pub(super) const ANY: Self = Self(0);
}

impl<'a> Resolver<'a> {
    /// The node of a schema in the file. It is resolved later, which is what lets graphs be cyclic.
    pub(super) fn raw(&mut self, value: &'a Value) -> NodeId {
        let next = NodeId(self.terms.len());
        let id = *self.raw_ids.entry(value).or_insert(next);
        if id == next {
            self.push(Term::Raw(value));
        }
        id
    }

    /// The node that accepts what all, or any, of these accept.
    pub(super) fn merged(
        &mut self,
        junction: Junction,
        parts: impl IntoIterator<Item = NodeId>,
    ) -> Option<NodeId> {
        let mut flat = BTreeSet::new();
        for part in parts {
            match &self.terms[part.0] {
                Term::Merged(inner, parts) if *inner == junction => flat.extend(parts),
                _ => flat.extend([part]),
            }
        }
        self.spent += flat.len() * size_of::<NodeId>();
        if flat.len() < 2 {
            return flat.pop_first();
        }
        let next = NodeId(self.terms.len());
        let id = *self.merged_ids.entry((junction, flat.clone())).or_insert(next);
        if id == next {
            self.push(Term::Merged(junction, flat));
        }
        Some(id)
    }

    fn push(&mut self, term: Term<'a>) {
        self.spent += NODE_WEIGHT;
        self.terms.push(term);
        self.states.push(State::Waiting);
    }

    pub(super) fn document(&self) -> &'a Value {
        &self.schema.json
    }

    pub(super) fn body(&self, id: BodyId) -> &Body<'a> {
        &self.bodies[id.0]
    }

    /// A copy to merge from, which is what makes a schema grow.
    pub(super) fn copy(&mut self, id: BodyId) -> Body<'a> {
        self.spend(self.body(id).weight);
        if self.exhausted() { Body::default() } else { self.body(id).clone() }
    }

    /// A copy of the body of a schema in the file.
    pub(super) fn body_of(&mut self, schema: &'a Value) -> Body<'a> {
        let id = self.raw(schema);
        let body = self.node(id).body;
        self.copy(body)
    }

    pub(super) fn add(&mut self, body: Body<'a>) -> BodyId {
        if body == (Body { weight: body.weight, ..Body::default() }) {
            return BodyId::ANY;
        }
        self.bodies.push(body);
        BodyId(self.bodies.len() - 1)
    }

    pub(super) fn spend(&mut self, bytes: usize) {
        self.spent = self.spent.saturating_add(bytes);
    }

    pub(super) fn exhausted(&self) -> bool {
        self.spent > MAX_EXPANDED_BYTES
    }

    /// The schema as written, unless the node is a merger of several.
    pub(super) fn written(&self, id: NodeId) -> Option<&'a Value> {
        match self.terms[id.0] {
            Term::Raw(value) => Some(value),
            Term::Merged(..) => None,
        }
    }

    pub(super) fn node(&mut self, id: NodeId) -> Node<'a> {
        let anything = Node { notes: Notes::default(), body: BodyId::ANY };
        let at = self.written(id).unwrap_or(&self.schema.json);
        match &self.states[id.0] {
            State::Resolved(node) => {
                self.spent += node.notes.references.len() * size_of::<(&str, &str)>();
                return if self.exhausted() { anything } else { node.clone() };
            }
            State::Resolving => {
                let message = "this is a `$ref` loop: the definition stands for nothing but itself";
                self.fail(at, message, "give one definition in the loop a `type` of its own");
                return anything;
            }
            State::Waiting if self.chain == MAX_CHAIN => {
                let message = format!("references and alternatives chain over {MAX_CHAIN} deep");
                self.fail(at, message, "refer to the last definition directly");
                return anything;
            }
            State::Waiting => {}
        }
        self.states[id.0] = State::Resolving;
        self.chain += 1;
        let node = match self.terms[id.0].clone() {
            Term::Raw(value) => self.read(value),
            Term::Merged(junction, parts) => {
                let parts: Vec<_> = parts.into_iter().map(|part| self.node(part)).collect();
                match junction {
                    Junction::All => self.all_of(parts),
                    Junction::Any => self.any_of(parts, false, BodyId::ANY),
                }
            }
        };
        self.chain -= 1;
        self.states[id.0] = State::Resolved(node.clone());
        node
    }

    /// The node that a `$ref` leads to. Nothing outside the file is ever fetched.
    pub(super) fn target(&mut self, reference: &'a Value) -> Option<Node<'a>> {
        // List handlers call their own file `resource-schema.json`.
        let text = reference.as_str().unwrap_or_default();
        let Some(local) = text.trim_start_matches("resource-schema.json").strip_prefix('#') else {
            let message = format!("the `$ref` {reference} leads outside this file");
            let remedy = "copy its target into `definitions`, and refer to \"#/definitions/NAME\"";
            self.fail(reference, message, remedy);
            return None;
        };
        let Some(target) = self.schema.json.pointer(local) else {
            let message = format!("the `$ref` {reference} leads nowhere");
            self.fail(reference, message, "add the definition, or correct its name");
            return None;
        };
        let id = self.raw(target);
        let node = self.node(id);
        let name = local.strip_prefix("/definitions/").filter(|name| !name.contains('/'));
        if let Some(name) = name.filter(|_| node.body != BodyId::ANY) {
            self.bodies[node.body.0].definition.get_or_insert((name, node.notes.description));
        }
        Some(node)
    }

    /// Some list handlers require a property of the resource without declaring it.
    fn list_arguments(&mut self, schema: &'a Value, root: BodyId) -> BodyId {
        let mut body = self.body_of(schema);
        for name in &body.object.required {
            if let Some(&property) = self.body(root).object.properties.get(name) {
                body.object.properties.entry(name).or_insert(property);
            }
        }
        self.add(body)
    }

    pub(super) fn fail(&mut self, at: &Value, message: impl Display, remedy: &str) {
        if self.errors.0.len() < MAX_ERRORS {
            let place = pointer::find(&self.schema.json, at).filter(|place| !place.is_empty());
            let error = Error::new(&self.schema.file, message, remedy);
            self.errors.push(error.at(place.as_deref().unwrap_or("the top level")));
        }
    }
}
