//! Holds a configuration that somebody wrote against the provider's model.

use std::collections::HashMap;

use ccforge_constraints::Check as _;
use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{self, Visit};
use serde_json::Value;

use crate::model::Secret;
use crate::model::own::Block as OwnBlock;
use crate::model::{Presence, Provider, Resource, Shape, Type};

/// The data sources that every provider has, and their attributes beside `id`.
pub const BUILT_IN: [(&str, &[&str]); 3] = [
    ("caller_identity", &["account_id", "arn", "user_id"]),
    ("partition", &["dns_suffix", "partition"]),
    ("region", &["region"]),
];

const META_ARGUMENTS: [&str; 4] = ["count", "depends_on", "for_each", "provider"];

pub struct Fault {
    /// In the text, in bytes.
    pub offset: usize,
    pub kind: FaultKind,
}

pub enum FaultKind {
    MissingType(String),
    /// The type, and the path in it.
    MissingAttribute(String, String),
    /// A value that the schema refuses, or a required one that is left out.
    Unfit,
}

pub struct Inspector<'a> {
    prefix: String,
    /// By the names of resources and of plural data sources.
    by_name: HashMap<&'a str, &'a Resource>,
}

impl<'a> Inspector<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let names = provider.resources.iter().flat_map(|resource| {
            let plural = resource.listing.iter().map(|listing| &listing.plural_name);
            plural.chain([&resource.name]).map(move |name| (name.as_str(), resource))
        });
        Self { prefix: format!("{}_", provider.name), by_name: names.collect() }
    }

    /// What is wrong with the blocks and references that concern this provider.
    pub fn faults(&self, body: &Body) -> Vec<Fault> {
        let mut walk = Walk { inspector: self, faults: Vec::new() };
        body.blocks().for_each(|block| walk.block(block));
        walk.visit_body(body);
        walk.faults
    }

    /// The schema of a resource or data source, if the provider has it.
    fn schema(&self, name: &'a str, is_data: bool) -> Option<Schema<'a>> {
        let mut schema = Schema { name, model: None, added: Vec::new(), secrets: &[], is_data };
        let Some(&resource) = self.by_name.get(name) else {
            let stem = name.strip_prefix(&self.prefix)?;
            let (_, names) = BUILT_IN.iter().find(|it| is_data && it.0 == stem)?;
            schema.added.extend(names.iter().chain(&["id"]).map(|name| name.to_string()));
            return Some(schema);
        };
        let (block, shape) = match &resource.listing {
            Some(listing) if name != resource.name => {
                (OwnBlock::Plural, listing.arguments.as_ref())
            }
            _ if is_data => (OwnBlock::Singular, Some(&resource.root)),
            _ => (OwnBlock::Resource, Some(&resource.root)),
        };
        if block == OwnBlock::Plural && !is_data {
            return None;
        }
        schema.added.extend(resource.own.in_block(block).into_iter().map(|added| added.name));
        schema.model = shape.map(|name| (resource, resource.shape(name)));
        if !is_data {
            schema.secrets = &resource.secrets;
        }
        Some(schema)
    }
}

struct Schema<'a> {
    name: &'a str,
    model: Option<(&'a Resource, &'a Shape)>,
    /// The attributes of the top level that the provider adds.
    added: Vec<String>,
    secrets: &'a [Secret],
    is_data: bool,
}

impl Schema<'_> {
    fn secrets_below(&self, path: &[&str]) -> impl Iterator<Item = &Secret> {
        self.secrets.iter().filter(move |it| it.path.split_last().is_some_and(|it| it.1 == path))
    }

    fn is_added(&self, path: &[&str], name: &str) -> bool {
        (path.is_empty() && self.added.iter().any(|it| it == name))
            || self.secrets_below(path).any(|it| it.value_name == name || it.version_name == name)
    }

    fn missing(&self, offset: usize, path: &[&str], name: &str) -> Fault {
        let path = [path, &[name]].concat().join(".");
        Fault { offset, kind: FaultKind::MissingAttribute(self.name.into(), path) }
    }
}

/// A name, where it starts, and its value.
type Member<'e> = (&'e str, usize, &'e Expression);

struct Walk<'a> {
    inspector: &'a Inspector<'a>,
    faults: Vec<Fault>,
}

