//! The models with which one type is created and updated.

use ccforge::example::{self, Extras, Named};
use ccforge::model::{Attribute, Check, Presence, Replace, Resource, Rule, Shape, Type};
use serde_json::Value;

use super::Values;

/// A filled model has every attribute down to the deepest level at which its JSON stays this small.
const MAX_FILLED_BYTES: usize = 6000;
const MAX_FILLED_DEPTH: usize = 8;

pub const LABEL: &str = "it";

pub struct Case<'a> {
    pub resource: &'a Resource,
    pub created: Value,
    /// Absent when nothing about the type can be updated.
    pub updated: Option<Value>,
}

impl<'a> Case<'a> {
    pub fn new(resource: &'a Resource, values: Values, seed: u64) -> Option<Self> {
        let (created, other) = match values {
            Values::Minimal => {
                let model = |variant| example::model(resource, &mut Named(Vec::new()), variant);
                (model(0)?, model(1))
            }
            Values::Filled => {
                let (mut filling, created) = Filling::largest(resource, seed)?;
                (created, example::model(resource, &mut filling, 1))
            }
        };
        let updated = resource
            .updatable()
            .then(|| Editor(resource).update(&created, other, values))
            .flatten();
        Some(Self { resource, created, updated })
    }

    pub fn latest(&self) -> &Value {
        self.updated.as_ref().unwrap_or(&self.created)
    }

    pub fn block(&self, model: &Value) -> String {
        example::block(self.resource, LABEL, model)
    }
}

/// Every optional attribute above a depth, and a seeded few below it.
#[derive(Clone, Copy)]
struct Filling {
    depth: usize,
    seed: u64,
}

impl Filling {
    /// Seeded by the name, so that every variant of a model has the same attributes.
    fn random(&self, attribute: &Attribute) -> fastrand::Rng {
        let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
        fastrand::Rng::with_seed(attribute.name.bytes().fold(self.seed, mix))
    }

    fn largest(resource: &Resource, seed: u64) -> Option<(Self, Value)> {
        let filled = |depth| {
            let mut filling = Self { depth, seed };
            example::model(resource, &mut filling, 0).map(|model| (filling, model))
        };
        let deeper = (2..=MAX_FILLED_DEPTH).map_while(filled);
        deeper
            .take_while(|(_, model)| model.to_string().len() <= MAX_FILLED_BYTES)
            .last()
            .or_else(|| filled(1))
    }
}

impl Extras for Filling {
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool {
        depth < self.depth || self.random(attribute).u8(..5) == 0
    }

    /// Gives neighbouring attributes different values, so that mixing them up would show.
    fn lead(&mut self, attribute: &Attribute) -> usize {
        self.random(attribute).u8(..7).into()
    }

    fn elements(&mut self, depth: usize) -> usize {
        // It takes two elements for order to matter.
        if depth < self.depth.min(3) { 2 } else { 1 }
    }
}

/// Changes a model in every way that must not replace its resource.
struct Editor<'a>(&'a Resource);

