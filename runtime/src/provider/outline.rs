//! The blocks that Terraform sees, and the layouts of the values that follow them.

use ccforge_constraints::own::{Added, Block, Form, Giver};
use prost::Message;
use prost::bytes::Bytes;
use serde_json::{Value as Json, json};

use super::served::Served;
use super::{STRING, mocks, optional, shape};
use crate::codec::Layout;
use crate::protocol::{self as proto, nesting};
use crate::schema::{Attribute, Listing, Place, Presence, Secret, Shape, Type};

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
    /// They say where the secrets are, so only a resource has them.
    facts: &'static Place,
    added: Vec<Added<&'static str>>,
    deprecated: bool,
}

impl Outline {
    pub fn resource(served: &Served) -> Self {
        let outline = Self::managed(served.resource.shape).with_own(served, Block::Resource);
        Self { facts: served.resource.facts, ..outline }
    }

    pub fn singular(served: &Served) -> Self {
        let outline = Self::managed(served.resource.shape).with_own(served, Block::Singular);
        Self { role: Role::Result, ..outline }
    }

    pub fn plural(served: &Served, listing: &Listing) -> Self {
        Self::arguments(listing.arguments).with_own(served, Block::Plural)
    }

    pub fn list(served: &Served, listing: &Listing) -> Self {
        Self::arguments(listing.arguments).with_own(served, Block::List)
    }

    pub fn managed(shape: &'static Shape) -> Self {
        Self {
            shape,
            role: Role::Managed,
            facts: &Place::NONE,
            added: Vec::new(),
            deprecated: false,
        }
    }

    pub fn arguments(shape: &'static Shape) -> Self {
        Self { role: Role::Argument, ..Self::managed(shape) }
    }

    fn with_own(self, served: &Served, block: Block) -> Self {
        let deprecated = served.resource.deprecated.is_some();
        Self { added: served.resource.own.in_block(block), deprecated, ..self }
    }

    pub fn layout(&self) -> Layout {
        let mut layout = Layout::with_secrets(self.shape, self.facts);
        self.added.iter().for_each(|added| layout.add(added.name, type_of(added.form)));
        layout
    }

    fn block(&self, description: &'static str) -> proto::Block {
        let mut attributes = attributes(self.shape, self.facts, self.role);
        let mut blocks = Vec::new();
        for added in &self.added {
            if added.form == Form::TimeoutsBlock {
                let block = Some(Self::arguments(&TIMEOUTS).block(""));
                let name = added.name.into();
                blocks.push(proto::NestedBlock { name, block, nesting: nesting::SINGLE });
            } else {
                attributes.push(own_attribute(added));
            }
        }
        let (description, deprecated) = (description.into(), self.deprecated);
        proto::Block { attributes, blocks, description, deprecated }
    }

    pub fn schema(&self, version: i64, description: &'static str) -> Option<proto::Schema> {
        Some(proto::Schema { version, block: self.block(description).encode_to_vec() })
    }
}

fn type_of(form: Form) -> Type {
    match form {
        Form::String => STRING,
        Form::SetOfStrings => Type::Set(&STRING, &[]),
        Form::MapOfStrings => Type::Map(&STRING, &[]),
        Form::TimeoutsBlock => Type::Object(&TIMEOUTS),
    }
}

fn own_attribute(added: &Added<&'static str>) -> proto::Attribute {
    proto::Attribute {
        name: added.name.into(),
        description: added.description.into(),
        ty: wire_type(type_of(added.form)),
        required: added.giver == Giver::User,
        optional: matches!(added.giver, Giver::UserOrNobody | Giver::UserOrProvider),
        computed: matches!(added.giver, Giver::UserOrProvider | Giver::Provider),
        ..Default::default()
    }
}

fn attributes(shape: &Shape, owner: &Place, role: Role) -> Vec<proto::Attribute> {
    let mut all = Vec::with_capacity(shape.attributes.len());
    for each in shape.attributes {
        let place = owner.at(each.property);
        let wire = attribute(each, place, role);
        match place.facts.secret {
            Some(secret) => all.extend(secret_forms(each, secret, wire)),
            None => all.push(wire),
        }
    }
    all
}

/// A secret and its two arguments. Either form will do, so neither is required.
fn secret_forms(
    plain: &Attribute,
    &Secret { value_name, version_name }: &Secret,
    wire: proto::Attribute,
) -> [proto::Attribute; 3] {
    let value = proto::Attribute {
        name: value_name.into(),
        description: format!("`{}`, kept out of the state and the plan.", plain.name).into(),
        ty: wire_type(plain.ty),
        optional: true,
        sensitive: true,
        write_only: true,
        ..Default::default()
    };
    let version = proto::Attribute {
        name: version_name.into(),
        description: format!("Change it to send `{value_name}` again.").into(),
        ty: wire_type(Type::Number(&[])),
        optional: true,
        computed: true,
        ..Default::default()
    };
    [proto::Attribute { required: false, optional: true, computed: true, ..wire }, value, version]
}

fn attribute(attribute: &Attribute, place: &Place, role: Role) -> proto::Attribute {
    let role = match (role, attribute.presence) {
        (Role::Managed, Presence::ReadOnly) => Role::Result,
        _ => role,
    };
    let settable = !matches!(role, Role::Result);
    let required = settable && attribute.presence == Presence::Required;
    let mut wire = proto::Attribute {
        name: attribute.name.into(),
        description: attribute.description.into(),
        required,
        optional: settable && !required,
        computed: !required && !matches!(role, Role::Argument),
        sensitive: attribute.sensitive,
        deprecated: attribute.deprecated,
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
    let place = if nesting == nesting::SINGLE { place } else { place.at("*") };
    let mut attributes = attributes(shape, place, role);
    for member in attributes.iter_mut().filter(|member| member.write_only) {
        member.write_only = !mocks::hides(&String::from_utf8_lossy(&member.name));
    }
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
