//! A secret of the supplement, and the attributes that it adds to its type's shape.

use crate::behaviour::Kind;
use crate::provider::optional;
use crate::schema::{Attribute, Presence, Replace, Shape, Type};
use crate::supplement::{Secret, Supplement};

pub struct Declared {
    /// Attribute names from the resource down to the object that holds the secret.
    pub parents: &'static [&'static str],
    /// The shape of that object.
    pub holder: &'static Shape,
    pub name: &'static str,
    pub value_name: &'static str,
    pub version_name: &'static str,
    /// An update carries it unasked, as with any write-only value. A create-only one never goes out
    /// again, and the engine warns by itself of one that should not and must.
    pub is_resent: bool,
}

impl Declared {
    /// None for a secret that Terraform cannot have, since it would then refuse the whole provider.
    pub fn new(shape: &'static Shape, secret: &Secret, supplement: &Supplement) -> Option<Self> {
        let Secret { path, value_name, version_name } = *secret;
        let (name, parents) = path.split_last()?;
        let (mut holder, mut attributes) = (shape, Vec::new());
        for parent in parents {
            let attribute = holder.attribute(parent)?;
            attributes.push(attribute);
            holder = members_of(attribute.ty)?;
        }
        attributes.push(holder.attribute(name).filter(|it| matches!(it.ty, Type::String(_)))?);
        let is_settable = attributes.iter().all(|it| it.presence != Presence::ReadOnly);
        let is_free = [value_name, version_name].iter().all(|it| holder.attribute(it).is_none());

        let properties: Vec<_> = attributes.iter().map(|attribute| attribute.property).collect();
        let mut resends = supplement.behaviours.iter().filter_map(|behaviour| {
            let Kind::Resend(resend) = behaviour.kind else { return None };
            let path: Vec<_> = behaviour.path.iter().copied().filter(|it| *it != "*").collect();
            properties.starts_with(&path).then_some(resend)
        });
        // The table is sorted by path, so the last entry is the nearest.
        let is_resent = resends.next_back().unwrap_or(true)
            && attributes.iter().all(|it| it.replace != Replace::Always);
        (is_settable && is_free).then_some(Self {
            parents,
            holder,
            name,
            value_name,
            version_name,
            is_resent,
        })
    }

    /// A copy of the shape with the two attributes. Shapes are shared between places, so those on
    /// the way are copied too. That happens once in a process, and they last as long.
    pub fn add_to(&self, shape: &'static Shape) -> &'static Shape {
        self.add_below(shape, self.parents)
    }

    fn add_below(&self, shape: &'static Shape, parents: &[&str]) -> &'static Shape {
        let copy = |attribute: &Attribute| match parents {
            [] if attribute.name == self.name => {
                Attribute { presence: Presence::Optional, ..*attribute }
            }
            [parent, rest @ ..] if attribute.name == *parent => {
                Attribute { ty: self.add_inside(attribute.ty, rest), ..*attribute }
            }
            _ => Attribute { ..*attribute },
        };
        let added = parents.is_empty().then(|| self.attributes()).into_iter().flatten();
        let attributes = shape.attributes.iter().map(copy).chain(added).collect::<Vec<_>>().leak();
        Box::leak(Box::new(Shape { attributes, rules: shape.rules }))
    }

    fn add_inside(&self, ty: Type, parents: &[&str]) -> Type {
        let element = |ty: &Type| &*Box::leak(Box::new(self.add_inside(*ty, parents)));
        match ty {
            Type::Object(shape) => Type::Object(self.add_below(shape, parents)),
            Type::List(inner, order, checks) => Type::List(element(inner), order, checks),
            Type::Map(inner, checks) => Type::Map(element(inner), checks),
            other => other,
        }
    }

    fn attributes(&self) -> [Attribute; 2] {
        let Self { name, value_name, version_name, .. } = *self;
        let value = format!("`{name}`, kept out of the state and the plan.").leak();
        let version = format!("Change it to send `{value_name}` again.").leak();
        [
            Attribute {
                property: "",
                write_only: true,
                sensitive: true,
                ..optional(value_name, Type::String(&[]), value)
            },
            optional(version_name, Type::Number(&[]), version),
        ]
    }
}

/// Whether it is write-only in Terraform's sense. Only such an attribute stands for no property.
pub fn is_unstored(attribute: &Attribute) -> bool {
    attribute.write_only && attribute.property.is_empty()
}

/// The members of a type that Terraform takes as a nested attribute with write-only members.
fn members_of(ty: Type) -> Option<&'static Shape> {
    match ty {
        Type::Object(shape)
        | Type::List(&Type::Object(shape), ..)
        | Type::Map(&Type::Object(shape), _) => Some(shape),
        _ => None,
    }
}
