//! The blocks that Terraform sees, and the layouts of the values that follow them.

use prost::Message;
use prost::bytes::Bytes;
use serde_json::{Value as Json, json};

use super::served::Served;
use super::{STRING, optional, secrets, shape};
use crate::codec::Layout;
use crate::protocol::{self as proto, nesting};
use crate::schema::{Attribute, Listing, Presence, Shape, Type};

const ID: Attribute = Attribute {
    presence: Presence::ReadOnly,
    ..optional("id", STRING, "The primary identifier, with `|` between its parts.")
};

const fn timeout(name: &'static str) -> Attribute {
    optional(name, STRING, "How long to wait, such as `30m` or `1h15m`.")
}

static TIMEOUTS: Shape = shape(&[timeout("create"), timeout("delete"), timeout("update")]);

/// Who may give an attribute its value.
#[derive(Clone, Copy)]
enum Role {
    /// The user or the service, as the attribute's presence says.
    Managed,
    /// Only the user.
    Argument,
    /// Only the service.
    Result,
}

/// The attributes of a whole block: those of a shape, and those that the provider adds.
pub struct Outline {
    shape: &'static Shape,
    role: Role,
    added: Vec<(Attribute, Role)>,
    timeouts_name: Option<&'static str>,
}

impl Outline {
    pub fn resource(served: &Served) -> Self {
        let resource = served.resource;
        let all_tags = resource.tags.as_ref().map(|tags| Attribute {
            name: tags.all_name,
            description: "The resource's tags together with the provider's `default_tags`.",
            ty: Type::Map(&STRING, &[]),
            ..Attribute::READ_ONLY
        });
        let timeouts_name = Some(resource.timeouts_name);
        Self { timeouts_name, ..Self::managed(served.secrets().shape()) }
            .with([ID].into_iter().chain(all_tags), Role::Result)
            .with(region(served, resource.shape), Role::Managed)
    }

    pub fn singular(served: &Served) -> Self {
        let shape = served.resource.shape;
        let criteria = criteria(served, shape);
        let presence = if criteria.is_some() { Presence::Optional } else { Presence::Required };
        Self { role: Role::Result, ..Self::managed(shape) }
            .with([Attribute { presence, ..ID }], Role::Managed)
            .with(region(served, shape), Role::Managed)
            .with(criteria, Role::Argument)
    }

    pub fn plural(served: &Served, listing: &Listing) -> Self {
        let id = Attribute { description: "The region that was listed.", ..ID };
        let description = "The primary identifier of each resource.";
        let ids = Attribute { name: "ids", description, ty: Type::Set(&STRING, &[]), ..ID };
        Self::arguments(listing.arguments)
            .with([id, ids], Role::Result)
            .with(region(served, listing.arguments), Role::Managed)
            .with(criteria(served, listing.arguments), Role::Argument)
    }

    pub fn list(served: &Served, listing: &Listing) -> Self {
        Self::arguments(listing.arguments).with(region(served, listing.arguments), Role::Argument)
    }

    pub fn managed(shape: &'static Shape) -> Self {
        Self { shape, role: Role::Managed, added: Vec::new(), timeouts_name: None }
    }

    pub fn arguments(shape: &'static Shape) -> Self {
        Self { role: Role::Argument, ..Self::managed(shape) }
    }

    fn with(mut self, added: impl IntoIterator<Item = Attribute>, role: Role) -> Self {
        self.added.extend(added.into_iter().map(|attribute| (attribute, role)));
        self
    }

    pub fn layout(&self) -> Layout {
        let attributes = self.shape.attributes.iter().chain(self.added.iter().map(|it| &it.0));
        let timeouts = self.timeouts_name.map(|name| (name, Type::Object(&TIMEOUTS)));
        attributes.map(|attribute| (attribute.name, attribute.ty)).chain(timeouts).collect()
    }

