//! The edits that a type's model goes through.

use crate::model::behaviour::{Behaviour, Kind};
use crate::model::{Attribute, Check, Presence, Replace, Resource, Rule, Shape, Type};
use crate::outputs::example::{self, Named};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub resource: &'a Resource,
}

impl Editor<'_> {
    /// The model, changed in every way that must not replace its resource.
    pub fn update(&self, created: &Value, other: Option<&Value>) -> Option<Value> {
        let root = Type::Object(self.resource.root.clone());
        let updated =
            other.map_or_else(|| created.clone(), |other| self.blend(&root, created, other, &[]));
        if updated == *created { self.with_one_more(created, true) } else { Some(updated) }
    }

    /// Models that each differ in one value that cannot change in place.
    pub fn replacements(
        &self,
        created: &Value,
        model: &Value,
        other: Option<&Value>,
    ) -> Vec<Value> {
        let root = Type::Object(self.resource.root.clone());
        let grafts = other.map(|other| self.grafts(&root, model, other, &[])).unwrap_or_default();
        if !grafts.is_empty() {
            return grafts;
        }
        Vec::from_iter(self.with_one_more(created, false))
    }

    fn grafts(&self, ty: &Type, old: &Value, new: &Value, path: &[&str]) -> Vec<Value> {
        match (ty, old, new) {
            (Type::Json(inner, _), ..) => self.grafts(inner, old, new, path),
            (Type::Object(name), Value::Object(members), _) => {
                let shape = self.resource.shape(name);
                let changeable = shape.attributes.iter().filter(|one| !selects_branch(shape, one));
                let grafts = changeable.flat_map(|attribute| {
                    let (path, key) = ([path, &[&attribute.name]].concat(), &attribute.property);
                    let grafts = match members.get(key).zip(new.get(key)) {
                        Some((old, new)) if old == new => Vec::new(),
                        Some((_, new)) if self.is_fixed(attribute, &path) => vec![new.clone()],
                        Some((old, new)) => self.grafts(&attribute.ty, old, new, &path),
                        None => Vec::new(),
                    };
                    grafts.into_iter().map(move |graft| with(old, key, graft))
                });
                grafts.collect()
            }
            (Type::List(element, ..) | Type::Set(element, _), Value::Array(ones), _) => {
                let pair = ones.last().zip(new.as_array().and_then(|new| new.last()));
                let grafts =
                    pair.into_iter().flat_map(|(old, new)| self.grafts(element, old, new, path));
                grafts.map(|graft| with(old, ones.len() - 1, graft)).collect()
            }
            _ => Vec::new(),
        }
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
                let shape = self.resource.shape(name);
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

    pub fn is_fixed(&self, attribute: &Attribute, path: &[&str]) -> bool {
        !self.resource.updatable()
            || attribute.replace == Replace::Always
            || self.resource.identifier.iter().any(|part| part.path == path)
    }

    /// Something in the value cannot change in place.
    pub fn has_fixed(&self, ty: &Type, value: &Value, path: &[&str]) -> bool {
        match ty {
            Type::Json(inner, _) => self.has_fixed(inner, value, path),
            Type::Union(members) => {
                members.iter().any(|member| self.has_fixed(member, value, path))
            }
            Type::Object(name) => self.resource.shape(name).attributes.iter().any(|attribute| {
                value
                    .get(&attribute.property)
                    .is_some_and(|member| !self.is_free(attribute, member, path))
            }),
            _ => ty.element().is_some_and(|element| match value {
                Value::Array(items) => items.iter().any(|it| self.has_fixed(element, it, path)),
                Value::Object(map) => map.values().any(|it| self.has_fixed(element, it, path)),
                _ => false,
            }),
        }
    }

    /// The member can come, go and change in place.
    fn is_free(&self, attribute: &Attribute, value: &Value, parent: &[&str]) -> bool {
        let path = [parent, &[&attribute.name]].concat();
        !self.is_fixed(attribute, &path) && !self.has_fixed(&attribute.ty, value, &path)
    }

    /// The model less one line that it is valid without, and that no default would bring back.
    pub fn trimmed(&self, model: &Value, may_go: impl Fn(&Attribute) -> bool) -> Option<Value> {
        let shape = self.resource.root_shape();
        let candidates = shape.attributes.iter().filter(|attribute| {
            attribute.presence == Presence::Optional
                && attribute.default.is_none()
                && may_go(attribute)
                && !shape.rules.iter().any(|rule| may_need(rule, &attribute.name))
                && model.get(&attribute.property).is_some_and(|value| {
                    self.is_free(attribute, value, &[]) && !self.would_stay(attribute, value)
                })
        });
        // Where a removal takes a reset value, that is the one worth trying.
        let chosen = candidates.min_by_key(|it| (!self.has_reset(it), it.write_only))?;
        let mut trimmed = model.clone();
        trimmed.as_object_mut()?.remove(&chosen.property);
        Some(trimmed)
    }

    /// Such a value never reaches the service, and may make the provider refuse the delete.
    pub fn is_for_delete(&self, attribute: &Attribute) -> bool {
        self.resource.facts.iter().any(|Behaviour { path, kind, .. }| {
            matches!(kind, Kind::DeleteOnly(_)) && path.last() == Some(&attribute.property)
        })
    }

    pub fn has_reset(&self, attribute: &Attribute) -> bool {
        self.kinds(attribute).any(|kind| matches!(kind, Kind::Reset(_)))
    }

    /// The service is known to keep this value, or to come back to it, when it is removed.
    fn would_stay(&self, attribute: &Attribute, value: &Value) -> bool {
        self.kinds(attribute).any(|kind| match kind {
            Kind::Reset(Some(other)) | Kind::Usual(other) => other == value,
            Kind::Reset(None) | Kind::Resend(false) | Kind::Twin(_) | Kind::ManagedElsewhere => {
                true
            }
            _ => false,
        })
    }

    /// Reads may show it, with empty members, so that setting it to `{}` changes nothing.
    fn is_reported_empty(&self, attribute: &Attribute) -> bool {
        self.resource.facts.iter().any(|Behaviour { path, kind, .. }| {
            *kind == Kind::EmptyRefused && path.first() == Some(&attribute.property)
        })
    }

    /// The behaviours of a top-level attribute.
    fn kinds(&self, attribute: &Attribute) -> impl Iterator<Item = &Kind> {
        let own = self.resource.facts_at(std::slice::from_ref(&attribute.property));
        own.iter().map(|behaviour| &behaviour.kind)
    }

    /// The minimal model and an optional attribute that can be added in place, or one that cannot.
    fn with_one_more(&self, minimal: &Value, in_place: bool) -> Option<Value> {
        let shape = self.resource.root_shape();
        let mut candidates = Vec::from_iter(&shape.attributes);
        candidates
            .retain(|it| it.presence == Presence::Optional && minimal.get(&it.property).is_none());
        candidates.retain(|it| !self.is_reported_empty(it) && !self.is_for_delete(it));
        // A transform may turn any value into the one that the service has.
        candidates.sort_by_key(|it| (it.transform.is_some(), !is_open_ended(&it.ty)));
        candidates.into_iter().find_map(|attribute| {
            if !in_place && !self.is_fixed(attribute, &[&attribute.name]) {
                return None;
            }
            let model = example::model(self.resource, &mut Named(vec![&attribute.name]), 0)?;
            let added = model.get(&attribute.property)?;
            let differs =
                |other: &Attribute| model.get(&other.property) != minimal.get(&other.property);
            let is_addition = |other: &Attribute| {
                minimal.get(&other.property).is_none()
                    && (!in_place || self.is_free(other, &model[&other.property], &[]))
            };
            // An object with nothing in it sets nothing, so it must not cost the resource.
            let is_change = (in_place || *added != json!({}))
                && attribute.default.as_ref().is_none_or(|default| default.value() != added);
            (is_change
                && shape.attributes.iter().all(|other| !differs(other) || is_addition(other)))
            .then_some(model)
        })
    }
}

fn with(value: &Value, at: impl serde_json::value::Index, part: Value) -> Value {
    let mut value = value.clone();
    value[at] = part;
    value
}

/// The service is unlikely to have chosen the very value that we would.
fn is_open_ended(ty: &Type) -> bool {
    match ty {
        Type::String(checks) => !checks.iter().any(|check| matches!(check, Check::Enum(_))),
        _ => ty.element().is_some(),
    }
}

fn selects_branch(shape: &Shape, attribute: &Attribute) -> bool {
    let branches = shape.rules.iter().flat_map(Rule::branches);
    branches.flat_map(|branch| &branch.values).any(|(name, _)| *name == attribute.name)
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
