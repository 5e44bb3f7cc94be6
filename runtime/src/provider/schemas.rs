//! The schemas that Terraform sees, and the layouts of the values that follow them.

use prost::Message;
use prost::bytes::Bytes;
use serde_json::{Value as Json, json};

use super::{Server, config, identity};
use crate::codec::Layout;
use crate::plugin::proto::{self, nesting};
use crate::schema::{Attribute, Listing, Presence, Resource, Shape, Type};

/// The version that awscc gives every resource. Older state is converted by its form, not by this.
pub const STATE_VERSION: i64 = 1;
pub const IDENTITY_VERSION: i64 = 0;

pub const STRING: Type = Type::String(&[]);

const ID: Attribute = Attribute {
    name: "id",
    description: "The primary identifier, with `|` between its parts.",
    ty: STRING,
    ..Attribute::READ_ONLY
};

const fn timeout(name: &'static str) -> Attribute {
    let description = "How long to wait, such as `30m` or `1h15m`.";
    Attribute { name, description, ty: STRING, ..Attribute::OPTIONAL }
}

pub static TIMEOUTS: Shape =
    Shape { attributes: &[timeout("create"), timeout("delete"), timeout("update")], rules: &[] };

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
    added: Vec<Attribute>,
    timeouts_name: Option<&'static str>,
}

impl Outline {
    pub fn resource(resource: &Resource) -> Self {
        let all_tags = resource.tags.as_ref().map(|tags| Attribute {
            name: tags.all_name,
            description: "The resource's tags together with the provider's `default_tags`.",
            ty: Type::Map(&STRING, &[]),
            ..Attribute::READ_ONLY
        });
        Self {
            shape: resource.shape,
            role: Role::Managed,
            added: [ID].into_iter().chain(all_tags).collect(),
            timeouts_name: Some(resource.timeouts_name),
        }
    }

    pub fn singular(resource: &Resource) -> Self {
        let added = vec![Attribute { presence: Presence::Required, ..ID }];
        Self { shape: resource.shape, role: Role::Result, added, timeouts_name: None }
    }

    pub fn plural(listing: &Listing) -> Self {
        let id = Attribute { description: "The region that was listed.", ..ID };
        let description = "The primary identifier of each resource.";
        let ids = Attribute { name: "ids", description, ty: Type::Set(&STRING, &[]), ..ID };
        Self { added: vec![id, ids], ..Self::arguments(listing.arguments) }
    }

    pub fn arguments(shape: &'static Shape) -> Self {
        Self { shape, role: Role::Argument, added: Vec::new(), timeouts_name: None }
    }

    pub fn layout(&self) -> Layout {
        let attributes = self.shape.attributes.iter().chain(&self.added);
        let timeouts = self.timeouts_name.map(|name| (name, Type::Object(&TIMEOUTS)));
        attributes.map(|attribute| (attribute.name, attribute.ty)).chain(timeouts).collect()
    }

    fn block(&self, description: &'static str) -> proto::Block {
        let mut attributes = attributes(self.shape.attributes, self.role);
        attributes.extend(self.added.iter().map(|added| attribute(added, Role::Managed)));
        let timeouts = self.timeouts_name.map(|name| proto::NestedBlock {
            name: name.into(),
            block: Some(Self::arguments(&TIMEOUTS).block("")),
            nesting: nesting::SINGLE,
        });
        let blocks = timeouts.into_iter().collect();
        proto::Block { attributes, blocks, description: description.into() }
    }

    fn schema(&self, version: i64, description: &'static str) -> Option<proto::Schema> {
        Some(proto::Schema { version, block: self.block(description).encode_to_vec() })
    }
}

impl Server {
    /// The answer to GetProviderSchema in encoded pieces, so that only one type is ever built.
    pub fn schemas(&self) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
        let provider = proto::ProviderSchemas {
            provider: Outline::arguments(&config::BLOCK).schema(0, ""),
            provider_meta: Outline::arguments(&config::META).schema(0, ""),
            capabilities: Some(proto::ServerCapabilities {
                get_provider_schema_optional: true,
                move_resource_state: true,
                generate_resource_config: true,
            }),
            ..Default::default()
        };
        let types = self.provider.resources.iter().map(|resource| schemas_of(resource));
        std::iter::once(provider).chain(types).map(|piece| piece.encode_to_vec())
    }

    pub fn identities(&self) -> proto::IdentitySchemas {
        let schema = |resource: &&Resource| {
            let attributes = identity::names(resource).enumerate().map(|(position, name)| {
                let is_part = position < resource.identifier.len();
                proto::IdentityAttribute {
                    name: name.into(),
                    ty: wire_type(STRING),
                    required_for_import: is_part,
                    optional_for_import: !is_part,
                }
            });
            let (version, attributes) = (IDENTITY_VERSION, attributes.collect());
            let schema = Some(proto::IdentitySchema { version, attributes });
            proto::NamedIdentitySchema { name: resource.name.into(), schema }
        };
        let identified = self.provider.resources.iter().filter(|it| identity::exists_for(it));
        proto::IdentitySchemas { schemas: identified.map(schema).collect() }
    }
}

fn schemas_of(resource: &Resource) -> proto::ProviderSchemas {
    let named = |name: &'static str, outline: Outline, version, description| proto::NamedSchema {
        name: name.into(),
        schema: outline.schema(version, description),
    };
    let Resource { name, description, .. } = *resource;
    let mut schemas = proto::ProviderSchemas {
        resources: vec![named(name, Outline::resource(resource), STATE_VERSION, description)],
        data_sources: vec![named(name, Outline::singular(resource), 0, description)],
        ..Default::default()
    };
    if let Some(listing) = &resource.listing {
        schemas.data_sources.push(named(listing.plural_name, Outline::plural(listing), 0, ""));
        let list = named(name, Outline::arguments(listing.arguments), 0, "");
        schemas.list_resources.extend(identity::exists_for(resource).then_some(list));
    }
    schemas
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

fn wire_type(ty: Type) -> Bytes {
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
