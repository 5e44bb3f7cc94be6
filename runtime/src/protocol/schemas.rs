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

#[derive(Clone, Message)]
pub struct Block {
    #[prost(message, repeated, tag = "2")]
    pub attributes: Vec<Attribute>,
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
    #[prost(message, optional, tag = "2")]
    pub block: Option<Block>,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
}

#[derive(Clone, Message)]
pub struct Attribute {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    /// The type as JSON, unless it is nested.
    #[prost(bytes = "bytes", tag = "2")]
    pub ty: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    pub description: Bytes,
    #[prost(bool, tag = "4")]
    pub required: bool,
    #[prost(bool, tag = "5")]
    pub optional: bool,
    #[prost(bool, tag = "6")]
    pub computed: bool,
    #[prost(bool, tag = "7")]
    pub sensitive: bool,
    #[prost(bool, tag = "9")]
    pub deprecated: bool,
    /// An encoded [`NestedType`].
    #[prost(bytes = "vec", tag = "10")]
    pub nested_type: Vec<u8>,
    #[prost(bool, tag = "11")]
    pub write_only: bool,
}

#[derive(Clone, Message)]
pub struct NestedType {
    #[prost(message, repeated, tag = "1")]
    pub attributes: Vec<Attribute>,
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

/// How a nested type or block holds its objects.
pub mod nesting {
    pub const SINGLE: i32 = 1;
    pub const LIST: i32 = 2;
    pub const SET: i32 = 3;
    pub const MAP: i32 = 4;
}
