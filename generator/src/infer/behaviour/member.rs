//! An attribute at one place, with what the rules ask of it.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::words;
use crate::model::behaviour::{Basis, Behaviour, Kind, Path};
use crate::model::{Attribute, Check, Presence, Replace, Resource, Shape, Type};

pub struct Member<'a> {
    pub resource: &'a Resource,
    /// The shape that the attribute is a member of.
    pub owner: &'a Shape,
    pub attribute: &'a Attribute,
    pub property: &'a str,
    pub path: Path,
    /// It or a parent is create-only.
    pub create_only: bool,
    /// The property without an ending that only says in which form it names a thing, and that ending.
    pub stem: (&'a str, &'a str),
    /// The description in lower case, once a rule has asked for it.
    text: OnceCell<String>,
}

/// Longer endings stand before those that they end in.
const FORMS: &[&str] = &[
    "Base64",
    "Mappings",
    "Config",
    "List",
    "Identifier",
    "Ids",
    "Id",
    "Arns",
    "Arn",
    "Names",
    "Name",
];

impl<'a> Member<'a> {
    pub fn top_level(resource: &'a Resource) -> Vec<Self> {
        Self::all_in(resource, resource.root_shape(), &[], false)
    }

    /// The members of the object or objects that Terraform sees here.
    pub fn members(&self) -> Vec<Self> {
        let Some(shape) = self.shape() else { return Vec::new() };
        let elements = self.attribute.ty.elements().map(|_| "*".into());
        let path: Path = self.path.iter().cloned().chain(elements).collect();
        Self::all_in(self.resource, shape, &path, self.create_only)
    }

    fn all_in(resource: &'a Resource, owner: &'a Shape, at: &[String], fixed: bool) -> Vec<Self> {
        let site = |attribute: &'a Attribute| {
            let property = attribute.property.as_str();
            let form = words::ending(property, FORMS).map(str::len);
            let form = form.unwrap_or(property.ends_with('s').into());
            Self {
                resource,
                owner,
                attribute,
                property,
                path: at.iter().cloned().chain([property.to_owned()]).collect(),
                create_only: fixed || attribute.replace == Replace::Always,
                stem: property.split_at(property.len() - form),
                text: OnceCell::new(),
            }
        };
        owner.attributes.iter().map(site).collect()
    }

    pub fn shape(&self) -> Option<&'a Shape> {
        self.attribute.ty.nested_shape().map(|name| self.resource.shape(name))
    }

    /// The other members of its object.
    pub fn siblings<'s>(&self, members: &'s [Self]) -> impl Iterator<Item = &'s Self> {
        members.iter().filter(|other| other.property != self.property)
    }

    pub fn is_top_level(&self) -> bool {
        self.path.len() == 1
    }

    pub fn is_identifier(&self) -> bool {
        self.is_top_level()
            && self.resource.identifier.iter().any(|part| part.path == [&*self.attribute.name])
    }

    /// An update can change it.
    pub fn is_updatable(&self) -> bool {
        self.resource.updatable()
            && !self.create_only
            && self.attribute.presence != Presence::ReadOnly
    }

    /// An update can change it, or leave it out.
    pub fn is_omissible(&self) -> bool {
        self.is_updatable() && self.attribute.presence == Presence::Optional
    }

    /// It is a string, or a collection of them.
    pub fn holds_text(&self) -> bool {
        matches!(self.attribute.ty.leaf(), Type::String(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.attribute.ty, Type::List(..) | Type::Set(..))
    }

    /// The strings that the schema allows here, if it lists them.
    pub fn allowed(&self) -> &'a [String] {
        allowed(&self.attribute.ty)
    }

    /// The first of these words that its name ends in.
    pub fn ending<'w>(&self, endings: &[&'w str]) -> Option<&'w str> {
        words::ending(self.property, endings)
    }

    pub fn ends_in(&self, endings: &[&str]) -> bool {
        self.ending(endings).is_some()
    }

    /// The first of these phrases, in lower case, that its description holds.
    pub fn phrase<'w>(&self, phrases: &[&'w str]) -> Option<&'w str> {
        let text = self.text.get_or_init(|| self.attribute.description.to_ascii_lowercase());
        phrases.iter().copied().find(|phrase| text.contains(phrase))
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        self.phrase(phrases).is_some()
    }

    /// The sentences of its description that hold one of these phrases.
    pub fn sentences_with(&self, phrases: &[&str]) -> Vec<&'a str> {
        if !self.says(phrases) {
            return Vec::new();
        }
        let holds_one = |sentence: &&str| {
            let sentence = sentence.to_ascii_lowercase();
            phrases.iter().any(|phrase| sentence.contains(phrase))
        };
        let lines = self.attribute.description.lines();
        lines.flat_map(|line| line.split(". ")).filter(holds_one).collect()
    }

    pub fn guess(&self, kind: Kind, reason: impl Into<Cow<'static, str>>) -> Behaviour {
        inferred(self.path.clone(), kind, Basis::Guessed, reason)
    }

    /// A behaviour that a keyword or the description states.
    pub fn fact(&self, kind: Kind, reason: impl Into<Cow<'static, str>>) -> Behaviour {
        inferred(self.path.clone(), kind, Basis::Schema, reason)
    }
}

pub fn inferred(
    path: Path,
    kind: Kind,
    basis: Basis,
    reason: impl Into<Cow<'static, str>>,
) -> Behaviour {
    Behaviour { path, kind, basis, reason: reason.into(), source: None, origin: None }
}

pub fn allowed(ty: &Type) -> &[String] {
    let listed = ty.leaf().checks().iter().find_map(|check| match check {
        Check::Enum(values) => Some(values.as_slice()),
        _ => None,
    });
    listed.unwrap_or_default()
}