    fn block(&self, description: &'static str) -> proto::Block {
        let mut attributes = attributes(self.shape.attributes, self.role);
        attributes.extend(self.added.iter().map(|(added, role)| attribute(added, *role)));
        let timeouts = self.timeouts_name.map(|name| proto::NestedBlock {
            name: name.into(),
            block: Some(Self::arguments(&TIMEOUTS).block("")),
            nesting: nesting::SINGLE,
        });
        let blocks = timeouts.into_iter().collect();
        proto::Block { attributes, blocks, description: description.into() }
    }

    pub fn schema(&self, version: i64, description: &'static str) -> Option<proto::Schema> {
        Some(proto::Schema { version, block: self.block(description).encode_to_vec() })
    }
}

fn region(served: &Served, beside: &Shape) -> Option<Attribute> {
    let description = "The region. Defaults to the provider's.";
    served.region_name(beside).map(|name| optional(name, STRING, description))
}

fn criteria(served: &Served, beside: &Shape) -> Option<Attribute> {
    let description = "The value to look for at each attribute path, such as `tags.Name`.";
    served.match_name(beside).map(|name| optional(name, Type::Map(&STRING, &[]), description))
}

fn attributes(attributes: &[Attribute], role: Role) -> Vec<proto::Attribute> {
    attributes.iter().map(|each| attribute(each, role)).collect()
}

fn attribute(attribute: &Attribute, role: Role) -> proto::Attribute {
    let role = match (role, attribute.presence) {
        (Role::Managed, Presence::ReadOnly) => Role::Result,
        _ => role,
    };
    let settable = !matches!(role, Role::Result);
    let required = settable && attribute.presence == Presence::Required;
    let is_unstored = secrets::is_unstored(attribute);
    let mut wire = proto::Attribute {
        name: attribute.name.into(),
        description: attribute.description.into(),
        required,
        optional: settable && !required,
        computed: !required && !is_unstored && !matches!(role, Role::Argument),
        sensitive: attribute.sensitive,
        deprecated: attribute.deprecated,
        write_only: is_unstored,
        ..Default::default()
    };
    let (nesting, shape) = match attribute.ty {
        Type::Object(shape) => (nesting::SINGLE, shape),
        Type::List(&Type::Object(shape), ..) => (nesting::LIST, shape),
        Type::Set(&Type::Object(shape), _) => (nesting::SET, shape),
        Type::Map(&Type::Object(shape), _) => (nesting::MAP, shape),
        plain => {
            wire.ty = wire_type(plain);
            wire.sensitive |= holds_sensitive(plain);
            return wire;
        }
    };
    let attributes = attributes(shape.attributes, role);
    wire.nested_type = proto::NestedType { attributes, nesting }.encode_to_vec();
    wire
}

/// A plain type has no flags for its members, so its attribute takes theirs.
fn holds_sensitive(ty: Type) -> bool {
    match ty {
        Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => {
            holds_sensitive(*element)
        }
        Type::Object(shape) => {
            shape.attributes.iter().any(|member| member.sensitive || holds_sensitive(member.ty))
        }
        _ => false,
    }
}

pub fn wire_type(ty: Type) -> Bytes {
    match ty {
        // Most attributes are strings, and these need no allocation.
        Type::String(_) => Bytes::from_static(b"\"string\""),
        _ => type_json(ty).to_string().into(),
    }
}

fn type_json(ty: Type) -> Json {
    match ty {
        Type::Bool => json!("bool"),
        Type::Integer(_) | Type::Number(_) => json!("number"),
        Type::String(_) | Type::Json(_) | Type::Any | Type::Union(_) => json!("string"),
        Type::List(element, ..) => json!(["list", type_json(*element)]),
        Type::Set(element, _) => json!(["set", type_json(*element)]),
        Type::Map(element, _) => json!(["map", type_json(*element)]),
        Type::Object(shape) => {
            let members = || shape.attributes.iter();
            let types: Json = members().map(|member| (member.name, type_json(member.ty))).collect();
            let optional = members().filter(|member| member.presence != Presence::Required);
            json!(["object", types, optional.map(|member| member.name).collect::<Json>()])
        }
    }
}
