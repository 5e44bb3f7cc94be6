//! Whether the service holds what was configured. This shares nothing with the provider's own
//! comparison, so that a fault there cannot hide itself.

use crate::model::behaviour::{Behaviour, Kind};
use crate::model::{Order, Resource, Type};
use ccforge_simulator::Fact;
use serde_json::Value;

pub struct Arrival<'a> {
    pub resource: &'a Resource,
    /// Those that the service acts out.
    pub facts: &'a [Fact],
}

impl Arrival<'_> {
    /// The first configured value that the stored model lacks. The service may have added others.
    pub fn missing(&self, configured: &Value, stored: &Value) -> Option<String> {
        self.difference(&Type::Object(self.resource.root.clone()), configured, stored, "")
    }

    fn kinds_at(&self, path: &str) -> impl Iterator<Item = &Kind> {
        let steps: Vec<_> = path.split('/').skip(1).collect();
        let here = self.resource.facts.iter().filter(move |Behaviour { path, .. }| {
            path.len() == steps.len()
                && path.iter().zip(&steps).all(|(wanted, step)| wanted == "*" || wanted == step)
        });
        here.map(|behaviour| &behaviour.kind)
    }

    fn is_unordered(&self, ty: &Type, path: &str) -> bool {
        matches!(ty, Type::Set(..) | Type::List(_, Order::Unordered | Order::AttributeList, _))
            || self.kinds_at(path).any(|kind| *kind == Kind::Unordered)
    }

    /// A twin beside the member says all that it does, which is as good as holding it.
    fn is_in_twin(&self, member: &Value, stored_parent: &Value, path: &str) -> bool {
        self.kinds_at(path).any(|kind| {
            let Kind::Twin(twin) = kind else { return false };
            twin.last().and_then(|name| stored_parent.get(name)).is_some_and(|twin| {
                let held = scalars(twin);
                scalars(member).iter().all(|scalar| held.contains(scalar))
            })
        })
    }

    fn difference(
        &self,
        ty: &Type,
        configured: &Value,
        stored: &Value,
        path: &str,
    ) -> Option<String> {
        let fact = self.facts.iter().find(|fact| fact.is_at(path));
        let is_extended = fact.is_some_and(|fact| fact.extended);
        let element = ty.element().unwrap_or(&Type::Any);
        let same = match (ty, configured, stored) {
            (Type::Json(inner, _), ..) => return self.difference(inner, configured, stored, path),
            (Type::Union(members), ..) => members
                .iter()
                .any(|member| self.difference(member, configured, stored, path).is_none()),
            (_, Value::Object(members), Value::Object(stored_members)) => {
                let shape =
                    if let Type::Object(it) = ty { Some(self.resource.shape(it)) } else { None };
                for (key, member) in members {
                    let ty = shape.and_then(|it| it.property(key)).map_or(element, |it| &it.ty);
                    let path = format!("{path}/{key}");
                    if let Some(first) = self.difference(ty, member, &stored[key], &path)
                        && !(stored[key].is_null() && self.is_in_twin(member, stored, &path))
                    {
                        return Some(first);
                    }
                }
                let is_expected =
                    |key: &String| members.contains_key(key) || key.starts_with("aws:");
                shape.is_some() || is_extended || stored_members.keys().all(is_expected)
            }
            (_, Value::Array(items), Value::Array(stored)) => {
                let mut stored = Vec::from_iter(stored);
                stored.retain(|it| !is_system_tag(it) || items.iter().any(is_system_tag));
                let at = |index: usize, stored| {
                    self.difference(element, &items[index], stored, &format!("{path}/{index}"))
                };
                let in_any_order = is_extended || self.is_unordered(ty, path);
                let mut lacking = (0..items.len()).filter(|&index| {
                    !in_any_order || stored.iter().all(|stored| at(index, stored).is_some())
                });
                if items.len() == stored.len() || (is_extended && items.len() < stored.len()) {
                    return lacking.find_map(|index| at(index, stored[index]));
                }
                false
            }
            (_, Value::Number(configured), Value::Number(stored)) => {
                configured.as_f64() == stored.as_f64()
            }
            // The hostile service reformats JSON text, or stores it as an object.
            (_, Value::String(text), _) if text.starts_with('{') => {
                document(configured) == document(stored)
            }
            _ => configured == stored,
        };
        (!same).then(|| {
            format!("{path} is {stored} in the service, but was configured as {configured}")
        })
    }
}

fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(members) => members.values().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}

fn is_system_tag(element: &Value) -> bool {
    let mut members = element.as_object().into_iter().flatten();
    members.any(|(name, value)| {
        name.to_lowercase().contains("key")
            && value.as_str().is_some_and(|key| key.starts_with("aws:"))
    })
}

fn document(value: &Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| value.clone())
}
