//! Examples that can be pasted: an ARN, id or name comes from a resource, a data source or a variable.

mod draft;
mod need;
mod policy;
mod variables;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use ccforge_constraints::Check as _;
use serde_json::Value;

use super::{Extras, Named, best_model, introductory};
use crate::model::{Attribute, Presence, Provider, Resource, Type};
use crate::outputs::example::references::vocabulary::vocabulary;
use crate::outputs::example::references::{Mention, References};
use variables::Variable;

/// The examples of one provider.
pub struct Examples<'a> {
    pub provider: &'a Provider,
    pub references: References<'a>,
    /// The first model of each type, which many examples share.
    models: HashMap<&'a str, OnceLock<Value>>,
}

pub struct Example<'a> {
    /// The resource, those that it needs, the data sources and the variables.
    pub text: String,
    pub variables: Vec<Variable<'a>>,
}

impl<'a> Examples<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let models = provider.resources.iter().map(|it| (it.name.as_str(), OnceLock::new()));
        let references = References::new(provider);
        Self { provider, references, models: models.collect() }
    }

    pub fn wired(&self, resource: &'a Resource) -> Example<'a> {
        draft::example(self, resource, &self.model(resource, 0))
    }

    /// The same, with one more attribute of the top level.
    pub fn wired_with(&self, resource: &'a Resource, attribute: &str) -> Example<'a> {
        draft::example(self, resource, &self.synthesise(resource, 0, Some(attribute)))
    }

    /// The model of an example's first, second or later resource of a type.
    fn model(&self, resource: &Resource, ordinal: usize) -> Cow<'_, Value> {
        let synthesise = || self.synthesise(resource, ordinal, None);
        match self.models.get(resource.name.as_str()) {
            Some(first) if ordinal == 0 => Cow::Borrowed(first.get_or_init(synthesise)),
            _ => Cow::Owned(synthesise()),
        }
    }

    fn synthesise(&self, resource: &Resource, ordinal: usize, extra: Option<&str>) -> Value {
        let root = Type::Object(resource.root.clone());
        let models = vocabulary().models.get(&resource.type_name).map_or(&[][..], Vec::as_slice);
        let stated = models.get(ordinal).or(models.last()).filter(|it| fits(resource, &root, it));
        let mut names = if stated.is_some() { Vec::new() } else { introductory(resource) };
        names.extend(extra);
        let mut extras = Wiring { references: &self.references, named: Named(names) };
        let mut model = best_model(resource, &mut extras, ordinal);
        if let (Value::Object(members), Some(Value::Object(stated))) = (&mut model, stated) {
            members.extend(stated.clone());
        }
        model
    }
}

/// Spares the synthesis of strings that will not be printed.
struct Wiring<'a, 'b> {
    references: &'b References<'a>,
    named: Named<'b>,
}

impl Extras for Wiring<'_, '_> {
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool {
        self.named.wants(attribute, depth)
    }

    fn stands_in(&mut self, mention: Mention) -> bool {
        need::by_name(self.references, mention).is_some()
    }
}

/// Whether the project's schema still takes a model from the vocabulary.
fn fits(resource: &Resource, ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (Type::Object(shape), Value::Object(members)) => members.iter().all(|(key, value)| {
            let attribute = resource.shape(shape).property(key);
            attribute.is_some_and(|it| {
                it.presence != Presence::ReadOnly && fits(resource, &it.ty, value)
            })
        }),
        (Type::String(_), Value::String(reference)) if reference.is_empty() => true,
        (Type::String(checks), Value::String(_))
        | (Type::Integer(checks) | Type::Number(checks), Value::Number(_)) => {
            checks.iter().all(|check| check.passes(value))
        }
        _ => false,
    }
}
