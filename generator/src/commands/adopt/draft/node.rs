//! One of our attributes while a block is drafted: what AWS reports for it, and what is to be written.

use serde_json::Value;

use super::sources::Source;
use crate::commands::adopt::likeness::is_same;
use crate::model::behaviour::{Kind, Path};
use crate::model::{Attribute, Presence, Resource, Shape, Type};

pub static ANY: Type = Type::Any;

pub struct Node<'a> {
    /// Its name in its object.
    pub name: String,
    /// Its names from the resource down.
    pub path: Vec<String>,
    /// The same way, as facts give it.
    pub place: Path,
    pub ty: &'a Type,
    /// One for each sample.
    pub values: Vec<Value>,
    /// It is written whenever what encloses it is.
    pub is_required: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    /// Something shows that its user did not choose its value.
    pub is_idle: bool,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// Only what AWS reports is known.
    Read,
    /// Its twin says the same.
    Omitted,
    /// It takes a classic expression, which has these values.
    Carried {
        source: Source<'a>,
        text: String,
        values: Vec<Value>,
    },
    Members(Vec<Node<'a>>),
    Elements(Vec<Node<'a>>),
    Json(Box<Node<'a>>),
    /// It comes from a dynamic block, whose rounds in each sample are the samples of `body`.
    Loop {
        source: Source<'a>,
        rounds: Vec<usize>,
        body: Box<Node<'a>>,
    },
}

impl<'a> Node<'a> {
    pub fn root(resource: &'a Resource, reads: &[Value]) -> Vec<Self> {
        let (name, path, place) = Default::default();
        let root = Self {
            name,
            path,
            place,
            ty: &ANY,
            values: reads.to_vec(),
            is_required: false,
            is_sensitive: false,
            is_write_only: false,
            is_idle: false,
            content: Content::Read,
        };
        root.attributes(resource, resource.root_shape())
    }

    /// A node for each attribute of its shape that can be set.
    pub fn attributes(&self, resource: &'a Resource, shape: &'a Shape) -> Vec<Self> {
        let node = |attribute: &'a Attribute| {
            let value = |it: &Value| settable(resource, &attribute.ty, &it[&attribute.name]);
            let mut node = self.inner(&attribute.ty, self.values.iter().map(value).collect());
            node.name = attribute.name.clone();
            node.path.push(attribute.name.clone());
            node.place.push(attribute.property.clone());
            node.is_required = attribute.presence == Presence::Required;
            node.is_sensitive |= attribute.sensitive;
            node.is_write_only |= attribute.write_only;
            let usual = resource.facts_at(&node.place).iter().filter_map(|fact| match &fact.kind {
                Kind::Usual(value) => Some(value),
                _ => None,
            });
            let mut plain = usual.chain(attribute.default.as_ref().map(|it| it.value()));
            node.is_idle |= plain.any(|plain| node.values.iter().all(|it| is_same(it, plain)));
            node
        };
        let is_withdrawn =
            |it: &Self| resource.facts_at(&it.place).iter().any(|it| it.kind == Kind::Withdrawn);
        let settable = shape.attributes.iter().filter(|it| it.presence != Presence::ReadOnly);
        settable.map(node).filter(|it| !is_withdrawn(it)).collect()
    }

    /// An element of a list, or an entry of a map or of a JSON object.
    pub fn entry(&self, key: Option<&str>, values: Vec<Value>) -> Self {
        let mut node = self.inner(self.ty.element().unwrap_or(&ANY), values);
        node.name = key.unwrap_or_default().to_owned();
        node.path.extend(key.map(String::from));
        node.place.push("*".into());
        node
    }

    pub fn inner(&self, ty: &'a Type, values: Vec<Value>) -> Self {
        let (name, path, place) = (String::new(), self.path.clone(), self.place.clone());
        Self { name, path, place, ty, values, is_required: true, content: Content::Read, ..*self }
    }

    pub fn in_json(&self) -> bool {
        matches!(self.ty, Type::Any)
    }

    pub fn children(&self) -> &[Self] {
        match &self.content {
            Content::Read | Content::Omitted | Content::Carried { .. } => &[],
            Content::Members(children) | Content::Elements(children) => children,
            Content::Json(child) | Content::Loop { body: child, .. } => std::slice::from_ref(child),
        }
    }

    /// It and the nodes below it that come from a classic argument, each with that argument.
    pub fn carried(&self) -> Vec<(&Self, &Source<'a>)> {
        let mut all: Vec<_> = self.children().iter().flat_map(Self::carried).collect();
        if let Content::Carried { source, .. } | Content::Loop { source, .. } = &self.content {
            all.insert(0, (self, source));
        }
        all
    }
}

/// The nodes that nothing has been decided for, in these and in their members.
pub fn open<'n, 'a>(nodes: &'n mut [Node<'a>]) -> Vec<&'n mut Node<'a>> {
    let mut all = Vec::new();
    for node in nodes {
        if matches!(node.content, Content::Read) {
            all.push(node);
        } else if let (Content::Members(members), Type::Object(_)) = (&mut node.content, node.ty) {
            all.extend(open(members));
        }
    }
    all
}

/// A value without what is null or read-only.
fn settable(resource: &Resource, ty: &Type, value: &Value) -> Value {
    match (ty, ty.element(), value) {
        (Type::Object(name), _, Value::Object(_)) => {
            let attributes = resource.shape(name).attributes.iter();
            attributes
                .filter(|it| it.presence != Presence::ReadOnly && !value[&it.name].is_null())
                .map(|it| (it.name.clone(), settable(resource, &it.ty, &value[&it.name])))
                .collect()
        }
        (_, Some(element), Value::Array(elements)) => {
            elements.iter().map(|it| settable(resource, element, it)).collect()
        }
        (_, Some(element), Value::Object(entries)) => {
            entries.iter().map(|(key, it)| (key.clone(), settable(resource, element, it))).collect()
        }
        _ => value.clone(),
    }
}

/// What stands at the sensitive places of a value.
pub fn secrets<'v>(resource: &Resource, ty: &Type, value: &'v Value) -> Vec<&'v Value> {
    let of = |ty, value| secrets(resource, ty, value);
    match (ty, ty.element(), value) {
        (Type::Object(name), ..) => {
            let member = |it: &Attribute| {
                let value = &value[&it.name];
                if it.sensitive { vec![value] } else { secrets(resource, &it.ty, value) }
            };
            resource.shape(name).attributes.iter().flat_map(member).collect()
        }
        (_, Some(ty), Value::Array(all)) => all.iter().flat_map(|it| of(ty, it)).collect(),
        (_, Some(ty), Value::Object(all)) => all.values().flat_map(|it| of(ty, it)).collect(),
        _ => Vec::new(),
    }
}