impl Editor<'_> {
    fn update(&self, created: &Value, other: Option<Value>, values: Values) -> Option<Value> {
        let root = Type::Object(self.0.root.clone());
        let mut updated =
            other.map_or_else(|| created.clone(), |other| self.blend(&root, created, &other, &[]));
        if values == Values::Filled
            && let Some(property) = self.removable(created, &updated)
        {
            updated.as_object_mut()?.remove(property);
        }
        if updated == *created { self.with_one_more(created) } else { Some(updated) }
    }

    /// The old value with as much of the new one as can change in place.
    fn blend(&self, ty: &Type, old: &Value, new: &Value, path: &[&str]) -> Value {
        if !path.is_empty() && !self.has_fixed(ty, old, path) && !self.has_fixed(ty, new, path) {
            return new.clone();
        }
        let mut blended = old.clone();
        match (ty, &mut blended) {
            (Type::Json(inner, _), _) => return self.blend(inner, old, new, path),
            (Type::Object(name), Value::Object(members)) => {
                let shape = self.0.shape(name);
                for attribute in &shape.attributes {
                    let path = [path, &[&attribute.name]].concat();
                    if let Some((member, new)) =
                        members.get_mut(&attribute.property).zip(new.get(&attribute.property))
                        && !self.is_fixed(attribute, &path)
                        && !selects_branch(shape, attribute)
                    {
                        *member = self.blend(&attribute.ty, member, new, &path);
                    }
                }
            }
            (Type::List(element, ..) | Type::Set(element, _), Value::Array(elements)) => {
                // The other elements stay, so that this one cannot become equal to one of them.
                if let Some((last, new)) =
                    elements.last_mut().zip(new.as_array().and_then(|new| new.last()))
                {
                    *last = self.blend(element, last, new, path);
                }
            }
            _ => {}
        }
        blended
    }

    fn is_fixed(&self, attribute: &Attribute, path: &[&str]) -> bool {
        attribute.replace == Replace::Always
            || self.0.identifier.iter().any(|part| part.path == path)
    }

    /// Something in the value cannot change in place.
    fn has_fixed(&self, ty: &Type, value: &Value, path: &[&str]) -> bool {
        match ty {
            Type::Json(inner, _) => self.has_fixed(inner, value, path),
            Type::Union(members) => {
                members.iter().any(|member| self.has_fixed(member, value, path))
            }
            Type::Object(name) => self.0.shape(name).attributes.iter().any(|attribute| {
                value
                    .get(&attribute.property)
                    .is_some_and(|member| !self.is_free(attribute, member, path))
            }),
            _ => ty.element().is_some_and(|element| {
                let entries = value.as_object().into_iter().flat_map(|entries| entries.values());
                value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(entries)
                    .any(|value| self.has_fixed(element, value, path))
            }),
        }
    }

    /// The member can come, go and change in place.
    fn is_free(&self, attribute: &Attribute, value: &Value, parent: &[&str]) -> bool {
        let path = [parent, &[&attribute.name]].concat();
        !self.is_fixed(attribute, &path) && !self.has_fixed(&attribute.ty, value, &path)
    }

    /// A top-level property that the model is valid without, and that no default would bring back.
    fn removable(&self, created: &Value, model: &Value) -> Option<&str> {
        let shape = self.0.root_shape();
        // No patch can remove a write-only value. It goes only with a change to something else.
        let changes_another = |removed: &Attribute| {
            let mut others = shape.attributes.iter().filter(|other| other.name != removed.name);
            others.any(|other| model.get(&other.property) != created.get(&other.property))
        };
        let found = shape.attributes.iter().find(|attribute| {
            attribute.presence == Presence::Optional
                && (!attribute.write_only || changes_another(attribute))
                && attribute.default.is_none()
                && !shape.rules.iter().any(|rule| may_need(rule, &attribute.name))
                && model
                    .get(&attribute.property)
                    .is_some_and(|value| self.is_free(attribute, value, &[]))
        });
        found.map(|attribute| attribute.property.as_str())
    }

    /// The minimal model and an optional attribute that can be added in place.
    fn with_one_more(&self, minimal: &Value) -> Option<Value> {
        let shape = self.0.root_shape();
        let candidates =
            shape.attributes.iter().filter(|attribute| attribute.presence == Presence::Optional);
        let mut candidates: Vec<_> =
            candidates.filter(|attribute| minimal.get(&attribute.property).is_none()).collect();
        candidates.sort_by_key(|attribute| !is_open_ended(&attribute.ty));
        candidates.into_iter().find_map(|attribute| {
            let model = example::model(self.0, &mut Named(vec![&attribute.name]), 0)?;
            let added = model.get(&attribute.property)?;
            let differs =
                |other: &Attribute| model.get(&other.property) != minimal.get(&other.property);
            let is_addition = |other: &Attribute| {
                minimal.get(&other.property).is_none()
                    && self.is_free(other, &model[&other.property], &[])
            };
            let is_change =
                attribute.default.as_ref().is_none_or(|default| default.value() != added);
            (is_change
                && shape.attributes.iter().all(|other| !differs(other) || is_addition(other)))
            .then_some(model)
        })
    }
}

/// The service is unlikely to have chosen the very value that we would.
fn is_open_ended(ty: &Type) -> bool {
    match ty {
        Type::String(checks) => !checks.iter().any(|check| matches!(check, Check::Enum(_))),
        _ => ty.element().is_some(),
    }
}

fn selects_branch(shape: &Shape, attribute: &Attribute) -> bool {
    shape.rules.iter().any(|rule| match rule {
        Rule::ExactlyOne(branches) | Rule::AtLeastOne(branches) => branches
            .iter()
            .flat_map(|branch| &branch.values)
            .any(|(name, _)| *name == attribute.name),
        _ => false,
    })
}

fn may_need(rule: &Rule, name: &String) -> bool {
    match rule {
        Rule::ExactlyOne(branches) | Rule::AtLeastOne(branches) => branches.iter().any(|branch| {
            branch.required.contains(name)
                || branch.forbidden.contains(name)
                || branch.values.iter().any(|(other, _)| other == name)
        }),
        Rule::Needs(_, needed) => needed.contains(name),
        Rule::MinMembers(_) => true,
        Rule::MaxMembers(_) => false,
    }
}
