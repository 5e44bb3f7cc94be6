//! The messages that describe schemas.
//!
//! A message, a string and bytes look alike on the wire. Schemas use that to borrow static text and
//! to hold their parts already encoded, so that no length is worked out twice.

use prost::Message;
use prost::bytes::Bytes;

use super::{NamedFunction, ServerCapabilities};

/// Encoded messages merge when joined, so this one is sent in a piece for each type.
#[derive(Clone, Message)]
pub struct ProviderSchemas {
    #[prost(message, optional, tag = "1")]
    pub provider: Option<Schema>,
    #[prost(message, repeated, tag = "2")]
    pub resources: Vec<NamedSchema>,
    #[prost(message, repeated, tag = "3")]
    pub data_sources: Vec<NamedSchema>,
    #[prost(message, optional, tag = "5")]
    pub provider_meta: Option<Schema>,
    #[prost(message, optional, tag = "6")]
    pub capabilities: Option<ServerCapabilities>,
    #[prost(message, repeated, tag = "7")]
    pub functions: Vec<NamedFunction>,
    #[prost(message, repeated, tag = "9")]
    pub list_resources: Vec<NamedSchema>,
}

/// An entry of a map.
#[derive(Clone, Message)]
pub struct NamedSchema {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(message, optional, tag = "2")]
    pub schema: Option<Schema>,
}

#[derive(Clone, Message)]
pub struct Schema {
    #[prost(int64, tag = "1")]
    pub version: i64,
    /// An encoded [`Block`]. Terraform crashes without one, so an empty one is written too.
    #[prost(bytes = "vec", required, tag = "2")]
    pub block: Vec<u8>,
}

/// A block without its [`super::Attributes`], to which it is joined.
#[derive(Clone, Message)]
pub struct Block {
    #[prost(message, repeated, tag = "3")]
    pub blocks: Vec<NestedBlock>,
    #[prost(bytes = "bytes", tag = "4")]
    pub description: Bytes,
    #[prost(bool, tag = "6")]
    pub deprecated: bool,
}

#[derive(Clone, Message)]
pub struct NestedBlock {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    /// An encoded [`Block`].
    #[prost(bytes = "vec", tag = "2")]
    pub block: Vec<u8>,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
}

#[derive(Clone, Message)]
pub struct IdentitySchemas {
    #[prost(message, repeated, tag = "1")]
    pub schemas: Vec<NamedIdentitySchema>,
}

/// An entry of a map.
#[derive(Clone, Message)]
pub struct NamedIdentitySchema {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(message, optional, tag = "2")]
    pub schema: Option<IdentitySchema>,
}

#[derive(Clone, Message)]
pub struct IdentitySchema {
    #[prost(int64, tag = "1")]
    pub version: i64,
    #[prost(message, repeated, tag = "2")]
    pub attributes: Vec<IdentityAttribute>,
}

#[derive(Clone, Message)]
pub struct IdentityAttribute {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub ty: Bytes,
    #[prost(bool, tag = "3")]
    pub required_for_import: bool,
    #[prost(bool, tag = "4")]
    pub optional_for_import: bool,
}
