//! The blocks that Terraform sees, and the layouts of the values that follow them.

use ccforge_constraints::own::{Added, Block, Form, Giver};
use prost::Message;
use prost::bytes::Bytes;
use serde_json::{Value as Json, json};

use super::{STRING, mocks, optional, shape};
use crate::codec::Layout;
use crate::protocol::{self as proto, Attributes, Nesting};
use crate::schema::{Attribute, Listing, Place, Presence, Resource, Secret, Shape, Type};

const fn timeout(name: &'static str) -> Attribute {
    optional(name, STRING, "How long to wait, such as `30m` or `1h15m`.")
}

static TIMEOUTS: Shape = shape(&[timeout("create"), timeout("delete"), timeout("update")]);

/// Room for the encoded block of most types.
const USUAL_BYTES: usize = 16 << 10;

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
    pub fn resource(resource: &'static Resource) -> Self {
        let outline = Self::managed(resource.shape).with_own(resource, Block::Resource);
        Self { facts: resource.facts, ..outline }
    }

    pub fn singular(resource: &'static Resource) -> Self {
        let outline = Self::managed(resource.shape).with_own(resource, Block::Singular);
        Self { role: Role::Result, ..outline }
    }

    pub fn plural(resource: &'static Resource, listing: &Listing) -> Self {
        Self::arguments(listing.arguments).with_own(resource, Block::Plural)
    }

    pub fn list(resource: &'static Resource, listing: &Listing) -> Self {
        Self::arguments(listing.arguments).with_own(resource, Block::List)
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

    fn with_own(self, resource: &'static Resource, block: Block) -> Self {
        let deprecated = resource.deprecated.is_some();
        Self { added: resource.own.in_block(block), deprecated, ..self }
    }

    pub fn layout(&self) -> Layout {
        let mut layout = Layout::with_secrets(self.shape, self.facts);
        self.added.iter().for_each(|added| layout.add(added.name, type_of(added.form)));
        layout
    }

    fn encode(&self, description: &'static str) -> Vec<u8> {
        let mut encoded = Vec::with_capacity(USUAL_BYTES);
        let mut all = Attributes::of_block(&mut encoded);
        add_members(&mut all, self.shape, self.facts, self.role);
        let mut blocks = Vec::new();
        for added in &self.added {
            if added.form == Form::TimeoutsBlock {
                let (name, block) = (added.name.into(), Self::arguments(&TIMEOUTS).encode(""));
                blocks.push(proto::NestedBlock { name, block, nesting: Nesting::Single as i32 });
            } else {
                all.add(own_attribute(added), &wire_type(type_of(added.form)));
            }
        }
        let (description, deprecated) = (description.into(), self.deprecated);
        encoded.extend(proto::Block { blocks, description, deprecated }.encode_to_vec());
        encoded
    }

    pub fn schema(&self, version: i64, description: &'static str) -> Option<proto::Schema> {
        Some(proto::Schema { version, block: self.encode(description) })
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

fn own_attribute(added: &Added<&'static str>) -> proto::Attribute<'static> {
    proto::Attribute {
        name: added.name,
        description: added.description,
        required: added.giver == Giver::User,
        optional: matches!(added.giver, Giver::UserOrNobody | Giver::UserOrProvider),
        computed: matches!(added.giver, Giver::UserOrProvider | Giver::Provider),
        ..Default::default()
    }
}

fn add_members(all: &mut Attributes, shape: &Shape, owner: &Place, role: Role) {
    for each in shape.attributes {
        let place = owner.at(each.property);
        add_attribute(all, each, place, role);
        if let Some(secret) = place.facts.secret {
            add_secret_arguments(all, each, secret);
        }
    }
}

fn add_attribute(all: &mut Attributes, attribute: &Attribute, place: &Place, role: Role) {
    let role = match (role, attribute.presence) {
        (Role::Managed, Presence::ReadOnly) => Role::Result,
        _ => role,
    };
    let settable = !matches!(role, Role::Result);
    // Either form of a secret will do, so neither is required.
    let is_secret = place.facts.secret.is_some();
    let required = settable && attribute.presence == Presence::Required && !is_secret;
    let mut wire = proto::Attribute {
        name: attribute.name,
        description: attribute.description,
        required,
        optional: is_secret || (settable && !required),
        computed: !required && !matches!(role, Role::Argument),
        sensitive: attribute.sensitive,
        deprecated: attribute.deprecated,
        write_only: false,
    };
    let (nesting, shape) = match attribute.ty {
        Type::Object(shape) => (Nesting::Single, shape),
        Type::List(&Type::Object(shape), ..) => (Nesting::List, shape),
        Type::Set(&Type::Object(shape), _) => (Nesting::Set, shape),
        Type::Map(&Type::Object(shape), _) => (Nesting::Map, shape),
        plain => {
            wire.sensitive |= holds_sensitive(plain);
            return all.add(wire, &wire_type(plain));
        }
    };
    let place = if nesting == Nesting::Single { place } else { place.at("*") };
    all.add_nested(wire, nesting, |members| add_members(members, shape, place, role));
}

fn add_secret_arguments(all: &mut Attributes, plain: &Attribute, secret: &Secret) {
    let &Secret { value_name, version_name } = secret;
    let value = proto::Attribute {
        name: value_name,
        description: &format!("`{}`, kept out of the state and the plan.", plain.name),
        optional: true,
        sensitive: true,
        write_only: !all.are_nested || !mocks::hides(value_name),
        ..Default::default()
    };
    all.add(value, &wire_type(plain.ty));
    let version = proto::Attribute {
        name: version_name,
        description: &format!("Change it to send `{value_name}` again."),
        optional: true,
        computed: true,
        ..Default::default()
    };
    all.add(version, &wire_type(Type::Number(&[])));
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
    // Nearly every attribute has one of these types, which need no allocation.
    Bytes::from(match ty {
        Type::Bool => r#""bool""#,
        Type::Integer(_) | Type::Number(_) => r#""number""#,
        Type::String(_) | Type::Json(_) => r#""string""#,
        Type::List(Type::String(_), ..) => r#"["list","string"]"#,
        Type::Set(Type::String(_), _) => r#"["set","string"]"#,
        Type::Map(Type::String(_), _) => r#"["map","string"]"#,
        _ => return type_json(ty).to_string().into(),
    })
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