impl Walk<'_> {
    /// Nothing for a type of another provider.
    fn schema<'n>(&mut self, name: &'n str, is_data: bool, offset: usize) -> Option<Schema<'n>>
    where
        Self: 'n,
    {
        let inspector: &'n Inspector<'n> = self.inspector;
        let schema = inspector.schema(name, is_data);
        if schema.is_none() && name.starts_with(&inspector.prefix) {
            self.faults.push(Fault { offset, kind: FaultKind::MissingType(name.into()) });
        }
        schema
    }

    fn block(&mut self, block: &Block) {
        let is_data = block.has_ident("data");
        let label = block.labels.first().filter(|_| is_data || block.has_ident("resource"));
        let Some(schema) = label.and_then(|it| self.schema(it.as_str(), is_data, start(block)))
        else {
            return;
        };
        let arguments = block.body.attributes().map(|it| (it.key.as_str(), start(it), &it.value));
        let arguments = arguments.filter(|(name, ..)| !META_ARGUMENTS.contains(name)).collect();
        self.members(&schema, schema.model.map(|it| it.1), &[], start(block), arguments);
        let terraforms = ["connection", "dynamic", "lifecycle", "provisioner"];
        for nested in block.body.blocks().filter(|it| !terraforms.contains(&it.ident.as_str())) {
            if !schema.is_added(&[], nested.ident.as_str()) {
                let name = format!("{} {{ }}", nested.ident.as_str());
                self.faults.push(schema.missing(start(nested), &[], &name));
            }
        }
    }

    fn members(
        &mut self,
        schema: &Schema,
        shape: Option<&Shape>,
        path: &[&str],
        offset: usize,
        members: Vec<Member>,
    ) {
        for &(name, offset, value) in &members {
            match shape.and_then(|shape| shape.attribute(name)) {
                Some(attribute) if attribute.presence == Presence::ReadOnly => self.unfit(offset),
                Some(attribute) => {
                    self.value(schema, &attribute.ty, &[path, &[name]].concat(), value)
                }
                None if schema.is_added(path, name) => {}
                None => self.faults.push(schema.missing(offset, path, name)),
            }
        }
        let is_given = |name: &String| members.iter().any(|member| member.0 == name);
        let is_met = |name: &String| {
            let mut secrets = schema.secrets_below(path);
            is_given(name)
                || secrets.any(|it| it.path.last() == Some(name) && is_given(&it.value_name))
        };
        let mut attributes = shape.iter().flat_map(|shape| &shape.attributes);
        if !schema.is_data
            && attributes.any(|it| it.presence == Presence::Required && !is_met(&it.name))
        {
            self.unfit(offset);
        }
    }

    fn value(&mut self, schema: &Schema, ty: &Type, path: &[&str], expression: &Expression) {
        let literal = match (ty, expression) {
            (Type::Object(name), Expression::Object(object)) => {
                let members =
                    object.iter().map(|(key, it)| Some((key_name(key)?, start(key), it.expr())));
                let shape = schema.model.map(|(resource, _)| resource.shape(name));
                // A computed key could be any member.
                if let Some(members) = members.collect() {
                    self.members(schema, shape, path, start(expression), members);
                }
                return;
            }
            (Type::Map(element, _), Expression::Object(object)) => {
                return object
                    .iter()
                    .for_each(|(_, it)| self.value(schema, element, path, it.expr()));
            }
            (Type::List(element, ..) | Type::Set(element, _), Expression::Array(items)) => {
                return items.iter().for_each(|item| self.value(schema, element, path, item));
            }
            (Type::String(_) | Type::Json(..), Expression::String(text)) => {
                Value::from(text.as_str())
            }
            (Type::Integer(_) | Type::Number(_), Expression::Number(it)) => it.as_f64().into(),
            (Type::Bool, Expression::Bool(_)) => return,
            (
                _,
                Expression::Object(_)
                | Expression::Array(_)
                | Expression::String(_)
                | Expression::Number(_)
                | Expression::Bool(_),
            ) => return self.unfit(start(expression)),
            _ => return,
        };
        if !ty.checks().iter().all(|check| check.passes(&literal)) {
            self.unfit(start(expression));
        }
    }

    fn unfit(&mut self, offset: usize) {
        self.faults.push(Fault { offset, kind: FaultKind::Unfit });
    }

    /// Follows `TYPE.LABEL.a.b` as far as the names are those of attributes.
    fn reference(&mut self, traversal: &Traversal) -> Option<()> {
        let root = traversal.expr.as_variable()?.as_str();
        let mut names = traversal.operators.iter().filter_map(|operator| match operator.value() {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            _ => None,
        });
        let (is_data, offset) = (root == "data", start(traversal));
        let schema = self.schema(if is_data { names.next()? } else { root }, is_data, offset)?;
        let (mut shape, mut path) = (schema.model.map(|(_, shape)| shape), Vec::new());
        for name in names.skip(1) {
            let Some(attribute) = shape.and_then(|shape| shape.attribute(name)) else {
                if !schema.is_added(&path, name) {
                    self.faults.push(schema.missing(offset, &path, name));
                }
                break;
            };
            let nested =
                attribute.ty.nested_shape().filter(|_| !matches!(attribute.ty, Type::Map(..)));
            shape = Some(schema.model?.0.shape(nested?));
            path.push(name);
        }
        Some(())
    }
}

impl Visit for Walk<'_> {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        self.reference(traversal);
        visit::visit_traversal(self, traversal);
    }
}

fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(expression) => expression.as_str(),
    }
}

fn start(node: &impl Span) -> usize {
    node.span().map_or(0, |span| span.start)
}
