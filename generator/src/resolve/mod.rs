//! From JSON Schema to a graph with no `$ref`, `allOf`, `anyOf` or `oneOf` left in it.
//!
//! The graph may be cyclic, and holds each definition once however often it is used.

mod alternatives;
mod keywords;
mod merge;
mod resolver;

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use serde_json::Value;

use crate::model::{Check, Rule};

pub use resolver::{resolve, too_large};

/// The most that one type may grow to, in bytes, once its definitions are written out.
pub const MAX_EXPANDED_BYTES: usize = 32 << 20;

/// What a piece of text costs of that. Each becomes a token and a syntax node when it is rendered.
fn text_weight(text: impl AsRef<str>) -> usize {
    128 + text.as_ref().len()
}

/// The most lists and maps that may stand directly inside each other.
pub const MAX_COLLECTION_NESTING: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(usize);

pub struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    bodies: Vec<Body<'a>>,
    pub root: BodyId,
    /// What the list handler takes.
    pub list_arguments: Option<BodyId>,
}

/// One use of a schema. Two `$ref`s to a definition have their own notes and share its body.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub notes: Notes<'a>,
    pub body: BodyId,
}

/// What a schema says that does not decide which values it accepts.
#[derive(Clone, Debug, Default)]
pub struct Notes<'a> {
    pub description: &'a str,
    pub default: Option<&'a Value>,
    pub examples: &'a [Value],
    pub format: Option<&'a str>,
    /// The type name and pointer of each `relationshipRef`.
    pub references: BTreeSet<(&'a str, &'a str)>,
    /// Roughly the bytes that a copy takes.
    pub weight: usize,
}

/// Which values a schema accepts. Each group of constraints applies to values of its own kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body<'a> {
    /// The name and description of the definition that this is.
    pub definition: Option<(&'a str, &'a str)>,
    /// `None` allows every kind.
    pub kinds: Option<BTreeSet<Kind>>,
    /// The kinds come from one `type` that lists several, not from alternatives.
    pub type_list: bool,
    pub string: Vec<Check>,
    pub number: Vec<Check>,
    pub array: Array,
    pub object: Object<'a>,
    /// Roughly the bytes that a copy takes.
    pub weight: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Null,
    Bool,
    Integer,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array {
    pub items: Option<NodeId>,
    pub sizes: Vec<Check>,
    pub unique: bool,
    pub unordered: bool,
    pub attribute_list: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object<'a> {
    pub properties: BTreeMap<&'a str, NodeId>,
    /// Properties that some alternatives declare and others leave open.
    pub tentative: BTreeSet<&'a str>,
    pub required: BTreeSet<&'a str>,
    /// It allows no members but those that it declares.
    pub closed: bool,
    /// The schema of a map's values.
    pub entries: Option<NodeId>,
    /// Sizes and key patterns.
    pub checks: Vec<Check>,
    /// Members go by property name here.
    pub rules: Vec<Rule>,
}

/// What a body is to Terraform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bool,
    Integer,
    Number,
    String,
    Array,
    /// An object with declared properties.
    Object,
    Map,
    /// An object with no declared properties.
    Open,
    Union,
    Any,
}

impl Body<'_> {
    pub fn allows(&self, kind: Kind) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind))
    }

    /// One form for each kind of value allowed, leaving out null, which Terraform never sends.
    pub fn forms(&self) -> impl Iterator<Item = Form> {
        self.kinds.iter().flatten().filter_map(|kind| match kind {
            Kind::Null => None,
            Kind::Bool => Some(Form::Bool),
            Kind::Integer => (!self.allows(Kind::Number)).then_some(Form::Integer),
            Kind::Number => Some(Form::Number),
            Kind::String => Some(Form::String),
            Kind::Array => Some(Form::Array),
            Kind::Object if !self.object.properties.is_empty() => Some(Form::Object),
            Kind::Object if self.object.entries.is_some() => Some(Form::Map),
            Kind::Object => Some(Form::Open),
        })
    }

    /// The one form that Terraform uses.
    pub fn form(&self) -> Form {
        let mut forms = self.forms();
        let scalars = || !self.allows(Kind::Array) && !self.allows(Kind::Object);
        let is_text = || self.allows(Kind::String) && (self.type_list || self.string.is_empty());
        match (forms.next(), forms.next()) {
            (None, _) => Form::Any,
            (Some(form), None) => form,
            // A string can spell any other scalar, unless its own constraints are in the way.
            _ if scalars() && is_text() => Form::String,
            // `["object", "string"]` means an object or its JSON text.
            (Some(Form::String), Some(Form::Object)) if self.type_list => Form::Object,
            _ => Form::Union,
        }
    }

    /// The schema of the elements, where `form` is a collection.
    pub fn element(&self, form: Form) -> Option<NodeId> {
        match form {
            Form::Array => self.array.items,
            Form::Map => self.object.entries,
            _ => None,
        }
    }
}

/// One property on the way down a pointer.
#[derive(Clone, Copy)]
pub struct Declaration<'g> {
    pub owner: &'g Body<'g>,
    pub property: &'g str,
    pub node: NodeId,
}

impl<'a> Graph<'a> {
    pub fn node(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id.0]
    }

    pub fn body(&self, id: BodyId) -> &Body<'a> {
        &self.bodies[id.0]
    }

    pub fn body_of(&self, id: NodeId) -> &Body<'a> {
        self.body(self.node(id).body)
    }

    /// Whether a map's values are `["boolean", "string"]`, which awscc takes as booleans.
    pub fn is_map_of_flags(&self, map: &Body) -> bool {
        let entry = map.object.entries.map(|id| self.body_of(id));
        entry.is_some_and(|entry| entry.type_list && entry.forms().eq([Form::Bool, Form::String]))
    }

    /// The node itself and then the elements of each collection in it, as Terraform sees them.
    pub fn through_collections(&self, id: NodeId) -> impl Iterator<Item = &Node<'a>> {
        let element = |node: &&Node<'a>| {
            let body = self.body(node.body);
            body.element(body.form()).map(|id| self.node(id))
        };
        successors(Some(self.node(id)), element).take(MAX_COLLECTION_NESTING + 1)
    }

    /// Follows property names from the root, through every list, map and union on the way.
    pub fn follow(&self, path: &[String]) -> Option<Vec<Declaration<'_>>> {
        let mut steps = Vec::new();
        let mut body = self.body(self.root);
        for name in path {
            let inner = |body: &&Body<'a>| {
                body.array.items.or(body.object.entries).map(|id| self.body_of(id))
            };
            let mut owners = successors(Some(body), inner).take(MAX_COLLECTION_NESTING + 1);
            let step = owners.find_map(|owner| {
                let (&property, &node) = owner.object.properties.get_key_value(name.as_str())?;
                Some(Declaration { owner, property, node })
            })?;
            body = self.body_of(step.node);
            steps.push(step);
        }
        (!steps.is_empty()).then_some(steps)
    }
}
