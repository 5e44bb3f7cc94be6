//! The provider's model, as a check of a configuration's source asks about it.

use std::collections::HashMap;

use ccforge_constraints::Check as _;
use ccforge_constraints::contexts::{self, Member};
use ccforge_constraints::own::{self, Added, Block, TIMEOUTS};
use ccforge_source::{Form, Kind, Problem, Report, Schema};
use serde_json::{Map, Value};

use crate::Error;
use crate::model::{Presence, Provider, Resource, Secret, Shape, Type};

pub struct Inspector<'a> {
    provider: &'a Provider,
    blocks: Vec<TypedBlock<'a>>,
    positions: HashMap<(Kind, &'a str), usize>,
}

struct TypedBlock<'a> {
    resource: &'a Resource,
    kind: Block,
    shape: Option<&'a Shape>,
    added: Vec<Added<String>>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// The block at this position, or a value of this type in it.
    Typed(usize, Option<&'a Type>),
    /// A block of plain attributes with these names.
    Fixed(&'static [&'static str]),
    Context(&'static [Member]),
    Plain,
}

impl<'a> Inspector<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let (mut blocks, mut positions) = (Vec::new(), HashMap::new());
        for resource in &provider.resources {
            let mut add = |word, name: &'a str, kind, shape| {
                positions.insert((word, name), blocks.len());
                blocks.push(TypedBlock {
                    resource,
                    kind,
                    shape,
                    added: resource.own.in_block(kind),
                });
            };
            add(Kind::Resource, &resource.name, Block::Resource, Some(resource.root_shape()));
            add(Kind::Data, &resource.name, Block::Singular, Some(resource.root_shape()));
            if let Some(listing) = &resource.listing {
                let arguments = listing.arguments.as_ref().map(|name| resource.shape(name));
                add(Kind::Data, &listing.plural_name, Block::Plural, arguments);
                add(Kind::List, &resource.name, Block::List, arguments);
            }
        }
        Self { provider, blocks, positions }
    }

    /// What is wrong with the blocks and references of an example that concern this provider.
    pub fn faults(&self, example: &str) -> Report {
        ccforge_source::check_example(example, self)
    }
}

pub fn error(problem: &Problem) -> Error {
    Error {
        place: problem.place.clone(),
        ..Error::new(&problem.file, &problem.message, problem.remedy)
    }
}

impl<'a> TypedBlock<'a> {
    fn shape_of(&self, ty: Option<&Type>) -> Option<&'a Shape> {
        match ty {
            None => self.shape,
            Some(Type::Object(name)) => Some(self.resource.shape(name)),
            Some(_) => None,
        }
    }

    /// Those of the object at this path.
    fn secrets(&self, path: &[&str]) -> impl Iterator<Item = &'a Secret> {
        let secrets = self.resource.secrets.iter().filter(|_| self.kind == Block::Resource);
        secrets.filter(move |it| it.path.split_last().is_some_and(|(_, parents)| parents == path))
    }

    fn accepts_members(&self, shape: &Shape, path: &[&str], given: &Map<String, Value>) -> bool {
        shape.attributes.iter().all(|attribute| {
            let mut secrets =
                self.secrets(path).filter(|it| it.path.last() == Some(&attribute.name));
            let is_given = given.contains_key(&attribute.name)
                || secrets.any(|it| given.contains_key(&it.value_name));
            match attribute.presence {
                Presence::Required => is_given || self.kind != Block::Resource,
                Presence::ReadOnly => !is_given,
                Presence::Optional => true,
            }
        })
    }
}

impl<'a> Schema for Inspector<'a> {
    type Place = Place<'a>;

    fn name(&self) -> &str {
        &self.provider.name
    }

    fn is_in_namespace(&self, namespace: &str) -> bool {
        self.provider.source.rsplit('/').nth(1).is_some_and(|it| it.eq_ignore_ascii_case(namespace))
    }

    fn block(&self, kind: Kind, type_name: &str) -> Option<Place<'a>> {
        if let Some(&position) = self.positions.get(&(kind, type_name)) {
            return Some(Place::Typed(position, None));
        }
        let stem = type_name.strip_prefix(self.name())?.strip_prefix('_')?;
        let (_, members) = contexts::ALL.iter().find(|it| kind == Kind::Data && it.0 == stem)?;
        Some(Place::Context(members))
    }

    fn form(&self, place: Place<'a>, path: &[&str]) -> Form<'_, Place<'a>> {
        let (position, ty) = match place {
            Place::Typed(position, ty) => (position, ty),
            Place::Fixed(names) => {
                return Form::Block(names.iter().map(|name| (*name, Place::Plain)).collect());
            }
            Place::Context(members) => {
                return Form::Block(
                    members.iter().map(|(name, _)| (*name, Place::Plain)).collect(),
                );
            }
            Place::Plain => return Form::Plain,
        };
        let (block, typed) = (&self.blocks[position], |ty| Place::Typed(position, Some(ty)));
        let mut members = Vec::new();
        match ty {
            Some(Type::List(element, ..) | Type::Set(element, _)) => {
                return Form::List(typed(element));
            }
            Some(Type::Map(element, _)) => return Form::Map(typed(element)),
            Some(Type::Object(_)) => {}
            Some(_) => return Form::Plain,
            None => members.extend(block.added.iter().map(|added| match added.form {
                own::Form::TimeoutsBlock => (&*added.name, Place::Fixed(&TIMEOUTS)),
                _ => (&*added.name, Place::Plain),
            })),
        }
        let attributes = block.shape_of(ty).into_iter().flat_map(|shape| &shape.attributes);
        members.extend(attributes.map(|attribute| (&*attribute.name, typed(&attribute.ty))));
        let secrets = block.secrets(path).flat_map(|it| [&*it.value_name, &*it.version_name]);
        members.extend(secrets.map(|name| (name, Place::Plain)));
        Form::Object(members)
    }

    fn accepts(&self, place: Place<'a>, path: &[&str], written: &Value) -> bool {
        let Place::Typed(position, ty) = place else { return true };
        let block = &self.blocks[position];
        match (ty, written) {
            (None | Some(Type::Object(_)), Value::Object(given)) => {
                block.shape_of(ty).is_none_or(|shape| block.accepts_members(shape, path, given))
            }
            (Some(Type::Map(..)), Value::Object(_))
            | (Some(Type::List(..) | Type::Set(..)), Value::Array(_))
            | (Some(Type::Bool), Value::Bool(_)) => true,
            (Some(ty @ (Type::String(_) | Type::Json(..))), Value::String(_))
            | (Some(ty @ (Type::Integer(_) | Type::Number(_))), Value::Number(_)) => {
                ty.checks().iter().all(|check| check.passes(written))
            }
            _ => false,
        }
    }
}
