//! The place that an override's pointer names, and what may be said of it.

use serde_json::Value;

use crate::infer::tags;
use crate::model::behaviour::{KeepsData, Kind, Path, Spelling};
use crate::model::{Presence, Resource, Shape, Type};
use crate::support::pointer;

pub struct Target<'a> {
    resource: &'a Resource,
    /// With a `*` for each collection on the way, whether or not the pointer had it.
    pub path: Path,
    /// The type of the value, or of the document in a JSON string.
    pub ty: &'a Type,
    read_only: bool,
    write_only: bool,
}

/// Why a statement cannot mean anything for its place, and the remedy.
pub type Misfit = (&'static str, &'static str);

impl<'a> Target<'a> {
    /// Follows a pointer, into JSON strings too.
    pub fn find(resource: &'a Resource, pointer: &str) -> Option<Self> {
        let (read_only, write_only) = (false, false);
        let mut target = Self { resource, path: Vec::new(), ty: &Type::Any, read_only, write_only };
        if pointer == pointer::ROOT {
            return Some(target);
        }
        for name in pointer::properties(pointer)? {
            while let Some(element) = target.ty.element() {
                target.path.push("*".into());
                target.ty = document(element);
            }
            let attribute = target.shapes().find_map(|shape| shape.property(&name))?;
            target.path.push(name);
            target.ty = document(&attribute.ty);
            target.read_only |= attribute.presence == Presence::ReadOnly;
            target.write_only |= attribute.write_only;
        }
        if target.path.is_empty() { None } else { Some(target) }
    }

    /// The shapes of the object or objects here.
    pub fn shapes(&self) -> impl Iterator<Item = &'a Shape> + use<'a> {
        let resource = self.resource;
        let names = if self.path.is_empty() { vec![&*resource.root] } else { self.ty.shapes() };
        names.into_iter().map(|name| resource.shape(name))
    }

    /// The property that holds each tag's key, unless the tags are a map.
    pub fn tag_key(&self) -> Option<String> {
        self.shapes().find_map(tags::key_property).map(String::from)
    }

    pub fn misfit(&self, kind: &Kind) -> Option<Misfit> {
        const ELSEWHERE: &str = "correct the pointer, or remove the key";
        let is_open = matches!(self.ty, Type::Any | Type::Union(_));
        let is_list = is_open || matches!(self.ty, Type::List(..) | Type::Set(..));
        let holds_scalars =
            matches!(self.ty.leaf(), Type::Bool | Type::Integer(_) | Type::Number(_));
        let is_member = |name: &String| self.shapes().any(|shape| shape.property(name).is_some());
        Some(match kind {
            _ if self.path.is_empty() => ("it is the resource itself", "name a property"),
            Kind::Spelling(spelling) if holds_scalars && *spelling != Spelling::JsonText => {
                ("the property holds no text", ELSEWHERE)
            }
            Kind::Ordered | Kind::Unordered | Kind::Key(_) if !is_list => {
                ("the property is not a list", ELSEWHERE)
            }
            Kind::Key(names) if !names.iter().all(is_member) => (
                "the list's elements have no such property",
                "name members of an element as the schema spells them",
            ),
            Kind::Extended if holds_scalars && self.ty.element().is_none() => {
                ("the property is neither a collection nor a document", ELSEWHERE)
            }
            Kind::HoldsTags(_) if !is_open && self.ty.element().is_none() => {
                ("the property is neither a list nor a map", ELSEWHERE)
            }
            Kind::Usual(value) | Kind::Reset(Some(value)) if !self.fits(self.ty, value) => (
                "the value does not fit the property's type",
                "write the value as the service spells it, with property names as keys",
            ),
            Kind::Reset(_) | Kind::DerivedFrom(_) | Kind::DeleteOnly(_) if self.read_only => {
                ("the property is read-only, so it is never sent", ELSEWHERE)
            }
            Kind::Twin(other) if other.starts_with(&self.path) || self.path.starts_with(other) => (
                "a property cannot be the twin of itself or of a part of it",
                "name another property",
            ),
            Kind::DerivedFrom(sources) | Kind::Follows(sources) | Kind::GoesWith(sources)
                if sources.contains(&self.path) =>
            {
                ("a property cannot depend on itself", "name other properties")
            }
            Kind::Follows(_) | Kind::FollowsEveryUpdate if !self.read_only => {
                ("the property is not read-only", "use `derived_from` for one that can be set")
            }
            Kind::Resend(_) | Kind::GoesWith(_) | Kind::DroppedWhenMissing
                if !self.write_only && !self.holds_write_only() =>
            {
                ("nothing here is write-only, so updates carry what was read", ELSEWHERE)
            }
            Kind::DeleteOnly(KeepsData::When(values))
                if !values.iter().all(|it| self.fits(self.ty, it)) =>
            {
                ("a value does not fit the property's type", "write it as the service spells it")
            }
            _ => return None,
        })
    }

    fn holds_write_only(&self) -> bool {
        let mut seen = self.ty.shapes();
        let mut next = 0;
        while let Some(name) = seen.get(next) {
            for attribute in &self.resource.shape(name).attributes {
                if attribute.write_only {
                    return true;
                }
                let new: Vec<_> =
                    attribute.ty.shapes().into_iter().filter(|it| !seen.contains(it)).collect();
                seen.extend(new);
            }
            next += 1;
        }
        false
    }

    /// Constraints are not checked: services report values that break their own.
    fn fits(&self, ty: &Type, value: &Value) -> bool {
        match (document(ty), value) {
            (Type::Any, _) | (Type::Bool, Value::Bool(_)) | (Type::Number(_), Value::Number(_)) => {
                true
            }
            (Type::String(_), Value::String(_) | Value::Number(_) | Value::Bool(_)) => true,
            (Type::Integer(_), _) => value.is_i64(),
            (Type::Union(types), _) => types.iter().any(|ty| self.fits(ty, value)),
            (Type::List(element, ..) | Type::Set(element, _), Value::Array(items)) => {
                items.iter().all(|item| self.fits(element, item))
            }
            (Type::Map(element, _), Value::Object(entries)) => {
                entries.values().all(|entry| self.fits(element, entry))
            }
            (Type::Object(name), Value::Object(members)) => members.iter().all(|(key, member)| {
                let attribute = self.resource.shape(name).property(key);
                attribute.is_some_and(|attribute| self.fits(&attribute.ty, member))
            }),
            _ => false,
        }
    }
}

fn document(ty: &Type) -> &Type {
    match ty {
        Type::Json(inner, _) => document(inner),
        _ => ty,
    }
}
