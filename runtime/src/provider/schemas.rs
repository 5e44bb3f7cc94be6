//! The schemas of everything that the provider serves.

use prost::Message;

use super::outline::{Outline, wire_type};
use super::server::Server;
use super::{IDENTITY_VERSION, STATE_VERSION, STRING, config, functions, identity};
use crate::protocol as proto;
use crate::schema::Resource;

impl Server {
    /// The answer to GetProviderSchema in encoded pieces, so that only one type is ever built.
    pub fn schemas(&self) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
        let contexts = self.contexts().map(|(name, context)| proto::NamedSchema {
            name: name.into(),
            schema: Outline::managed(context.shape()).schema(0, context.description()),
        });
        let provider = proto::ProviderSchemas {
            provider: Outline::arguments(&config::BLOCK).schema(0, ""),
            provider_meta: Outline::arguments(&config::META).schema(0, ""),
            capabilities: Some(proto::ServerCapabilities {
                plan_destroy: true,
                get_provider_schema_optional: true,
                move_resource_state: true,
                generate_resource_config: true,
            }),
            data_sources: contexts.collect(),
            functions: functions::functions().functions,
            ..Default::default()
        };
        let types = self.types.clone().into_iter().map(schemas_of);
        std::iter::once(provider).chain(types).map(|piece| piece.encode_to_vec())
    }

    pub fn identities(&self) -> proto::IdentitySchemas {
        let schema = |resource: &Resource| {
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
        let identified = self.types.iter().copied().filter(|it| identity::exists_for(it));
        proto::IdentitySchemas { schemas: identified.map(schema).collect() }
    }
}

fn schemas_of(resource: &'static Resource) -> proto::ProviderSchemas {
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
        schemas.data_sources.push(named(
            listing.plural_name,
            Outline::plural(resource, listing),
            0,
            "",
        ));
        if identity::exists_for(resource) {
            schemas.list_resources.push(named(name, Outline::list(resource, listing), 0, ""));
        }
    }
    schemas
}
